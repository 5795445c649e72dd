// SPDX-License-Identifier: MIT
/* Parse and resolve HOST:PORT, and tell whether that is this host. */
#include <arpa/inet.h>
#include <ctype.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <nss.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "address.h"

static bool is_v4(const union ip_address *address)
{
	return address->any.sa_family == AF_INET;
}

static bool is_loopback(const union ip_address *address)
{
	if (is_v4(address))
		return ntohl(address->v4.sin_addr.s_addr) >> 24 ==
		       IN_LOOPBACKNET;
	return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

static bool is_one_host(const union ip_address *address)
{
	uint32_t v4 = ntohl(address->v4.sin_addr.s_addr);

	if (is_v4(address))
		return v4 != INADDR_ANY && v4 != INADDR_BROADCAST &&
		       !IN_MULTICAST(v4);
	return !IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr) &&
	       !IN6_IS_ADDR_MULTICAST(&address->v6.sin6_addr);
}

/* Bring an address into a form that memcmp() can compare. */
static bool convert(const struct sockaddr *from, uint16_t port,
		    union ip_address *to)
{
	const struct sockaddr_in6 *v6 = (const void *)from;

	memset(to, 0, sizeof(*to));
	if (!from)
		return false;
	to->any.sa_family = AF_INET;
	to->v4.sin_port = htons(port);
	if (from->sa_family == AF_INET) {
		to->v4.sin_addr = ((const struct sockaddr_in *)from)->sin_addr;
	} else if (from->sa_family != AF_INET6) {
		return false;
	} else if (IN6_IS_ADDR_V4MAPPED(&v6->sin6_addr)) {
		to->v4.sin_addr.s_addr = v6->sin6_addr.s6_addr32[3];
	} else {
		to->any.sa_family = AF_INET6;
		to->v6.sin6_addr = v6->sin6_addr;
		to->v6.sin6_scope_id = v6->sin6_scope_id;
	}
	return is_one_host(to);
}

static bool has(const union ip_address *list, size_t count,
		const union ip_address *address)
{
	while (count--)
		if (!memcmp(&list[count].v6, &address->v6, sizeof(address->v6)))
			return true;
	return false;
}

static void add(union ip_address *list, size_t *count,
		const union ip_address *address)
{
	if (*count < MAX_ADDRESSES && !has(list, *count, address))
		list[(*count)++] = *address;
}

static bool is_name(const char *host)
{
	for (const char *at = host; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("-._", *at))
			return false;
	/* Only digits and dots make a mistyped address. */
	return host[strspn(host, "0123456789.")];
}

static bool is_host(const char *host, bool in_brackets)
{
	union ip_address given = { 0 }, address;
	char bare[REFERENCE_TEXT_MAX] = "";

	if (!in_brackets) {
		given.any.sa_family = AF_INET;
		if (!inet_pton(AF_INET, host, &given.v4.sin_addr))
			return is_name(host);
		return is_one_host(&given);
	}
	/* An interface may follow, as in fe80::1%eth0. */
	memcpy(bare, host, strcspn(host, "%"));
	given.any.sa_family = AF_INET6;
	return inet_pton(AF_INET6, bare, &given.v6.sin6_addr) &&
	       convert(&given.any, 0, &address);
}

bool address_parse(const char *text, struct reference_name *name)
{
	const char *colon = strrchr(text, ':');
	unsigned long port;
	bool in_brackets;
	char *end;

	if (!colon || !isdigit((unsigned char)colon[1]) ||
	    strlen(text) > REFERENCE_TEXT_MAX)
		return false;
	port = strtoul(colon + 1, &end, 10);
	if (*end || !port || port > UINT16_MAX)
		return false;
	*name = (struct reference_name){ .text = text, .port = port };
	in_brackets = *text == '[' && colon[-1] == ']';
	memcpy(name->host, text + in_brackets,
	       colon - text - (in_brackets ? 2 : 0));
	return is_host(name->host, in_brackets);
}

/*
 * Only these two @sources are built into glibc. For any other, a static program
 * would load a library of the host's, which need not match its own glibc.
 */
static void look_up(const struct reference_name *name, const char *sources,
		    struct address_list *list)
{
	const struct addrinfo hints = { .ai_socktype = SOCK_DGRAM };
	union ip_address address;
	struct addrinfo *found;

	__nss_configure_lookup("hosts", sources);
	if (getaddrinfo(name->host, NULL, &hints, &found))
		return;
	for (struct addrinfo *at = found; at; at = at->ai_next)
		if (convert(at->ai_addr, name->port, &address))
			add(list->all, &list->count, &address);
	freeaddrinfo(found);
}

/* Whether @host is our own name, with or without its domain. */
static bool is_our_name(const char *host)
{
	struct utsname names;
	size_t length;

	if (!is_name(host) || strcasestr(host, "localhost") || uname(&names))
		return false;
	length = MIN(strlen(host), strlen(names.nodename));
	return !strncasecmp(host, names.nodename, length) &&
	       strchr(".", host[length]) && strchr(".", names.nodename[length]);
}

/*
 * Add the addresses of our interfaces that are in the list, or else all that another
 * host may have been given. bind() is no test, as ip_nonlocal_bind lets it take any.
 */
static void add_own(struct address_list *list, uint16_t port, bool any)
{
	struct ifaddrs *interfaces;
	union ip_address address;

	if (getifaddrs(&interfaces))
		return;
	for (struct ifaddrs *at = interfaces; at; at = at->ifa_next) {
		if (!(at->ifa_flags & IFF_UP) ||
		    !convert(at->ifa_addr, port, &address) ||
		    is_loopback(&address))
			continue;
		if (any ? is_v4(&address) || !address.v6.sin6_scope_id :
			  has(list->all, list->count, &address))
			add(list->own, &list->own_count, &address);
	}
	freeifaddrs(interfaces);
}

bool address_resolve(const struct reference_name *name,
		     struct address_list *list)
{
	size_t loopbacks;
	bool is_hidden;

	memset(list, 0, sizeof(*list));
	look_up(name, "files dns", list);
	for (size_t i = 0; i < list->count; i++)
		if (is_loopback(&list->all[i]))
			add(list->own, &list->own_count, &list->all[i]);
	loopbacks = list->own_count;
	/* Debian maps a host's own name to 127.0.1.1, which the others do not see. */
	is_hidden = loopbacks && loopbacks == list->count &&
		    is_our_name(name->host);
	if (is_hidden)
		look_up(name, "dns", list);
	if (list->count > loopbacks)
		add_own(list, name->port, false);
	if (is_hidden && list->own_count == loopbacks)
		add_own(list, name->port, true);
	/* What DNS says of our name serves only to choose among our addresses. */
	if (is_hidden)
		list->count = loopbacks;
	return list->count;
}
