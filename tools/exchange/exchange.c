// SPDX-License-Identifier: MIT
/* The thread that asks the reference, or answers as the reference. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "answer.h"
#include "exchange.h"
#include "udp.h"

#define BURST 4

/* The pause between bursts starts short, for short jobs, and grows by halves. */
#define FIRST_PAUSE_MS 16
#define PAUSE_MS 500

/* A server that tells us to slow down doubles the pause, within these limits. */
#define LEAST_SLOW_PAUSE_MS 2000
#define LAST_SLOW_PAUSE_MS 1024000

/* After this many bursts with no reply, try the next address. */
#define PATIENCE 2

/* While nobody answers, the name is resolved at intervals that double. */
#define FIRST_RESOLVE_MS 125
#define LAST_RESOLVE_MS 4000

#define SETTLE_MS 20

/* The recorder empties the queue each second. */
#define QUEUE_SIZE 64

/* A flood of packets must not keep the recorder from the lock. */
#define PACKETS_PER_TURN 64

/**
 * struct exchanger - the thread's state
 * @lock: guards all of this; the thread lets go of it to sleep and to resolve
 * @name: the reference
 * @started: when we began; all such times are now_ms()
 * @trouble: why there has been no answer
 * @addresses: those of @name
 * @resolve_due: when to resolve @name again if nobody answers
 * @resolve_ms: the latest interval of that
 * @sockets: those that we answer on, or the one that we ask on
 * @socket_count: how many there are
 * @marks: recent readings of the clocks
 * @answerer: has an epoch if we are the reference
 * @asker: the state of our requests
 * @turn: counts the addresses that we have tried
 * @silent: how many bursts have begun since the latest reply
 * @to_ask: how many requests of this burst are still to be sent
 * @epoch: that of the latest answer
 * @due: when to begin the next burst
 * @pause_ms: how long after a request that is
 * @slow_ms: the pause if the server has told us to slow down, or 0
 * @queue: the best exchanges
 * @queued: how many were put there
 * @taken: how many were taken out
 * @is_stopped: the thread must end, and the page may be gone
 * @has_met: we have answered, or been answered
 * @may_answer: the port is not that of a time server, which may be restarting
 * @is_denied: the server has told us to stop
 */
struct exchanger {
	pthread_mutex_t lock;
	struct reference_name name;
	int64_t started;
	const char *trouble;
	struct address_list addresses;
	int64_t resolve_due, resolve_ms;
	struct pollfd sockets[MAX_ADDRESSES];
	size_t socket_count;
	struct mark_history marks;
	struct answerer answerer;
	struct asker asker;
	unsigned int turn, silent, to_ask;
	uint64_t epoch;
	int64_t due, pause_ms, slow_ms;
	struct exchange queue[QUEUE_SIZE];
	uint64_t queued, taken;
	bool is_stopped, has_met, may_answer, is_denied;
};

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void close_sockets(struct exchanger *x)
{
	while (x->socket_count)
		close(x->sockets[--x->socket_count].fd);
}

static void note_error(struct exchanger *x, int err)
{
	if (err && err != -EAGAIN)
		x->trouble = strerror(-err);
}

static void add_socket(struct exchanger *x, int fd)
{
	if (fd < 0)
		note_error(x, fd);
	else
		x->sockets[x->socket_count++] =
			(struct pollfd){ .fd = fd, .events = POLLIN };
}

/* Pass on the stamp of one packet that has left. Returns whether there was one. */
static bool take_departure(struct exchanger *x, int fd)
{
	const struct clock_mark *now;
	struct datagram gone;

	if (udp_departed(fd, &gone))
		return false;
	now = mark_now(&x->marks);
	if (now && x->answerer.epoch)
		answer_departed(&x->answerer, &gone.packet, gone.stamp, now);
	else if (now)
		ask_departed(&x->asker, &gone.packet, gone.stamp, now);
	return true;
}

/* The stamp is usually there at once, and a mark taken now is closest to it. */
static void send_packet(struct exchanger *x, int fd,
			const struct ntp_packet *packet,
			const union ip_address *peer)
{
	note_error(x, udp_send(fd, packet, peer));
	take_departure(x, fd);
}

