package symbol

import (
	"testing"

	"rts/internal/rtstest"
	"rts/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 30) }

func TestCases(t *testing.T) { rtstest.Run(t, "testdata/*.txtar") }
