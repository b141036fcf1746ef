#!/bin/sh
# Usage: fuzz/nightly.sh [TIME [CASES]]
#
# Runs each fuzz target for TIME (default 60s), then each property over the socket
# on CASES new random cases (default 256). It goes on after a failure. Crashers are
# left in fuzz/testdata/fuzz, where `go test` replays them: commit each with its fix.
set -eu
cd "$(dirname "$0")"

status=0
listed=$(go test -list '^Fuzz' .)
for target in $(echo "$listed" | grep '^Fuzz'); do
	echo "== $target"
	go test -run '^$' -fuzz "^$target\$" -fuzztime "${1:-60s}" . || status=1
done
echo "== properties"
go test -count 1 -timeout 60m . -rapid.checks "${2:-256}" -rapid.seed 0 || status=1
exit $status
