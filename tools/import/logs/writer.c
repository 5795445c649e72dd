// SPDX-License-Identifier: MIT
/*
 * Read the head of a message. It has no fixed layout, so it is taken word by word,
 * and it ends at the first word after the time that may be prose:
 *
 *	2026-12-25 12:18:30,250 - loader - WARNING - [pid 50] got ERROR from [pid 7]
 *	[rank3]:W1225 12:18:30.250000 1234 train.py:10] slow
 *	[2026-12-25 12:18:30] node7:1234:1240 [0] NCCL INFO ready
 */
#include "json/tokenizer.h"
#include "logs.h"
#include "pairs.h"
#include "writer.h"

/* A head has no more words than this, apart from its KEY=VALUE. */
#define HEAD_WORDS 12

/* Whether @text is the constant @word, which is in lower case, in any case. */
#define IS(text, word) \
	(slice_length(text) == sizeof(word) - 1 && is_word(text.start, word))

static ALWAYS_INLINE bool is_word(const char *p, const char *word)
{
	size_t length = strlen(word), head = length < 8 ? length : 8;
	uint64_t ours = 0, theirs = 0;

	memcpy(&ours, p, head);
	memcpy(&theirs, word, head);
	return !((ours ^ theirs) & ~JSON_BYTES(0x20)) &&
	       (head == length || !strncasecmp(p, word, length));
}

static enum log_level level_of_word(struct slice w)
{
	if (IS(w, "info") || IS(w, "notice") || IS(w, "inf") ||
	    IS(w, "information"))
		return LEVEL_INFO;
	if (IS(w, "debug") || IS(w, "dbg") || IS(w, "fine"))
		return LEVEL_DEBUG;
	if (IS(w, "warning") || IS(w, "warn") || IS(w, "wrn"))
		return LEVEL_WARNING;
	if (IS(w, "error") || IS(w, "err") || IS(w, "severe"))
		return LEVEL_ERROR;
	if (IS(w, "fatal") || IS(w, "critical") || IS(w, "crit") ||
	    IS(w, "alert") || IS(w, "emerg") || IS(w, "panic"))
		return LEVEL_FATAL;
	return IS(w, "trace") || IS(w, "verbose") ? LEVEL_TRACE : LEVEL_UNKNOWN;
}

/* glog and logcat write one letter. */
static enum log_level level_of_letter(char c)
{
	static const char letters[] = "VDIWEF";
	const char *found = memchr(letters, c, sizeof(letters) - 1);

	return found ? LEVEL_TRACE + (found - letters) : LEVEL_UNKNOWN;
}

/* The number at @p, or -1 if there is none that could be a pid. */
static int32_t number_at(const char *p, const char *end)
{
	const char *last = skip_digits(p, end);
	int32_t number = 0;

	if (last == p || last - p > PID_DIGITS)
		return -1;
	while (p < last)
		number = 10 * number + *p++ - '0';
	return number;
}

/* syslog's priority has the facility above its lowest three bits. */
static enum log_level level_of_priority(int32_t priority)
{
	return priority < 0 ? LEVEL_UNKNOWN :
			      level_of_letter("FFFEWIID"[priority & 7]);
}

static void set_pid(struct event *message, int32_t pid)
{
	if (!message->pid && pid > 0)
		message->pid = pid;
}

static int32_t number_of(struct slice text)
{
	return skip_digits(text.start, text.end) == text.end ?
		       number_at(text.start, text.end) :
		       -1;
}

ALWAYS_INLINE void writer_read_pair(struct event *message, struct slice key,
				    struct slice value)
{
	if (IS(key, "pid") || IS(key, "_pid"))
		set_pid(message, number_of(value));
	else if (IS(key, "rank") && message->rank < 0)
		message->rank = number_of(value);
	else if (message->level)
		return;
	else if (is_text(key, "PRIORITY"))
		message->level = level_of_priority(number_of(value));
	else if (IS(key, "level") || IS(key, "severity") || IS(key, "lvl") ||
		 IS(key, "levelname") || IS(key, "log.level"))
		message->level = level_of_word(value);
}

static void read_json(struct event *message, struct slice row)
{
	struct json json = json_start(row, false);
	struct json_token token;
	enum json_type type = json_next(&json, &token);

	while (type > JSON_CLOSE &&
	       (type = json_next(&json, &token)) > JSON_CLOSE)
		if (!json_opens(type))
			writer_read_pair(message, token.key, token.text);
		else if (!json_skip(&json, &token))
			break;
}

static bool is_word_part(char c)
{
	static const bool parts[256] = { ['a' ... 'z'] = 1, ['A' ... 'Z'] = 1,
					 ['0' ... '9'] = 1, ['_'] = 1,
					 ['.'] = 1,	    ['-'] = 1 };

	return parts[(uint8_t)c];
}

