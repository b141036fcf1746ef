package source

// A Reason says why a file, or part of one, is left out of a search.
type Reason uint8

// The reasons. None means that the file is searched.
const (
	None Reason = iota
	Binary
	TooLarge
	Unreadable
	Denied
	Masked
)

// String returns the name under which the reason is counted in replies.
func (r Reason) String() string {
	return [...]string{"none", "binary", "too_large", "unreadable", "denied", "masked"}[r]
}
