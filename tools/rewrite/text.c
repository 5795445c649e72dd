// SPDX-License-Identifier: MIT
/* Split the input into lines, and rewrite the timestamp of each. */
#include <inttypes.h>
#include <stdio.h>

#include "text.h"

/* Detection gives up after this many lines that are no comments. */
#define DETECT_LINES 1000

struct text {
	struct stream *s;
	bool needs_pid;
	bool may_be_perf; /* plain text so far, but the first time has a colon */
	bool seen_integer;
	bool seen_seconds;
	bool seen_return; /* spares other files a search of each line */
	uint64_t strays; /* lines that have no timestamp, and no known reason */
	uint64_t first_stray;
};

static int refuse_stampless(struct stream *s)
{
	static const char *const advice[] = {
		[FORMAT_AUTO] = "in any known format; see --help",
		[FORMAT_PLAIN] = "at the start of any line",
		[FORMAT_FTRACE] =
			"as ftrace prints them; its latency-format and raw options must be off, and function_graph needs funcgraph-abstime",
		[FORMAT_PERF] =
			"as perf script prints them; its -F must include time",
	};

	return stream_fail(s, NULL, "found no timestamps %s",
			   advice[s->format]);
}

/* A task's name may start with '#' too, but hardly with "# ". */
static bool is_surely_comment(struct span line)
{
	return starts_with(line, "# ") || starts_with(line, "#\t") ||
	       starts_with(line, "// ");
}

static void read_comment(struct stream *s, struct span line)
{
	const char *clock = perf_header_clock(line);

	if (clock)
		stamp_doubt_clock(s, line.start,
				  "perf recorded this with the clock", clock);
	/* Some of ftrace's layouts start with a pid, which is no timestamp. */
	if (s->format == FORMAT_AUTO && starts_with(line, "# tracer: "))
		s->format = FORMAT_FTRACE;
}

static int pass_stampless(struct text *t, struct span line)
{
	struct stream *s = t->s;
	struct span rest = { skip_blanks(line.start, line.end), line.end };

	if (rest.start == rest.end || starts_with(rest, "#") ||
	    starts_with(rest, "//"))
		return 0;
	if (s->format == FORMAT_PERF && perf_is_filler(line))
		return 0;
	if ((s->format == FORMAT_FTRACE || s->format == FORMAT_AUTO) &&
	    ftrace_is_filler(line))
		return 0;
	if (!t->strays++)
		t->first_stray = stream_line(s, line.start);
	if (!s->stamps && !s->job->format && t->strays >= DETECT_LINES)
		return refuse_stampless(s);
	return 0;
}

static bool find_stamp(struct text *t, struct span line, struct match *match)
{
	struct stream *s = t->s;
	bool found;

	if (s->format == FORMAT_AUTO) {
		s->format = text_detect(line, s->from_ticks);
		t->may_be_perf = s->format == FORMAT_PLAIN &&
				 perf_match(line, s->from_ticks, match) &&
				 !match->task_end;
	}
	/* An address may have decimal digits only, and pass for a time. */
	if (t->may_be_perf && perf_is_frame(line))
		s->format = FORMAT_PERF;
	if (s->format == FORMAT_PLAIN)
		return plain_match(line, match);
	if (s->format == FORMAT_FTRACE)
		found = ftrace_match(line, match);
	else
		found = s->format == FORMAT_PERF &&
			perf_match(line, s->from_ticks, match);
	/* Where events have a pid, a line with none continues a payload. */
	if (found && !s->stamps)
		t->needs_pid = match->task_end;
	return found && (match->task_end || !t->needs_pid);
}

static int refuse_word(struct stream *s, struct span line, struct span word)
{
	while (word.end < line.end && !is_blank(*word.end))
		word.end++;
	return stamp_refuse(
		s, word, "is neither integer nanoseconds nor decimal seconds");
}

/* Called for the first integer, and for the first number with decimals. */
static int check_units(struct text *t, const struct match *match)
{
	struct stream *s = t->s;

	if (match->point && s->from_ticks)
		return stamp_refuse(
			s, match->text,
			"is in seconds, but --from names a domain that counts ticks");
	t->seen_seconds |= match->point;
	t->seen_integer |= !match->point;
	if (t->seen_seconds && t->seen_integer)
		stream_warn(
			s, WARNING_UNITS, match->text.start,
			"warning: timestamps with and without decimals; those without are read as nanoseconds");
	/* trace-cmd prints these two clocks as integers. */
	if (!match->point && s->format == FORMAT_FTRACE && !s->from_ticks &&
	    !stamp_domain_is(s, TIMELINE_FROM, "boottime") &&
	    !stamp_domain_is(s, TIMELINE_FROM, "tai"))
		stamp_doubt_clock(s, match->text.start,
				  "integer timestamps suggest", "cycles");
	return 0;
}

