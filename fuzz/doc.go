// Package fuzz holds the tests that treat rts as THREAT_MODEL.md does: fuzz
// targets, properties over the real socket, checks of containment, and a soak.
// It has no code of its own.
//
// `go test` runs each target on its seeds and each property on 32 cases.
// nightly.sh runs them for longer, and `go test ./fuzz -run Soak -soak 5m` soaks.
package fuzz
