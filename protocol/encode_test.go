package protocol

import (
	"encoding/json"
	"runtime"
	"testing"

	"pgregory.net/rapid"
)

func TestListsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	rapid.Check(t, func(t *rapid.T) {
		list := make([]int, leastShare*rapid.IntRange(0, 7).Draw(t, "shares")+rapid.IntRange(0, 5).Draw(t, "more"))
		for i := range list {
			list[i] = i
		}
		want, _ := json.Marshal(list)
		if got, err := appendList([]byte("x"), list); err != nil || string(got) != "x"+string(want) {
			t.Fatalf("got %s, %v", got, err)
		}
	})
}
