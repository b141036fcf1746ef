package fuzzy

// Near finds the names that a misspelt one may have meant: those a typing error or two away, ignoring case and separators.
type Near struct {
	letters []byte
	length  int
	errors  int // how many are forgiven
	traits  Traits
}

// NewNear returns the matcher for a name. The longer the name, the more errors it forgives.
func NewNear(name string) *Near {
	letters := lettersOf(name)
	return &Near{letters: letters, length: len(name), errors: min(len(letters)/4, 2), traits: TraitsOf(name)}
}

// Filter returns what Name requires.
func (n *Near) Filter() Filter {
	const traitsPerError = 3 // two pairs and a letter, or the three pairs around a swap
	return Filter{MinLength: len(n.letters) - n.errors, MaxLength: n.longest(), Required: n.traits, Spare: traitsPerError * n.errors}
}

// longest leaves room for the separators of another naming style.
func (n *Near) longest() int { return n.length + n.errors + n.length/3 + 1 }

// Name reports whether the name is near, and at what cost. Fewer errors cost less, and it is never less than the name's length.
func (n *Near) Name(name []byte) (cost int, ok bool) {
	if len(name) > n.longest() || len(n.letters) == 0 {
		return 0, false
	}
	letters := lettersOf(string(name))
	for errors := range n.errors + 1 {
		if within(errors, n.letters, letters) {
			return errors*n.longest() + len(name), true
		}
	}
	return 0, false
}

// within reports whether a turns into b by at most so many insertions, deletions, replacements and swaps of neighbours.
func within(errors int, a, b []byte) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a)+len(b) <= errors
	}
	if errors--; errors < 0 {
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return within(errors, a[1:], b[1:]) || within(errors, a[1:], b) || within(errors, a, b[1:]) || swapped && within(errors, a[2:], b[2:])
}
