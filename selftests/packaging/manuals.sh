#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The manual pages, as installed, against the programs, headers and module.
# shellcheck disable=SC2317 # tap_check calls the functions
. selftests/packaging/common.sh

rawclock=$BUILD/bin/rawclock
man=$scratch/usr/local/share/man

render() {
	mandoc -T ascii -O width=500 "$man/man${1##*.}/$1" | sed 's/.\x08//g'
}

options() {
	grep -oE -e '(^|[[ ])--?[a-zA-Z][a-z-]*' | tr -d '[ ' | grep -vxE -e '-h|--help' | sort -u
}

# The options in the usage line and in the list, and none from prose or examples.
help_options() {
	"$rawclock" "$@" --help | sed -nE '1p; s/^ +((-., )?-[^ ]+).*/\1/p' | options
}

# The options that have an entry under a heading of rawclock(1).
page_options() {
	render rawclock.1 | sed -nE "/^ {0,3}$1\$/,/^ {0,3}[a-zA-Z]+\$/s/^ {5}(-.*)/\\1/p" | options
}

# One declaration a line, with no white space.
declarations() {
	tr -d ' \t\n' | tr ';' '\n' | sed 's/^RAWCLOCK_INLINE//' | sort -u
}

unreachable_functions() {
	local name

	nm -D --defined-only "$BUILD/lib/librawclock.so" | sed -n 's/.* T \([a-z_]*\).*/\1/p' |
		while read -r name; do
			grep -qsE "^\.Fn $name( |\$)" "$man/man3/$name.3" || echo "$name"
		done
}

dangling_references() {
	sed -n 's/^\.Xr \([a-z]*rawclock[a-z_]*\) \([1-8]\).*/man\2\/\1.\2/p' docs/man/* |
		sort -u | while read -r page; do
		[ -e "$man/$page" ] || echo "$page"
	done
}

must "the pages install" make -s install BUILD="${BUILD#"$PWD"/}" DESTDIR="$scratch"
tap_check "mandoc has no warning" mandoc -T lint -W warning "$man"/man*/*

verbs=$("$rawclock" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p')
tap_equal "rawclock(1) has the command's verbs" \
	"$(sed -n 's/^\.Ss //p' docs/man/rawclock.1)" "$verbs"
tap_equal "rawclock(1) has its options" "$(page_options DESCRIPTION)" "$(help_options)"
for verb in $verbs; do
	tap_equal "rawclock(1) has the options of $verb" \
		"$(page_options "$verb")" "$(help_options "$verb")"
done

tap_equal "rawclock(4) has the module's parameters" \
	"$(sed -n 's/^\.It Cm //p' docs/man/rawclock.4)" \
	"$(sed -n 's/^module_param(\([a-z_]*\),.*/\1/p' module/*.c)"

tap_equal "each exported function has a page by its name" "$(unreachable_functions)" ""
tap_equal "the synopses are the headers' declarations" \
	"$(for page in docs/man/rawclock_*.3; do
		render "${page##*/}" | sed '1,/#include/d; /^DESCRIPTION/,$d'
	done | declarations)" \
	"$(sed -n '/^[a-zA-Z].*[ *]rawclock_[a-z_]*(/{:more; /;/!{N; b more}; p}' \
		userlib/include/rawclock.h userlib/include/rawclock-log.h | declarations)"
tap_equal "no reference dangles" "$(dangling_references)" ""
tap_done
