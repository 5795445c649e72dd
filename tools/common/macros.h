/* SPDX-License-Identifier: MIT */
/* Small macros that every layer may use. */
#ifndef TOOLS_MACROS_H
#define TOOLS_MACROS_H

/* The tests may have it from kselftest.h. */
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif

#define STRINGIFY_(text) #text
#define STRINGIFY(macro) STRINGIFY_(macro)

/* Threads slow each other down if they write to data that is this close. */
#define CACHE_LINE 128

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif /* TOOLS_MACROS_H */
