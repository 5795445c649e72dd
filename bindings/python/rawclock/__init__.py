# SPDX-License-Identifier: MIT
"""The host's CLOCK_MONOTONIC_RAW at the cost of the counter.

A Clock reads the page, a file that the rawclock kernel module or
`rawclock serve` keeps up to date. The page's line is the formula from the
hardware counter to raw time. The line changes at a clocksource switch or a
resume, and each unbroken line is a generation. A snapshot is every clock at
one counter value. All times are integers, in nanoseconds.
"""
from __future__ import annotations

import enum
import operator
from array import array
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._native import Clock

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

__all__ = ["Clock", "Domain", "Line", "Snapshot", "Source"]
__version__ = _native.__version__

_MAX_U64 = 2**64 - 1


class Domain(enum.IntEnum):
    """One of the host's clocks. The first five are the POSIX clocks."""

    RAW = 0
    MONOTONIC = 1
    BOOTTIME = 2
    REALTIME = 3
    TAI = 4
    PERF = 5  # an estimate of perf's default clock
    FTRACE = 6  # an estimate of ftrace's default clock


def _domain(key: object) -> Domain:
    if not isinstance(key, Domain):
        raise TypeError(f"{key!r} is not a rawclock.Domain")
    return key


class _Times(dict[Domain, int]):
    """Refuses a plain number, such as one of the clock ids in `time`."""

    def __getitem__(self, key: Domain) -> int:
        return super().__getitem__(_domain(key))

    def __contains__(self, key: object) -> bool:
        return super().__contains__(_domain(key))

    def get(self, key: Domain, default: Any = None, /) -> Any:
        return super().get(_domain(key), default)


class Source(enum.Enum):
    """Where a read of the raw clock gets its time."""

    COUNTER = 0  # the host's time, with no system call
    SYSCALL = 1  # the host's time, by one system call
    ALIAS = 2  # the module is disabled: the local CLOCK_MONOTONIC
    SYSTEM = 3  # there is no page: the local CLOCK_MONOTONIC_RAW
    SAVED = 4  # the line of a saved copy of a page


def _u64(value: int) -> int:
    value = operator.index(value)
    if not 0 <= value <= _MAX_U64:
        raise OverflowError(f"{value} is not an unsigned 64-bit integer")
    return value


@dataclass(frozen=True)
class Line:
    """Converts the counter values of one generation to raw time.

    It is a plain value, which stays usable after the Clock is closed. The
    time at the counter value c is ns + ((c - cycles) * mult + frac >> shift).
    """

    generation: int
    cycles: int
    ns: int
    mult: int
    shift: int
    frac: int

    def __post_init__(self) -> None:
        if not (
            0 <= self.cycles <= _MAX_U64
            and 0 <= self.ns <= _MAX_U64
            and 0 < self.mult < 2**32
            and 0 <= self.shift <= 32
            and 0 <= self.frac < 2**self.shift
        ):
            raise ValueError(f"absurd clock parameters: {self}")

    @property
    def frequency(self) -> int:
        """The counter's frequency in Hz, rounded."""
        return ((10**9 << self.shift) + self.mult // 2) // self.mult

    def to_ns(self, cycles: int) -> int:
        """Return the raw time at a counter value, modulo 2**64."""
        scaled = (_u64(cycles) - self.cycles) * self.mult + self.frac
        return (self.ns + (scaled >> self.shift)) & _MAX_U64

    def to_cycles(self, ns: int) -> int:
        """Return the first counter value whose time is ns or later.

        If there is none, return 2**64 - 1.
        """
        scaled = ((_u64(ns) - self.ns) << self.shift) - self.frac
        return min(max(self.cycles - (-scaled // self.mult), 0), _MAX_U64)

    def to_ns_array(self, cycles: ReadableBuffer) -> array[int]:
        """Convert a buffer of counter values at once, into a new array("Q").

        The buffer holds 64-bit integers in this machine's byte order, as an
        array("Q") or NumPy's uint64 does. For bytes that were read from a
        file, pass memoryview(data).cast("Q").
        """
        with memoryview(cycles) as view:
            kind = view.format.lstrip("@=<")
            if view.itemsize != 8 or kind not in ("Q", "q", "L", "l"):
                raise TypeError(
                    "counter values must be native 64-bit integers, "
                    f"and not of the format {view.format!r}"
                )
            times = array("Q", [0]) * (view.nbytes // 8)
            _native.convert(
                (self.cycles, self.ns, self.mult, self.shift, self.frac),
                view,
                times,
            )
        return times


@dataclass(frozen=True)
class Snapshot:
    """Every clock at one counter value.

    ns has the clocks by Domain, except those that a served page lacks.
    raw_rate and mono_rate are the slopes of RAW and of the other POSIX clocks,
    in 2**-32 ns a cycle. events counts new generations, steps and changes of
    frequency, and steps counts the first two alone. event_raw and step_raw are
    the raw times of the latest of each. PERF and FTRACE are within sched_error
    of the kernel's clocks, unless that is None, and do not step back while
    sched_generation stays the same. inexact is set if the counts are behind,
    because the module has faulted or a served page's publisher is late. The
    clocks may then have been read one after another.
    """

    generation: int
    cycles: int
    ns: dict[Domain, int]
    raw_rate: int
    mono_rate: int
    events: int
    event_raw: int
    steps: int
    step_raw: int
    sched_generation: int
    sched_error: int | None
    inexact: bool
