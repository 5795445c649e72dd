// SPDX-License-Identifier: GPL-2.0-only
/*
 * mock-chronyd KIND: print a free port of the loopback interface, and answer
 * requests for a tracking report on it as KIND says, until killed. The offsets are
 * those of chrony's candm.h; the suite "chrony" has the real daemon.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PACKET_SIZE 104

static void put_u32(uint8_t *packet, int offset, uint32_t value)
{
	value = htonl(value);
	memcpy(packet + offset, &value, sizeof(value));
}

/* chrony's form of @mantissa * 2^@power. */
static uint32_t number(int mantissa, int power)
{
	return (uint32_t)(power + 25) << 25 | (mantissa & 0x1ffffff);
}

static size_t make_reply(uint8_t *reply, const char *kind)
{
	put_u32(reply, 0, 0x06020000);
	put_u32(reply, 4, 33 << 16 | 5);
	put_u32(reply, 8, strcmp(kind, "denied") ? 0 : 2 << 16);
	put_u32(reply, 28, strcmp(kind, "local") ? 0x0a000001 : 0x7f7f0101);
	put_u32(reply, 52, 2 << 16 | (strcmp(kind, "unsynchronised") ? 0 : 3));
	/* The clock is 0.25 s ahead, the delay 0.5 s, and the dispersion 0.125 s. */
	put_u32(reply, 68,
		strcmp(kind, "absurd") ? number(-(1 << 24), -26) :
					 number(1 << 23, 38));
	put_u32(reply, 92, number(1 << 23, -24));
	put_u32(reply, 96, number(1 << 23, -26));
	return strcmp(kind, "short") ? PACKET_SIZE : 28;
}

int main(int argc, char **argv)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	socklen_t size = sizeof(address);
	uint8_t packet[PACKET_SIZE];

	if (argc != 2)
		errx(2, "usage: mock-chronyd KIND");
	if (fd < 0 || bind(fd, (void *)&address, size) ||
	    getsockname(fd, (void *)&address, &size))
		err(1, "socket");
	dprintf(STDOUT_FILENO, "%d\n", ntohs(address.sin_port));
	while (recvfrom(fd, packet, sizeof(packet), 0, (void *)&address,
			&size) == PACKET_SIZE)
		if (strcmp(argv[1], "silent") != 0)
			sendto(fd, packet, make_reply(packet, argv[1]), 0,
			       (void *)&address, size);
	errx(1, "a request is too short");
}