static bool is_fence(char c)
{
	return c == '|' || c == '\t' || c == '[' || c == ']' || c == ':';
}

/* In "[pid 50]", "[pid 50:tid 7]" and "[rank3]", a number follows its key. */
static void read_tag(struct event *message, struct slice word, const char *end)
{
	struct slice value;

	value.start = word.end;
	if (drop_all(&word, is_digit))
		value.start = word.end;
	else if (value.start < end)
		value.start =
			skip_blanks(value.start + (*value.start == ':'), end);
	value.end = skip_digits(value.start, end);
	if (value.end < end &&
	    (is_fence(*value.end) || *value.end == ')' || *value.end == '<'))
		writer_read_pair(message, word, value);
}

/* The pid in "TASK[PID]:" or in NCCL's "HOST:PID:TID [", after that name; or -1. */
static int32_t pid_after_name(struct slice rest)
{
	struct slice tail = { skip_digits(rest.start + 1, rest.end), rest.end };
	const char *sign = "]:";

	if (*rest.start == ':' && starts_with(tail, ":")) {
		tail.start = skip_digits(tail.start + 1, rest.end);
		sign = " [";
	} else if (*rest.start != '[') {
		return -1;
	}
	return starts_with(tail, sign) ? number_at(rest.start + 1, rest.end) :
					 -1;
}

/* Whether the head may go on after a @word that is no level, with the @rest. */
static bool may_be_field(struct slice word, struct slice rest)
{
	if (slice_length(rest) < 2 || starts_with(rest, ": ") ||
	    starts_with(rest, ", ") || word.end[-1] == '.')
		return false;
	if (*rest.start != ' ')
		return is_fence(*rest.start) || *rest.start == '/' ||
		       *rest.start == ',';
	if (starts_with(rest, " - ") || starts_with(rest, " | ") ||
	    is_text(word, "NCCL"))
		return true;
	/* A name such as "app.loader" or "worker-3" is no prose. */
	drop_all(&word, is_alpha);
	return word.end > word.start;
}

/* Take the @word at the start of @rest for a level, if it stands out as one. */
static bool take_level(struct event *message, struct slice word, char before,
		       const char *end)
{
	const char *after = skip_blanks(word.end, end);

	if (message->level || (!is_upper(word.end[-1]) &&
			       !(is_fence(before) && after < end &&
				 (is_fence(*after) || *word.end == '\t'))))
		return false;
	message->level = level_of_word(word);
	return message->level;
}

/*
 * Read the words from @p on. Those before the @time are all part of the head. If it
 * ends at a word after its level, this returns that word, and otherwise NULL.
 */
static const char *read_head(struct event *message, const char *p,
			     const char *end, struct slice time)
{
	int depth = 0, words = 0;
	char before = 0;

	while (p < end && words < HEAD_WORDS) {
		const char *limit = p < time.start ? time.start : end;
		struct slice word = { p, p }, rest, value;

		if (p == time.start || *p == ' ') {
			p = p == time.start ? time.end : p + 1;
			continue;
		}
		if (!is_alnum(*p) && *p != '_') {
			if (*p == '"' && p > time.end && !is_fence(p[-1]) &&
			    p[-1] != ',')
				break;
			depth += (*p == '[' || *p == '(') -
				 (depth && (*p == ']' || *p == ')'));
			before = *p++;
			continue;
		}
		while (word.end < limit && is_word_part(*word.end))
			word.end++;
		rest = (struct slice){ p = word.end, end };
		if (starts_with(rest, "=")) {
			p = logfmt_value(p + 1, end, &value);
			if (depth &&
			    (drop_char(&value, ')') || drop_char(&value, ']')))
				p = value.end;
			writer_read_pair(message, word, value);
			continue;
		}
		words++;
		if (message->level && !depth && p > time.start)
			return word.start;
		if (take_level(message, word, before, end)) {
			/* Only brackets and KEY=VALUE may follow in the head. */
		} else if (depth) {
			read_tag(message, word, end);
		} else if (p > time.start && p < end) {
			set_pid(message, pid_after_name(rest));
			if ((*p == '[' && message->pid) ||
			    !may_be_field(word, rest))
				break;
		}
		before = 0;
	}
	return NULL;
}

/*
 * The next three read a fixed layout in the @rest of a row after its time. They return
 * the start of the pid, or where that would be, or NULL if the row has another layout.
 *
 * glog has "W1225 12:18:30.25 1234 ", and Abseil "W0000 00:00:1798201110.25 1234 ".
 */