static void send_request(struct exchanger *x)
{
	const struct clock_mark *now;
	uint64_t random[2];

	x->to_ask--;
	x->due = now_ms() + (x->slow_ms ?: x->pause_ms);
	if (!x->socket_count ||
	    getrandom(random, sizeof(random), GRND_NONBLOCK) != sizeof(random))
		return;
	now = mark_now(&x->marks);
	if (!now)
		return;
	ask_request(&x->asker, random, now);
	send_packet(x, x->sockets->fd, &x->asker.request, NULL);
	/* Hosts that have started together should not keep asking together. */
	x->due += (int64_t)((random[0] ^ random[1]) % (x->pause_ms / 8));
}

static void end_burst(struct exchanger *x)
{
	struct exchange best;

	if (ask_end_burst(&x->asker, &best) &&
	    x->queued - x->taken < QUEUE_SIZE)
		x->queue[x->queued++ % QUEUE_SIZE] = best;
}

static void on_answer(struct exchanger *x)
{
	const struct exchange *latest = &x->asker.latest;

	/* A new reference gets its first notes quickly, if its replies can keep up. */
	if (!x->has_met || latest->epoch != x->epoch)
		x->pause_ms =
			MIN(FIRST_PAUSE_MS + latest->length / 250000, PAUSE_MS);
	x->has_met = true;
	x->epoch = latest->epoch;
	x->may_answer &= !!latest->epoch;
}

static void on_reply(struct exchanger *x, enum ask_result result)
{
	if (result == ASK_IGNORED)
		return;
	x->silent = 0;
	if (result == ASK_ANSWERED) {
		on_answer(x);
	} else if (result == ASK_TOO_OFTEN) {
		x->trouble = "the server limits the rate of requests";
		x->slow_ms = MIN(MAX(2 * x->slow_ms, LEAST_SLOW_PAUSE_MS),
				 LAST_SLOW_PAUSE_MS);
		x->due = now_ms() + x->slow_ms;
	} else if (result == ASK_DENIED) {
		x->trouble = "the server denies access";
		x->is_denied = true;
	} else {
		x->trouble = "the server is not synchronised";
	}
	if (result == ASK_ANSWERED && x->to_ask)
		send_request(x);
	else
		end_burst(x);
}

/* Handle one packet that has come. Returns whether there was one. */
static bool take_arrival(struct exchanger *x, int fd)
{
	const struct clock_mark *now;
	struct ntp_packet reply;
	struct datagram come;
	int err = udp_receive(fd, &come);
	int64_t arrival;

	note_error(x, err);
	now = err ? NULL : mark_now(&x->marks);
	if (!now)
		return false;
	arrival = mark_arrival(&x->marks, come.stamp);
	if (!x->answerer.epoch)
		on_reply(x, ask_reply(&x->asker, &come.packet, arrival, now));
	else if (answer_request(&x->answerer, &come.packet, arrival, now,
				&reply))
		send_packet(x, fd, &reply, &come.peer);
	return true;
}

/* Of several recorders on this host, the one that gets the first address answers. */
static bool try_to_answer(struct exchanger *x)
{
	const struct clock_mark *now = mark_now(&x->marks);

	for (size_t i = 0; now && i < x->addresses.own_count; i++) {
		int fd = udp_listen(&x->addresses.own[i]);

		if (fd == -EADDRINUSE && !x->socket_count)
			break;
		add_socket(x, fd);
	}
	if (!x->socket_count)
		return false;
	answer_begin(&x->answerer, now);
	x->has_met = true;
	return true;
}

static void resolve(struct exchanger *x)
{
	struct address_list found;
	bool is_known;

	if (!x->addresses.count && !x->resolve_ms)
		x->trouble = "the name server did not reply in time";
	pthread_mutex_unlock(&x->lock);
	is_known = address_resolve(&x->name, &found);
	pthread_mutex_lock(&x->lock);
	if (!x->addresses.count)
		x->trouble = is_known ?
				     "no reply came" :
				     "neither /etc/hosts nor DNS has that name";
	if (is_known)
		x->addresses = found;
	x->resolve_ms =
		MIN(MAX(2 * x->resolve_ms, FIRST_RESOLVE_MS), LAST_RESOLVE_MS);
	x->resolve_due = now_ms() + x->resolve_ms;
}

