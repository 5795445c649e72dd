/* SPDX-License-Identifier: MIT */
/*
 * Follow the reference's clock through a log's exchanges with it. If a log uses that
 * clock, it is the axis utc, in place of what the host's own time service said.
 *
 * A request arrives after it has left, and so does its reply. That bounds the lead of
 * the reference's clock over raw from both sides, however unequal the two trips are.
 * If the reference is a recorder, its clock here is its raw time, which no time service
 * touches, and a straight line turns that into a date.
 */
#ifndef TIMELINE_REFERENCE_H
#define TIMELINE_REFERENCE_H

#include "clocklog/notes.h"
#include "span.h"

struct history;

/**
 * struct reference_point - what an exchange says of one moment
 * @generation: its generation
 * @raw: the moment
 * @lead: the reference's clock minus @raw
 * @error: the bound of @lead
 * @jump: 0, unless the points around it contradict a steady rate. It is then the size of
 *	the step that would explain them.
 */
struct reference_point {
	uint64_t generation;
	int64_t raw;
	int64_t lead;
	int64_t error;
	int64_t jump;
};

/* The reference's @time is the Unix time @date, which gains @slope in each nanosecond. */
struct reference_dates {
	int64_t time;
	int64_t date;
	double slope;
};

/**
 * struct reference - what a log knows of its reference; all zero if it has none
 * @points: the exchanges that are better than their neighbours, in the order of time
 * @count: how many there are
 * @exchanges: how many the log has
 * @epochs: those of the reference, which has a new one each time that it starts
 * @epoch_count: how many there are; 0 if the reference is no recorder
 * @dates: gives the axis utc
 * @is_used: the log has exchanges or is the reference's own, and merge has not declined
 */
struct reference {
	struct reference_point *points;
	size_t count;
	size_t exchanges;
	int64_t *epochs;
	size_t epoch_count;
	struct reference_dates dates;
	bool is_used;
};

/* A value, and the bound of its error. */
struct estimate {
	wide_t value, error;
};

/* Work out the reference of @log, which has its origin. Returns 0, or -1 if out of memory. */
int reference_adopt(struct history *log, const struct exchange_note *notes,
		    size_t count);

/* The reference's clock at @raw. Returns false if @generation has no exchange. */
bool reference_time(const struct history *log, uint64_t generation, wide_t raw,
		    struct estimate *at);

/* The same as a date. */
bool reference_date(const struct history *log, uint64_t generation, wide_t raw,
		    struct estimate *at);

/* Add the axis utc to @span. Returns false if no exchange tells of it. */
bool reference_add_utc(const struct history *log, struct span *span);

#endif /* TIMELINE_REFERENCE_H */
