package worker

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"
)

// A worker writes the greeting once it is confined. Then jobs on its standard
// input alternate with replies on its standard output. Integers are
// little-endian.
//
//	job:   kind u8, priority u8, budget in milliseconds u32, size u32, body
//	reply: failed u8, retire u8, size u32, body (the message, if it failed)
const (
	greeting        = "rts worker 1\n"
	jobHeaderSize   = 10
	replyHeaderSize = 6
	// maxMessage bounds a body, so that a corrupt worker cannot bloat the daemon.
	maxMessage = 128 << 20
)

type jobKind uint8

const (
	factsJob jobKind = iota
	structureJob
)

type jobHeader struct {
	kind     jobKind
	priority Priority
	budget   time.Duration // processor time
	size     int
}

func (h jobHeader) encode() []byte {
	b := append(make([]byte, 0, jobHeaderSize), byte(h.kind), byte(h.priority))
	b = binary.LittleEndian.AppendUint32(b, uint32(h.budget.Milliseconds()))
	return binary.LittleEndian.AppendUint32(b, uint32(h.size))
}

func readJobHeader(r io.Reader) (jobHeader, error) {
	var b [jobHeaderSize]byte
	_, err := io.ReadFull(r, b[:])
	return jobHeader{
		kind:     jobKind(b[0]),
		priority: Priority(b[1]),
		budget:   time.Duration(binary.LittleEndian.Uint32(b[2:])) * time.Millisecond,
		size:     int(binary.LittleEndian.Uint32(b[6:])),
	}, err
}

type reply struct {
	failed bool
	retire bool // the worker should get no other job
	body   []byte
}

func (r reply) result() ([]byte, error) {
	if r.failed {
		return nil, errors.New(string(r.body))
	}
	return r.body, nil
}

func (r reply) header() []byte {
	b := make([]byte, 2, replyHeaderSize)
	if r.failed {
		b[0] = 1
	}
	if r.retire {
		b[1] = 1
	}
	return binary.LittleEndian.AppendUint32(b, uint32(len(r.body)))
}

func readReply(r io.Reader) (reply, error) {
	var b [replyHeaderSize]byte
	if _, err := io.ReadFull(r, b[:]); err != nil {
		return reply{}, err
	}
	size := binary.LittleEndian.Uint32(b[2:])
	if size > maxMessage {
		return reply{}, fmt.Errorf("a reply of %d bytes is over the limit of %d", size, maxMessage)
	}
	body := make([]byte, size)
	_, err := io.ReadFull(r, body)
	return reply{failed: b[0] != 0, retire: b[1] != 0, body: body}, err
}
