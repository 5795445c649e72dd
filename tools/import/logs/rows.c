// SPDX-License-Identifier: MIT
/* Make slices and counters of the rows of a table. */
#include <math.h>
#include <stdlib.h>

#include "cells.h"
#include "rows.h"
#include "series.h"
#include "writer.h"

/* nvidia-smi asks one GPU after the other, and takes less than this for each. */
#define POLL_NS 50000000

/* A double holds any number of this length. */
#define REAL_DIGITS 16

#define UNITS "% W C Hz MHz GHz B kB KB MB GB KiB MiB GiB ns us ms s"

enum role {
	ROLE_UNSETTLED, /* its first value will tell whether it has numbers */
	ROLE_NUMBER,
	ROLE_TEXT, /* or ids, which are no quantities */
	ROLE_KEY, /* it tells which track a row is on */
	ROLE_PID,
	ROLE_TID,
	ROLE_TIME,
};

/**
 * struct column - a column of the table
 * @title: its title
 * @role: what it holds
 * @edge: whether the title says that it is a start or an end
 * @label: what comes before a key that is a number, in the name of a track
 * @cell: its cell in the present row
 * @stamp: the time that this cell is, or NULL
 * @length: the length of its latest number
 */
struct column {
	struct slice title;
	enum role role;
	enum edge edge;
	struct slice label;
	struct slice cell;
	const struct stamp *stamp;
	size_t length;
};

/* The titles of the columns that may name a slice, the best last. */
static const char *const names[] = { "kind type category",
				     "operation direction op event task label",
				     "function", "name", "kernelname" };

static void judge_title(struct rows *rows, struct column *c)
{
	struct slice title = c->title;

	c->edge = title_edge(title);
	c->label = title;
	rows->is_log |= title_is(title, "message msg level levelname severity");
	if (title_is(title, "pid processid")) {
		c->role = ROLE_PID;
	} else if (title_is(title, "tid threadid")) {
		c->role = ROLE_TID;
	} else if (title_is(title, "gpu gpuid gpuindex") ||
		   (rows->is_smi && title_is(title, "index"))) {
		*c = (struct column){ title, ROLE_KEY,
				      .label = slice_of("GPU") };
		rows->may_mix = false;
	} else if (title_is(title,
			    "uuid pcibusid serial gpuuuid gpubusid gpuserial")) {
		c->role = rows->is_smi ? ROLE_KEY : ROLE_TEXT;
		rows->may_mix = false;
	} else if (
		title_is(
			title,
			"name gpuname processname host hostname node rank device deviceid agentid queueid stream streamid")) {
		c->role = ROLE_KEY;
	} else if (title_names_id(title)) {
		c->role = ROLE_TEXT;
	} else if (drop_char(&title, ']') || drop_char(&title, ')')) {
		c->role = ROLE_NUMBER;
	}
}

int rows_start(struct import *in, struct rows *rows, struct slice header,
	       char delimiter, bool has_slices)
{
	struct cells titles = { .delimiter = delimiter };
	size_t best = 0;

	rows_free(rows);
	*rows = (struct rows){ delimiter,
			       .width = cells_count(header, delimiter),
			       .name_column = -1, .has_slices = has_slices,
			       .is_used = rows->is_used };
	buffer_add(&rows->header, header.start, slice_length(header));
	rows->columns = calloc(rows->width + 1, sizeof(*rows->columns));
	rows->args = calloc(rows->width + 1, sizeof(*rows->args));
	if (rows->header.failed || !rows->columns || !rows->args)
		return import_fail(in, "out of memory");
	titles.rest = buffer_slice(&rows->header);
	rows->is_smi = rows->may_mix = header_is_smi(header, delimiter);
	for (int i = 0; cells_next(&titles, &rows->columns[i].title); i++) {
		judge_title(rows, &rows->columns[i]);
		for (size_t j = best; j < ARRAY_SIZE(names); j++) {
			if (!title_is(rows->columns[i].title, names[j]))
				continue;
			rows->name_column = i;
			best = j + 1;
		}
	}
	/* Of a log, only the cells up to the last that writer.c knows are needed. */
	while (rows->is_log && rows->width &&
	       !title_is(
		       rows->columns[rows->width - 1].title,
		       "level levelname loglevel lvl severity priority pid rank"))
		rows->width--;
	return 0;
}

bool rows_is_header(const struct rows *rows, struct slice row)
{
	struct cells cells = { row, .delimiter = rows->delimiter };
	struct slice cell;

	for (int i = 0; !rows->is_log && i < rows->width; i++) {
		if (rows->columns[i].role != ROLE_TIME)
			continue;
		while (cells_next(&cells, &cell))
			if (slice_equal(cell, rows->columns[i].title))
				return true;
	}
	return false;
}

