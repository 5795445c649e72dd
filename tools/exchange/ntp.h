/* SPDX-License-Identifier: MIT */
/* NTP's packet (RFC 5905), and what tells our replies from a time server's. */
#ifndef EXCHANGE_NTP_H
#define EXCHANGE_NTP_H

#include <endian.h>
#include <stdint.h>

#include "common/domain.h"

#define NTP_PORT 123
#define NTP_VERSION 4
#define NTP_CLIENT 3
#define NTP_SERVER 4
#define NTP_LEAP_UNSYNCHRONISED 3
#define NTP_LAST_STRATUM 15

/*
 * Our time runs free, so we claim the last stratum, and to be 8 s from UTC. A time
 * service takes such a reply as valid, but by default never follows it.
 */
#define NTP_OUR_ID "RAWC"
#define NTP_OUR_DISPERSION (8 << 16)

#define NTP_SECONDS_TO_1970 2208988800U

/* All numbers are big-endian. In our replies, @reference is the epoch. */
struct ntp_packet {
	uint8_t leap_version_mode, stratum;
	int8_t poll, precision;
	uint32_t root_delay, root_dispersion;
	char id[4];
	uint64_t reference, origin, receive, transmit;
};

_Static_assert(sizeof(struct ntp_packet) == 48, "the packet has no padding");

static inline int ntp_leap(const struct ntp_packet *packet)
{
	return packet->leap_version_mode >> 6;
}

static inline int ntp_version(const struct ntp_packet *packet)
{
	return packet->leap_version_mode >> 3 & 7;
}

static inline int ntp_mode(const struct ntp_packet *packet)
{
	return packet->leap_version_mode & 7;
}

/* This rounds up, so that ntp_to_ns() gives @ns back. */
static inline uint64_t ntp_from_ns(uint64_t ns)
{
	uint64_t seconds = ns / NSEC_PER_SEC + NTP_SECONDS_TO_1970;
	uint64_t fraction = (ns % NSEC_PER_SEC << 32) + NSEC_PER_SEC - 1;

	return htobe64(seconds << 32 | fraction / NSEC_PER_SEC);
}

/* This rounds down. NTP's seconds wrap in 2036; the result is in 1970 to 2106. */
static inline uint64_t ntp_to_ns(uint64_t timestamp)
{
	uint64_t value = be64toh(timestamp);
	uint64_t seconds = (uint32_t)((value >> 32) - NTP_SECONDS_TO_1970);

	return seconds * NSEC_PER_SEC +
	       ((value & UINT32_MAX) * NSEC_PER_SEC >> 32);
}

#endif /* EXCHANGE_NTP_H */
