// SPDX-License-Identifier: MIT
/* Answer NTP requests, in the basic and the interleaved mode. */
#include <string.h>
#include <sys/param.h>

#include "common/hash.h"
#include "answer.h"

/* Our timestamps are rounded to the safe side already. */
#define PRECISION (-30)

/* This is less than a nanosecond. It keeps a reply's two timestamps apart. */
#define RECEIVE_BIT htobe64(1)

/* Raw time stands still in a suspend, so each generation has its own epoch. */
void answer_begin(struct answerer *answerer, const struct clock_mark *now)
{
	if (answerer->epoch && answerer->generation == now->generation)
		return;
	memset(answerer, 0, sizeof(*answerer));
	answerer->epoch = MAX(now->realtime - now->after, 1);
	answerer->generation = now->generation;
}

static struct kept_reply *slot_of(struct answerer *answerer, uint64_t receive)
{
	return &answerer->kept[hash_word(0, be64toh(receive)) % KEPT_REPLIES];
}

static struct kept_reply *find_reply(struct answerer *answerer,
				     uint64_t receive)
{
	struct kept_reply *kept = slot_of(answerer, receive);

	return receive && kept->receive == receive ? kept : NULL;
}

bool answer_request(struct answerer *answerer, const struct ntp_packet *request,
		    int64_t arrival, const struct clock_mark *now,
		    struct ntp_packet *reply)
{
	int version = ntp_version(request);
	const struct kept_reply *earlier;
	int64_t departure = now->after;

	if (ntp_mode(request) != NTP_CLIENT || !version ||
	    version > NTP_VERSION)
		return false;
	answer_begin(answerer, now);
	/* If two hosts got the same timestamp, one would get the other's departure. */
	answerer->arrival = MAX(arrival, answerer->arrival + 1);
	*reply = (struct ntp_packet){
		.leap_version_mode = version << 3 | NTP_SERVER,
		.stratum = NTP_LAST_STRATUM,
		.poll = request->poll,
		.precision = PRECISION,
		.root_dispersion = htobe32(NTP_OUR_DISPERSION),
		.reference = ntp_from_ns(answerer->epoch),
		.origin = request->transmit,
		.receive = ntp_from_ns(answerer->epoch + answerer->arrival) |
			   RECEIVE_BIT,
	};
	memcpy(reply->id, NTP_OUR_ID, sizeof(reply->id));
	earlier = find_reply(answerer, request->origin);
	if (earlier && request->receive != request->transmit) {
		reply->origin = request->receive;
		departure = earlier->departure ?: earlier->mark.after;
	}
	reply->transmit = ntp_from_ns(answerer->epoch + departure) &
			  ~RECEIVE_BIT;
	*slot_of(answerer, reply->receive) =
		(struct kept_reply){ .receive = reply->receive, .mark = *now };
	return true;
}

void answer_departed(struct answerer *answerer, const struct ntp_packet *reply,
		     int64_t stamp, const struct clock_mark *now)
{
	struct kept_reply *kept = find_reply(answerer, reply->receive);

	/* A later stamp may be of a copy, which a bridge has sent elsewhere. */
	if (kept && !kept->departure)
		kept->departure = mark_departure(&kept->mark, stamp, now);
}
