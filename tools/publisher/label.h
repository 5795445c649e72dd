/* SPDX-License-Identifier: MIT */
/* The SELinux label of a served page. */
#ifndef PUBLISHER_LABEL_H
#define PUBLISHER_LABEL_H

#include "common/report.h"

/*
 * Where SELinux is on, let containers read @path but not write it. A failure is
 * only a warning, since readers on the host do not need the label.
 */
void label_for_containers(const char *path, struct report *report);

#endif /* PUBLISHER_LABEL_H */
