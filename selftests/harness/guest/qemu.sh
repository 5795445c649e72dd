# SPDX-License-Identifier: GPL-2.0-only
# The QEMU command line for each kind of guest. No guest reaches a real network.
# shellcheck shell=bash disable=SC2154 # selftests/harness/guest/run sets the variables

# machine KERNEL INITRD CMDLINE CPUS MIB CONSOLE OUTPUT VERDICT: set the array qemu.
machine() {
	qemu=(-nodefaults -no-user-config -nic none -display none -no-reboot -qmp stdio
		-kernel "$1" -initrd "$2" -smp "$4" -m "$5"
		-append "panic=-1 oops=panic panic_on_warn=1 printk.time=1 $3"
		-chardev "file,id=console,path=${6//,/,,}"
		-chardev "file,id=output,path=${7//,/,,}"
		-chardev "file,id=verdict,path=${8//,/,,}" -serial chardev:console)

	if [ "$arch" = arm64 ]; then
		qemu=(qemu-system-aarch64 -M virt "${qemu[@]}"
			-device "pci-serial,chardev=output"
			-device "pci-serial,chardev=verdict")
	else
		qemu=(qemu-system-x86_64 "${qemu[@]}"
			-serial chardev:output -serial chardev:verdict)
	fi
}

# add_link HERE THERE: a network card that sends each frame to the socket THERE.
add_link() {
	qemu+=(-device "virtio-net-pci,netdev=link,romfile=" -netdev
		"dgram,id=link,local.type=unix,local.path=$1,remote.type=unix,remote.path=$2")
}

# Always emulated, so that a test means the same on every machine.
emulated_machine() {
	# gVisor cannot run with five levels of page tables. After a CMPXCHG16B, as in
	# kmalloc(), QEMU 7.2 can leave an earlier operand in EFLAGS.
	local cpu=max,la57=off,cx16=off calibration=''

	if [ "$arch" = amd64 ]; then
		# On a busy machine the kernel's own calibration can be far off.
		gcc -O -I"$here"/../../../{uapi,userlib/include,selftests} \
			-o "$dir/tsc-khz" "$here/tsc-khz.c"
		calibration=tsc_early_khz=$("$dir/tsc-khz")
	else
		cpu=neoverse-n1
	fi
	machine "$1" "$2" "$calibration $3" "$4" "$5" "$dir"/{console.log,output.pipe,verdict}
	qemu+=(-accel "tcg,thread=multi" -cpu "$cpu")
}

# The emulator offers AMD's virtualization, so an outer guest can run real KVM.
nested_machine() {
	local outer file

	machine /vmlinuz /initrd "$cmdline loglevel=5 $append" "$cpus" "$memory" \
		/dev/ttyS{0,1,2}
	outer=$("$fetch" kernel 6.12-cloud amd64)
	root_create "$here/init-hypervisor"
	root_add "$here/wake.sh:/wake.sh"
	modules=$outer/modules root_add_kernel_module kvm-amd
	root_add qemu-system-x86_64:/usr/bin/qemu-system-x86_64
	for file in seabios/bios-256k.bin qemu/{kvmvapic,linuxboot_dma}.bin; do
		root_add "/usr/share/$file"
	done
	root_add "$kernel:/vmlinuz"
	mv "$dir/initrd" "$root/initrd"
	echo "set -- $(quote "${qemu[@]}" -accel kvm -cpu "$nested_cpu")" \
		>"$root/etc/guest"
	root_pack "$dir/initrd"

	emulated_machine "$outer/vmlinuz" "$dir/initrd" "$cmdline loglevel=5" 1 \
		$((memory + 512 + 2 * $(stat -c %s "$dir/initrd") / 1048576))
}
