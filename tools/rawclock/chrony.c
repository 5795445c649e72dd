// SPDX-License-Identifier: MIT
/*
 * Get chronyd's tracking report from its command port on the loopback interface.
 * This is what `chronyc tracking` does, and it needs no privilege. The packets
 * are those of protocol version 6, which chrony has used since its release 1.29.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/domain.h"
#include "log-format.h"
#include "time-service.h"

#define PROTOCOL_VERSION 6
#define PACKET_REQUEST 1
#define PACKET_REPLY 2
#define COMMAND_TRACKING 33
#define REPLY_TRACKING 5
#define LEAP_UNSYNCHRONISED 3

/* With the directive "local", chronyd declares its own clock to be right. */
#define REFERENCE_LOCAL 0x7f7f0101

#define TIMEOUT_US 250000

/* chrony's floating-point numbers have a signed exponent above these bits. */
#define MANTISSA_BITS 25

/* An answer beyond this, which is over a century, is nonsense. */
#define MAX_NS (INT64_MAX / 2)

/* All numbers are big-endian. */
struct tracking_reply {
	uint8_t version, type, reserved[2];
	uint16_t command, reply, status, padding[3];
	uint32_t sequence, more_padding[2];
	uint32_t reference_id;
	uint8_t address[20];
	uint16_t stratum, leap_status;
	uint32_t reference_time[3];
	uint32_t correction, last_offset, rms_offset;
	uint32_t frequency, residual_frequency, skew;
	uint32_t root_delay, root_dispersion, update_interval;
};

/* chronyd ignores a request that is shorter than its reply. */
struct tracking_request {
	uint8_t version, type, reserved[2];
	uint16_t command;
	uint8_t padding[sizeof(struct tracking_reply) - 6];
};

/* Turn seconds in chrony's floating-point format into nanoseconds. */
static int64_t to_ns(uint32_t wire)
{
	uint32_t bits = ntohl(wire);
	int exponent = ((int32_t)bits >> MANTISSA_BITS) - MANTISSA_BITS;
	int32_t mantissa = (int32_t)(bits << (32 - MANTISSA_BITS)) >>
			   (32 - MANTISSA_BITS);
	__int128 ns = (__int128)mantissa * NSEC_PER_SEC;
	__int128 scale = (__int128)1 << abs(exponent);

	ns = exponent < 0 ? ns / scale : ns * scale;
	return ns > -MAX_NS && ns < MAX_NS ? (int64_t)ns : MAX_NS;
}

/* Each request has a socket of its own, so a late reply never reaches the next. */
static bool exchange(int port, struct tracking_reply *reply)
{
	const struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_port = htons(port),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	const struct tracking_request request = {
		.version = PROTOCOL_VERSION,
		.type = PACKET_REQUEST,
		.command = htons(COMMAND_TRACKING),
	};
	const struct timeval timeout = { .tv_usec = TIMEOUT_US };
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	ssize_t got = 0;

	if (fd < 0)
		return false;
	if (!setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout,
			sizeof(timeout)) &&
	    !connect(fd, (const void *)&address, sizeof(address)) &&
	    send(fd, &request, sizeof(request), 0) > 0)
		got = TEMP_FAILURE_RETRY(recv(fd, reply, sizeof(*reply), 0));
	close(fd);
	return got == sizeof(*reply) && reply->version == PROTOCOL_VERSION &&
	       reply->type == PACKET_REPLY && !reply->status &&
	       ntohs(reply->reply) == REPLY_TRACKING;
}

void chrony_ask(int port, struct service_answer *answer)
{
	struct tracking_reply reply;
	int64_t offset, delay, dispersion;

	answer->source = LOG_SERVICE_CHRONY;
	if (!exchange(port, &reply) ||
	    ntohs(reply.leap_status) == LEAP_UNSYNCHRONISED ||
	    ntohl(reply.reference_id) == REFERENCE_LOCAL)
		return;
	offset = to_ns(reply.correction);
	delay = llabs(to_ns(reply.root_delay));
	dispersion = llabs(to_ns(reply.root_dispersion));
	if (offset == MAX_NS || delay == MAX_NS || dispersion == MAX_NS)
		return;
	answer->bounded = true;
	answer->offset = offset;
	/* The last term is what the offset has lost to the short mantissa. */
	answer->error =
		delay / 2 + dispersion + (llabs(offset) >> (MANTISSA_BITS - 2));
}
