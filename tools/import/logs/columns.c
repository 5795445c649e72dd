// SPDX-License-Identifier: MIT
/*
 * CSV and other tables, of which --field names the columns that hold times. The
 * delimiter is the one with which the header has those names, or with which a row
 * has times in the columns of those numbers. merge needs no --field if the header
 * has a start and an end, or is that of nvidia-smi.
 */
#include "cells.h"
#include "common/macros.h"
#include "field.h"
#include "heading.h"

/* A header that no --field names needs a row with its times this soon. */
#define ROWS_AHEAD 4

/* In a tie the earlier one wins. Blanks count only if no other delimiter fits. */
static const char delimiters[] = {
	'\t', ';', ',', '|', DELIMITER_TWO_BLANKS, DELIMITER_BLANKS
};

/**
 * struct table - how the rows are divided
 * @delimiter: the delimiter, or 0 while it is not known
 * @width: the number of cells in a row
 * @count: the number of fields
 * @index: the column of each field, counted from 0
 * @has_header: the row that this was found in is the header, and not an event
 */
struct table {
	char delimiter;
	int width;
	int count;
	int index[INPUT_MAX_FIELDS];
	bool has_header;
};

/**
 * struct columns_state - the state of the format
 * @table: the layout
 * @in_quotes: the row before ended inside a quoted cell
 * @open_index: the column of that cell
 * @has_time: an earlier text line of the present row has had a time
 * @titles: the end of each field's title, where it may name a unit
 * @fields: reads the values of each field
 */
struct columns_state {
	struct table table;
	bool in_quotes;
	int open_index;
	bool has_time;
	char titles[INPUT_MAX_FIELDS][TITLE_MAX];
	struct field fields[INPUT_MAX_FIELDS];
};

/* A header is often written as a comment. */
static struct slice without_mark(struct slice row)
{
	if (starts_with(row, "#"))
		row.start = skip_blanks(row.start + 1, row.end);
	return row;
}

/* The column that @name gives by its number, or -1 if it is a title. */
static int column_number(struct slice name)
{
	int64_t number;

	if (skip_digits(name.start, name.end) != name.end ||
	    decimal_parse(name.start, name.end, 0, &number) || number > INT_MAX)
		return -1;
	return (int)number - 1;
}

static int find_title(struct slice header, char delimiter, struct slice name)
{
	struct cells cells = { header, .delimiter = delimiter };
	struct slice cell;

	for (int i = 0; cells_next(&cells, &cell); i++)
		if (slice_equal(cell, name))
			return i;
	return -1;
}

static bool get_cell(struct slice row, char delimiter, int index,
		     struct slice *cell)
{
	struct cells cells = { row, .delimiter = delimiter };

	while (cells_next(&cells, cell))
		if (!index--)
			return true;
	return false;
}

static struct field_value value_of(struct slice cell, struct slice row,
				   char delimiter)
{
	return (struct field_value){
		.text = cell,
		.limit = delimiter == DELIMITER_BLANKS ? row.end : cell.end,
	};
}

/* Whether the commas of @row are decimal ones, as in "1,5;2" or "12:18:30,250 x". */
static bool has_decimal_comma(struct slice row)
{
	for (const char *p = row.start; (p = memchr(p, ',', row.end - p));
	     p++) {
		const char *last = skip_digits(p + 1, row.end);

		if (p == row.start || !is_digit(p[-1]) || last == p + 1 ||
		    last == row.end)
			continue;
		if (*last == ';' || *last == '\t' ||
		    (*last == ' ' && last - p == 4 && p - row.start > 3 &&
		     p[-3] == ':'))
			return true;
	}
	return false;
}

/* Blanks divide any title into cells, and one may be a count or a date. */
static bool may_be_title(const struct import *in, struct slice row,
			 const struct field_value *value, char delimiter)
{
	struct slice cell = value->text;

	if (!cells_are_spaced(delimiter) || heading_fits(in, row, delimiter))
		return false;
	if (date_find(&in->options, (struct slice){ cell.start, value->limit },
		      0))
		return !import_may_be_wall(in);
	return skip_digits(cell.start, cell.end) == cell.end &&
	       slice_length(cell) <= PID_DIGITS &&
	       !input_has(&in->options.input, INPUT_UNIT);
}

/* Whether @row, cut at @t->delimiter, has the titles or times that are wanted. */
static bool try_delimiter(const struct import *in, struct slice row,
			  struct table *t)
{
	struct slice names[INPUT_MAX_FIELDS], cell;
	struct field_value value;
	bool has_time = false;

