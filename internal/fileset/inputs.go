package fileset

import (
	"bytes"
	"errors"
	"time"

	"rts/internal/source"
)

// These bound the memory that rule and configuration files can claim, and the
// time that each adds to judging a path.
const (
	maxRuleFileSize = 4 << 20
	maxRules        = 100_000
	maxWildcards    = 10_000
	// maxRulesInAll is for the rule files of all directories together. Each
	// counts by its lines, or as one line for each bytesPerRule if that is more.
	maxRulesInAll = 1_000_000
	bytesPerRule  = 64
)

var (
	errRuleFileSize = errors.New("over the limit of 4 MiB, 100,000 lines or 10,000 wildcards")
	errRulesInAll   = errors.New("the workspace's rule files together are over the limit of a million lines")
)

// A stamp identifies the version of a file that was read. The zero stamp matches
// no file, not even a missing one.
type stamp struct {
	stat    source.Stat // zero for a missing file
	settled bool        // the clock had moved on, so a later write would change stat
}

func newStamp(stat source.Stat) stamp {
	grain := 50 * time.Millisecond
	if stat.Ctime%int64(time.Second) == 0 { // the file system counts seconds, or pairs of them
		grain = 2 * time.Second
	}
	return stamp{stat: stat, settled: time.Since(time.Unix(0, stat.Ctime)).Abs() > grain}
}

func (s stamp) matches(stat source.Stat) bool { return s.settled && s.stat == stat }

// readText reads and closes a file that has just been opened.
func readText(file source.File, err error) (string, stamp, error) {
	if err != nil {
		return "", stamp{}, err
	}
	defer file.Close()
	stamp := newStamp(file.Stat)
	if file.Size > maxRuleFileSize {
		return "", stamp, errRuleFileSize
	}
	text, err := file.ReadAll(nil)
	count := func(c byte) int { return bytes.Count(text, []byte{c}) }
	if count('\n') > maxRules || count('*')+count('?')+count('[') > maxWildcards {
		return "", stamp, errRuleFileSize
	}
	return string(text), stamp, err
}

// inputs records the files, present or not, from which something was worked
// out, in order to tell when it has to be worked out again.
type inputs struct {
	policy *Policy
	files  []input
	blind  bool // some file is not followed
}

type input struct {
	path     string
	stamp    stamp
	followed bool
}

// open follows and stamps the file before opening it, so no change falls between.
func (in *inputs) open(path string) (source.File, error) {
	record := input{path: path, followed: in.policy.follow(path), stamp: newStamp(statRegular(path))}
	file, err := source.OpenOutside(path)
	if source.Transient(err) {
		record = input{path: path} // counts as changed until it has been read
		shortage := err
		in.policy.shortage.Store(&shortage)
	}
	in.files, in.blind = append(in.files, record), in.blind || !record.followed
	return file, err
}

func (in *inputs) read(path string) (string, error) {
	text, _, err := readText(in.open(path))
	return text, err
}

// text is read for a file that, as in git, is empty if it cannot be read.
func (in *inputs) text(path string) string {
	text, err := in.read(path)
	if errors.Is(err, errRuleFileSize) {
		in.policy.log.Warn("file not applied", "file", path, "error", err)
	}
	return text
}

func (in *inputs) changed(suspects Suspects) bool {
	if !in.blind && !suspects.All && len(suspects.Paths) == 0 {
		return false
	}
	for _, file := range in.files {
		if suspects.Paths[file.path] || (suspects.All || !file.followed) && !file.stamp.matches(statRegular(file.path)) {
			return true
		}
	}
	return false
}

// statRegular returns the zero Stat for anything but a regular file.
func statRegular(path string) source.Stat {
	if info, err := source.StatOutside(path); err == nil && info.Type == source.Regular {
		return info.Stat
	}
	return source.Stat{}
}
