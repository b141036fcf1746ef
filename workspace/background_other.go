//go:build !linux

package workspace

// inBackground runs work. Only Linux gives threads priorities of their own.
func inBackground(work func()) { work() }
