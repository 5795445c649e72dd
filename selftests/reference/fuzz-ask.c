// SPDX-License-Identifier: GPL-2.0-only
/* Feed an asking host a series of replies. */
#include <string.h>

#include "exchange/ask.h"
#include "harness/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct clock_mark now = { 1000, 1800000000 * NSEC_PER_SEC, 1000, 1 };
	uint64_t cookies[] = { 1, 2 };
	struct asker asker = { 0 };
	struct ntp_packet reply;
	struct exchange best;

	for (; size >= sizeof(reply);
	     data += sizeof(reply), size -= sizeof(reply)) {
		bool was_open;

		memcpy(&reply, data, sizeof(reply));
		/* The asker ignores this field, so it steers the test. */
		if (!(reply.poll & 4)) {
			cookies[0] += 2;
			cookies[1] += 2;
			ask_request(&asker, cookies, &now);
		}
		if (!(reply.poll & 2))
			reply.origin = cookies[reply.poll & 1];
		now.before = now.after += 1000000;
		was_open = asker.is_open;
		fuzz_require(ask_reply(&asker, &reply, now.after, &now) ==
					     ASK_IGNORED ||
				     (was_open && (reply.origin == cookies[0] ||
						   reply.origin == cookies[1])),
			     "a reply counts that echoes no open request");
	}
	if (ask_end_burst(&asker, &best))
		fuzz_require(best.length > 0 && best.held <= best.length &&
				     best.received > 0,
			     "an exchange is impossible");
	return 0;
}
