// SPDX-License-Identifier: GPL-2.0-only
/*
 * The programs of two linked guests. Both print
 * "time=REALTIME hostname=HOST sent|received NUMBER".
 *
 *	peer serve      an NTP server whose time is raw plus a constant, which it
 *	                prints. That time starts 100 ms ahead of the wall clock.
 *	peer set        set the wall clock 100 ms ahead of that server
 *	peer answer     answer each message with the next number, until the last
 *	peer ask        send those messages
 *
 * The last two take the number of their pair, if several pairs talk at once.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "common/domain.h"

#define SERVER "10.0.0.1"
#define NTP_PORT 123
#define MESSAGE_PORT 9000
#define MESSAGES 400
#define AHEAD_NS 100000000

/* From 1900, where NTP counts from, to 1970. */
#define NTP_EPOCH 2208988800L

/* RFC 5905. The first byte of an answer says: no leap second, version 4, server. */
#define NTP_ANSWER (4 << 3 | 4)

struct ntp_packet {
	uint8_t mode, stratum;
	int8_t poll, precision;
	uint32_t root_delay, root_dispersion;
	char reference_id[4];
	uint64_t reference, origin, receive, transmit;
};

static int64_t now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

static uint64_t to_ntp(int64_t ns)
{
	return htobe64((uint64_t)(ns / NSEC_PER_SEC + NTP_EPOCH) << 32 |
		       (ns % NSEC_PER_SEC << 32) / NSEC_PER_SEC);
}

static struct timespec from_ntp(uint64_t wire, int64_t ahead)
{
	uint64_t time = be64toh(wire) + (ahead << 32) / NSEC_PER_SEC;

	return (struct timespec){ (time_t)(time >> 32) - NTP_EPOCH,
				  (time & UINT32_MAX) * NSEC_PER_SEC >> 32 };
}

static int open_port(int port, bool listen)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(port),
				       .sin_addr.s_addr = inet_addr(SERVER) };
	struct timeval patience = { .tv_sec = listen ? 0 : 1 };
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	if (fd < 0 ||
	    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience,
		       sizeof(patience)) ||
	    (listen ? bind(fd, (void *)&address, sizeof(address)) :
		      connect(fd, (void *)&address, sizeof(address))))
		err(1, "port %d", port);
	return fd;
}

static void serve(void)
{
	int64_t lead =
		now(CLOCK_REALTIME) + AHEAD_NS - now(CLOCK_MONOTONIC_RAW);
	int fd = open_port(NTP_PORT, true);
	struct sockaddr_in from;
	socklen_t size = sizeof(from);
	struct ntp_packet packet;

	dprintf(STDOUT_FILENO, "%ld\n", lead);
	while (recvfrom(fd, &packet, sizeof(packet), 0, (void *)&from, &size) >
	       0) {
		uint64_t time = to_ntp(now(CLOCK_MONOTONIC_RAW) + lead);

		packet = (struct ntp_packet){
			NTP_ANSWER, 1,	  packet.poll,	   -20,	 0,    0,
			"TEST",	    time, packet.transmit, time, time,
		};
		sendto(fd, &packet, sizeof(packet), 0, (void *)&from, size);
	}
}

/* The second exchange is quicker than the first, which must find the server. */
static void set_clock(void)
{
	int fd = open_port(NTP_PORT, false);
	struct ntp_packet packet = { 0 };
	struct timespec time;

	for (int answers = 0; answers < 2;) {
		send(fd, &packet, sizeof(packet), 0);
		answers += recv(fd, &packet, sizeof(packet), 0) > 0;
	}
	time = from_ntp(packet.transmit, AHEAD_NS);
	if (clock_settime(CLOCK_REALTIME, &time))
		err(1, "clock_settime");
}

static void print(int64_t time, const char *what, int number)
{
	struct utsname names;

	uname(&names);
	printf("time=%ld.%09ld hostname=%s %s %d\n", time / NSEC_PER_SEC,
	       time % NSEC_PER_SEC, names.nodename, what, number);
}

static void answer(int port)
{
	int fd = open_port(port, true), number = 0;
	struct sockaddr_in from;
	socklen_t size = sizeof(from);

	while (number < MESSAGES && recvfrom(fd, &number, sizeof(number), 0,
					     (void *)&from, &size) > 0) {
		int64_t time = now(CLOCK_REALTIME);

		number++;
		sendto(fd, &number, sizeof(number), 0, (void *)&from, size);
		print(time, "received", number - 1);
		print(time, "sent", number);
	}
}

/* A message that finds nobody listening yet is sent again. */
static void ask(int port)
{
	int fd = open_port(port, false), reply;

	for (int number = 1; number < MESSAGES; usleep(30000)) {
		int64_t time = now(CLOCK_REALTIME);
		ssize_t got;

		send(fd, &number, sizeof(number), 0);
		do {
			got = recv(fd, &reply, sizeof(reply), 0);
		} while (got > 0 && reply != number + 1);
		if (got <= 0)
			continue;
		print(time, "sent", number);
		print(now(CLOCK_REALTIME), "received", reply);
		number += 2;
	}
}

int main(int argc, char **argv)
{
	const char *mode = argc >= 2 ? argv[1] : "";
	int port =
		MESSAGE_PORT + (argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0);

	if (!getenv("RAWCLOCK_DESTRUCTIVE"))
		errx(2, "this runs only in a test guest");
	setlinebuf(stdout);
	if (!strcmp(mode, "serve"))
		serve();
	else if (!strcmp(mode, "set"))
		set_clock();
	else if (!strcmp(mode, "answer"))
		answer(port);
	else if (!strcmp(mode, "ask"))
		ask(port);
	else
		errx(2, "usage: peer serve|set|answer|ask [PAIR]");
	return 0;
}
