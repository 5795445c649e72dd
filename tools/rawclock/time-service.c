// SPDX-License-Identifier: MIT
/* Choose the time service to ask, and ask the kernel if there is no better one. */
#include <sys/timex.h>
#include <unistd.h>

#include "log-format.h"
#include "time-service.h"

#define CHRONY_PORT 323

/* chronyd makes this folder when it starts. Anyone may see that it is there. */
#define CHRONY_FOLDER "/run/chrony"

#define NSEC_PER_USEC 1000

/* The kernel's esterror while no daemon has set it. */
#define ESTERROR_UNSET 16000000

/*
 * systemd-timesyncd, phc2sys and OpenNTPD write 0 into maxerror, only to keep the
 * clock marked as synchronised. It is then a multiple of what the kernel adds. So
 * is one in 500 of ntpd's values. But ntpd also sets esterror, and uses the kernel's
 * loop, whereas timesyncd zeroes the first and the others turn off the second.
 */
static bool has_real_maxerror(const struct timex *state)
{
	return state->maxerror % LOG_MAXERROR_GROWTH ||
	       (state->status & STA_PLL && state->esterror > 0 &&
		state->esterror < ESTERROR_UNSET);
}

/*
 * A daemon such as ntpd leaves its error bound with the kernel, and the offset
 * that the kernel's phase-locked loop has yet to slew away.
 */
static void kernel_ask(struct service_answer *answer)
{
	struct timex state = { 0 };

	answer->source = LOG_SERVICE_KERNEL;
	if (adjtimex(&state) < 0 || state.status & STA_UNSYNC ||
	    state.maxerror < 0)
		return;
	answer->vetted = true;
	answer->bounded = has_real_maxerror(&state);
	answer->offset =
		state.offset * (state.status & STA_NANO ? 1 : NSEC_PER_USEC);
	answer->error = (state.maxerror + 1) * NSEC_PER_USEC;
}

/*
 * If chronyd runs but does not answer, the kernel is no substitute. chronyd slews
 * by the frequency, so the kernel does not know the offset that remains.
 */
struct service_answer time_service_ask(const struct time_service *service)
{
	struct service_answer answer = { 0 };
	int port = service->chrony_port;

	if (port == CHRONY_IF_RUNNING)
		port = access(CHRONY_FOLDER, F_OK) ? 0 : CHRONY_PORT;
	if (service->ptp >= 0)
		ptp_ask(service->ptp, &answer);
	else if (port)
		chrony_ask(port, &answer);
	else
		kernel_ask(&answer);
	return answer;
}
