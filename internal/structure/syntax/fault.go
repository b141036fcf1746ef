package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Fault says why a query or pattern cannot be run.
type Fault struct {
	Class   FaultClass
	Message string
}

// FaultClass tells apart the faults that have their own error codes.
type FaultClass uint8

// The classes.
const (
	Invalid FaultClass = iota
	PredicateNotAllowed
	RegexTooComplex
)

func (f *Fault) Error() string { return f.Message }

// FaultAt returns an Invalid fault that shows its place in source.
func FaultAt(source string, offset int, format string, args ...any) *Fault {
	offset = min(max(offset, 0), len(source))
	line := 1 + strings.Count(source[:offset], "\n")
	column := offset - strings.LastIndexByte(source[:offset], '\n')
	near := "at the end"
	if rest, _, _ := strings.Cut(source[offset:], "\n"); rest != "" {
		near = "at " + Quote(rest)
	}
	return &Fault{Message: fmt.Sprintf("line %d, column %d, %s: ", line, column, near) + fmt.Sprintf(format, args...)}
}

// Quote makes the start of a user's text fit to stand in a message.
func Quote(text string) string {
	const longest = 40
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return fmt.Sprintf("%q", text)
}
