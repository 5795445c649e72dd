/* SPDX-License-Identifier: MIT */
/*
 * The reader that all text formats share. It can start before the format is
 * known, since the first event may come late, and a pipe should not be held up.
 */
#ifndef FORMATS_TEXT_H
#define FORMATS_TEXT_H

#include "reader.h"

extern const struct reader_ops text_reader_ops;

#endif /* FORMATS_TEXT_H */
