package protocol

import (
	"cmp"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"
)

// A Request is the envelope of one call.
type Request struct {
	ID       []byte // raw JSON, echoed as it came; nil for a notification
	Method   string
	Params   []byte // raw JSON; nil if absent
	CancelID string
	Deadline time.Duration // 0 for none
}

// ParseRequest parses one line. ID and Params point into it. Beside an error,
// the request holds what could be read, and its ID is the one to answer with:
// null if the line is too broken to have one.
func ParseRequest(line []byte) (Request, error) {
	unknown := Request{ID: []byte("null")}
	line = trimSpace(line)
	switch {
	case !utf8.Valid(line):
		return unknown, Errorf(ParseError, "the line is not valid UTF-8")
	case !wellFormed(line):
		return unknown, Errorf(ParseError, "the line is not valid JSON; send one complete object on each line")
	case line[0] == '[':
		return unknown, Errorf(InvalidRequest, "batches are not supported; send each request on its own line")
	case line[0] != '{':
		return unknown, Errorf(InvalidRequest, `a request is an object, such as {"jsonrpc":"2.0","id":1,"method":"Daemon.Ping"}`)
	}

	var req Request
	var version, method, cancelID, deadline []byte
	var err error
	for name, value := range members(line) {
		switch name {
		case "jsonrpc":
			version = value
		case "id":
			req.ID = value
		case "method":
			method = value
		case "params":
			req.Params = value
		case "cancel_id":
			cancelID = value
		case "deadline_ms":
			deadline = value
		default:
			if err == nil {
				err = Errorf(InvalidRequest, "unknown member %s; a request has jsonrpc, id, method, params, cancel_id and deadline_ms", Quote(name))
			}
		}
	}
	if req.ID != nil && !validID(req.ID) {
		return unknown, Errorf(InvalidRequest, "id must be a string or a number of at most %d bytes", MaxID)
	}
	if err = cmp.Or(req.setMethod(version, method), err); err != nil {
		if req.ID == nil {
			req.ID = unknown.ID
		}
		return req, err
	}
	err = req.setControls(cancelID, deadline)
	return req, err
}

func validID(id []byte) bool {
	c := id[0]
	return len(id) <= MaxID && (c == '"' || c == '-' || c >= '0' && c <= '9' || isNull(id))
}

func (r *Request) setMethod(version, method []byte) error {
	if method == nil || method[0] != '"' {
		return Errorf(InvalidRequest, `method must be a string, such as "Daemon.Ping"`)
	}
	r.Method = unquote(method)
	if string(version) != `"2.0"` {
		return Errorf(InvalidRequest, `jsonrpc must be "2.0"`)
	}
	return nil
}

func (r *Request) setControls(cancelID, deadline []byte) error {
	if cancelID != nil && !isNull(cancelID) {
		id, ok := boundedString(cancelID, 1, MaxCancelID)
		if !ok {
			return Errorf(InvalidParams, "cancel_id must be a string of 1 to %d bytes", MaxCancelID)
		}
		r.CancelID = id
	}
	if deadline != nil && !isNull(deadline) {
		most := int(MaxDeadline.Milliseconds())
		ms, ok := integer(deadline, 1, most)
		if !ok {
			return Errorf(InvalidParams, "deadline_ms must be a whole number from 1 to %d", most)
		}
		r.Deadline = time.Duration(ms) * time.Millisecond
	}
	return nil
}

// Append appends r as a line. A deadline is rounded up to a millisecond.
func (r *Request) Append(dst []byte) []byte {
	dst = append(dst, `{"jsonrpc":"2.0"`...)
	if r.ID != nil {
		dst = append(append(dst, `,"id":`...), r.ID...)
	}
	dst = json.AppendEscape(append(dst, `,"method":`...), r.Method, 0)
	if r.Params != nil {
		dst = append(append(dst, `,"params":`...), r.Params...)
	}
	if r.CancelID != "" {
		dst = json.AppendEscape(append(dst, `,"cancel_id":`...), r.CancelID, 0)
	}
	if r.Deadline > 0 {
		dst = strconv.AppendInt(append(dst, `,"deadline_ms":`...), (r.Deadline + time.Millisecond - 1).Milliseconds(), 10)
	}
	return append(dst, "}\n"...)
}
