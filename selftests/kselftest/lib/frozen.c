// SPDX-License-Identifier: GPL-2.0-only
/* Read the vDSO and the page with the CPU's counter held at one value. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "check.h"
#include "frozen.h"

/* As far past an update as the vDSO's 64-bit product is sure to reach. */
#define MAX_AHEAD (1 << 24)
#define MAX_SPOILED_TRIES 10000

static uint64_t frozen;

#ifdef __x86_64__

static bool emulate(mcontext_t *context)
{
	greg_t *regs = context->gregs;
	const void *code = (const void *)regs[REG_RIP];

	if (!memcmp(code, "\x0f\x31", 2)) { /* rdtsc */
		regs[REG_RIP] += 2;
	} else if (!memcmp(code, "\x0f\x01\xf9", 3)) { /* rdtscp */
		regs[REG_RIP] += 3;
		regs[REG_RCX] = 0;
	} else {
		return false;
	}
	regs[REG_RAX] = (uint32_t)frozen;
	regs[REG_RDX] = (uint32_t)(frozen >> 32);
	return true;
}

#else

#define MRS_CNTVCT 0xd53be040
#define MRS_CNTVCTSS 0xd53be0c0
#define MRS_TARGET 0x1fU

static bool emulate(mcontext_t *context)
{
	uint32_t code = *(const uint32_t *)context->pc;

	if ((code & ~MRS_TARGET) != MRS_CNTVCT &&
	    (code & ~MRS_TARGET) != MRS_CNTVCTSS)
		return false;
	context->regs[code & MRS_TARGET] = frozen;
	context->pc += sizeof(code);
	return true;
}

#endif

static void on_trap(int signo, siginfo_t *info, void *context)
{
	if (!emulate(&((ucontext_t *)context)->uc_mcontext))
		signal(signo, SIG_DFL);
}

const char *lacks_counter_trap(const struct rawclock *clock)
{
	if (prctl(PR_SET_TSC, PR_TSC_ENABLE))
		return "this kernel cannot trap the counter (PR_SET_TSC)";
	return lacks_counter(clock);
}

/* False if a timekeeping update came between the reads. */
static bool try_read(const struct rawclock *clock, enum rawclock_domain domain,
		     uint64_t *kernel, uint64_t *ours)
{
	uint32_t seq = live_page(clock)->snapshot.seq;
	struct timespec unused;

	frozen = rawclock_arch_counter(1) + random() % MAX_AHEAD;
	prctl(PR_SET_TSC, PR_TSC_SIGSEGV);
	*kernel = kernel_ns(posix_clocks[domain]);
	if (domain == RAWCLOCK_RAW && frozen & 1)
		*ours = rawclock_now(clock);
	else if (rawclock_gettime(clock, domain, ours))
		*ours = 0;
	prctl(PR_SET_TSC, PR_TSC_ENABLE);

	/* The vDSO learns of an update first; this waits for the rest of it. */
	syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &unused);
	return !(seq & 1) && seq == live_page(clock)->snapshot.seq;
}

bool frozen_read(const struct rawclock *clock, enum rawclock_domain domain,
		 struct frozen_pair *pair)
{
	struct sigaction action = {
		.sa_sigaction = on_trap,
		.sa_flags = SA_SIGINFO,
	};
	bool whole = false;

	sigaction(SIGSEGV, &action, NULL);
	for (int i = 0; !whole && i < MAX_SPOILED_TRIES; i++)
		whole = try_read(clock, domain, &pair->kernel, &pair->ours);
	signal(SIGSEGV, SIG_DFL);
	pair->counter = frozen;
	return whole || fail("a timekeeping update spoiled every try");
}

static bool domain_equals_vdso(const struct rawclock *clock,
			       enum rawclock_domain domain)
{
	struct frozen_pair pair;

	if (!frozen_read(clock, domain, &pair))
		return false;
	return in_order(domain_names[domain], pair.kernel, pair.ours,
			pair.kernel) ||
	       fail("with the counter held at %" PRIu64, pair.counter);
}

bool equals_frozen_vdso(const struct rawclock *clock, int tries)
{
	if (lacks_counter_trap(clock))
		return true;
	while (tries--)
		for (int domain = 0; domain <= RAWCLOCK_TAI; domain++)
			if (!domain_equals_vdso(clock, domain))
				return false;
	return true;
}
