/* SPDX-License-Identifier: MIT */
/* What both outputs say of a collective that the alignment has matched. */
#ifndef EXPORT_MARKS_H
#define EXPORT_MARKS_H

#include "store.h"

/*
 * Like part_get(), but a matched collective also gets the args "wait" and "last rank",
 * and @part->mark is its mark. For any other event that is NULL.
 */
int part_get_marked(const struct store *store, struct part *part,
		    const struct record *record, struct event *event);

/* What to call the rank @number of the job: "rank 3", "pid 4711" or an input's name. */
const char *marks_name_rank(const struct store *store, uint32_t number,
			    char room[RANK_NAME_SIZE]);

#endif /* EXPORT_MARKS_H */
