package grep_test

import (
	"testing"

	"rts/internal/rtstest"
)

func TestStructuralCases(t *testing.T) { rtstest.Run(t, "testdata/structural/*.txtar") }
