package workspace

import (
	"slices"

	"rts/internal/source"
)

// Status describes a snapshot and how far it is indexed.
type Status struct {
	Files      int // that are searched
	Skipped    Skips
	Polling    bool
	IndexBytes int64

	TextDone, TextTotal int
	// TextReady is true once the files found at the start are indexed, for as long
	// as edits leave few others loose.
	TextReady bool

	// SymbolsDone counts the files, of TextTotal, that the symbol index has dealt with.
	SymbolsDone int
	// Ready is true while the text is ready and every text segment has its symbols.
	Ready bool
}

// fewLoose is how many loose files a query can read without anyone noticing.
const fewLoose = 1000

// Status describes the snapshot.
func (s *Snapshot) Status() Status {
	status := Status{Skipped: s.Skipped(Scope{}), Polling: s.polling}
	for _, p := range s.parts {
		status.TextDone += p.files
		status.IndexBytes += p.text.Size()
	}
	status.TextTotal = status.TextDone + len(s.loose)
	status.Files = status.TextTotal - status.Skipped[source.Binary]
	status.TextReady = len(s.loose) <= fewLoose && !slices.ContainsFunc(s.loose, func(l *looseFile) bool { return l.initial })
	s.addSymbolStatus(&status)
	return status
}