	t->count = field_names(in, names);
	for (int i = 0; i < t->count; i++) {
		t->index[i] = column_number(names[i]);
		if (t->index[i] < 0) {
			t->has_header = true;
			t->index[i] = find_title(without_mark(row),
						 t->delimiter, names[i]);
		}
		if (t->index[i] < 0 ||
		    !get_cell(row, t->delimiter, t->index[i], &cell))
			return false;
		value = value_of(cell, row, t->delimiter);
		has_time |= field_is_time(in, &value) &&
			    !may_be_title(in, row, &value, t->delimiter);
	}
	t->width = cells_count(t->has_header ? without_mark(row) : row,
			       t->delimiter);
	if (t->has_header)
		return true;
	/* Numbers count the columns as awk does, by single blanks. */
	return has_time && !starts_with(row, "#") &&
	       t->delimiter != DELIMITER_TWO_BLANKS &&
	       (t->delimiter != ',' || !has_decimal_comma(row));
}

/* Whether one of the rows after @header has a time in each column of @t. */
static bool has_times_ahead(struct import *in, struct slice header,
			    const struct table *t)
{
	struct slice rest = text_look_ahead(in, header), row, cell;
	int times = 0;

	for (int n = 0; n < ROWS_AHEAD && times < t->count; n++) {
		while (rest.start < rest.end && is_line_end(*rest.start))
			rest.start++;
		for (row.start = rest.start;
		     rest.start < rest.end && !is_line_end(*rest.start);)
			rest.start++;
		row.end = rest.start;
		for (times = 0;
		     times < t->count &&
		     get_cell(row, t->delimiter, t->index[times], &cell) &&
		     field_is_time(in,
				   &(struct field_value){ cell,
							  .limit = cell.end });
		     times++)
			;
	}
	return times == t->count;
}

/* Whether @row, cut at @t->delimiter, is a header that makes its times plain. */
static bool try_titles(struct import *in, struct slice row, struct table *t)
{
	struct cells cells = { without_mark(row), .delimiter = t->delimiter };
	int counts[EDGE_END + 1] = {};
	struct slice title;

	for (; cells_next(&cells, &title); t->width++) {
		enum edge edge = title_edge(title);

		/* A table that starts with another time is a log of that. */
		if (!edge && !t->width &&
		    title_is(title, "time timestamp ts t date datetime"))
			return false;
		counts[edge]++;
		if (edge)
			t->index[edge - EDGE_START] = t->width;
	}
	t->has_header = true;
	t->count = 2;
	if (counts[EDGE_START] != 1 || counts[EDGE_END] != 1) {
		t->count = 1;
		t->index[0] =
			find_title(row, t->delimiter, slice_of("timestamp"));
		if (t->index[0] < 0 || !header_is_smi(row, t->delimiter))
			return false;
	}
	return has_times_ahead(in, row, t);
}

static bool find_table(struct import *in, struct slice row, struct table *best)
{
	*best = (struct table){};
	if (!in->options.input.fields) {
		for (const char *d = delimiters;
		     in->sink.event && !cells_are_spaced(*d); d++) {
			*best = (struct table){ .delimiter = *d };
			if (memchr(row.start, *d, slice_length(row)) &&
			    try_titles(in, row, best))
				return true;
		}
		return false;
	}
	for (size_t i = 0; i < sizeof(delimiters); i++) {
		struct table t = { .delimiter = delimiters[i] };

		if (best->width > 1 && cells_are_spaced(t.delimiter))
			break;
		if (!try_delimiter(in, row, &t))
			continue;
		if (t.width > best->width)
			*best = t;
		if (!t.has_header && !cells_are_spaced(t.delimiter) &&
		    heading_fits(in, row, t.delimiter)) {
			*best = t;
			break;
		}
	}
	return best->delimiter && best->count;
}

static void columns_recognise(struct import *in, struct slice row,
			      struct guess *guess)
{
	struct table table;

	if ((in->options.input.fields || in->text.is_deciding) &&
	    find_table(in, row, &table))
		guess->likeness = is_surely_comment(row) ?
					  LIKENESS_BANNER :
					  LIKENESS_SHORT_NUMBER;
}

static int keep_header(struct import *in, struct slice header)
{
	struct columns_state *state = log_state(in);
	const struct table *t = &state->table;
	struct slice title;

	for (int i = 0; i < t->count; i++) {
		if (!get_cell(header, t->delimiter, t->index[i], &title))
			continue;
		/* rocprof's nanoseconds since the boot may look like a Unix time. */
		if (title_is(title, "starttimestamp endtimestamp") &&
		    find_title(header, t->delimiter,
			       slice_of("Correlation_Id")) >= 0)
			title = slice_of("ns");
		if (slice_length(title) >= TITLE_MAX)
			title.start = title.end - TITLE_MAX + 1;
		memcpy(state->titles[i], title.start, slice_length(title));
	}
	return log_take_header(in, header, t->delimiter, t->count > 1);
}

