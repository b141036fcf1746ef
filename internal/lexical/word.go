package lexical

import (
	"bytes"

	"rts/internal/lang"
	"rts/internal/literal"
	"rts/internal/symtab"
)

// Word finds a name where it is not part of a longer one. It is safe for concurrent use.
type Word struct {
	Text   string
	finder *literal.Finder
}

// NewWord returns the finder of a name, which must not be empty.
func NewWord(text string) Word { return Word{text, literal.New(literal.Needle{Text: text})} }

// Index returns the word's first offset in text from from on, or the length of text.
func (w Word) Index(text []byte, from int) int {
	joined := func(i int) bool {
		return 0 < i && i < len(text) && symtab.IsWordByte(text[i-1]) && symtab.IsWordByte(text[i])
	}
	for from < len(text) {
		i := w.finder.Index(text[from:])
		if i < 0 {
			break
		}
		if start := from + i; !joined(start) && !joined(start+len(w.Text)) {
			return start
		}
		from += i + 1
	}
	return len(text)
}

// Index returns the first offset from from on at which the word is a name in the file's language, or the length of the text.
func (c *Code) Index(w Word, from int) int {
	for ; ; from++ {
		if from = w.Index(c.text, from); from == len(c.text) {
			return from
		}
		before, after := c.text[:from], c.text[from+len(w.Text):]
		staticField := c.language == lang.PHP && bytes.HasSuffix(before, []byte("::$"))
		prefixed := len(before) > 0 && c.inName[before[len(before)-1]] && c.inName[w.Text[0]] && !staticField
		suffixed := len(after) > 0 && c.inName[after[0]] && c.inName[w.Text[len(w.Text)-1]] ||
			c.language == lang.Ruby && len(after) > 1 && (after[0] == '?' || after[0] == '!') && after[1] != '='
		if !prefixed && !suffixed {
			return from
		}
	}
}
