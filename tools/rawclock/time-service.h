/* SPDX-License-Identifier: MIT */
/* Ask the host's time service how far realtime is from UTC. */
#ifndef TOOLS_TIME_SERVICE_H
#define TOOLS_TIME_SERVICE_H

#include <stdbool.h>
#include <stdint.h>

/* For @chrony_port: ask chronyd on its usual port, if it runs. */
#define CHRONY_IF_RUNNING (-1)

/**
 * struct time_service - whom to ask
 * @chrony_port: chronyd's command port on this host, or 0 not to ask chronyd
 * @ptp: the descriptor of a PTP hardware clock, which comes first; or -1
 */
struct time_service {
	int chrony_port;
	int ptp;
};

/**
 * struct service_answer - what it said
 * @source: LOG_SERVICE_*
 * @bounded: it answered, is synchronised, and states its error
 * @vetted: the kernel is synchronised, and @bounded tells if its maxerror is real
 * @offset: UTC minus realtime, in nanoseconds
 * @error: the bound on the error of @offset
 */
struct service_answer {
	uint8_t source;
	bool bounded, vetted;
	int64_t offset;
	int64_t error;
};

/* The answer is true of some moment during the call. */
struct service_answer time_service_ask(const struct time_service *service);

/* Open a PTP hardware clock, and try it. Returns a descriptor, or -errno. */
int ptp_open(const char *path);

/* The sources. Each fills in @answer, and leaves it unbounded on any failure. */
void chrony_ask(int port, struct service_answer *answer);
void ptp_ask(int fd, struct service_answer *answer);

#endif /* TOOLS_TIME_SERVICE_H */
