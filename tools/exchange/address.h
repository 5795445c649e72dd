/* SPDX-License-Identifier: MIT */
/* The addresses that HOST:PORT stands for, and which of them are this host's. */
#ifndef EXCHANGE_ADDRESS_H
#define EXCHANGE_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>

/* The longest HOST:PORT that fits into an item of an origin note. */
#define REFERENCE_TEXT_MAX 253

#define MAX_ADDRESSES 32

union ip_address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/* @text is HOST:PORT as the user wrote it. */
struct reference_name {
	const char *text;
	char host[REFERENCE_TEXT_MAX];
	uint16_t port;
};

/* The addresses to ask, and those to listen on. */
struct address_list {
	union ip_address all[MAX_ADDRESSES], own[MAX_ADDRESSES];
	size_t count, own_count;
};

static inline socklen_t address_size(const union ip_address *address)
{
	return address->any.sa_family == AF_INET ? sizeof(address->v4) :
						   sizeof(address->v6);
}

/* Whether @text is HOST:PORT or [IPV6]:PORT, and can name a single host. */
bool address_parse(const char *text, struct reference_name *name);

/* This may wait long for a name server. Returns whether there are addresses. */
bool address_resolve(const struct reference_name *name,
		     struct address_list *list);

#endif /* EXCHANGE_ADDRESS_H */