/* Give each column its cell. False if the row does not fit the header. */
static bool split(struct rows *rows, struct slice row, const struct item *item)
{
	struct cells cells = { row, .delimiter = rows->delimiter };
	struct slice extra;

	for (int i = 0; i < rows->width; i++) {
		struct column *c = &rows->columns[i];

		if (!cells_next(&cells, &c->cell))
			return false;
		c->stamp = NULL;
		for (int j = 0; j < item->count; j++)
			if (c->cell.start < item->stamps[j].text.end &&
			    c->cell.end > item->stamps[j].text.start)
				c->stamp = &item->stamps[j];
		if (c->stamp)
			c->role = ROLE_TIME;
	}
	/* A log's last cell is often its message, with no quotes around its commas. */
	return rows->is_log ||
	       (!cells.in_quotes && !cells_next(&cells, &extra));
}

/* Read the number that @cell starts with, and leave its unit. False if it has none. */
static bool take_number(struct slice *cell, char delimiter, struct value *value)
{
	const char *digits = cell->start + (starts_with(*cell, "-") ||
					    starts_with(*cell, "+"));
	const char *p = skip_digits(digits, cell->end);
	char copy[DECIMAL_MAX] = "", *end = NULL;

	*value = (struct value){ .type = VALUE_INT };
	if (slice_length(*cell) >= sizeof(copy) ||
	    (p < cell->end && (*p | 0x20) == 'x') ||
	    (p == digits && !starts_with(*cell, ".")))
		return false;
	memcpy(copy, cell->start, slice_length(*cell));
	/* Where semicolons divide the cells, a comma does not group thousands. */
	if (p < cell->end && *p == ',' &&
	    (delimiter == ';' || skip_digits(p + 1, cell->end) - p != 4))
		copy[p - cell->start] = '.';
	else if ((p == cell->end || is_blank(*p)) &&
		 !decimal_parse(cell->start, p, 0, &value->integer))
		end = copy + (p - cell->start);
	if (!end)
		*value = (struct value){ VALUE_REAL,
					 .real = strtod(copy, &end) };
	cell->start = skip_blanks(cell->start + (end - copy), cell->end);
	return end > copy &&
	       (value->type == VALUE_INT || isfinite(value->real));
}

/* A spreadsheet may save 7 as 7.0. */
static bool is_whole_number(struct slice cell, int32_t *number)
{
	int64_t value;

	if (decimal_parse(cell.start, cell.end, 0, &value) || value < 0 ||
	    value > INT32_MAX)
		return false;
	*number = (int32_t)value;
	return true;
}

static void add_name(struct rows *rows, struct slice text)
{
	if (rows->name.length)
		buffer_add_text(&rows->name, " ");
	buffer_add(&rows->name, text.start, slice_length(text));
}

/* The track of the present row, as its keys, but that in column @except, tell it. */
static uint32_t find_track(struct import *in, struct rows *rows, uint32_t file,
			   int except)
{
	int32_t pid = 0, tid = 0, number;

	rows->name.length = 0;
	for (int i = 0; i < rows->width; i++) {
		const struct column *c = &rows->columns[i];

		if (c->role < ROLE_KEY || c->role == ROLE_TIME || i == except ||
		    !slice_length(c->cell))
			continue;
		if (c->role != ROLE_KEY &&
		    is_whole_number(c->cell, c->role == ROLE_PID ? &pid : &tid))
			continue;
		if (is_whole_number(c->cell, &number))
			add_name(rows, c->label);
		add_name(rows, c->cell);
	}
	if (tid && !rows->name.length)
		return tracks_thread(&in->tracks, pid ?: PID_UNKNOWN, tid);
	if (pid)
		file = tracks_process(&in->tracks, pid);
	if (pid && !rows->name.length)
		add_name(rows, slice_of(in->stream.name));
	return rows->name.length ? tracks_named(&in->tracks, file,
						buffer_slice(&rows->name)) :
				   file;
}

static int emit_slice(struct import *in, struct rows *rows, uint32_t file,
		      const struct stamp *start, const struct stamp *end)
{
	struct event slice = { EVENT_SLICE,
			       find_track(in, rows, file, rows->name_column),
			       start->value, end->value, .args = rows->args };

	if (slice.end < slice.time) {
		import_skip(in, "events that end before they start", 1);
		return 0;
	}
	for (int i = 0; i < rows->width; i++) {
		const struct column *c = &rows->columns[i];
		struct arg *arg = &rows->args[slice.arg_count];
		struct slice unit = c->cell;

		if (c->stamp == start || c->stamp == end || !slice_length(unit))
			continue;
		if (i == rows->name_column) {
			slice.name = c->cell;
			continue;
		}
		arg->name = c->title;
		/* An id may have more digits than a double, or zeros at its start. */
		if (!take_number(&unit, rows->delimiter, &arg->value) ||
		    slice_length(unit) ||
		    (arg->value.type == VALUE_REAL ?
			     slice_length(c->cell) > REAL_DIGITS :
			     slice_length(c->cell) > 1 &&
				     *c->cell.start == '0'))
			arg->value =
				(struct value){ VALUE_TEXT, .text = c->cell };
		if (!slice.name.start && rows->name_column < 0 &&
		    arg->value.type == VALUE_TEXT && c->role == ROLE_UNSETTLED)
			slice.name = c->cell;
		slice.arg_count++;
	}
	if (!slice.name.start)
		slice.name = slice_of(in->stream.name);
	return import_emit(in, &slice);
}

