# SPDX-License-Identifier: GPL-2.0-only
# Serve a page in $scratch until the script ends. Source this file.
# shellcheck shell=sh

scratch=$(mktemp -d "$(realpath "${BUILD:-build}")/bindings.XXXXXX")
export RAWCLOCK_PATH="$scratch/page"
"${BUILD:-build}/bin/rawclock" serve 2>"$scratch/serve.log" &
publisher=$!
trap 'kill $publisher; wait $publisher; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

# await_page: fail, with the publisher's words on standard output, if no time comes.
await_page() {
	for _ in $(seq 100); do
		"${BUILD:-build}/bin/rawclock" now >/dev/null 2>&1 && return
		sleep 0.1
	done
	tail -n 1 "$scratch/serve.log"
	return 1
}
