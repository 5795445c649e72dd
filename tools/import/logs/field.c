// SPDX-License-Identifier: MIT
/* Read the value of a column or key, as a number or as a date. */
#include "cells.h"
#include "field.h"

int field_names(const struct import *in, struct slice names[INPUT_MAX_FIELDS])
{
	const char *p = in->options.input.fields;
	int count = 0;

	while (p && count < INPUT_MAX_FIELDS) {
		const char *end = strchrnul(p, ',');

		names[count] = (struct slice){ skip_blanks(p, end), end };
		drop_all(&names[count++], is_blank);
		p = *end ? end + 1 : NULL;
	}
	return count;
}

static bool find_number(const struct import *in, struct slice text,
			struct number *number)
{
	const char *mark =
		skip_digits(text.start + starts_with(text, "-"), text.end);
	int64_t value;

	*number = (struct number){ text, mark < text.end,
				   mark < text.end && *mark == ',' };
	return !in->options.input.time_format &&
	       number_parse(number, 0, &value) != DECIMAL_MALFORMED;
}

static const char *find_date(const struct import *in,
			     const struct field_value *value)
{
	return date_find(&in->options,
			 (struct slice){ value->text.start, value->limit }, 0);
}

bool field_is_time(const struct import *in, const struct field_value *value)
{
	struct number number;

	return find_date(in, value) || find_number(in, value->text, &number);
}

bool field_is_likely(const struct import *in, const struct field_value *value)
{
	struct number number;

	if (find_date(in, value))
		return import_may_be_wall(in);
	return find_number(in, value->text, &number) &&
	       series_could_start(in, &number, title_scale(value->title));
}

static int read_number(struct import *in, struct field *field,
		       const struct field_value *value, struct stamp *stamp)
{
	struct candidate c = { .certain = !value->doubtful };

	if (!find_number(in, value->text, &c.number))
		return 0;
	field->comma |= c.number.comma;
	if (series_continues(&field->series, &c.number, stamp))
		return 1;
	c.named_scale = title_scale(value->title);
	return series_read(in, &field->series, &c, stamp);
}

static int read_value(struct import *in, struct field *field,
		      const struct field_value *value, struct stamp *stamp)
{
	struct slice date = { value->text.start, value->limit };
	int status;

	if (series_scan(&field->series, value->text, stamp) == value->text.end)
		return 1;
	/* A number may be the start of a date, as in "25 Dec 2026 12:18:30". */
	if (field->series.started) {
		status = read_number(in, field, value, stamp);
		return status ?: date_read(in, &field->dates, date, 0, stamp);
	}
	status = date_read(in, &field->dates, date, 0, stamp);
	return status ?: read_number(in, field, value, stamp);
}

/* One value may be named twice, and a date may take up more than one column. */
static bool is_taken(const struct item *item, struct slice text)
{
	for (int i = 0; i < item->count; i++)
		if (text.start < item->stamps[i].text.end &&
		    text.end > item->stamps[i].text.start)
			return true;
	return false;
}

/* In UTF-8, the full-width digits are EF BC 90 to 99, and the Arabic ones D9 A0 to A9. */
static bool has_digit(struct slice text)
{
	for (; text.start < text.end; text.start++)
		if (is_digit(*text.start) ||
		    (slice_length(text) > 2 && starts_with(text, "\xef\xbc") &&
		     (uint8_t)(text.start[2] - 0x90) < 10) ||
		    (slice_length(text) > 1 && starts_with(text, "\xd9") &&
		     (uint8_t)(text.start[1] - 0xa0) < 10))
			return true;
	return false;
}

int field_read(struct import *in, struct field *field,
	       const struct field_value *value, struct item *item)
{
	struct stamp *stamp = &item->stamps[item->count];
	int status;

	if (is_taken(item, value->text))
		return 1;
	status = read_value(in, field, value, stamp);
	/* Tables that were joined repeat their titles. */
	if (!status && !value->doubtful && has_digit(value->text) &&
	    !slice_equal(value->text, value->title))
		return text_lose(in, value->text, NO_TIME);
	if (status <= 0)
		return status;
	if (is_taken(item, stamp->text))
		return import_refuse(
			in, stamp->text,
			"takes up several columns; name only the first with --field");
	stamp->comma = field->comma;
	item->count++;
	return 1;
}
