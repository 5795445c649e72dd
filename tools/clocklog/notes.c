// SPDX-License-Identifier: MIT
/* The payloads of a clock log's origin notes and time service notes. */
#include <stdio.h>

#include "common/macros.h"
#include "notes.h"

static int64_t take_signed(struct bytes *in)
{
	return (int64_t)log_unzigzag(bytes_varint(in));
}

static int64_t take_time(struct bytes *in)
{
	uint64_t value = bytes_varint(in);

	in->bad |= value > INT64_MAX;
	return (int64_t)(value & INT64_MAX);
}

static void take_text(char *text, size_t size, struct bytes *in)
{
	struct bytes part = bytes_take(in, bytes_varint(in));

	snprintf(text, size, "%.*s", (int)part.left, (const char *)part.at);
}

static void take_shift(struct timens_offsets *shift, struct bytes *in)
{
	shift->monotonic = take_signed(in);
	shift->boottime = take_signed(in);
}

const char *log_parse_origin(struct log_origin *origin, struct bytes payload)
{
	while (payload.left) {
		uint8_t tag = bytes_u8(&payload);
		struct bytes body = bytes_take(&payload, bytes_u8(&payload));

		if (tag == LOG_ORIGIN_HOST) {
			take_text(origin->host, sizeof(origin->host), &body);
		} else if (tag == LOG_ORIGIN_BOOT_ID) {
			for (size_t i = 0; i < sizeof(origin->boot_id); i++)
				origin->boot_id[i] = bytes_u8(&body);
			origin->has_boot_id = true;
		} else if (tag == LOG_ORIGIN_RECORDER) {
			take_shift(&origin->recorder, &body);
		} else if (tag == LOG_ORIGIN_COMMAND) {
			take_shift(&origin->command, &body);
		}
		if (body.bad || payload.bad)
			return "a malformed item in an origin note";
	}
	return NULL;
}

const char *log_parse_service(struct service_note *note, struct bytes payload)
{
	note->source = bytes_u8(&payload);
	note->bounded = bytes_u8(&payload) & 1;
	note->raw = take_time(&payload);
	note->realtime = take_time(&payload);
	note->offset = take_signed(&payload);
	note->error = take_time(&payload);
	return payload.bad ? "a malformed time service note" : NULL;
}

const char *service_source_name(const struct service_note *note)
{
	static const char *const names[] = {
		"unknown",
		[LOG_SERVICE_KERNEL] = "adjtimex",
		[LOG_SERVICE_CHRONY] = "chrony",
		[LOG_SERVICE_PTP] = "PTP",
	};

	return names[note->source < ARRAY_SIZE(names) ? note->source : 0];
}
