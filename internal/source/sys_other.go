//go:build !linux

package source

import (
	"errors"

	"golang.org/x/sys/unix"
)

func hasOpenat2(int) bool { return false }

func openBeneath(root int, rel string, flags int) (int, error) {
	return openStepwise(root, rel, flags)
}

// List calls visit for each entry but "." and "..", in no order. The name is
// valid only during the call. buf is scratch space of a few kilobytes or more.
// A Dir can be listed once.
func (d Dir) List(buf []byte, visit func(name []byte, t Type)) error {
	for {
		n, err := unix.ReadDirent(d.fd, buf)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return err
		}
		_, _, names := unix.ParseDirent(buf[:n], -1, nil)
		for _, name := range names {
			visit([]byte(name), Unknown)
		}
	}
}
