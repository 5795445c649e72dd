// SPDX-License-Identifier: MIT
/* Compare a PTP hardware clock with realtime. We take that clock to be right. */
#include <errno.h>
#include <fcntl.h>
#include <linux/ptp_clock.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/timex.h>
#include <unistd.h>

#include "common/domain.h"
#include "log-format.h"
#include "time-service.h"

#define SAMPLES 9

/* TAI minus UTC since 2017, for a kernel that has not been told. */
#define USUAL_TAI_OFFSET 37

/* Realtime tells the clock's time scale only if it is this close to it. */
#define SCALE_SLACK_NS (10 * NSEC_PER_SEC)

static int64_t to_ns(const struct ptp_clock_time *time)
{
	return time->sec * NSEC_PER_SEC + time->nsec;
}

/* Read the clock between two reads of realtime, and keep the closest pair. */
static int compare_in_turn(int fd, struct service_answer *answer)
{
	struct ptp_sys_offset reads = { .n_samples = SAMPLES };

	if (ioctl(fd, PTP_SYS_OFFSET, &reads))
		return -errno;
	answer->error = INT64_MAX;
	for (size_t i = 0; i < SAMPLES; i++) {
		const struct ptp_clock_time *at = &reads.ts[2 * i];
		int64_t half = (to_ns(at + 2) - to_ns(at)) / 2;

		if (llabs(half) < answer->error) {
			answer->offset = to_ns(at + 1) - (to_ns(at) + half);
			answer->error = llabs(half) + 1;
		}
	}
	return 0;
}

/* Some devices can take both times at one instant. */
static int compare(int fd, struct service_answer *answer)
{
	struct ptp_sys_offset_precise both = { 0 };

	if (ioctl(fd, PTP_SYS_OFFSET_PRECISE, &both))
		return compare_in_turn(fd, answer);
	answer->offset = to_ns(&both.device) - to_ns(&both.sys_realtime);
	answer->error = 0;
	return 0;
}

int ptp_open(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int err = fd < 0 ? -errno : compare(fd, &(struct service_answer){ 0 });

	if (err && fd >= 0)
		close(fd);
	return err ? err : fd;
}

/* PTP keeps TAI, but a hypervisor's clock keeps UTC, and neither says so. */
void ptp_ask(int fd, struct service_answer *answer)
{
	struct timex state = { 0 };
	int64_t tai;

	answer->source = LOG_SERVICE_PTP;
	if (compare(fd, answer))
		return;
	adjtimex(&state);
	tai = (state.tai > 0 ? state.tai : USUAL_TAI_OFFSET) * NSEC_PER_SEC;
	if (llabs(answer->offset - tai) < llabs(answer->offset))
		answer->offset -= tai;
	answer->bounded = llabs(answer->offset) < SCALE_SLACK_NS;
}
