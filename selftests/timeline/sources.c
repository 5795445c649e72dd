// SPDX-License-Identifier: GPL-2.0-only
/* What record makes of the kernel's NTP state and of a PTP clock; both are mocks. */
#include <linux/ptp_clock.h>
#include <sys/timex.h>

#include <kselftest_harness.h>

#include "common/domain.h"
#include "rawclock/time-service.h"

#define NOW (1800000000 * NSEC_PER_SEC)

static struct timex kernel;
static int64_t ptp_ahead;
static bool precise;

typeof(adjtimex) __wrap_adjtimex;
int __wrap_ioctl(int fd, unsigned long request, void *argument);

int __wrap_adjtimex(struct timex *state)
{
	if (state->modes)
		abort();
	*state = kernel;
	return 0;
}

static struct ptp_clock_time at(int64_t ns)
{
	return (struct ptp_clock_time){ .sec = ns / NSEC_PER_SEC,
					.nsec = ns % NSEC_PER_SEC };
}

/* Each read of the clock takes 10 us and is off centre, except the third. */
static void read_in_turn(struct ptp_sys_offset *reads)
{
	int64_t now = NOW;

	reads->ts[0] = at(now);
	for (unsigned int i = 0; i < reads->n_samples; i++) {
		reads->ts[2 * i + 1] = at(now + 1000 + ptp_ahead);
		now += i == 2 ? 2000 : 10000;
		reads->ts[2 * i + 2] = at(now);
	}
}

int __wrap_ioctl(int fd, unsigned long request, void *argument)
{
	struct ptp_sys_offset_precise *both = argument;

	if (request == PTP_SYS_OFFSET) {
		read_in_turn(argument);
		return 0;
	}
	if (request != PTP_SYS_OFFSET_PRECISE || !precise)
		return -1;
	both->device = at(NOW + ptp_ahead);
	both->sys_realtime = at(NOW);
	return 0;
}

static struct service_answer ask(int ptp)
{
	return time_service_ask(&(struct time_service){ .ptp = ptp });
}

TEST(the_kernel_gives_its_remaining_offset_in_either_unit)
{
	kernel = (struct timex){ .offset = -250, .maxerror = 7123 };
	EXPECT_TRUE(ask(-1).bounded);
	EXPECT_EQ(-250000, ask(-1).offset);
	EXPECT_EQ(7124000, ask(-1).error);
	kernel.status = STA_NANO;
	EXPECT_EQ(-250, ask(-1).offset);
	kernel.status = STA_UNSYNC;
	EXPECT_FALSE(ask(-1).bounded);
}

static bool is_bound(int status, long maxerror, long esterror)
{
	kernel = (struct timex){ .status = status,
				 .maxerror = maxerror,
				 .esterror = esterror };
	return ask(-1).bounded;
}

TEST(a_maxerror_that_began_as_zero_is_no_bound)
{
	/* systemd-timesyncd, at once and half a minute later */
	EXPECT_FALSE(is_bound(STA_PLL | STA_NANO, 0, 0));
	EXPECT_FALSE(is_bound(STA_PLL | STA_NANO, 15000, 0));
	/* phc2sys, alone and after another daemon */
	EXPECT_FALSE(is_bound(0, 500, 16000000));
	EXPECT_FALSE(is_bound(0, 500, 42));
	/* ntpd, also with a round value, and chronyd */
	EXPECT_TRUE(is_bound(STA_PLL, 15321, 42));
	EXPECT_TRUE(is_bound(STA_PLL, 15000, 42));
	EXPECT_TRUE(is_bound(0, 503, 0));
}

TEST(the_closest_pair_of_reads_counts)
{
	ptp_ahead = -123456;
	EXPECT_TRUE(ask(0).bounded);
	EXPECT_EQ(ptp_ahead, ask(0).offset);
	EXPECT_EQ(1001, ask(0).error);
	precise = true;
	EXPECT_EQ(ptp_ahead, ask(0).offset);
	EXPECT_EQ(0, ask(0).error);
}

TEST(a_ptp_clock_may_keep_tai)
{
	ptp_ahead = 37 * NSEC_PER_SEC + 500;
	EXPECT_EQ(500, ask(0).offset);
	kernel.tai = 38;
	EXPECT_EQ(500 - NSEC_PER_SEC, ask(0).offset);
}

TEST(a_ptp_clock_on_neither_scale_gives_no_bound)
{
	ptp_ahead = 18 * NSEC_PER_SEC;
	EXPECT_FALSE(ask(0).bounded);
	ptp_ahead = -NOW;
	EXPECT_FALSE(ask(0).bounded);
}

TEST_HARNESS_MAIN
