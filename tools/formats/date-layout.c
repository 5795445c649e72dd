// SPDX-License-Identifier: MIT
/* Read and write the text of a date, by its layout. */
#include <ctype.h>
#include <strings.h>

#include "date-layout.h"
#include "decimal.h"

#define FIELD_DIRECTIVES "aAbBhdejmyYHkIlMp"
/* "September" and "Wednesday" are the longest fields. */
#define FIELD_MAX 10

/* What a directive that stands for several others means in the C locale. */
static const char *expansion(char directive)
{
	switch (directive) {
	case 'F':
		return "%Y-%m-%d";
	case 'D':
	case 'x':
		return "%m/%d/%y";
	case 'T':
	case 'X':
		return "%-H:%M:%S";
	case 'R':
		return "%-H:%M";
	case 'r':
		return "%-I:%M:%S %p";
	case 'c':
		return "%a %b %e %H:%M:%S %Y";
	case 'n':
	case 't':
		return " ";
	default:
		return NULL;
	}
}

/**
 * struct cursor - a place in a layout
 * @next: the next byte
 * @resume: where the layout goes on after the current expansion, or NULL
 * @literal: the latest token is a byte that stands for itself
 * @unpadded: the latest token is a directive with the flag '-'
 */
struct cursor {
	const char *next;
	const char *resume;
	bool literal;
	bool unpadded;
};

/* The rest of the layout, or of the current expansion. */
static const char *ahead(struct cursor *c)
{
	if (!*c->next && c->resume) {
		c->next = c->resume;
		c->resume = NULL;
	}
	return c->next;
}

/* Returns the next byte or the letter of the next directive, or 0 at the end. */
static char next_token(struct cursor *c)
{
	for (;;) {
		const char *p = ahead(c);

		c->literal = *p != '%' || !p[1] || p[1] == '%';
		if (*p == '%' && p[1])
			p++;
		c->unpadded = !c->literal && *p == '-' && p[1];
		p += c->unpadded;
		c->next = p + !!*p;
		if (c->literal || !expansion(*p))
			return *p;
		c->resume = c->next;
		c->next = expansion(*p);
	}
}

/* After %S: take any %f off the layout, and return what comes before decimals. */
static int take_separator(struct cursor *c, int flags)
{
	const char *p = ahead(c);

	if (!strncmp(p, "%f", 2)) {
		c->next += 2;
		return SEPARATOR_NONE;
	}
	if (*p && !strncmp(p + 1, "%f", 2)) {
		c->next += 3;
		return (unsigned char)*p;
	}
	/* If the layout goes on with the separator, no decimals can come. */
	if (*p == '.')
		return '\n';
	return *p == ',' || flags & MATCH_NO_COMMA ? SEPARATOR_POINT :
						     SEPARATOR_USUAL;
}

/* Whether the comma before the @digits that end at @last is a decimal one. */
static bool is_decimal_comma(long digits, struct slice rest)
{
	struct zone zone;

	return digits % 3 == 0 || zone_read(rest, &zone) != rest.start;
}

const char *date_read_seconds(struct slice text, int separator,
			      int64_t *nanoseconds)
{
	const char *p = text.start, *first, *last;
	int64_t fraction = 0;
	long digits;

	if (text.end - p < 2 || !is_digit(p[0]) || !is_digit(p[1]) ||
	    two_digits(p) > 60)
		return NULL;
	*nanoseconds = two_digits(p) * NS_PER_SECOND;
	p += 2;
	if (p == text.end)
		return p;
	if (separator == SEPARATOR_USUAL ?
		    *p != '.' && *p != ',' :
		    separator && (unsigned char)*p != separator)
		return is_digit(*p) ? NULL : p;
	first = p + (separator != SEPARATOR_NONE);
	for (last = first; last < text.end && is_digit(*last); last++)
		if (last - first < 9)
			fraction = fraction * 10 + (*last - '0');
	digits = last - first;
	if (!digits ||
	    (separator == SEPARATOR_USUAL && *p == ',' &&
	     !is_decimal_comma(digits, (struct slice){ last, text.end })))
		return p;
	if (digits <= 9)
		fraction *= (int64_t)decimal_power(9 - (int)digits);
	else
		fraction += first[9] >= '5';
	*nanoseconds += fraction;
	return last;
}

