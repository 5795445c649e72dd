# SPDX-License-Identifier: GPL-2.0-only
"""The extension beside time.monotonic_ns. The script run has the output."""
import time
import timeit

import rawclock

ROUNDS, CALLS = 201, 10000

names = {"clock": rawclock.Clock(), "time": time}
timers = [
    timeit.Timer(call, globals=names)
    for call in ("clock.now()", "time.monotonic_ns()")
]
for _ in range(ROUNDS):
    print(*(timer.timeit(CALLS) * 1e9 / CALLS for timer in timers))
