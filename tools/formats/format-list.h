/* SPDX-License-Identifier: MIT */
/*
 * The rows of the table of input formats. To add a format, define its struct
 * format in a file of its own, and add a row here.
 *
 * Help lists the formats in this order. The order also settles ties in
 * detection; see enum likeness.
 */
#ifndef FORMATS_FORMAT_LIST_H
#define FORMATS_FORMAT_LIST_H

/* clang-format off */
#define FORMAT_LIST(ROW)	\
	ROW(plain_format),	\
	ROW(dated_format),	\
	ROW(logfmt_format),	\
	ROW(jsonl_format),	\
	ROW(columns_format),	\
	ROW(kmsg_format),	\
	ROW(systrace_format),	\
	ROW(ftrace_format),	\
	ROW(perf_format),	\
	ROW(chrome_format),	\
	ROW(go_format),		\
	ROW(nsys_format)
/* clang-format on */

#endif /* FORMATS_FORMAT_LIST_H */
