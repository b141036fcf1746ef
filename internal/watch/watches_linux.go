package watch

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"rts/internal/source"
)

const (
	nameEvents    = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO | unix.IN_ONLYDIR
	contentEvents = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE // the last for writes through a map
	maxSymlinks   = 40                                                    // as in the kernel
)

// A watch is one inode that the kernel reports on, and who wants to know.
type watch struct {
	dirs      []*dir                     // several while a move is half seen, or with bind mounts
	followers map[string]map[string]bool // entry name, or "" for the inode itself → followed paths
}

// watchLimit leaves a tenth of the user's watches to their other programs.
func watchLimit() int {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if limit, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
		return limit - limit/10
	}
	return math.MaxInt
}

// add adds to the events reported for path. The caller holds mu.
func (n *notifier) add(path string, events uint32) (int32, error) {
	if len(n.watches) >= n.limit {
		return 0, unix.ENOSPC
	}
	wd, err := unix.InotifyAddWatch(n.fd, path, events|unix.IN_MASK_ADD|unix.IN_EXCL_UNLINK)
	if err == nil && n.watches[int32(wd)] == nil {
		n.watches[int32(wd)] = &watch{}
	}
	return int32(wd), err
}

// watch has events in the open directory reported as d's. mount says that it may
// be on a file system not met before.
func (n *notifier) watch(d *dir, handle source.Dir, mount bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.active() {
		return
	}
	if mount && changesUnheard(handle) {
		n.giveUp(d.path+" is on a network or FUSE file system", nil)
		return
	}
	// Naming the descriptor watches the very directory that will be listed.
	wd, err := n.add("/proc/self/fd/"+strconv.Itoa(handle.Fd()), nameEvents|contentEvents)
	if errors.Is(err, unix.ENOENT) { // no /proc
		wd, err = n.add(d.path[:max(1, len(d.path)-1)], nameEvents|contentEvents|unix.IN_DONT_FOLLOW)
	}
	switch {
	case errors.Is(err, unix.ENOSPC):
		n.giveUp("out of inotify watches; raise fs.inotify.max_user_watches", err)
	case err != nil:
		n.giveUp("cannot watch "+d.path, err)
	case wd != d.watch:
		n.release(d)
		d.watch, n.watches[wd].dirs = wd, append(n.watches[wd].dirs, d)
	}
}

func (n *notifier) unwatch(d *dir) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.release(d)
}

func (n *notifier) release(d *dir) {
	if w := n.watches[d.watch]; w != nil {
		w.dirs = slices.DeleteFunc(w.dirs, func(other *dir) bool { return other == d })
		if len(w.dirs) == 0 && w.followers == nil {
			_, _ = unix.InotifyRmWatch(n.fd, uint32(d.watch))
			delete(n.watches, d.watch)
		}
	}
	d.watch = 0
}

// changesUnheard reports whether the directory is on a file system that can
// change without this kernel's knowledge.
func changesUnheard(handle source.Dir) bool {
	var fs unix.Statfs_t
	if unix.Fstatfs(handle.Fd(), &fs) != nil {
		return true
	}
	const lustre, gfs2, gpfs, beegfs, vboxsf, parallels = 0x0bd00bd0, 0x01161970, 0x47504653, 0x19830326, 0x786f4256, 0x7c7c6673
	switch uint32(fs.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC,
		unix.CODA_SUPER_MAGIC, unix.OCFS2_SUPER_MAGIC, lustre, gfs2, gpfs, beegfs, vboxsf, parallels:
		return true
	}
	return false
}

// follow has the next change to what an absolute path names reported in
// news.paths, and says whether it could. The path need not exist, and may lead
// through symbolic links: it is resolved here as the kernel would, with a watch
// for each name in the directory where it is looked up.
func (n *notifier) follow(path string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.active() {
		return false
	}
	at, rest := "/", path
	for links := 0; rest != "" && links <= maxSymlinks; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(at, name)
		if name == "" || name == "." || name == ".." {
			at = next
			continue
		}
		if !n.addFollower(at, name, nameEvents, path) {
			return false
		}
		switch info, err := source.Lstat(next); {
		case err != nil:
			return errors.Is(err, unix.ENOENT)
		case info.Type == source.Regular:
			return n.addFollower(next, "", contentEvents, path)
		case info.Type == source.Directory:
			at = next
		default:
			target, err := os.Readlink(next)
			if err != nil {
				return true // a special file, which only a new name can replace
			}
			if links, rest = links+1, target+"/"+rest; filepath.IsAbs(target) {
				at = "/"
			}
		}
	}
	return true
}

func (n *notifier) addFollower(inode, name string, events uint32, path string) bool {
	wd, err := n.add(inode, events|unix.IN_DONT_FOLLOW)
	if err != nil {
		return false
	}
	w := n.watches[wd]
	if w.followers == nil {
		w.followers = map[string]map[string]bool{}
	}
	if w.followers[name] == nil {
		w.followers[name] = map[string]bool{}
	}
	w.followers[name][path] = true
	return true
}

// suspect reports a path that cannot be followed as touched, at the next take.
func (n *notifier) suspect(path string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.news.addPath(path)
}
