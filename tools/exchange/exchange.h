/* SPDX-License-Identifier: MIT */
/*
 * Measure this host's raw clock against a reference host, or be that host.
 *
 * exchange.c runs one thread. It has address.c find the addresses of HOST:PORT,
 * and which of them are ours. If it can listen on those, it passes requests to
 * answer.c. Otherwise it sends the requests of ask.c, and queues the best result
 * of each burst for the recorder. Those two know NTP, whose packet is in ntp.h,
 * and make no system call. udp.c moves the packets, and mark.c turns the kernel's
 * timestamps into raw time.
 *
 * Every time is rounded so that a trip seems longer: a departure to the earlier
 * side, and an arrival to the later one.
 */
#ifndef EXCHANGE_EXCHANGE_H
#define EXCHANGE_EXCHANGE_H

#include <rawclock.h>

#include "address.h"
#include "ask.h"

struct exchanger;

/* Returns NULL and sets errno on failure. */
struct exchanger *exchanger_start(const struct reference_name *name,
				  const struct rawclock *clock);

/* The epoch with which we answer, or 0 if we do not. */
uint64_t exchanger_epoch(struct exchanger *exchanger);

/*
 * Take the oldest exchange, unless it was sent after the raw time @until. With
 * @flush, do not wait for the rest of a burst.
 */
bool exchanger_take(struct exchanger *exchanger, uint64_t until, bool flush,
		    struct exchange *exchange);

/* If we have only just started, wait a few milliseconds for a first answer. */
void exchanger_settle(struct exchanger *exchanger);

/*
 * Stop using the clock, without waiting for a name server. The thread frees
 * @exchanger when it wakes. Returns NULL if we have answered or been answered, and
 * otherwise a phrase for the cause.
 */
const char *exchanger_stop(struct exchanger *exchanger);

#endif /* EXCHANGE_EXCHANGE_H */
