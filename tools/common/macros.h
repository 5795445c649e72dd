/* SPDX-License-Identifier: MIT */
/* Small macros that every layer may use. */
#ifndef TOOLS_MACROS_H
#define TOOLS_MACROS_H

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

#endif /* TOOLS_MACROS_H */
