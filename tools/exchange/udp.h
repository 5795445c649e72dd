/* SPDX-License-Identifier: MIT */
/* Sockets for NTP packets, with the kernel's timestamps. Nothing here blocks. */
#ifndef EXCHANGE_UDP_H
#define EXCHANGE_UDP_H

#include "address.h"
#include "ntp.h"

/**
 * struct datagram - a packet that has come or gone
 * @packet: its first bytes, or zeros if it is too short
 * @stamp: the realtime at which it did so, or 0
 * @peer: who has sent it
 */
struct datagram {
	struct ntp_packet packet;
	int64_t stamp;
	union ip_address peer;
};

/* Both return a socket, or -errno. */
int udp_listen(const union ip_address *address);
int udp_connect(const union ip_address *address);

/* These return 0 or -errno. @peer is NULL for a connected socket. */
int udp_send(int fd, const struct ntp_packet *packet,
	     const union ip_address *peer);
int udp_receive(int fd, struct datagram *datagram);

/* Get back a packet that we have sent, with the stamp of its departure. */
int udp_departed(int fd, struct datagram *datagram);

#endif /* EXCHANGE_UDP_H */
