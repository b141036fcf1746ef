// Package structure is what the daemon and a parser worker say to each other
// about a structural search. The packages below it hold the logic: query and
// pattern are the two forms of search, and prune decides what must be parsed.
//
// A user's query is hostile input, so it is compiled and run only in a worker,
// and what a worker answers is checked. This package must not know of the
// workspace or the wire protocol.
package structure

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"

	"rts/internal/lang"
	"rts/internal/structure/prune"
	"rts/internal/structure/syntax"
	"rts/internal/worker"
)

// A Search is a query or a pattern, for one language.
type Search struct {
	Language  lang.ID
	Source    string
	IsPattern bool
	// Wanted is what the caller knows that every match it wants holds. Other
	// matches may be left out.
	Wanted     prune.Need
	NoCaptures bool
	// Exhaustive makes the search need nothing, so that it parses all of every
	// file. That is the reference against which pruning is checked.
	Exhaustive bool
}

// A Plan is what compiling a search tells.
type Plan struct {
	Fault *syntax.Fault // if set, the search cannot run in this language
	Need  prune.Need
	Names []string // of the captures
	Roots []string // the kinds of node searched for, if they are known
}

// An Op says what a request asks for.
type Op byte

// The operations.
const (
	OpPlan  Op = iota // compile the search; the answer is a Plan
	OpFind            // run it on a file; the answer is Matches
	OpParse           // only parse the file; the answer is empty
)

// A Request is one message to a worker:
//
//	op u8, path, NUL, size of search u32, search as a gob, text
type Request struct {
	Op   Op
	Path string
	// Key is the encoded search. It is the same for every file, so a worker can
	// look up what it has compiled without decoding it.
	Key  []byte
	Text []byte
}

var errMalformed = errors.New("malformed structural search message")

// ParseRequest splits a message. The request refers to it.
func ParseRequest(message []byte) (Request, error) {
	path, rest, _ := bytes.Cut(message[min(1, len(message)):], []byte{0})
	if len(rest) < 4 || int(binary.LittleEndian.Uint32(rest)) > len(rest)-4 {
		return Request{}, errMalformed
	}
	end := 4 + binary.LittleEndian.Uint32(rest)
	return Request{Op(message[0]), string(path), rest[4:end], rest[end:]}, nil
}

// Search decodes the request's search.
func (r Request) Search() (s Search, err error) {
	return s, gob.NewDecoder(bytes.NewReader(r.Key)).Decode(&s)
}

// Encode returns the plan as a worker's answer.
func (p Plan) Encode() ([]byte, error) { return encode(p) }

func encode(value any) ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(value)
	return b.Bytes(), err
}

// A Remote runs one search in workers. It is safe for concurrent use. Its methods
// return worker.ErrKilled if the worker did not survive.
type Remote struct {
	Plan
	pool *worker.Pool
	key  []byte
}

// Compile has a worker compile a search. See Plan.Fault for whether it could.
func Compile(ctx context.Context, pool *worker.Pool, search Search) (*Remote, error) {
	key, err := encode(search)
	if err != nil {
		return nil, err
	}
	r := &Remote{pool: pool, key: key}
	answer, err := r.ask(ctx, OpPlan, "", nil)
	if err != nil {
		return nil, err
	}
	return r, gob.NewDecoder(bytes.NewReader(answer)).Decode(&r.Plan)
}

// Find returns the matches in a file.
func (r *Remote) Find(ctx context.Context, path string, text []byte) (*Matches, error) {
	answer, err := r.ask(ctx, OpFind, path, text)
	if err != nil {
		return nil, err
	}
	return newMatches(answer, len(text), len(r.Names))
}

// Parse parses a file and does nothing with it. When Find has killed a worker,
// this tells whether the file or the search was to blame.
func (r *Remote) Parse(ctx context.Context, path string, text []byte) error {
	_, err := r.ask(ctx, OpParse, path, text)
	return err
}

func (r *Remote) ask(ctx context.Context, op Op, path string, text []byte) ([]byte, error) {
	head := append(append([]byte{byte(op)}, path...), 0)
	return r.pool.Structure(ctx, binary.LittleEndian.AppendUint32(head, uint32(len(r.key))), r.key, text)
}
