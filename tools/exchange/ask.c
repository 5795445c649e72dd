// SPDX-License-Identifier: MIT
/* Make NTP requests, and find the best exchange among their replies. */
#include <string.h>
#include <sys/param.h>

#include "ask.h"

void ask_request(struct asker *asker, const uint64_t random[2],
		 const struct clock_mark *now)
{
	/* A server only echoes our timestamps, so they need not be times. */
	asker->request = (struct ntp_packet){
		.leap_version_mode = NTP_VERSION << 3 | NTP_CLIENT,
		.origin = asker->receive,
		.receive = asker->receive ? random[0] : 0,
		.transmit = random[1],
	};
	asker->is_open = true;
	asker->mark = *now;
	asker->departure = 0;
}

void ask_departed(struct asker *asker, const struct ntp_packet *request,
		  int64_t stamp, const struct clock_mark *now)
{
	/* A later stamp may be of a copy, which a bridge has sent elsewhere. */
	if (request->transmit == asker->request.transmit && !asker->departure)
		asker->departure = mark_departure(&asker->mark, stamp, now);
}

static bool has_id(const struct ntp_packet *reply, const char *id)
{
	return !memcmp(reply->id, id, sizeof(reply->id));
}

static enum ask_result judge(const struct ntp_packet *reply)
{
	if (!reply->stratum && has_id(reply, "RATE"))
		return ASK_TOO_OFTEN;
	if (!reply->stratum && (has_id(reply, "DENY") || has_id(reply, "RSTR")))
		return ASK_DENIED;
	if (ntp_leap(reply) == NTP_LEAP_UNSYNCHRONISED || !reply->stratum ||
	    reply->stratum > NTP_LAST_STRATUM || reply->precision > 0 ||
	    !reply->receive || !reply->transmit)
		return ASK_UNUSABLE;
	return ASK_ANSWERED;
}

/* A time server's id is an address, which could spell ours. */
static uint64_t epoch_of(const struct ntp_packet *reply)
{
	if (!has_id(reply, NTP_OUR_ID) || reply->stratum != NTP_LAST_STRATUM ||
	    reply->root_dispersion != htobe32(NTP_OUR_DISPERSION))
		return 0;
	return ntp_to_ns(reply->reference);
}

/* A server fills the bits below its precision at random, and ntp_to_ns() rounds. */
static int64_t doubt_of(const struct ntp_packet *reply)
{
	return (NSEC_PER_SEC >> MIN(-reply->precision, 32)) + 2;
}

/* Weigh the latest exchange, now that its reply is known to have left after @left. */
static void weigh(struct asker *asker, int64_t left)
{
	struct exchange *latest = &asker->latest, *best = &asker->best;
	int64_t trips;

	latest->held = left - latest->received;
	trips = latest->length - latest->held;
	if (latest->length > 0 && trips >= 0 &&
	    (!best->length || trips < best->length - best->held))
		*best = *latest;
}

enum ask_result ask_reply(struct asker *asker, const struct ntp_packet *reply,
			  int64_t arrival, const struct clock_mark *now)
{
	bool is_basic = reply->origin == asker->request.transmit;
	int64_t sent = asker->departure ?: asker->mark.after;
	int64_t receive = (int64_t)ntp_to_ns(reply->receive);
	int64_t transmit = (int64_t)ntp_to_ns(reply->transmit), doubt;
	enum ask_result result = judge(reply);

	if (!asker->is_open || ntp_mode(reply) != NTP_SERVER ||
	    !reply->origin ||
	    (!is_basic && reply->origin != asker->request.receive))
		return ASK_IGNORED;
	asker->is_open = false;
	if (result != ASK_ANSWERED)
		return result;
	doubt = doubt_of(reply);
	if (!is_basic && epoch_of(reply) == asker->latest.epoch)
		weigh(asker, transmit - doubt);
	asker->receive = reply->receive;
	asker->latest = (struct exchange){
		.sent = sent,
		.received = receive + doubt,
		.epoch = epoch_of(reply),
		.generation = now->generation,
	};
	if (now->generation == asker->mark.generation)
		asker->latest.length = arrival - sent;
	/*
	 * A receive timestamp may have been rounded up past the reply's departure, so
	 * an exchange in the interleaved mode has to wait for the next reply.
	 */
	if (is_basic)
		weigh(asker, transmit - doubt);
	return ASK_ANSWERED;
}

bool ask_end_burst(struct asker *asker, struct exchange *best)
{
	*best = asker->best;
	asker->best.length = 0;
	asker->latest.length = 0;
	asker->is_open = false;
	return best->length;
}