/* Nobody answers. Take the reference's place if it is ours, or try another address. */
static void search(struct exchanger *x)
{
	const struct address_list *list = &x->addresses;

	close_sockets(x);
	if (now_ms() >= x->resolve_due)
		resolve(x);
	if (x->is_stopped || (x->may_answer && try_to_answer(x)))
		return;
	x->silent = 0;
	x->asker.receive = 0;
	for (size_t i = 0; i < list->count && !x->socket_count; i++)
		add_socket(x, udp_connect(&list->all[x->turn++ % list->count]));
}

static void begin_burst(struct exchanger *x)
{
	end_burst(x);
	if (!x->socket_count || x->silent >= PATIENCE)
		search(x);
	if (x->is_stopped || x->answerer.epoch)
		return;
	x->silent++;
	x->to_ask = x->slow_ms ? 1 : BURST;
	/* A single request has to be answered in the basic mode. */
	if (x->slow_ms)
		x->asker.receive = 0;
	send_request(x);
	x->pause_ms = MIN(x->pause_ms * 3 / 2, PAUSE_MS);
}

static void serve_sockets(struct exchanger *x, int timeout_ms)
{
	int ready;

	pthread_mutex_unlock(&x->lock);
	ready = poll(x->sockets, x->socket_count, timeout_ms);
	pthread_mutex_lock(&x->lock);
	for (size_t i = 0; ready > 0 && !x->is_stopped && i < x->socket_count;
	     i++) {
		const struct pollfd *socket = &x->sockets[i];
		int left = socket->revents ? PACKETS_PER_TURN : 0;

		while (socket->revents & POLLERR &&
		       take_departure(x, socket->fd))
			;
		while (left-- && take_arrival(x, socket->fd))
			;
	}
}

static void *run(void *context)
{
	struct exchanger *x = context;

	pthread_mutex_lock(&x->lock);
	while (!x->is_stopped) {
		int64_t wait_ms = x->due - now_ms();

		if (x->answerer.epoch || x->is_denied)
			serve_sockets(x, PAUSE_MS);
		else if (wait_ms > 0)
			serve_sockets(x, (int)wait_ms);
		else
			begin_burst(x);
	}
	pthread_mutex_unlock(&x->lock);
	close_sockets(x);
	free(x);
	return NULL;
}

struct exchanger *exchanger_start(const struct reference_name *name,
				  const struct rawclock *clock)
{
	struct exchanger *x = calloc(1, sizeof(*x));
	sigset_t all, old;
	pthread_t thread;
	int err;

	if (!x)
		return NULL;
	pthread_mutex_init(&x->lock, NULL);
	x->name = *name;
	x->started = now_ms();
	x->trouble = "there was no time to ask";
	x->marks.clock = clock;
	x->may_answer = name->port != NTP_PORT;
	x->pause_ms = FIRST_PAUSE_MS;
	/* The thread inherits this mask, so that signals reach the program. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	err = pthread_create(&thread, NULL, run, x);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (err) {
		free(x);
		errno = err;
		return NULL;
	}
	pthread_detach(thread);
	return x;
}

uint64_t exchanger_epoch(struct exchanger *x)
{
	uint64_t epoch;

	pthread_mutex_lock(&x->lock);
	epoch = x->answerer.epoch;
	pthread_mutex_unlock(&x->lock);
	return epoch;
}

bool exchanger_take(struct exchanger *x, uint64_t until, bool flush,
		    struct exchange *exchange)
{
	bool found;

	pthread_mutex_lock(&x->lock);
	if (flush)
		end_burst(x);
	*exchange = x->queue[x->taken % QUEUE_SIZE];
	found = x->taken < x->queued && (uint64_t)exchange->sent <= until;
	x->taken += found;
	pthread_mutex_unlock(&x->lock);
	return found;
}

void exchanger_settle(struct exchanger *x)
{
	pthread_mutex_lock(&x->lock);
	while (!x->queued && !x->answerer.epoch &&
	       now_ms() < x->started + SETTLE_MS) {
		pthread_mutex_unlock(&x->lock);
		usleep(500);
		pthread_mutex_lock(&x->lock);
	}
	pthread_mutex_unlock(&x->lock);
}

const char *exchanger_stop(struct exchanger *x)
{
	const char *trouble;

	pthread_mutex_lock(&x->lock);
	trouble = x->has_met ? NULL : x->trouble;
	x->is_stopped = true;
	pthread_mutex_unlock(&x->lock);
	return trouble;
}
