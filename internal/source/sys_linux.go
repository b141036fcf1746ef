package source

import (
	"bytes"
	"encoding/binary"
	"errors"

	"golang.org/x/sys/unix"
)

// hasOpenat2 is false before Linux 5.6 and in sandboxes that filter the call.
func hasOpenat2(root int) bool {
	fd, err := openBeneath(root, ".", dirFlags)
	if err == nil {
		_ = unix.Close(fd)
	}
	return err == nil
}

func openBeneath(root int, rel string, flags int) (int, error) {
	how := unix.OpenHow{Flags: uint64(flags), Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS}
	for {
		fd, err := unix.Openat2(root, rel, &how)
		if err == nil || !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// List calls visit for each entry but "." and "..", in no order. The name is
// valid only during the call. buf is scratch space of a few kilobytes or more.
// A Dir can be listed once.
func (d Dir) List(buf []byte, visit func(name []byte, t Type)) error {
	const lengthAt, typeAt, nameAt = 16, 18, 19 // struct linux_dirent64
	for {
		n, err := unix.Getdents(d.fd, buf)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return err
		}
		for rest := buf[:n]; len(rest) > 0; {
			record := rest[:binary.NativeEndian.Uint16(rest[lengthAt:])]
			rest = rest[len(record):]
			name := record[nameAt:]
			name = name[:bytes.IndexByte(name, 0)]
			if string(name) == "." || string(name) == ".." {
				continue
			}
			switch record[typeAt] {
			case unix.DT_REG:
				visit(name, Regular)
			case unix.DT_DIR:
				visit(name, Directory)
			case unix.DT_UNKNOWN:
				visit(name, Unknown)
			default:
				visit(name, Other)
			}
		}
	}
}
