package main

import (
	"path/filepath"

	"rts/bench/internal/lab"
)

// A tree returns a directory of source files, after fetching it if the lab does not have it.
type tree func(*lab.Lab) (string, error)

func debian(packages ...string) (trees []tree) {
	for _, name := range packages {
		trees = append(trees, inDebian(name, "."))
	}
	return trees
}

func inDebian(name, subdirectory string) tree {
	return func(l *lab.Lab) (string, error) {
		root, err := l.Debian(name)
		return filepath.Join(root, subdirectory), err
	}
}

func openJDK(l *lab.Lab) (string, error) {
	return l.Once("openjdk-17", func(dir string) error {
		root, err := l.Debian("openjdk-17-source")
		if err == nil {
			_, err = lab.Output(dir, "unzip", "-q", filepath.Join(root, "usr/lib/jvm/openjdk-17/lib/src.zip"))
		}
		return err
	})
}

// Few machines list source packages, so this lists those of the configured Debian mirror in a private directory.
const fetchSource = `
mkdir -p apt/lists/partial apt/none && cd apt
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Label: Debian' | sort -u >sources.list
apt() {
	apt-get -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/none" \
		-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/none" "$@"
}
apt update
apt source --download-only "$0"
tar -xf ./*.orig.tar.?z -C ..
cd .. && rm -r apt
`

// debianSource is the upstream tree of a Debian source package.
func debianSource(name string) tree {
	return func(l *lab.Lab) (string, error) {
		return l.Once(name+"-source", func(dir string) error {
			_, err := lab.Output(dir, "sh", "-ec", fetchSource, name)
			return err
		})
	}
}
