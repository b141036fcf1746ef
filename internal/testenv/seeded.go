package testenv

import (
	"flag"
	"os"
	"strconv"
	"testing"
)

// Seeded is the body of a TestMain whose rapid properties run the same number of
// the same cases every time. RAPID_CHECKS and RAPID_SEED (0 for a random one), or
// rapid's flags, ask for others.
func Seeded(m *testing.M, checks int) {
	for _, setting := range []struct{ flag, variable, value string }{
		{"rapid.checks", "RAPID_CHECKS", strconv.Itoa(checks)},
		{"rapid.seed", "RAPID_SEED", "1"},
	} {
		if os.Getenv(setting.variable) != "" {
			continue
		}
		if err := flag.Set(setting.flag, setting.value); err != nil {
			panic(err) // the package does not import rapid
		}
	}
	m.Run()
}
