/* SPDX-License-Identifier: MIT */
/*
 * The axis utc: the host's realtime, corrected by what its time service said.
 * Times of different hosts compare on this axis, within the sum of their bounds.
 * A history has the axis if one of its time service notes has an error bound, or if it
 * uses a reference; see reference.h.
 */
#ifndef TIMELINE_SERVICE_H
#define TIMELINE_SERVICE_H

#include "history.h"

#define SERVICE_TEXT_SIZE 160

#define PPM 1000000

/*
 * How far the counter's frequency is taken to wander: by chrony's default between
 * notes that follow each other, and by NTP's tolerance across a longer gap.
 */
#define WANDER_PPM 1
#define LONG_WANDER_PPM 15
#define LONG_GAP_NS (10 * NSEC_PER_SEC)

/* The greatest frequency error of a counter that the kernel's NTP code allows. */
#define TOLERANCE_PPM 500

static inline int wander_ppm(wide_t length)
{
	return length > LONG_GAP_NS ? LONG_WANDER_PPM : WANDER_PPM;
}

/* How far another clock strays from its chord over a stretch of @length. */
static inline wide_t wander_over(wide_t length)
{
	return length / 2 * wander_ppm(length) / PPM;
}

static inline bool service_has_bound(const struct history *log)
{
	return log->service_count && log->service->bounded;
}

/* Give @log the @count notes at @notes, which it will free. */
void service_adopt(struct history *log, struct service_note *notes,
		   size_t count);

/* Add the axis to @span, which is one of the spans of @log. */
void service_add_utc(const struct history *log, struct span *span);

/*
 * Words for a message: the source and the range of its corrections, or why @log
 * lacks the axis. Returns @text.
 */
char *service_describe(const struct history *log, char text[SERVICE_TEXT_SIZE]);

#endif /* TIMELINE_SERVICE_H */
