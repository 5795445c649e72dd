/* SPDX-License-Identifier: MIT */
/*
 * The asking side of NTP. Requests go in bursts, each as soon as the one before is
 * answered. They find the caches warm, and leave a slew no time to blur the stamps.
 * A reply in the interleaved mode tells when the one before it really left.
 */
#ifndef EXCHANGE_ASK_H
#define EXCHANGE_ASK_H

#include "mark.h"
#include "ntp.h"

/* The fields of an exchange note, and the generation of the first two. */
struct exchange {
	int64_t sent, length, received, held;
	uint64_t epoch, generation;
};

enum ask_result {
	ASK_IGNORED, /* this is no reply to the open request */
	ASK_ANSWERED,
	ASK_UNUSABLE, /* the server is not synchronised */
	ASK_TOO_OFTEN,
	ASK_DENIED,
};

/**
 * struct asker - a host that asks, which starts as zeros
 * @request: the latest request
 * @is_open: that has had no reply
 * @mark: the clocks before it was sent
 * @departure: the raw time by the kernel's stamp, or 0
 * @receive: the receive timestamp of the latest answer, or 0
 * @latest: the exchange of that answer; its length is 0 if it is of an earlier burst
 * @best: the exchange of this burst with the shortest trips; likewise
 */
struct asker {
	struct ntp_packet request;
	bool is_open;
	struct clock_mark mark;
	int64_t departure;
	uint64_t receive;
	struct exchange latest, best;
};

/* Make @asker->request. A reply has to echo one of the two values of @random. */
void ask_request(struct asker *asker, const uint64_t random[2],
		 const struct clock_mark *now);

/* The kernel says that @request has left at the realtime @stamp. */
void ask_departed(struct asker *asker, const struct ntp_packet *request,
		  int64_t stamp, const struct clock_mark *now);

/* Take in a @reply that came by the raw time @arrival. */
enum ask_result ask_reply(struct asker *asker, const struct ntp_packet *reply,
			  int64_t arrival, const struct clock_mark *now);

/* End the burst. Returns whether it had a @best exchange. */
bool ask_end_burst(struct asker *asker, struct exchange *best);

#endif /* EXCHANGE_ASK_H */
