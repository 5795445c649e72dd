// SPDX-License-Identifier: MIT
/* Ask every format of the table about a row. */
#include "import.h"

struct claim {
	const struct format *format;
	enum likeness likeness;
};

static struct guess ask(struct import *in, const struct format *format,
			struct slice row)
{
	unsigned int given =
		in->options.input.given &
		(INPUT_BIT(INPUT_FIELD) | INPUT_BIT(INPUT_TIME_FORMAT));
	bool is_comment = is_surely_comment(row);
	struct guess guess = { .quote = row };

	if (format->recognise_row && (!is_comment || format->reads_comments))
		format->recognise_row(in, row, &guess);
	/* --field and --time-format rule out the formats that have no use for them. */
	if (given & ~format->takes ||
	    (is_comment && guess.likeness != LIKENESS_BANNER))
		return (struct guess){ .is_filler = guess.is_filler };
	return guess;
}

const struct format *text_guess(struct import *in, struct slice row,
				bool *is_filler)
{
	struct claim header = {}, other = {};
	const struct file_type *type;

	*is_filler = false;
	for_each_format(type) {
		struct guess guess = ask(in, type->format, row);
		struct claim claim = { type->format, guess.likeness };

		*is_filler |= guess.is_filler;
		/* A row has only one header, so only one such claim can stand. */
		if (claim.likeness == LIKENESS_HEADER ||
		    claim.likeness == LIKENESS_ALIGNED_HEADER)
			header = claim;
		else if (claim.likeness > other.likeness)
			other = claim;
	}
	return header.likeness > other.likeness ? header.format : other.format;
}

static bool is_mere_number(const struct near_miss *miss)
{
	return !miss->is_time &&
	       file_types[miss->rank - 1].format == &plain_format;
}

/* Whether the @guess of the format at @index says more than the miss so far. */
static bool overrules(const struct import *in, const struct guess *guess,
		      int index)
{
	const struct near_miss *miss = &in->text.miss;

	if (!miss->why || guess->is_time != miss->is_time)
		return !miss->is_time;
	return index >= miss->rank &&
	       (miss->row == in->text.row || is_mere_number(miss));
}

void text_note_miss(struct import *in, struct slice row)
{
	struct near_miss *miss = &in->text.miss;
	bool is_near = false;

	for (int i = 0; file_types[i].format; i++) {
		struct guess guess = {};

		if (!in->format || in->format == file_types[i].format)
			guess = ask(in, file_types[i].format, row);
		is_near |= !!guess.why;
		if (!guess.why || !overrules(in, &guess, i))
			continue;
		*miss = (struct near_miss){ i + 1, in->text.row,
					    .why = guess.why, guess.is_time };
		import_quote(miss->quote, guess.quote);
	}
	in->text.misses += is_near;
}

bool text_seems_timeless(const struct import *in)
{
	const struct text *t = &in->text;

	if (in->options.input.given & INPUT_FIELD_OPTIONS || t->has_lost ||
	    (in->format && in->format != &jsonl_format))
		return false;
	/* Any text has a few rows that start with a number, as in "8 workers". */
	return !t->miss.why ||
	       (is_mere_number(&t->miss) && 2 * t->misses <= t->strays);
}

int text_refuse_stampless(struct import *in)
{
	const struct input_options *input = &in->options.input;
	const struct near_miss *miss = &in->text.miss;

	in->is_timeless = text_seems_timeless(in);
	if (in->text.has_lost)
		return import_fail_at(in, NULL,
				      "none of its times can be read");
	if (input->fields)
		return import_fail_at(
			in, NULL,
			"found no timestamps in a key or column of --field '%s'%s",
			input->fields,
			input->time_format ? " that fit --time-format" : "");
	if (miss->why && !(input->time_format && miss->is_time))
		return import_say(in, true,
				  (struct input_place){ .number = miss->row },
				  "%s %s", miss->quote, miss->why);
	if (input->time_format)
		return import_fail_at(
			in, NULL, "found no timestamps that fit --time-format");
	return import_fail_at(
		in, NULL, "found no timestamps %s",
		in->format ?
			in->format->advice :
			"in any known format; name their key or column with --field, or their layout with --time-format");
}
