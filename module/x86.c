// SPDX-License-Identifier: GPL-2.0-only
/* The counters of x86-64: the TSC, kvm-clock and the Hyper-V TSC page. */
#include <linux/clocksource.h>
#include <linux/kvm_para.h>
#include <linux/mm.h>
#include <clocksource/hyperv_timer.h>
#include <asm/cpufeature.h>
#include <asm/pvclock.h>

#include "compat.h"
#include "internal.h"

#define KVM_SIGNATURE_EBX 0x4b4d564b /* "KVMK" */

static const void *pvclock_page __ro_after_init;
static const void *hvclock_page __ro_after_init;
static u32 unmapped_reason __ro_after_init;
static bool sched_unstable __ro_after_init;

static const void *mappable(const void *page)
{
	/* There the page is shared with the host, under other protections. */
	if (guest_is_encrypted())
		return NULL;
	return page && PAGE_ALIGNED(page) && virt_addr_valid(page) ? page :
								     NULL;
}

/* kvm_para_has_feature() is not exported. Hyper-V's leaves may come first. */
static u32 kvm_features(void)
{
	u32 base;

	for (base = 0; base < 0x10000; base += 0x100)
		if (cpuid_ebx(KVM_CPUID_SIGNATURE + base) == KVM_SIGNATURE_EBX)
			return cpuid_eax(KVM_CPUID_FEATURES + base);
	return 0;
}

/*
 * sched_clock_stable() is not exported. It is false if kvm-clock fails this
 * test, or with an unstable TSC, which is then not the clocksource. The
 * tracker finds any other case by its behaviour.
 */
static bool promises_stability(const struct pvclock_vcpu_time_info *record)
{
	if (kvm_para_available() &&
	    !(kvm_features() & BIT(KVM_FEATURE_CLOCKSOURCE_STABLE_BIT)))
		return false;
	return record->flags & PVCLOCK_TSC_STABLE_BIT;
}

u32 rawclock_arch_init(void)
{
	struct pvclock_vsyscall_time_info *pv = pvclock_get_pvti_cpu0_va();

	pvclock_page = mappable(pv);
	hvclock_page = mappable(hv_get_tsc_page());
	unmapped_reason = guest_is_encrypted() ?
				  RAWCLOCK_REASON_ENCRYPTED :
				  RAWCLOCK_REASON_NO_HYPERVISOR_PAGE;
	sched_unstable = pv && !promises_stability(&pv->pvti);
	return RAWCLOCK_X86_FILE_SIZE;
}

const void *rawclock_arch_page(unsigned long offset)
{
	if (offset == RAWCLOCK_PVCLOCK_OFFSET)
		return pvclock_page;
	return offset == RAWCLOCK_HVCLOCK_OFFSET ? hvclock_page : NULL;
}

void rawclock_arch_classify(struct rawclock_reading *reading)
{
	reading->sched_unstable = sched_unstable;
	switch (reading->clocksource->vdso_clock_mode) {
	case VDSO_CLOCKMODE_TSC:
		reading->counter = RAWCLOCK_COUNTER_TSC;
		break;
	case VDSO_CLOCKMODE_PVCLOCK:
		reading->counter = RAWCLOCK_COUNTER_PVCLOCK;
		reading->reason = pvclock_page ? 0 : unmapped_reason;
		break;
	case VDSO_CLOCKMODE_HVCLOCK:
		reading->counter = RAWCLOCK_COUNTER_HVCLOCK;
		reading->reason = hvclock_page ? 0 : unmapped_reason;
		break;
	default:
		reading->reason = RAWCLOCK_REASON_COUNTER;
	}

	/* Readers order the TSC, which is behind all three, by LFENCE. */
	if (!boot_cpu_has(X86_FEATURE_LFENCE_RDTSC))
		reading->reason = RAWCLOCK_REASON_COUNTER;
}
