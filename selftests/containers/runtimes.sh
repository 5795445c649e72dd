# SPDX-License-Identifier: GPL-2.0-only
# In a guest: start containers with runsc and runc, as docs/containers.md does.
# shellcheck shell=sh disable=SC2154 # lib.sh sets the variables

INSIDE=/opt/rawclock/bin/rawclock
SHIM_INSIDE=/opt/rawclock/lib/librawclock-preload.so

# make_image NAME READER FILE...: only libc and /reader, and nothing of ours.
make_image() {
	image=$scratch/$1
	mkdir -p "$image/proc" "$image/dev" "$image/sys" "$image/etc"
	cp "$2" "$image/reader"
	shift 2
	for file; do
		mkdir -p "$image${file%/*}"
		cp -L "$file" "$image$file"
	done
}

# make_glibc_image [FILE...]
# shellcheck disable=SC2120 # most callers add no file
make_glibc_image() {
	make_image glibc "$reader" /lib64/ld-linux-x86-64.so.2 \
		/lib/x86_64-linux-gnu/libc.so.6 "$@"
}

bind_mount() {
	printf ',{"source":"%s","destination":"%s","type":"bind","options":["bind","ro"]}' \
		"$1" "$2"
}

# write_spec IMAGE DOOR COMMAND...: DOOR is the way to the page: fs, dev or none.
# Or it is auto, which is fs and the mount that loads the shim into every program.
write_spec() {
	root=$scratch/$1 page='' device=''
	case $2 in
	fs | auto)
		page=$(bind_mount "${page_folder:-/run/rawclock}" /run/rawclock)
		[ "$2" = fs ] ||
			page=$page$(bind_mount "$PWD/packaging/cdi/ld.so.preload" /etc/ld.so.preload)
		;;
	dev)
		numbers=$(sed 's/\(.*\):/"type":"c","major":\1,"minor":/' /sys/class/misc/rawclock/dev)
		device='"devices":[{"path":"/dev/rawclock","fileMode":292,'$numbers'}],
			"resources":{"devices":[{"allow":true,"access":"r",'$numbers'}]},'
		;;
	esac
	shift 2
	arguments=$(printf ',"%s"' "$@")
	cat <<-END
	{"ociVersion":"1.0.2", "root":{"path":"$root"},
	"process":{"args":[${arguments#,}], "cwd":"/", "user":{"uid":65534,"gid":65534}},
	"mounts":[{"source":"proc","destination":"/proc","type":"proc"},
	{"source":"tmpfs","destination":"/dev","type":"tmpfs","options":["mode=755"]}
	$(bind_mount "$rawclock" $INSIDE)
	$(bind_mount "$shim" $SHIM_INSIDE) $page],
	"linux":{$device "namespaces":[{"type":"mount"},{"type":"pid"}]}}
	END
}

# in_runsc IMAGE DOOR COMMAND...
in_runsc() {
	bundle=$(mktemp -d -p "$scratch")
	write_spec "$@" >"$bundle/config.json"
	runsc --root="$scratch/runsc" --network=none --ignore-cgroups \
		--platform=ptrace run --bundle "$bundle" "c${bundle##*.}"
}

# The same, in a time namespace, or RAW would be the host's without us.
in_runc() {
	bundle=$(mktemp -d -p "$scratch")
	write_spec "$@" >"$bundle/config.json"
	shifted runc --root="$scratch/runc" run --bundle "$bundle" "c${bundle##*.}"
}

# start_follower COMMAND...: COMMAND is "reader follow". Uses descriptors 4 and 5.
start_follower() {
	rm -f "$scratch/in" "$scratch/out"
	mkfifo "$scratch/in" "$scratch/out"
	"$@" <"$scratch/in" >"$scratch/out" &
	follower=$!
	exec 4>"$scratch/in" 5<"$scratch/out"
	read -r _ <&5
}

ask_follower() {
	echo >&4
	read -r answer <&5 && echo "$answer"
}

# Fails if its clock ever stepped back.
stop_follower() {
	exec 4>&-
	cat <&5 >/dev/null
	exec 5<&-
	wait "$follower"
}
