// SPDX-License-Identifier: GPL-2.0-only
/* Feed the reference a series of requests. */
#include <string.h>

#include "exchange/answer.h"
#include "harness/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct answerer answerer;
	struct clock_mark now = { 1000, 1800000000 * NSEC_PER_SEC, 1000, 1 };
	struct ntp_packet request, reply = { 0 };

	answerer.epoch = 0;
	for (; size >= sizeof(request);
	     data += sizeof(request), size -= sizeof(request)) {
		memcpy(&request, data, sizeof(request));
		/* No search would guess this. */
		if (request.stratum & 1)
			request.origin = reply.receive;
		now.before = now.after += 1000;
		now.realtime += 1000;
		if (!answer_request(&answerer, &request, now.after - 10, &now,
				    &reply))
			continue;
		fuzz_require(ntp_mode(&request) == NTP_CLIENT &&
				     ntp_mode(&reply) == NTP_SERVER,
			     "two servers could answer each other");
		fuzz_require(reply.origin == request.transmit ||
				     reply.origin == request.receive,
			     "the reply echoes nothing");
		fuzz_require(ntp_to_ns(reply.transmit) - answerer.epoch <=
				     (uint64_t)now.after,
			     "a departure is in the future");
		answer_departed(&answerer,
				request.stratum & 2 ? &request : &reply,
				now.realtime + request.poll, &now);
	}
	return 0;
}
