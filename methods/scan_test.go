package methods

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"rts/internal/testenv"
	"rts/workspace"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

func TestScanEqualsALoop(t *testing.T) {
	failure := errors.New("failure")
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.IntRange(0, 2000), 0, 3000).Draw(t, "items")
		failAt, stopAt := rapid.IntRange(0, 4000).Draw(t, "fail at"), rapid.IntRange(0, 4000).Draw(t, "stop at")
		var want, got []int
		var wantErr error
		for _, item := range items {
			if item == failAt {
				wantErr = failure
				break
			}
			if want = append(want, item); item == stopAt {
				break
			}
		}
		var working atomic.Int32
		_, err := Scan(context.Background(), new(workspace.Snapshot), slices.Values(items),
			func(context.Context, *workspace.Reader) func(int) (string, error) {
				return func(item int) (string, error) {
					working.Add(1)
					defer working.Add(-1)
					if item == failAt {
						return "", failure
					}
					return strings.Repeat("x", 20*item), nil
				}
			},
			func(_ int, result string) bool {
				got = append(got, len(result)/20)
				return len(result)/20 != stopAt
			})
		if !slices.Equal(got, want) || !errors.Is(err, wantErr) || working.Load() != 0 {
			t.Fatalf("%d results and %v with %d still working; want %d and %v", len(got), err, working.Load(), len(want), wantErr)
		}
	})
}

func TestAPanicOnAnyGoroutineFailsOnlyTheScan(t *testing.T) {
	_, err := Scan(t.Context(), new(workspace.Snapshot), slices.Values(make([]int, 1000)),
		func(context.Context, *workspace.Reader) func(int) (int, error) {
			return func(zero int) (int, error) { return 1 / zero, nil }
		},
		func(int, int) bool { return true })
	if err == nil || !strings.Contains(err.Error(), "divide by zero") {
		t.Errorf("got %v", err)
	}
}