static bool has_all_digits(char directive, long length)
{
	if (directive == 'Y')
		return length == 4;
	if (directive == 'j')
		return length == 3;
	return length == 2 || !strchr("dmyHM", directive);
}

/* Let libc read one field. Returns its end, or NULL. */
static const char *read_field(char directive, struct slice text,
			      struct date_match *m)
{
	const char format[] = { '%', directive, '\0' };
	size_t length = slice_length(text);
	char copy[FIELD_MAX + 1] = "";
	struct tm tm = m->tm;
	const char *end;

	memcpy(copy, text.start, length < FIELD_MAX ? length : FIELD_MAX);
	end = strptime(copy, format, &tm);
	if (!end || m->count == DATE_MAX_PIECES)
		return NULL;
	end = text.start + (end - copy);
	if (m->by_yday)
		tm.tm_yday = m->tm.tm_yday;
	m->tm = tm;
	m->has_year |= directive == 'Y' || directive == 'y';
	m->has_day |= !!strchr("dej", directive);
	m->by_yday |= directive == 'j';
	m->afternoon |= directive == 'p' && tolower(*text.start) == 'p';
	m->pieces[m->count++] = (struct date_piece){ directive,
						     text.start - m->text.start,
						     end - m->text.start };
	return end;
}

static const char *match_directive(struct cursor *c, char directive, int flags,
				   struct slice rest, struct date_match *m)
{
	const char *end;

	if (directive == 'S') {
		m->separator = take_separator(c, flags);
		end = date_read_seconds(rest, m->separator, &m->nanoseconds);
		m->seconds = (struct slice){ rest.start, end };
		return end;
	}
	if (strchr("ozZ", directive)) {
		end = zone_read(rest, &m->zone);
		return m->zone.kind || directive == 'o' ? end : NULL;
	}
	if (rest.start == rest.end || !is_alnum(*rest.start))
		return NULL;
	/* strptime() is slow to find that text is no name of a month or day. */
	if (strchr("aAbBh", directive) &&
	    (slice_length(rest) < 3 || !is_alpha(rest.start[0]) ||
	     !is_alpha(rest.start[2])))
		return NULL;
	end = read_field(directive, rest, m);
	if (end && flags & MATCH_STRICT && !c->unpadded &&
	    !has_all_digits(directive, end - rest.start))
		return NULL;
	return end;
}

static const char *match_literal(char literal, struct slice rest,
				 struct date_match *m)
{
	if (rest.start == rest.end)
		return NULL;
	if (is_blank(literal))
		return is_blank(*rest.start) ?
			       skip_blanks(rest.start, rest.end) :
			       NULL;
	/* A layout that spells out its zone, as in "%T.%fZ", still means it. */
	if (m->seconds.start && !m->zone.kind && is_upper(literal))
		zone_read(rest, &m->zone);
	return tolower((unsigned char)*rest.start) ==
			       tolower((unsigned char)literal) ?
		       rest.start + 1 :
		       NULL;
}

/* Most layouts fail at their first punctuation, which is quick to compare. */
static bool starts_alike(const char *layout, struct slice text)
{
	struct cursor c = { .next = layout };
	char token;

	do
		token = next_token(&c);
	while (token && (!c.literal || is_alnum(token)));
	while (text.start < text.end && is_alnum(*text.start))
		text.start++;
	return !token || (text.start < text.end &&
			  (*text.start == token ||
			   (is_blank(*text.start) && is_blank(token))));
}

bool date_match(const char *layout, int flags, struct slice text,
		struct date_match *m)
{
	struct cursor c = { .next = layout };
	struct slice rest = text;
	char token;

