// SPDX-License-Identifier: MIT
/* Read the text of a date, by its layout. */
#include <ctype.h>

#include "date-layout.h"
#include "common/decimal.h"

#define FIELD_DIRECTIVES "aAbBhdejmyYHkIlMp"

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
		return SEPARATOR_NEVER;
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

	if (p == text.end || !is_digit(*p))
		return NULL;
	/* Some programs do not pad the seconds, as in "12:19:5". */
	fraction = *p++ - '0';
	if (p < text.end && is_digit(*p))
		fraction = fraction * 10 + (*p++ - '0');
	else if (separator == SEPARATOR_NONE)
		return NULL;
	if (fraction > 60)
		return NULL;
	*nanoseconds = fraction * NS_PER_SECOND;
	fraction = 0;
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
	char copy[DATE_FIELD_MAX + 1] = "";
	struct tm tm = m->tm;
	const char *end;

	memcpy(copy, text.start,
	       length < DATE_FIELD_MAX ? length : DATE_FIELD_MAX);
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

/* Skip blanks, and the no-break spaces that locales and Java put into dates. */
static const char *skip_spaces(struct slice text)
{
	for (;;) {
		text.start = skip_blanks(text.start, text.end);
		if (starts_with(text, "\xc2\xa0"))
			text.start += 2;
		else if (starts_with(text, "\xe2\x80\xaf"))
			text.start += 3;
		else
			return text.start;
	}
}

/* AM or PM after the seconds makes the hours those of a half day. Returns what follows. */
static const char *read_half_day(struct slice rest, struct date_match *m)
{
	struct slice word = { skip_spaces(rest), rest.end };

	if (slice_length(word) < 2 || m->tm.tm_hour < 1 || m->tm.tm_hour > 12 ||
	    m->count == DATE_MAX_PIECES)
		return rest.start;
	word.end = word.start + 2;
	/* The kernel's messages about power management start with "PM:". */
	if ((!slice_is(word, "AM") && !slice_is(word, "PM")) ||
	    (word.end < rest.end && (is_alnum(*word.end) || *word.end == ':')))
		return rest.start;
	for (int i = 0; i < m->count; i++)
		if (m->pieces[i].directive == 'H')
			m->pieces[i].directive = 'I';
	m->tm.tm_hour %= 12;
	return read_field('p', word, m);
}

static const char *match_directive(struct cursor *c, char directive, int flags,
				   struct slice rest, struct date_match *m)
{
	const char *end;

	if (directive == 'S') {
		m->separator = take_separator(c, flags);
		end = date_read_seconds(rest, m->separator, &m->nanoseconds);
		if (end && flags & MATCH_STRICT &&
		    skip_digits(rest.start, end) - rest.start < 2)
			return NULL;
		m->seconds = (struct slice){ rest.start, end };
		rest.start = end;
		return end && flags & MATCH_STRICT ? read_half_day(rest, m) :
						     end;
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
		return skip_spaces(rest) > rest.start ? skip_spaces(rest) :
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
	return !token ||
	       (text.start < text.end &&
		(*text.start == token ||
		 (is_blank(token) && skip_spaces(text) > text.start)));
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
