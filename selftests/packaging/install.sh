#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Install a release tarball outside the checkout, use it, and uninstall it.
# shellcheck disable=SC2317 # tap_check calls the functions
. selftests/packaging/common.sh

source=$scratch/source
prefix=$scratch/prefix

# Unoptimized, to take seconds.
release_make() {
	make -s -C "$source" -j"$(nproc)" CFLAGS=-O0 "$@"
}

pkg_config() {
	PKG_CONFIG_LIBDIR=$libdir/pkgconfig pkg-config "$@" rawclock
}

# compile PROGRAM SOURCE [--static]. As in a Makefile, a shell reads the flags.
compile() {
	(cd "$scratch" && eval "cc -Wall -Werror -o $1 $2 ${3:+-static} \
		$(pkg_config --cflags --libs ${3:+"$3"})")
}

leftovers() {
	find "$1" ! -type d -o -name '*rawclock*'
}

# The shim that the installed command gives a program.
shim_of() {
	RAWCLOCK_PATH=$scratch/page RAWCLOCK_ALLOW_SAVED=1 \
		"$1" run -- printenv LD_PRELOAD
}

test_example() {
	local kind=$1 run=(env "LD_LIBRARY_PATH=$libdir" "RAWCLOCK_PATH=$scratch/none")

	tap_check "the README's example builds, $kind" compile example example.c "$2"
	tap_refuses "it runs, and reports a missing page, $kind" 1 \
		'rawclock_open: No such file' "${run[@]}" "$scratch/example"
	compile fallback fallback.c "$2"
	tap_match "allowed to fall back, it prints the time, $kind" \
		"$("${run[@]}" "$scratch/fallback")" '^[1-9][0-9]* ns$'
}

# Headers and an archive that the compiler finds first, and cannot use, stand in
# for missing ones. Nothing is built yet, so the later tests add only the rest.
test_missing_libraries() {
	local hidden=$scratch/hidden where=(PREFIX="$prefix")
	local hide=(CPPFLAGS="-I$hidden" LDFLAGS="-L$hidden")

	mkdir -p "$hidden"
	echo '#error' | tee "$hidden"/{sqlite3.h,zlib.h,libc.a} >/dev/null
	ln -s "$(cc -print-file-name=libc.so)" "$hidden"
	tap_refuses "with libraries missing, make install lists Debian's packages" 0 \
		'apt install libc6-dev libsqlite3-dev zlib1g-dev$' \
		release_make install "${where[@]}" "${hide[@]}"
	tap_match "and RHEL's" "$tap_stderr" 'dnf install glibc-static sqlite-devel zlib-devel$'
	tap_check "it installs the library and the shim" ls "$prefix"/lib/librawclock{,-preload}.so

	rm "$hidden"/{zlib.h,libc.a}
	tap_refuses "with only SQLite missing, it lists only that" 0 'dnf install sqlite-devel$' \
		release_make install "${where[@]}" "${hide[@]}"
	tap_equal "the command then runs a program with the shim" \
		"$(shim_of "$prefix/bin/rawclock")" "$prefix/lib/librawclock-preload.so"
	tap_refuses "a verb that is left out says why" 1 SQLite "$prefix/bin/rawclock" convert
}

test_prefix() {
	libdir=$prefix/lib
	must "make install" release_make install PREFIX="$prefix"
	# Nothing installed may lean on the tree that it came from.
	mv "$source" "$source.away"
	test_example shared
	tap_match "the shared build needs the soname" \
		"$(readelf -d "$scratch/example")" 'NEEDED.*librawclock\.so\.1]'
	test_example static --static
	tap_equal "pkg-config and the command have the version" \
		"$(pkg_config --modversion), $("$prefix/bin/rawclock" --version)" \
		"$version, rawclock $version"
	tap_match "the command finds its second program" \
		"$("$prefix/bin/rawclock" dump --help)" '^Usage: rawclock dump'
	tap_equal "the command finds its shim" \
		"$(shim_of "$prefix/bin/rawclock")" "$libdir/librawclock-preload.so"
	tap_equal "no placeholder is left" \
		"$(grep -rIlE '@[A-Z]+@' "$prefix" --exclude='*.md')" ""
	mv "$source.away" "$source"

	exec 3<"$libdir/librawclock-preload.so"
	release_make install PREFIX="$prefix" >/dev/null
	tap_check "a second install replaces files, and writes into none" \
		test ! /dev/fd/3 -ef "$libdir/librawclock-preload.so"
	touch "$libdir/other"
	tap_check "make uninstall" release_make uninstall PREFIX="$prefix"
	tap_equal "it leaves only what was not ours" "$(leftovers "$prefix")" "$libdir/other"
}

test_odd_prefix() {
	local where=(PREFIX="$scratch/R&D tools" LIBDIR="$scratch/far/away")

	libdir=$scratch/far/away
	must "a PREFIX with a space, and a LIBDIR outside it" release_make install "${where[@]}"
	tap_check "the example builds there" compile example example.c
	tap_equal "the command finds its shim there" \
		"$(shim_of "$scratch/R&D tools/bin/rawclock")" "$libdir/librawclock-preload.so"
	tap_check "the CDI spec names the command there" grep -F \
		"\"$scratch/R&D tools/bin/rawclock\"" "$scratch/R&D tools/etc/cdi/rawclock.json"
	release_make uninstall "${where[@]}" >/dev/null
	tap_equal "uninstall leaves nothing there" \
		"$(leftovers "$scratch/R&D tools" && leftovers "$scratch/far")" ""
}

test_destdir() {
	local stage="$scratch/it's staged"
	local where=(DESTDIR="$stage" PREFIX=/usr LIBDIR=/usr/lib64)

	umask 077
	must "DESTDIR with a space and a quote" release_make install install-dkms "${where[@]}"
	tap_check "files land where the system looks for them" ls \
		"$stage"/{etc/cdi/rawclock.json,usr/src/rawclock-"$version"/dkms.conf} \
		"$stage"/usr/lib/{systemd/system/{run-rawclock.mount,rawclock-serve.service},udev/rules.d/60-rawclock.rules} \
		"$stage"/usr/lib64/{librawclock.so,pkgconfig/rawclock.pc}
	tap_equal "no file names DESTDIR" "$(grep -rlF "$stage" "$stage")" ""
	tap_equal "anyone can read them, whatever the umask" "$(find "$stage" ! -perm -444)" ""
	release_make uninstall uninstall-dkms "${where[@]}" >/dev/null
	tap_equal "uninstall empties DESTDIR" "$(leftovers "$stage")" ""
}

readme_example >"$scratch/example.c"
sed 's/(NULL, 0)/(NULL, RAWCLOCK_OPEN_FALLBACK)/' "$scratch/example.c" >"$scratch/fallback.c"
"$BUILD/selftests/harness/fixtures/mkpage" ready 1000000000 >"$scratch/page"

must "make dist" unpack_release "$source"
test_missing_libraries
test_prefix
test_odd_prefix
test_destdir
tap_refuses "a relative PREFIX is refused" 2 'absolute' \
	release_make install PREFIX=here
tap_refuses "a quote in PREFIX is refused" 2 'PREFIX cannot hold a quote' \
	release_make install PREFIX="$scratch/\"q"
release_make dist >/dev/null
tap_check "the tarball, built in, makes the same tarball" \
	cmp {"$BUILD","$source/build"}/rawclock-"$version".tar.gz
tap_done