	if (flags & MATCH_STRICT && !starts_alike(layout, text))
		return false;
	*m = (struct date_match){ .text = text, .tm.tm_mday = 1 };
	while (rest.start && (token = next_token(&c))) {
		if (c.literal && is_blank(token) && is_blank(*ahead(&c)))
			continue;
		rest.start = c.literal ?
				     match_literal(token, rest, m) :
				     match_directive(&c, token, flags, rest, m);
	}
	if (!rest.start)
		return false;
	/* A zone that follows is part of the date, whatever the layout says. */
	if (!m->zone.kind)
		rest.start = zone_read(rest, &m->zone);
	if (m->afternoon && m->tm.tm_hour < 12)
		m->tm.tm_hour += 12;
	m->text.end = rest.start;
	return slice_length(m->text) <= DATE_MAX &&
	       (rest.start == rest.end || !is_digit(rest.start[-1]) ||
		!is_digit(*rest.start));
}

const char *date_check_layout(const char *layout)
{
	bool seen[128] = {};
	struct cursor c = { .next = layout };
	char token;

	while ((token = next_token(&c))) {
		if (c.literal)
			continue;
		if (token == 's')
			return "is for dates; Unix time needs no option, or --field and --unit";
		if (token == 'f')
			return "can have %f only right after the seconds, as in %S.%f";
		if (!strchr(FIELD_DIRECTIVES "SzZ", token))
			return "has an unknown directive, or one for weeks or centuries";
		if (token == 'S' && seen['S'])
			return "has the seconds twice";
		if (token == 'S')
			take_separator(&c, 0);
		seen[(int)token] = true;
	}
	if (!seen['S'] || !seen['M'] ||
	    !(seen['H'] || seen['k'] || seen['I'] || seen['l']))
		return "needs hours, minutes and seconds, as in %H:%M:%S";
	if ((seen['I'] || seen['l']) && !seen['p'])
		return "needs %p beside the hours from 1 to 12";
	if ((seen['d'] || seen['e']) !=
	    (seen['m'] || seen['b'] || seen['B'] || seen['h']))
		return "needs both the month and the day, or neither";
	return NULL;
}

/* Write one field of @tm as the @old text of that field was written. */
static char *respell_field(char *out, char directive, struct slice old,
			   const struct tm *tm)
{
	char format[4] = { '%', '-', directive };

	/* strptime() takes "Dec" and "December" alike. */
	if (directive == 'h')
		format[2] = 'b';
	if (strchr("aAbB", format[2]))
		format[2] = (char)(slice_length(old) > 3 ? toupper(format[2]) :
							   tolower(format[2]));
	else if (*old.start == '0' ||
		 (slice_length(old) > 1 && !strchr("elkI", directive)))
		format[1] = '0';
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
	return out + strftime(out, FIELD_MAX, format, tm);
#pragma GCC diagnostic pop
}

char *date_respell(char *out, const struct date_match *old, const char *text,
		   size_t start, size_t end, const struct tm *tm)
{
	for (int i = 0; i < old->count; i++) {
		const struct date_piece *piece = &old->pieces[i];
		struct slice field = { text + piece->start, text + piece->end };
		char *first;

		if (piece->start < start || piece->end > end)
			continue;
		first = mempcpy(out, text + start, piece->start - start);
		out = respell_field(first, piece->directive, field, tm);
		/* %e pads with a blank, which was read as part of the gap. */
		if (piece->directive == 'e' && piece->start - start > 1 &&
		    field.start[-2] == ' ' && out - first == 2) {
			memmove(first - 1, first, 2);
			out--;
		} else if (piece->directive == 'e' && out - first == 1 &&
			   slice_length(field) == 2 && piece->start &&
			   is_alpha(text[0])) {
			*out++ = *first;
			*first = ' ';
		}
		start = piece->end;
	}
	return mempcpy(out, text + start, end - start);
}
