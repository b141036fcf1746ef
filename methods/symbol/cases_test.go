package symbol_test

import (
	"testing"

	"rts/internal/rtstest"
)

func TestCases(t *testing.T) { rtstest.Run(t, "testdata/*.txtar") }
