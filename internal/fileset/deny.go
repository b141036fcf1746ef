package fileset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"rts/internal/gitrepo"
	"rts/internal/ignore"
	"rts/internal/source"
)

// defaultDeny names files that hold credentials. It is matched against absolute
// paths, so it holds wherever the root is, and never against directories.
const defaultDeny = `
.env
.env.*
!.env.example
!.env.sample
!.env.template
!.env.*.example
!.env.*.sample
!.env.*.template
id_rsa
id_dsa
id_ecdsa
id_ecdsa_sk
id_ed25519
id_ed25519_sk
ssh_host_*_key
**/.ssh/id_*
!**/.ssh/id_*.pub
*.ppk
*.pem
*.key
*.p12
*.pfx
*.jks
*.kdbx
.npmrc
.pypirc
.netrc
.htpasswd
.git-credentials
**/.aws/credentials
credentials.json
`

// denyRules are the defaults, outranked by the user's deny file.
type denyRules struct {
	defaults *ignore.Rules
	user     *ignore.Rules
	path     string // of the user's file; "" for a user without a home
	text     string
	inputs   inputs
	current  bool // the last attempt to read the file succeeded
}

// refresh fails if the user's file exists but cannot be read, since carrying on
// would serve what it denies.
func (d *denyRules) refresh(p *Policy, suspects Suspects) (changed bool, err error) {
	if d.current && !d.inputs.changed(suspects) {
		return false, nil
	}
	if d.defaults == nil {
		d.defaults = parse("", defaultDeny)
		if home := gitrepo.ConfigHome(); home != "" {
			d.path = home + "/rts/deny"
		}
	}
	d.inputs = inputs{policy: p}
	var text string
	if d.path != "" {
		text, err = d.inputs.read(d.path)
	}
	if d.current = err == nil || isAbsent(d.path, err); !d.current {
		return false, fmt.Errorf("cannot read the deny file, so nothing is searched; fix or remove %s: %w", d.path, err)
	}
	changed = text != d.text
	d.text, d.user = text, parse(d.path, text)
	return changed, nil
}

// isAbsent reports whether err says that nothing is at path, not even a broken
// link, or that a directory on the way is closed, as in another user's home.
func isAbsent(path string, err error) bool {
	_, statErr := source.Lstat(path)
	return statErr != nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission))
}

// match returns the rule that denies path, whose first rootLength bytes are the
// root's, or nil.
func (d *denyRules) match(path string, rootLength int, isDir bool) *ignore.Rule {
	rule := d.user.Match(path[rootLength:], isDir)
	if rule == nil && !isDir {
		rule = d.defaults.Match(path, false)
	}
	if rule.Excludes() {
		return rule
	}
	return nil
}

func (d *denyRules) displayPath() string { return cmp.Or(d.path, "$XDG_CONFIG_HOME/rts/deny") }