static int rewrite_stamp(struct text *t, const struct match *match)
{
	struct stream *s = t->s;
	int scale = match->point ? SCALE_SECONDS : 0;
	const char *hint = "";
	int64_t value;

	if (!(match->point ? t->seen_seconds : t->seen_integer) &&
	    check_units(t, match))
		return -1;
	if (stamp_read(s, match->text, scale, &value))
		return -1;
	/* perf makes up records for what existed before it, with no time. */
	if (!value && s->format == FORMAT_PERF &&
	    starts_with((struct span){ match->text.end, s->end },
			": PERF_RECORD_"))
		return 0;
	if (!match->point && !s->from_ticks)
		hint = " (a number with no decimals is read as nanoseconds)";
	if (stamp_convert(s, match->text, hint, &value))
		return -1;
	if (s->to_ticks)
		scale = 0;
	else if (s->from_ticks && s->format != FORMAT_PLAIN)
		scale = SCALE_SECONDS;
	stamp_write(s, match->text, scale, value);
	return 0;
}

/* A progress meter logs many times on what is one line here. */
static void check_return(struct stream *s, struct span line)
{
	const char *last = memrchr(line.start, '\r', line.end - line.start);

	if (!last)
		return;
	line.start = last + 1;
	if (text_detect(line, s->from_ticks) == FORMAT_AUTO)
		return;
	stream_warn(
		s, WARNING_RETURN, last,
		"warning: timestamps after a lone CR are copied unchanged; to convert them, pipe the file through tr '\\r' '\\n'");
}

static int rewrite_line(struct text *t, struct span line)
{
	struct match match;

	while (drop_char(&line, '\r'))
		;
	if (t->seen_return)
		check_return(t->s, line);
	/* Files that were joined have one in the middle. */
	if (starts_with(line, UTF8_BOM))
		line.start += strlen(UTF8_BOM);
	if (is_surely_comment(line)) {
		read_comment(t->s, line);
		return 0;
	}
	if (!find_stamp(t, line, &match))
		return pass_stampless(t, line);
	if (t->s->format == FORMAT_PLAIN && !plain_is_delimited(line, &match))
		return refuse_word(t->s, line, match.text);
	return rewrite_stamp(t, &match);
}

/* *@line is where the next line starts, and no newline comes before @from. */
static int rewrite_whole_lines(struct text *t, const char **line,
			       const char *from)
{
	struct stream *s = t->s;
	const char *newline;

	if (!t->seen_return)
		t->seen_return = memchr(from, '\r', s->end - from);
	while ((newline = memchr(from, '\n', s->end - from))) {
		if (rewrite_line(t, (struct span){ *line, newline }))
			return -1;
		from = newline + 1;
		*line = from;
	}
	return 0;
}

/* If they ended lines, all timestamps but the first would stay as they were. */
static int refuse_lone_returns(struct stream *s, struct span line)
{
	while (drop_char(&line, '\r'))
		;
	if (stream_line(s, line.start) > 1 ||
	    !memchr(line.start, '\r', line.end - line.start))
		return 0;
	return stream_fail(
		s, line.start,
		"lines end in a lone CR; pipe the file through tr '\\r' '\\n'");
}

static int finish(struct text *t)
{
	struct stream *s = t->s;
	struct span last = { s->next, s->end };
	char text[128];

	if (refuse_lone_returns(s, last))
		return -1;
	if (stream_full(s))
		return stream_fail(s, s->next, "the line is longer than %d MiB",
				   REWRITE_MAX_MIB);
	if (rewrite_line(t, last))
		return -1;
	stream_copy(s, s->end);
	if (!t->strays)
		return 0;
	if (!s->stamps)
		return refuse_stampless(s);
	snprintf(
		text, sizeof(text),
		"warning: no timestamp; lines like this are copied unchanged (%" PRIu64
		" in all)",
		t->strays);
	s->job->report(s->job->context, t->first_stray, text);
	return 0;
}

int text_rewrite(struct stream *s)
{
	struct text t = { .s = s };

	while (!s->ended && !stream_full(s)) {
		size_t searched = s->end - s->next;
		const char *line;
		int status;

		if (stream_fill(s))
			return -1;
		line = s->next;
		status = rewrite_whole_lines(&t, &line, line + searched);
		stream_copy(s, line);
		if (status)
			return -1;
	}
	return finish(&t);
}
