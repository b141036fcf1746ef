package fileset

import (
	"fmt"
	"strings"
	"testing"

	"rts/internal/gitrepo"
)

func TestDeepPathsCannotBloatATrackedSet(t *testing.T) {
	set, deep := newTrackedSet(false), strings.Repeat("/d", 100)
	for i := range 2 * maxTracked / 100 {
		set.add(gitrepo.Entry{Path: fmt.Append(nil, i, deep)})
	}
	if size := 8 * len(set.slots); size > 64<<20 || !set.has("0"+deep, trackedFile) {
		t.Errorf("the set takes %d bytes, or has lost its first path", size)
	}
}