static const char *read_glog(struct event *message, struct slice label,
			     struct slice rest)
{
	if (slice_length(label) > 11 &&
	    !memcmp(label.end - 11, "0000 00:00:", 11))
		label.end -= 11;
	if (label.end == label.start ||
	    (slice_length(label) > 1 && is_alnum(label.end[-2])))
		return NULL;
	message->level = level_of_letter(label.end[-1]);
	return message->level ? skip_blanks(rest.start, rest.end) : NULL;
}

/* logcat has " PID TID W Tag: " or " W/Tag( PID): ". */
static const char *read_logcat(struct event *message, struct slice rest)
{
	const char *pid = skip_blanks(rest.start, rest.end), *p = pid;
	int numbers = 0;

	for (; numbers < 2 && p < rest.end && is_digit(*p); numbers++)
		p = skip_blanks(skip_digits(p, rest.end), rest.end);
	if (rest.end - p < 2 || numbers == 1 || p[1] != (numbers ? ' ' : '/'))
		return NULL;
	pid = numbers ? pid : memmem(p, rest.end - p, "): ", 3);
	if (!pid)
		return NULL;
	while (!numbers && is_digit(pid[-1]))
		pid--;
	message->level = level_of_letter(*p);
	return message->level ? pid : NULL;
}

/* syslog has " HOST TASK[PID]: ", and the message follows at once. */
static const char *read_syslog(struct slice rest)
{
	const char *p = syslog_host(rest).end;

	if (!p)
		return NULL;
	p = memchr(p + 1, ' ', rest.end - p - 1) ?: rest.end;
	for (p -= 2; is_digit(p[-1]);)
		p--;
	return p;
}

/* Whether the row is a mere number and a message, which is quick to see. */
static bool is_prose(const struct import *in, struct slice label,
		     struct slice rest)
{
	const char *p = rest.start + 1;

	if (in->format != &plain_format || *in->latest_host ||
	    label.end > label.start || !starts_with(rest, " "))
		return false;
	while (p < rest.end && is_lower(*p))
		p++;
	return rest.end - p > 1 && *p == ' ' && is_alnum(p[1]) &&
	       p > rest.start + 1;
}

/* Take the head from @heads if it is there. Returns whether it was. */
static bool recall(const struct heads *heads, struct event *message,
		   struct slice row, struct slice time)
{
	for (const struct head *h = heads->all; h < heads->all + HEADS_KEPT;
	     h++) {
		if (!h->rest || h->label != time.start - row.start ||
		    h->rest > row.end - time.end ||
		    memcmp(h->text + h->label, time.end, h->rest) != 0 ||
		    (h->label && memcmp(h->text, row.start, h->label) != 0))
			continue;
		message->level = h->level;
		message->pid = h->pid;
		message->rank = h->rank;
		if (h->may_go_on)
			read_head(message, time.end + h->rest, row.end, time);
		return true;
	}
	return false;
}

void writer_read_row(const struct import *in, struct heads *heads,
		     struct event *message, struct slice row, struct slice time)
{
	struct slice label = { row.start, time.start },
		     rest = { time.end, row.end };
	const char *pid = NULL, *last;
	bool is_glog = false;
	struct head *h;

	if (*row.start == '{') {
		read_json(message, row);
		return;
	}
	if (is_prose(in, label, rest) || recall(heads, message, row, time))
		return;
	if (in->format == &kmsg_format || *row.start == '<')
		message->level = level_of_priority(
			number_at(row.start + (*row.start == '<'), row.end));
	/* strace -f starts its lines with a pid. */
	else if (in->format == &plain_format)
		set_pid(message, number_at(row.start, time.start));
	rest.start += starts_with(rest, "]");
	if (!message->level && !message->pid) {
		pid = read_glog(message, label, rest);
		is_glog = pid;
		pid = pid ?: read_logcat(message, rest);
		if (!pid && (*in->latest_host || in->format != &plain_format))
			pid = read_syslog(rest);
	}
	if (pid)
		set_pid(message, number_at(pid, row.end));
	/* dmesg has nothing but the message after its time. */
	if (pid || message->level || message->pid ||
	    (in->suggested_clock == DOMAIN(RAWCLOCK_PERF) &&
	     rest.start > time.end))
		row.end = time.start;
	last = read_head(message, row.start, row.end, time);
	/* In glog's layout, nothing counts after the pid. */
	if (is_glog)
		last = skip_digits(pid, rest.end) + 1;
	if (!last || last <= time.end || last > rest.end ||
	    slice_length(label) + (last - time.end) > sizeof(h->text))
		return;
	h = &heads->all[heads->count++ % HEADS_KEPT];
	*h = (struct head){ message->level,
			    message->pid,
			    message->rank,
			    !pid,
			    (int)slice_length(label),
			    .rest = (int)(last - time.end) };
	memcpy(mempcpy(h->text, label.start, h->label), time.end, h->rest);
}
