package regex

import (
	"bytes"
	"context"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"rts/internal/segment"
)

// maxCache bounds the states that a dfa remembers. Past it they are forgotten
// and built again, so a hostile pattern costs time but no memory.
const maxCache = 2 << 20

// A state is the threads of a program that are alive at a position, most
// preferred first. Whether a match ends at a position can depend on the rune
// after it, so a match shows one step late.
type state struct {
	threads string // instruction numbers, as uint32
	before  rune   // the context of the last rune
	seeking bool   // no match yet: a new thread starts at each position
	matched bool   // a match ended just before the last rune
	idle    bool   // the search may skip ahead from here
}

func (s state) dead() bool { return s.threads == "" && !s.seeking }

// A stateID is the offset of a state's row in dfa.table. It is never 0.
type stateID = int32

type wideStep struct {
	from stateID
	r    rune
}

// A dfa runs a program, building each state the first time that it is needed.
type dfa struct {
	*program
	longest bool                       // prefer no thread to another
	idles   func(s state, r rune) bool // whether s, reached by r, is idle; may be nil

	// table[from+class] is 0 while unknown, the next state, or its negation
	// if that state needs a look: it is matched, dead or idle.
	table  []stateID
	wide   map[wideStep]stateID // the same for runes outside ASCII, and edge
	states []state
	ids    map[state]stateID
	starts [utf8.RuneSelf]stateID // by the byte before
	cached int

	visited     []uint32 // per instruction, the step that last reached it
	step        uint32
	stack, next []uint32
}

func newDFA(p *program) *dfa {
	d := &dfa{program: p, visited: make([]uint32, len(p.Inst))}
	d.forget()
	return d
}

func (d *dfa) forget() {
	d.table = make([]stateID, d.classes)
	d.states = []state{{}}
	d.wide, d.ids = map[wideStep]stateID{}, map[state]stateID{}
	clear(d.starts[:])
	d.cached = 0
}

func (d *dfa) state(id stateID) *state { return &d.states[uint32(id)/uint32(d.classes)] }

func (d *dfa) intern(s state) stateID {
	id, ok := d.ids[s]
	if !ok {
		id = stateID(len(d.table))
		d.table = append(d.table, make([]stateID, d.classes)...)
		d.states, d.ids[s] = append(d.states, s), id
		d.cached += len(s.threads) + 4*d.classes + 96
	}
	return id
}

// start returns the state at a position that follows the rune before. A dfa for
// the longest match is anchored there; the other kind seeks.
func (d *dfa) start(before rune) stateID {
	ascii := uint32(before) < utf8.RuneSelf
	if ascii && d.starts[before] != 0 {
		return d.starts[before]
	}
	s := state{before: d.context(before), seeking: !d.longest}
	if d.longest {
		s.threads = string(segment.Bytes([]uint32{uint32(d.Start)}))
	}
	id := d.intern(s)
	if ascii {
		d.starts[before] = id
	}
	return id
}

// glide follows the known transitions over text for as long as no state needs a
// look. It returns the state reached and the number of bytes passed.
func (d *dfa) glide(id stateID, text []byte) (stateID, int) {
	table, classOf := d.table, &d.classOf
	at := int(id)
	for i, c := range text {
		next := int(table[at+int(classOf[c])])
		if next <= 0 {
			return stateID(at), i
		}
		at = next
	}
	return stateID(at), len(text)
}

// stride is about how much text each of glideLines' lanes passes in one call.
const stride = 512

// glideLines is a faster glide for a seeking state of a pattern that is confined
// to lines. A transition waits for the one before it, but each line starts
// afresh, so four lanes can run side by side. It passes either about four strides
// of text, or none if any lane meets a state that needs a look.
func (d *dfa) glideLines(id stateID, text []byte) (stateID, int) {
	var starts [4]int
	n := 0
	for i := 1; i < len(starts); i++ {
		from := starts[i-1] + stride
		if from+stride > len(text) {
			return id, 0
		}
		newline := bytes.IndexByte(text[from:from+stride], '\n')
		if newline < 0 {
			return id, 0
		}
		starts[i] = from + newline + 1
		n = max(n, starts[i]-starts[i-1]) // a lane may run on into the next one's lines
	}
	if starts[3]+n > len(text) {
		return id, 0
	}
	fresh := d.start('\n')
	last := d.glideFour(id, fresh, text[:n], text[starts[1]:], text[starts[2]:], text[starts[3]:])
	if last == 0 {
		return id, 0
	}
	return last, starts[3] + n
}

// glideFour passes len(w) bytes of each text, the first from state id and the
// others from fresh. It returns the last one's state, or 0 if one needs a look.
func (d *dfa) glideFour(id, fresh stateID, w, x, y, z []byte) stateID {
	table, classOf := d.table, &d.classOf
	x, y, z = x[:len(w)], y[:len(w)], z[:len(w)]
	p, q, r, s := int(id), int(fresh), int(fresh), int(fresh)
	for i := range w {
		p = int(table[p+int(classOf[w[i]])])
		q = int(table[q+int(classOf[x[i]])])
		r = int(table[r+int(classOf[y[i]])])
		s = int(table[s+int(classOf[z[i]])])
		if p <= 0 || q <= 0 || r <= 0 || s <= 0 {
			return 0
		}
	}
	return stateID(s)
}

// advance returns the state after r, or 0 if ctx has ended. The ids of all other
// states may be void afterwards.
func (d *dfa) advance(ctx context.Context, from stateID, r rune) stateID {
	ascii := uint32(r) < utf8.RuneSelf
	var to stateID
	if ascii {
		to = d.table[from+stateID(d.classOf[r])]
	} else {
		to = d.wide[wideStep{from, r}]
	}
	if to != 0 || ctx.Err() != nil {
		return max(to, -to)
	}
	s := d.successor(*d.state(from), r)
	if d.cached > maxCache {
		d.forget()
		return d.intern(s)
	}
	to = d.intern(s)
	switch {
	case !ascii:
		d.wide[wideStep{from, r}] = to
		d.cached += 32
	case s.matched || s.idle || s.dead():
		d.table[from+stateID(d.classOf[r])] = -to
	default:
		d.table[from+stateID(d.classOf[r])] = to
	}
	return to
}

// successor moves each thread of s through the empty steps that hold between
// s.before and r, and then over r.
func (d *dfa) successor(s state, r rune) state {
	if d.step++; d.step == 0 {
		clear(d.visited)
		d.step++
	}
	stack, next := d.stack[:0], d.next[:0]
	stack = append(stack, segment.Slice[uint32]([]byte(s.threads))...)
	if s.seeking && !d.joinsWord(s.before) {
		stack = append(stack, uint32(d.Start))
	}
	slices.Reverse(stack)
	holds, matched := syntax.EmptyOpContext(s.before, r), false
	for len(stack) > 0 && (d.longest || !matched) {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if d.visited[pc] == d.step {
			continue
		}
		d.visited[pc] = d.step
		switch inst := &d.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Arg, inst.Out)
		case syntax.InstNop, syntax.InstCapture:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstMatch:
			matched = !d.joinsWord(r)
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if r != edge && inst.MatchRune(r) {
				next = append(next, inst.Out)
			}
		}
	}
	d.stack, d.next = stack, next
	to := state{threads: string(segment.Bytes(next)), before: d.context(r), seeking: s.seeking && !matched, matched: matched}
	to.idle = to.seeking && d.idles != nil && d.idles(to, r)
	return to
}
