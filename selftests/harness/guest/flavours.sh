# SPDX-License-Identifier: GPL-2.0-only
# The kinds of guest: which kernel each boots, and on what machine.
# shellcheck shell=bash disable=SC2034 # the caller reads the variables

FLAVOURS=(6.1 6.12 6.12-rt kvm-clock hyperv arm64)
# The emulator misreports the size of the XSAVE area, at which a kernel warns.
NESTED_CPU=host,xsave=off

# Sets arch, cross (a toolchain prefix), debian_kernel, clocksource, cmdline,
# and nested_cpu for a guest that needs KVM under it.
select_flavour() {
	arch=amd64 cross='' debian_kernel=6.12-cloud clocksource=tsc nested_cpu=''
	# Under emulation the kernel's watchdog would often give up on the TSC.
	cmdline="console=ttyS0 tsc=reliable no_timer_check"

	case $1 in
	6.1) debian_kernel=cloud ;;
	6.12) ;;
	6.12-rt) debian_kernel=6.12-rt ;;
	kvm-clock) nested_cpu=$NESTED_CPU clocksource=kvm-clock ;;
	hyperv)
		nested_cpu=$NESTED_CPU,kvm=off,hv-time,hv-vpindex,hv-frequencies
		clocksource=hyperv_clocksource_tsc_page
		;;
	arm64)
		arch=arm64 cross=aarch64-linux-gnu- clocksource=arch_sys_counter
		cmdline=console=ttyAMA0
		;;
	*)
		echo "There is no flavour '$1'; there are: ${FLAVOURS[*]}" >&2
		return 2
		;;
	esac
	# tap_guest_only looks for this.
	cmdline+=" rawclock.guest"
}
