package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"rts/internal/facts"
	"rts/internal/lang"
)

// Handler does a worker's jobs, one at a time. Its functions must not keep the
// byte slices they are given.
type Handler struct {
	Facts func(id lang.ID, path string, text []byte) (*facts.File, error)
	// Structure answers a message of package structure with another.
	Structure func(request []byte) ([]byte, error)
}

// Facts parses text, the content of the file at path, in a worker. It returns
// ErrKilled for a file that crashed, hung or overgrew the worker.
func (p *Pool) Facts(ctx context.Context, priority Priority, id lang.ID, path string, text []byte) (*facts.File, error) {
	// The body is the language, the path, a NUL and the text.
	reply, err := p.run(ctx, priority, factsJob, []byte{byte(id)}, []byte(path+"\x00"), text)
	if err != nil {
		return nil, err
	}
	file := new(facts.File)
	if err := file.UnmarshalBinary(reply); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrKilled, err)
	}
	return file, nil
}

// Structure gives the concatenation of parts to Handler.Structure in a query
// worker. It returns ErrKilled if that crashed, hung or overgrew the worker.
func (p *Pool) Structure(ctx context.Context, parts ...[]byte) ([]byte, error) {
	return p.run(ctx, Query, structureJob, parts...)
}

func (h Handler) handle(kind jobKind, body []byte) ([]byte, error) {
	switch {
	case kind == structureJob:
		return h.Structure(body)
	case kind == factsJob && len(body) > 0:
		path, text, _ := bytes.Cut(body[1:], []byte{0})
		file, err := h.Facts(lang.ID(body[0]), string(path), text)
		if err != nil {
			return nil, err
		}
		return file.AppendBinary(nil)
	}
	return nil, errors.New("malformed job")
}