/* Whether @title has @unit at its end, as "power.draw [W]" has. */
static bool has_unit(struct slice title, struct slice unit)
{
	size_t length = slice_length(unit);

	return (drop_char(&title, ']') || drop_char(&title, ')')) &&
	       slice_length(title) > length &&
	       !memcmp(title.end - length, unit.start, length) &&
	       strchr("[(", *(title.end - length - 1));
}

/* Emit the cell of @c as a @point. Returns 1 if it is text instead, or 0, or -1. */
static int emit_point(struct import *in, struct rows *rows, struct column *c,
		      struct event point)
{
	struct slice unit = c->cell;
	bool is_number, is_new;

	if (c->role != ROLE_TEXT && !is_digit(*unit.start) &&
	    (is_text(unit, "-") ||
	     title_is(unit, "na nan null none notsupported unknownerror"))) {
		import_skip(in, "cells with no value", 1);
		return 0;
	}
	is_number = c->role != ROLE_TEXT &&
		    take_number(&unit, rows->delimiter, &point.value);
	is_new = is_number && slice_length(unit) && !has_unit(c->title, unit);
	if (!is_number || (is_new && !is_listed(unit, UNITS))) {
		c->role = c->role ?: ROLE_TEXT;
		return 1;
	}
	/* The last number of a file may be cut off. */
	if (in->text.is_unended && c == &rows->columns[rows->width - 1] &&
	    !slice_length(unit) && slice_length(c->cell) < c->length)
		return 1;
	c->role = ROLE_NUMBER;
	c->length = slice_length(c->cell);
	rows->name.length = 0;
	add_name(rows, c->title);
	if (is_new)
		buffer_printf(&rows->name, " [%.*s]", (int)slice_length(unit),
			      unit.start);
	if (rows->name.failed)
		return import_fail(in, "out of memory");
	point.track = tracks_counter(&in->tracks, point.track,
				     buffer_slice(&rows->name));
	rows->is_used = true;
	return import_emit(in, &point);
}

static int emit_counters(struct import *in, struct rows *rows,
			 const struct event *message)
{
	struct event point = { EVENT_COUNTER, .time = message->time };
	bool has_text = false, has_number = false;

	if (rows->may_mix &&
	    time_distance(point.time, rows->latest) < POLL_NS) {
		import_warn(
			in,
			"warning: no column tells the GPUs apart, so their rows stay text; for counters, add index to --query-gpu");
		rows->is_log = true;
		return 1;
	}
	rows->latest = point.time;
	for (int i = 0, status; i < rows->width; i++) {
		struct column *c = &rows->columns[i];

		if (!slice_length(c->cell))
			continue;
		has_text |= c->role == ROLE_TID ||
			    (c->role == ROLE_TIME && !c->stamp);
		if (c->role >= ROLE_KEY)
			continue;
		if (!point.track)
			point.track = find_track(in, rows, message->track, -1);
		status = emit_point(in, rows, c, point);
		if (status < 0)
			return -1;
		has_text |= status;
		has_number |= !status && c->role == ROLE_NUMBER;
	}
	return has_text || !has_number;
}

int rows_take(struct import *in, struct rows *rows, struct slice row,
	      const struct item *item, struct event *message)
{
	const struct stamp *edges[] = { NULL, item->stamps, item->stamps + 1 };
	bool has_end = item->count == 2;

	if (!split(rows, row, item))
		return 1;
	for (int i = 0; i < rows->width; i++) {
		const struct column *c = &rows->columns[i];

		writer_read_pair(message, c->title, c->cell);
		if (c->stamp && c->edge)
			edges[c->edge] = c->stamp;
		has_end |= c->stamp && c->edge == EDGE_END && item->count > 1;
	}
	if (rows->is_log)
		return 1;
	if (has_end && edges[EDGE_START] != edges[EDGE_END]) {
		rows->is_used = true;
		return emit_slice(in, rows, message->track, edges[EDGE_START],
				  edges[EDGE_END]);
	}
	/* In a table of slices, this row lacks one of its times. */
	return rows->has_slices ? 1 : emit_counters(in, rows, message);
}

void rows_free(struct rows *rows)
{
	buffer_free(&rows->header);
	buffer_free(&rows->name);
	free(rows->columns);
	free(rows->args);
}
