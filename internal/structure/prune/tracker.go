package prune

// A tracker tests ranges of one text whose ends never decrease, and reads the
// text only once for each clause.
type tracker struct {
	*Filter
	text       []byte
	last, next [maxClauses]int // for each clause, where it is met on either side of the latest end, or -1
}

func (f *Filter) track(text []byte) tracker {
	t := tracker{Filter: f, text: text}
	for i := range f.clauses {
		t.last[i], t.next[i] = -1, f.clauses[i].index(text, 0)
	}
	return t
}

func (t *tracker) passes(start, end int) bool {
	for i := range t.clauses {
		if t.last[i] >= start {
			continue
		}
		if t.advance(i, end); t.last[i] < start {
			return false
		}
	}
	return true
}

func (t *tracker) advance(clause, end int) {
	for 0 <= t.next[clause] && t.next[clause] < end {
		t.last[clause], t.next[clause] = t.next[clause], t.clauses[clause].index(t.text, t.next[clause]+1)
	}
}

// ignoreNames makes a range count for nothing where a name is needed.
func (t *tracker) ignoreNames(start, end int) {
	for i := range t.clauses {
		if 0 <= t.next[i] && t.next[i] < end && t.clauses[i].words {
			if t.advance(i, start); 0 <= t.next[i] && t.next[i] < end {
				t.next[i] = t.clauses[i].index(t.text, end)
			}
		}
	}
}

// earliest returns an offset that a range from start on must reach to pass, or -1.
func (t *tracker) earliest(start int) int {
	if t.last[0] >= start {
		return t.last[0]
	}
	return t.next[0]
}

// exhausted reports whether no range from start on can pass.
func (t *tracker) exhausted(start int) bool { return t.earliest(start) < 0 }
