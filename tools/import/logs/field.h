/* SPDX-License-Identifier: MIT */
/*
 * A field is a column of a table, or a key of JSON Lines or logfmt, that holds a
 * time. Its values may be numbers or dates, whatever the format around them.
 */
#ifndef IMPORT_LOGS_FIELD_H
#define IMPORT_LOGS_FIELD_H

#include "date.h"
#include "series.h"

#define NO_TIME \
	"is neither a plain number nor a date in a known layout; write numbers with no groups of digits, or give --time-format"

/**
 * struct field - the state of one field; it starts as zeros
 * @series: reads its numbers
 * @dates: reads its dates
 * @comma: its numbers have a decimal comma
 */
struct field {
	struct series series;
	struct date_reader dates;
	bool comma;
};

/**
 * struct field_value - the value of a field in one row
 * @text: its bytes, without quotes
 * @limit: how far a date may go on, since blanks end a bare value but not a date
 * @title: the field's title or key, which may name a unit, or an empty slice
 * @doubtful: the row may be a remark, and not one of the input's own kind
 */
struct field_value {
	struct slice text;
	const char *limit;
	struct slice title;
	bool doubtful;
};

/* Split the list after --field into @names. Returns their number. */
int field_names(const struct import *in, struct slice names[INPUT_MAX_FIELDS]);

/* Whether the value is a number, perhaps with a decimal comma, or a date. */
bool field_is_time(const struct import *in, const struct field_value *value);

/* Whether the value could also be a time of the input's clock. */
bool field_is_likely(const struct import *in, const struct field_value *value);

/*
 * Add the value to the stamps of @item. Returns 1, -1, or 0 if it is doubtful or
 * stands for no time at all, as "null" and "n/a" do.
 */
int field_read(struct import *in, struct field *field,
	       const struct field_value *value, struct item *item);

/* Find the @value of the one usual key of a @row of JSON or logfmt; see keyed.c. */
bool keyed_find_time(const struct import *in, struct slice row,
		     struct field_value *value);

#endif /* IMPORT_LOGS_FIELD_H */
