# SPDX-License-Identifier: GPL-2.0-only
# Lay out a guest's files in the directory $root, and pack them.
# shellcheck shell=bash disable=SC2154 # selftests/harness/guest/run sets the variables

# Where the script starts, and where relative paths go.
WORKDIR=/rawclock

# root_create INIT: busybox in a merged /usr, with root and nobody.
root_create() {
	local busybox dir

	mkdir -p "$root"/{dev,etc,proc,root,run,sys,tmp,var/tmp,modules,results}
	mkdir -p "$root$WORKDIR"
	chmod 1777 "$root"/{tmp,var/tmp,results}
	for dir in bin sbin lib lib64; do
		mkdir -p "$root/usr/$dir"
		ln -s "usr/$dir" "$root/$dir"
	done
	ln -s ../run "$root/var/run"
	printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/:/bin/sh \
		>"$root/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$root/etc/group"
	: >"$root/modules/order"

	busybox=$("$fetch" package busybox-static "$arch")
	cp "$busybox/bin/busybox" "$root/bin/"
	cp "$1" "$root/init"
}

# root_add SOURCE[:TARGET]: a file, a directory's contents, or a command.
root_add() {
	local source=${1%%:*} target=${1#*:}

	if [[ $source != */* && ! -e $source ]]; then
		source=$(PATH=$PATH:/usr/sbin:/sbin type -P "$source") ||
			die "there is no file or command '${1%%:*}' to add"
	fi
	[ -e "$source" ] || die "there is no $source to add"
	[[ $1 == *:* ]] || target=$source
	[[ $target == /* ]] || target=$WORKDIR/$target

	if [ -d "$source" ]; then
		mkdir -p "$root$target"
		tar -C "$source" -c . |
			tar -C "$root$target" -x --keep-directory-symlink --no-overwrite-dir
	else
		mkdir -p "$root${target%/*}"
		cp -L --remove-destination "$source" "$root$target"
	fi
}

# root_add_kernel_module NAME: with what it depends on, to be loaded at boot.
root_add_kernel_module() {
	local name=${1//-/_} file needed

	[ ! -e "$root/modules/$name.ko" ] || return 0
	file=$(find "$modules/" -name "${name//_/[-_]}.ko" -o -name "${name//_/[-_]}.ko.xz")
	if [ -z "$file" ]; then
		grep -qs "/${name//_/[-_]}.ko$" "$modules"/{,../}modules.builtin ||
			die "the kernel has no module $1"
		return 0
	fi
	xz -dcf "$file" >"$root/modules/$name.ko"
	for needed in $(PATH=$PATH:/usr/sbin:/sbin modinfo -F depends \
		"$root/modules/$name.ko" | tr , ' '); do
		root_add_kernel_module "$needed"
	done
	echo "$name" >>"$root/modules/order"
}

# Run COMMAND on every file in the root that may be a program or a library.
each_program() {
	find "$root" -type f \( -perm -u+x -o -name '*.so*' \) \
		-exec "$@" {} + 2>/dev/null || true
}

# The loaders and libraries of this machine that the root's programs need.
needed_libraries() {
	each_program readelf -lW | sed -n 's/.*program interpreter: \(.*\)]/\1/p'
	each_program ldd | sed -n 's/.* => \(\/.*\) (0x.*/\1/p'
	# glibc loads this one by hand, to end a thread.
	gcc -print-file-name=libgcc_s.so.1 | xargs realpath -s
}

root_add_libraries() {
	local library

	if [ -n "$cross" ]; then
		# ldd cannot look into a foreign program, and all of libc is small.
		cp -Ln "/usr/${cross%-}"/lib/{ld-*,lib{c,m,dl,rt,pthread,gcc_s}}.so.? \
			"$root/lib/"
		return
	fi
	needed_libraries | sort -u | while IFS= read -r library; do
		[[ $library == "$root"/* || -e $root$library || ! -e $library ]] ||
			root_add "$library"
	done
}

# root_pack FILE: write the initramfs, and remove the directory.
root_pack() {
	root_add_libraries
	chmod -R u+w,go+rX "$root"
	(cd "$root" && find . -print0 | cpio -0 -o -H newc -R 0:0 --quiet) >"$1"
	rm -rf "$root"
}
