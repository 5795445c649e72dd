/* SPDX-License-Identifier: MIT */
/*
 * Recognise files that nothing here reads and that have no plain magic number, so
 * that a refusal can name them. None of these waits for a second line of a live log.
 */
#ifndef INPUT_FOREIGN_H
#define INPUT_FOREIGN_H

#include "window.h"

bool is_perfetto(struct window *w);
bool is_pprof(struct window *w);
bool is_v8_profile(struct window *w);
bool is_jfr(struct window *w);
bool is_otlp(struct window *w);

#endif /* INPUT_FOREIGN_H */