/* Get the cell of each field, or an empty slice. Returns the number of cells. */
static int split_row(struct columns_state *state, struct slice row,
		     struct slice *values)
{
	const struct table *t = &state->table;
	struct cells cells = { row, t->delimiter, state->in_quotes };
	int index = state->in_quotes ? state->open_index : 0;
	struct slice cell;

	for (int i = 0; i < t->count; i++)
		values[i] = (struct slice){ row.end, row.end };
	for (; cells_next(&cells, &cell); index++)
		for (int i = 0; i < t->count; i++)
			if (t->index[i] == index)
				values[i] = cell;
	state->in_quotes = cells.in_quotes;
	state->open_index = index - 1;
	return index;
}

/* In "1,234" the comma may also group thousands, unless it needed no quotes. */
static bool may_group_thousands(struct slice cell, char delimiter)
{
	const char *comma = skip_digits(cell.start, cell.end);

	return delimiter == ',' && comma - cell.start <= 3 &&
	       cell.end - comma == 4 && *comma == ',';
}

static int read_cell(struct import *in, int i, struct field_value *value,
		     struct item *item)
{
	struct columns_state *state = log_state(in);

	value->title = slice_of(state->titles[i]);
	if (!may_group_thousands(value->text, state->table.delimiter))
		return field_read(in, &state->fields[i], value, item);
	return value->doubtful ? 0 : text_lose(in, value->text, NO_TIME);
}

static int read_cells(struct import *in, struct slice row, struct item *item)
{
	struct columns_state *state = log_state(in);
	const struct table *t = &state->table;
	struct slice cells[INPUT_MAX_FIELDS];
	bool continued = state->in_quotes;
	int width = split_row(state, row, cells);

	for (int i = 0; i < t->count; i++) {
		struct field_value value =
			value_of(cells[i], row, t->delimiter);

		value.doubtful = cells_are_spaced(t->delimiter) ||
				 (width < t->width && !state->in_quotes);
		if (cells[i].start < cells[i].end &&
		    read_cell(in, i, &value, item) < 0)
			return -1;
	}
	state->has_time = item->count || (continued && state->has_time);
	if (item->count)
		return ROW_EVENT;
	if (state->in_quotes && !continued && log_await_time(in))
		return -1;
	if (state->in_quotes || state->has_time)
		return ROW_SEQUEL;
	/* Blanks divide a remark into as many cells as they divide a row. */
	if (continued || (cells_are_spaced(t->delimiter) ?
				  t->has_header && width == t->width :
				  width >= t->width))
		return text_omit(in, "rows with no time");
	return ROW_STAMPLESS;
}

/* A spreadsheet may end with the sum of each column, and that is no time. */
static bool is_total(struct slice row, char delimiter)
{
	static const char *const labels[] = { "total", "sum", "average",
					      "mean" };
	struct slice first;

	return row.start < row.end && !is_digit(*row.start) &&
	       get_cell(row, delimiter, 0, &first) &&
	       slice_is_any(first, labels, ARRAY_SIZE(labels));
}

static int columns_read_row(struct import *in, struct slice row,
			    struct item *item)
{
	struct columns_state *state = log_state(in);
	struct table table;

	if (!state->table.delimiter) {
		if (!find_table(in, row, &table))
			return ROW_STAMPLESS;
		state->table = table;
		if (table.has_header)
			return keep_header(in, without_mark(row)) ?: ROW_OWN;
		if (heading_fits(in, row, table.delimiter)) {
			in->text.heading_is_header = true;
			if (keep_header(in, in->text.heading))
				return -1;
		}
	}
	if (!state->in_quotes && (starts_with(row, "#") || row_is_empty(row) ||
				  is_total(row, state->table.delimiter)))
		return ROW_STAMPLESS;
	return read_cells(in, row, item);
}

static int columns_read(struct import *in)
{
	struct columns_state state = {};

	return log_read(in, &state, columns_read_row, row_is_empty);
}

const struct format columns_format = {
	.name = "columns",
	.aliases = { "tsv" },
	.summary = "CSV and other tables, with --field",
	.takes = INPUT_FIELD_OPTIONS,
	.advice = "in any column; name the columns with --field",
	.reads_comments = true,
	.recognise_row = columns_recognise,
	.read = columns_read,
};
