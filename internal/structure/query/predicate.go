package query

import (
	"bytes"
	"context"
	"errors"
	"maps"
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"rts/internal/regex"
	"rts/internal/structure/prune"
	"rts/internal/structure/syntax"
)

// maxRegexes bounds a query's regexes, each of which has a budget of its own.
const maxRegexes = 32

// wholeMatch is the subject of an #is? that names no capture.
const wholeMatch = -1

// A predicate holds if its test gives want for every node of its subject, so it
// also holds if an optional capture took none.
type predicate struct {
	subject int // a capture's name, or wholeMatch
	want    bool

	// The test is one of these.
	texts    map[string]bool
	regex    *regex.Matcher
	property syntax.Flags
	other    int // a capture whose nodes have the same text
}

func properties() map[string]syntax.Flags {
	return map[string]syntax.Flags{
		"named": syntax.Named, "missing": syntax.Missing, "error": syntax.Error, "extra": syntax.Extra, "has-error": syntax.HasError,
	}
}

// usage says what arguments a predicate takes, or "" if it is not allowed.
func usage(name string) string {
	switch name {
	case "eq?", "not-eq?":
		return `a @capture, then a "string" or another @capture`
	case "match?", "not-match?":
		return `a @capture and a "regex"`
	case "any-of?":
		return `a @capture and one or more "strings"`
	case "is?", "is-not?":
		return "a @capture, which may be left out, and a property"
	}
	return ""
}

func (q *Query) checkAllowed(c call) *syntax.Fault {
	if usage(c.name) != "" {
		return nil
	}
	fault := q.faultAt(c.offset, "this predicate is not allowed; use #eq?, #not-eq?, #match?, #not-match?, #any-of?, #is? or #is-not?")
	fault.Class = syntax.PredicateNotAllowed
	return fault
}

// predicate checks a call in a pattern that has the given captures.
func (q *Query) predicate(c call, captures map[string]int) (predicate, *syntax.Fault) {
	p := predicate{subject: wholeMatch, want: !strings.Contains(c.name, "not")}
	for _, arg := range c.args {
		if _, defined := captures[arg.text]; arg.isCapture && !defined {
			return p, q.faultAt(arg.offset, "this pattern has no such capture%s", suggest(arg.text, slices.Collect(maps.Keys(captures))))
		}
	}
	args, isProperty := c.args, strings.HasPrefix(c.name, "is")
	if len(args) > 0 && args[0].isCapture {
		p.subject, args = captures[args[0].text], args[1:]
	}
	hasCapture := slices.ContainsFunc(args, func(a argument) bool { return a.isCapture })
	switch {
	case len(args) == 0, len(args) > 1 && c.name != "any-of?", p.subject == wholeMatch && !isProperty, hasCapture && !strings.HasSuffix(c.name, "eq?"):
		return p, q.faultAt(c.offset, "#%s takes %s", c.name, usage(c.name))
	case hasCapture:
		p.other = captures[args[0].text]
	case isProperty:
		if p.property = properties()[args[0].text]; p.property == 0 {
			return p, q.faultAt(args[0].offset, "there is no such property; use %s", strings.Join(slices.Sorted(maps.Keys(properties())), ", "))
		}
	case strings.HasSuffix(c.name, "match?"):
		var fault *syntax.Fault
		p.regex, fault = q.compileRegex(args[0])
		return p, fault
	default:
		p.texts = map[string]bool{}
		for _, arg := range args {
			p.texts[arg.text] = true
		}
	}
	return p, nil
}

func (q *Query) compileRegex(arg argument) (*regex.Matcher, *syntax.Fault) {
	if q.regexes++; q.regexes > maxRegexes {
		fault := q.faultAt(arg.offset, "a query may hold %d regexes; join some with |, or use #any-of?", maxRegexes)
		fault.Class = syntax.RegexTooComplex
		return nil, fault
	}
	// ^ and $ mean the ends of the node.
	re, err := regex.Compile("(?-m)"+arg.text, regex.Options{Multiline: true})
	var bad *resyntax.Error
	switch {
	case errors.As(err, &bad):
		return nil, q.faultAt(arg.offset, "this is not an RE2 regex: %s", bad.Code)
	case err != nil:
		fault := q.faultAt(arg.offset, "%v", err)
		fault.Class = syntax.RegexTooComplex
		return nil, fault
	}
	return re.Matcher(context.Background()), nil // a worker is stopped by killing it
}

// need returns what a node holds if it satisfies the predicate.
func (p *predicate) need(isIdentifier bool) prune.Need {
	var literals []prune.Literal
	switch {
	case !p.want:
	case p.regex != nil:
		return prune.Implied(p.regex.Query())
	default:
		for _, text := range slices.Sorted(maps.Keys(p.texts)) {
			literals = append(literals, prune.Text(text, isIdentifier))
		}
	}
	return prune.AnyOf(literals...)
}

func (q *Query) holds(p *predicate, text []byte, nodes []Node) bool {
	for _, n := range nodes {
		if q.slots[n.Slot].has(p.subject) && !q.holdsFor(p, n, text, nodes) {
			return false
		}
	}
	return true
}

func (q *Query) holdsFor(p *predicate, n Node, text []byte, nodes []Node) bool {
	switch {
	case p.texts != nil:
		return p.texts[string(n.In(text))] == p.want
	case p.regex != nil:
		return p.regex.Match(n.In(text)) == p.want
	case p.property != 0:
		return (n.Flags&p.property != 0) == p.want
	}
	return !slices.ContainsFunc(nodes, func(other Node) bool {
		return q.slots[other.Slot].has(p.other) && bytes.Equal(n.In(text), other.In(text)) != p.want
	})
}
