/* SPDX-License-Identifier: MIT */
/*
 * The reference's side of NTP. Its time is raw time plus an epoch.
 *
 * The kernel tells when a reply has left only afterwards. In the interleaved mode
 * (RFC 9769), the next request quotes that reply's receive timestamp, and is
 * answered with that departure.
 */
#ifndef EXCHANGE_ANSWER_H
#define EXCHANGE_ANSWER_H

#include "mark.h"
#include "ntp.h"

/* A host whose reply has been pushed out gets an answer in the basic mode. */
#define KEPT_REPLIES 4096

/**
 * struct kept_reply - what we remember of a reply
 * @receive: its receive timestamp, which no other reply has
 * @mark: the clocks before it was sent
 * @departure: the raw time by the kernel's stamp, or 0
 */
struct kept_reply {
	uint64_t receive;
	struct clock_mark mark;
	int64_t departure;
};

/**
 * struct answerer - a reference, which starts as zeros
 * @epoch: what it adds to raw time
 * @generation: the generation for which that holds
 * @arrival: the raw time that it has given to the latest request
 * @kept: recent replies, by a hash of their receive timestamp
 */
struct answerer {
	uint64_t epoch, generation;
	int64_t arrival;
	struct kept_reply kept[KEPT_REPLIES];
};

/* Choose an epoch, unless there is one for the generation of @now. */
void answer_begin(struct answerer *answerer, const struct clock_mark *now);

/* Make the @reply to a @request that came by the raw time @arrival, if it gets one. */
bool answer_request(struct answerer *answerer, const struct ntp_packet *request,
		    int64_t arrival, const struct clock_mark *now,
		    struct ntp_packet *reply);

/* The kernel says that @reply has left at the realtime @stamp. */
void answer_departed(struct answerer *answerer, const struct ntp_packet *reply,
		     int64_t stamp, const struct clock_mark *now);

#endif /* EXCHANGE_ANSWER_H */
