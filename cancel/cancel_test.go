package cancel

import (
	"context"
	"testing"

	"pgregory.net/rapid"
)

// The model is a list of live requests, each with whether it was cancelled.
func TestRegistryAgreesWithModel(t *testing.T) {
	type live struct {
		id        string
		ctx       context.Context
		release   func() bool
		cancelled bool
	}
	ids := rapid.SampledFrom([]string{"a", "b", "A", "a\x00"})
	rapid.Check(t, func(t *rapid.T) {
		var registry Registry
		var model []*live
		t.Repeat(map[string]func(*rapid.T){
			"register": func(t *rapid.T) {
				r := &live{id: ids.Draw(t, "id")}
				r.ctx, r.release = registry.Register(context.Background(), r.id)
				model = append(model, r)
			},
			"cancel": func(t *rapid.T) {
				id, want := ids.Draw(t, "id"), false
				for _, r := range model {
					if r.id == id && !r.cancelled {
						r.cancelled, want = true, true
					}
				}
				if got := registry.Cancel(id); got != want {
					t.Fatalf("Cancel(%q) = %v, want %v", id, got, want)
				}
			},
			"release": func(t *rapid.T) {
				if len(model) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(model)-1).Draw(t, "request")
				if got := model[i].release(); got != model[i].cancelled {
					t.Fatalf("release() = %v, want %v", got, model[i].cancelled)
				}
				model = append(model[:i], model[i+1:]...)
			},
			"": func(t *rapid.T) {
				for _, r := range model {
					if ended := r.ctx.Err() != nil; ended != r.cancelled {
						t.Fatalf("request %q: ended = %v, want %v", r.id, ended, r.cancelled)
					}
				}
				if len(model) == 0 && len(registry.running) != 0 {
					t.Fatalf("ids outlive their requests: %v", registry.running)
				}
			},
		})
	})
}
