/* SPDX-License-Identifier: MIT */
/*
 * Find the value of a key in a row of JSON Lines or logfmt. These only locate
 * bytes, and mind no fault: a logger that cuts off a long message must not cost
 * that row its time. Keys match in any letter case.
 */
#ifndef IMPORT_LOGS_PAIRS_H
#define IMPORT_LOGS_PAIRS_H

#include "common/slice.h"

/*
 * Find a member of the JSON @object, and give its @value without any quotes. A
 * @key such as "a.b" also finds the member b of the member a.
 */
bool json_find(struct slice object, struct slice key, struct slice *value);

/* Whether the object that @row starts with ends at the end of that row. */
bool json_is_whole(struct slice row);

/* Get the @value of logfmt that starts at @p, without any quotes. Returns its end. */
const char *logfmt_value(const char *p, const char *end, struct slice *value);

/* Find KEY=VALUE or KEY="VALUE" among the words of @row. */
bool logfmt_find(struct slice row, struct slice key, struct slice *value);

#endif /* IMPORT_LOGS_PAIRS_H */
