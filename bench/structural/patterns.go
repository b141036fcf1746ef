package main

import (
	"path/filepath"

	"rts/bench/internal/lab"
)

// A tree is a corpus in one language, and the patterns to run on it.
type tree struct {
	language string
	root     func(*lab.Lab) (string, error)
	sample   []string // parts of a few megabytes, for a quick run
	named    []string // patterns that name an identifier
	unnamed  []string // patterns that name none
}

// debian returns the root that a glob finds in a Debian package.
func debian(name, glob string) func(*lab.Lab) (string, error) {
	return func(l *lab.Lab) (string, error) {
		dir, err := l.Debian(name)
		if found, _ := filepath.Glob(filepath.Join(dir, glob)); len(found) > 0 {
			return found[0], err
		}
		return dir, err
	}
}

var trees = []tree{
	{"go", (*lab.Lab).Go, []string{"net", "os", "encoding"}, []string{
		"fmt.Println($A)",
		"fmt.Errorf($FORMAT, $$$ARGS)",
		"io.ReadFull($R, $BUF)",
		"defer $M.Unlock()",
		"$A = append($B, $C)",
		"func ($R $T) Close() error { $$$ }",
		"if errors.Is($ERR, $TARGET) { $$$ }",
		"sync.Pool{$$$}",
	}, []string{
		"$F($A, $B, $C, $D, $E)",
		"for $I := range $X { $$$ }",
	}},
	{"c", (*lab.Lab).Linux, []string{"mm", "ipc"}, []string{
		"$P = kmalloc($SIZE, GFP_KERNEL)",
		"copy_from_user($TO, $FROM, $N)",
		"return -ENOSYS;",
		"if (IS_ERR($P)) return PTR_ERR($P);",
		"spin_lock_irq(&$L);",
		"$P->vm_flags |= $F",
	}, []string{
		"$A ? $B : $C",
		"while ($C) { $$$ }",
	}},
	{"python", debian("libpython3.11-stdlib", "usr/lib/python3.11"), []string{"asyncio", "concurrent", "unittest", "http", "multiprocessing", "xml"}, []string{
		"isinstance($X, str)",
		"raise ValueError($$$)",
		"os.path.join($$$PARTS)",
		"self.$A = $A",
		"def __exit__($$$): $$$",
		"super().__init__($$$)",
		"with self._lock: $$$",
		"getattr($O, $NAME, None)",
	}, []string{
		"$A is None",
		"[$E for $X in $XS if $C]",
	}},
	{"typescript", debian("node-lumino", "usr/share/nodejs/@lumino"), nil, []string{
		"document.createElement($TAG)",
		"Math.max($A, $B)",
		"throw new Error($MESSAGE)",
		"$E.addEventListener($$$)",
		"class $C extends Widget { $$$ }",
		"this.$F = new Map<$K, $V>()",
	}, []string{
		"$A === $B ? $C : $D",
		"for (let $I = 0; $C; $S) { $$$ }",
	}},
	{"rust", debian("rust-src", "usr/src/*/library"), []string{"alloc/src", "std/src/io", "std/src/sync"}, []string{
		"$E.unwrap()",
		"Vec::with_capacity($N)",
		"assert_eq!($$$)",
		"impl Drop for $T { $$$ }",
		"if let Some($X) = $E { $$$ }",
		"mem::replace(&mut $PLACE, $V)",
	}, []string{
		"unsafe { $$$ }",
		"$A as $T",
		"let $X = $E?;",
	}},
}

// meanings gives the kind of node meant by each pattern that ast-grep misreads
// unless it is set in a function.
var meanings = map[string]string{
	"fmt.Println($A)":                 "call_expression",
	"fmt.Errorf($FORMAT, $$$ARGS)":    "call_expression",
	"io.ReadFull($R, $BUF)":           "call_expression",
	"$P = kmalloc($SIZE, GFP_KERNEL)": "assignment_expression",
	"copy_from_user($TO, $FROM, $N)":  "call_expression",
	"$P->vm_flags |= $F":              "assignment_expression",
	"$A ? $B : $C":                    "conditional_expression",
}

const commentsCount = "ast-grep counts a comment as a node"

// knownDifferences gives the causes of those that are understood, by pattern.
// docs/structural-search.md describes each.
var knownDifferences = map[string]string{
	"$A = append($B, $C)":        commentsCount,
	"for $I := range $X { $$$ }": commentsCount,
	"$A ? $B : $C":               commentsCount,
	"$F($A, $B, $C, $D, $E)":     commentsCount + ", and its $F does not take type arguments",
}
