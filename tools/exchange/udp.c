// SPDX-License-Identifier: MIT
/* Send and receive NTP packets, with the kernel's software timestamps. */
#include <errno.h>
#include <linux/net_tstamp.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "udp.h"

/* A packet comes back with all of its headers, which may be a tunnel's too. */
#define FRAME_SIZE 512
#define CONTROL_SIZE 256

/* Room for a request from each of some thousand hosts, if the kernel grants it. */
#define LISTEN_BUFFER (2 << 20)

static int open_socket(const union ip_address *address, bool listens)
{
	const int stamps = SOF_TIMESTAMPING_SOFTWARE |
			   SOF_TIMESTAMPING_RX_SOFTWARE |
			   SOF_TIMESTAMPING_TX_SOFTWARE;
	const int room = LISTEN_BUFFER;
	int err, fd = socket(address->any.sa_family,
			     SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0)
		return -errno;
	/* We can do without either. */
	setsockopt(fd, SOL_SOCKET, SO_TIMESTAMPING, &stamps, sizeof(stamps));
	if (listens)
		setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &room, sizeof(room));
	if (listens ? !bind(fd, &address->any, address_size(address)) :
		      !connect(fd, &address->any, address_size(address)))
		return fd;
	err = -errno;
	close(fd);
	return err;
}

int udp_listen(const union ip_address *address)
{
	return open_socket(address, true);
}

int udp_connect(const union ip_address *address)
{
	return open_socket(address, false);
}

int udp_send(int fd, const struct ntp_packet *packet,
	     const union ip_address *peer)
{
	ssize_t sent = sendto(fd, packet, sizeof(*packet), 0,
			      peer ? &peer->any : NULL,
			      peer ? address_size(peer) : 0);

	return sent < 0 ? -errno : 0;
}

static int64_t stamp_of(struct msghdr *message)
{
	struct timespec stamp = { 0 };

	for (struct cmsghdr *part = CMSG_FIRSTHDR(message); part;
	     part = CMSG_NXTHDR(message, part))
		if (part->cmsg_level == SOL_SOCKET &&
		    part->cmsg_type == SO_TIMESTAMPING &&
		    part->cmsg_len >= CMSG_LEN(sizeof(stamp)))
			memcpy(&stamp, CMSG_DATA(part), sizeof(stamp));
	return stamp.tv_sec * NSEC_PER_SEC + stamp.tv_nsec;
}

static int receive(int fd, int flags, struct datagram *datagram)
{
	_Alignas(struct cmsghdr) char control[CONTROL_SIZE];
	char frame[FRAME_SIZE];
	struct iovec data = { frame, sizeof(frame) };
	struct msghdr message = {
		.msg_name = &datagram->peer,
		.msg_namelen = sizeof(datagram->peer),
		.msg_iov = &data,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control),
	};
	ssize_t size = recvmsg(fd, &message, flags);
	ssize_t spare = size - (ssize_t)sizeof(datagram->packet);

	if (size < 0)
		return -errno;
	datagram->packet = (struct ntp_packet){ 0 };
	if (spare >= 0)
		memcpy(&datagram->packet, flags ? frame + spare : frame,
		       sizeof(datagram->packet));
	datagram->stamp = stamp_of(&message);
	return 0;
}

int udp_receive(int fd, struct datagram *datagram)
{
	return receive(fd, 0, datagram);
}

/*
 * The content says which packet a stamp is of. The kernel could number them
 * instead, but a failed send may or may not use up a number.
 */
int udp_departed(int fd, struct datagram *datagram)
{
	return receive(fd, MSG_ERRQUEUE, datagram);
}
