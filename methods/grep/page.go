package grep

import (
	"rts/methods"
	"rts/protocol"
	"rts/workspace"
)

// maxPageBytes leaves a quarter of a reply to enclosing symbols that have to be parsed for.
const maxPageBytes = protocol.MaxPageBytes * 3 / 4

// A page gathers files' results, in order, until it is full.
type page struct {
	*search
	files []pageFile
	total int               // matches
	count int               // files with a match
	size  int               // bytes in a reply
	next  *methods.Position // where the next page starts; nil if there is none
	last  string            // the latest file that was searched
	skips workspace.Skips
	named bool // every match has its enclosing symbol
}

type pageFile struct {
	workspace.File
	found
}

// add takes the next file's results, and reports whether there is room for more.
func (p *page) add(c workspace.Candidate, f found) bool {
	if p.last = c.Path; f.count == 0 {
		return true
	}
	switch p.Output {
	case protocol.OutputCount:
		p.total, p.count = p.total+f.count, p.count+1
		return true
	case protocol.OutputFiles:
		const perFile = 32
		if p.size += perFile + protocol.StringSize(c.Path); p.count == p.PageSize() || p.size > maxPageBytes {
			p.next = &methods.Position{Path: c.Path}
			return false
		}
	default:
		if n := p.room(f); n < f.count {
			p.next = &methods.Position{Path: c.Path, Line: f.matches[n].Line}
			if p.Multiline || p.Structural() {
				p.next.Column = f.matches[n].Column
				p.next.Rank = p.rank(f.matches[:n+1])
			}
			f.count, f.matches = n, f.matches[:n]
		}
		p.size += f.size
	}
	p.files = append(p.files, pageFile{c.File, f})
	p.total, p.count = p.total+f.count, p.count+1
	return p.next == nil
}

// rank returns how many matches, on this page and earlier ones, start where the
// last of a file's does and come before it.
func (p *page) rank(matches []protocol.Match) (rank int) {
	last := matches[len(matches)-1]
	for _, m := range matches[:len(matches)-1] {
		if m.Line == last.Line && m.Column == last.Column {
			rank++
		}
	}
	if p.from.Path == last.File && p.from.Line == last.Line && p.from.Column == last.Column {
		rank += p.from.Rank
	}
	return rank
}

// room returns how many of a file's matches fit. An empty page takes at least one.
func (p *page) room(f found) int {
	n := min(f.count, p.PageSize()-p.total)
	if size := p.size; size+f.size > maxPageBytes {
		for i := range n {
			if size += replySize(&f.matches[i]); size > maxPageBytes && p.total+i > 0 {
				return i
			}
		}
	}
	return n
}

func (p *page) result() (r protocol.GrepResult) {
	switch p.Output {
	case protocol.OutputCount:
		r.TotalMatches, r.TotalFiles = p.total, p.count
	case protocol.OutputFiles:
		r.Files = make([]protocol.FileCount, len(p.files))
		for i, f := range p.files {
			r.Files[i] = protocol.FileCount{File: f.Path, Count: f.count}
		}
	default:
		r.Matches = make([]protocol.Match, 0, p.total)
		for _, f := range p.files {
			r.Matches = append(r.Matches, f.matches...)
		}
	}
	if !p.named {
		r.Hints = append(r.Hints, "Some matches lack their enclosing symbol, as their files are not parsed yet.")
	}
	if p.next != nil {
		r.Truncated, r.NextCursor = true, methods.Cursor(p.snapshot, *p.next)
	}
	skips := p.snapshot.Skipped(p.scope)
	skips.Add(p.skips)
	r.Skipped = skips.ByName()
	return r
}
