# SPDX-License-Identifier: MIT
"""Run these by `make test ONLY=bindings`, which provides the pages."""
import ctypes
import errno
import os
import pickle
import random
import time
import unittest
from array import array
from importlib import metadata
from pathlib import Path

import rawclock
from rawclock import Clock, Domain, Line, Snapshot, Source

PAGES = Path(os.environ["RAWCLOCK_TEST_PAGES"])
LINE = Line(generation=77, cycles=1000, ns=5000, mult=200, shift=1, frac=1)
READS = "now now_relaxed counter counter_relaxed".split()


def saved(name):
    return Clock(PAGES / name, saved=True)


class Files(unittest.TestCase):
    def assertErrno(self, number, message, call, *arguments):
        with self.assertRaisesRegex(OSError, message) as caught:
            call(*arguments)
        self.assertEqual(caught.exception.errno, number)

    def test_reads_are_exact(self):
        clock = saved("still")
        self.assertEqual((clock.now(), clock.now_relaxed()), (7000, 7000))
        for domain in Domain:
            want = 7000 + domain * 10**12
            self.assertEqual(clock.gettime(domain), want)
            self.assertEqual(clock.gettime_relaxed(domain), want)
        self.assertEqual(clock.counter(), (1020, 77))
        self.assertEqual(clock.counter_relaxed(), (1020, 77))
        self.assertEqual(clock.line(), LINE)
        self.assertIs(clock.source(), Source.SAVED)

    def test_a_snapshot_is_copied_whole(self):
        times = {domain: 5000 + domain * 10**12 for domain in Domain}
        self.assertEqual(
            saved("still").latest_snapshot(),
            Snapshot(77, 1000, times, 101, 100 << 32, 12, 13, 14, 15, 11, 300,
                     False),
        )

    def test_an_absent_clock_has_no_value(self):
        snapshot = saved("no-perf").latest_snapshot()
        self.assertEqual(set(Domain) - set(snapshot.ns), {Domain.PERF})
        self.assertEqual(snapshot.sched_error, 900)
        self.assertIsNone(saved("not-ready").latest_snapshot().sched_error)

    def test_a_failed_open_is_explained(self):
        self.assertErrno(errno.ESTALE, "saved copy", Clock, PAGES / "still")
        self.assertErrno(errno.ETIME, "serve' on", Clock, PAGES / "expired")
        self.assertErrno(errno.ENOLINK, "status", Clock, PAGES / "idle")
        self.assertErrno(errno.EMEDIUMTYPE, "not a rawclock", Clock, __file__)
        self.assertRaises(FileNotFoundError, Clock, bytes(PAGES) + b"/\xff")
        self.assertRaises(ValueError, Clock, "a\0b")

    def test_a_failed_read_raises(self):
        clock = saved("not-ready")
        for name in READS + ["fresh_snapshot"]:
            self.assertErrno(errno.ESTALE, "saved copy", getattr(clock, name))
        self.assertErrno(errno.ESTALE, "saved", clock.gettime, Domain.TAI)

    def test_only_a_domain_names_a_clock(self):
        clock = saved("still")
        times = clock.latest_snapshot().ns
        for use in (clock.gettime, clock.gettime_relaxed, times.__getitem__,
                    times.get, times.__contains__):
            self.assertTrue(use(Domain.TAI))
            for other in time.CLOCK_MONOTONIC_RAW, -1, 7, 2**32, True, "raw":
                self.assertRaisesRegex(TypeError, "Domain", use, other)

    def test_the_package_states_its_version_and_licence(self):
        about = metadata.metadata("rawclock")
        self.assertRegex(rawclock.__version__, r"^\d+\.\d+\.\d+")
        self.assertEqual(about["Version"], rawclock.__version__)
        self.assertEqual(about["License"], "MIT")
        self.assertIn("LICENSE", [f.name for f in metadata.files("rawclock")])

    def test_closing_releases_the_page(self):
        descriptors = os.listdir("/proc/self/fd")
        saved("still")
        with saved("still") as clock:
            self.assertNotEqual(os.listdir("/proc/self/fd"), descriptors)
        self.assertEqual(os.listdir("/proc/self/fd"), descriptors)
        clock.close()
        others = "line latest_snapshot fresh_snapshot source __enter__".split()
        for name in READS + others:
            self.assertRaisesRegex(ValueError, "closed", getattr(clock, name))


class Lines(unittest.TestCase):
    def test_single_values_agree_with_the_library(self):
        rng = random.Random(1)

        def any_size(bits):
            return rng.getrandbits(rng.randint(1, bits))

        for _ in range(200):
            shift = rng.randint(0, 32)
            line = Line(0, any_size(64), any_size(64), any_size(32) | 1, shift,
                        rng.randrange(2**shift))
            values = array("Q", (any_size(64) for _ in range(9)))
            self.assertEqual(
                list(line.to_ns_array(values)), list(map(line.to_ns, values))
            )

    def test_to_cycles_gives_the_first_value_that_reaches_the_time(self):
        times = 4800, 4801, 5000, 5001, 5100
        self.assertEqual(
            list(map(LINE.to_cycles, times)), [998, 999, 1000, 1001, 1001]
        )
        self.assertEqual(Line(0, 5, 100, 1, 0, 0).to_cycles(0), 0)
        self.assertEqual(Line(0, 5, 0, 1, 32, 0).to_cycles(2**40), 2**64 - 1)
        self.assertEqual(LINE.frequency, 10**7)

    def test_any_buffer_of_64_bit_integers_converts(self):
        values = array("Q", [1001, 1003])
        for buffer in (
            values,
            array("q", values),
            (ctypes.c_uint64 * 2)(*values),
            memoryview(array("Q", [1001, 0, 1003]))[::2],
            memoryview(b"." + values.tobytes())[1:].cast("Q"),
        ):
            self.assertEqual(list(LINE.to_ns_array(buffer)), [5100, 5300])
        self.assertEqual(list(values), [1001, 1003])
        self.assertEqual(LINE.to_ns_array(array("Q")), array("Q"))

    def test_other_values_are_refused(self):
        swapped = (ctypes.c_uint64.__ctype_be__ * 1)()
        for buffer in bytes(8), array("d", [1]), array("I", [1, 2]), swapped:
            self.assertRaisesRegex(
                TypeError, "64-bit", LINE.to_ns_array, buffer
            )
        self.assertRaises(TypeError, LINE.to_ns, 1.0)
        self.assertRaises(OverflowError, LINE.to_ns, -1)
        self.assertRaises(OverflowError, LINE.to_cycles, 2**64)
        for slope in (0, 0, 0), (2**32, 0, 0), (1, 33, 0), (1, 1, 2):
            self.assertRaises(ValueError, Line, 0, 0, 0, *slope)

    def test_values_can_be_pickled(self):
        values = LINE, saved("still").latest_snapshot()
        self.assertEqual(pickle.loads(pickle.dumps(values)), values)


class Live(unittest.TestCase):
    """$RAWCLOCK_TEST_SOURCE names the source that the page should have."""

    def setUp(self):
        source = Source[os.environ["RAWCLOCK_TEST_SOURCE"].upper()]
        self.clock = Clock(fallback=source is Source.SYSTEM)
        self.assertIs(self.clock.source(), source)

    def assertBracketed(self, read):
        alias = self.clock.source() is Source.ALIAS
        kernel = time.CLOCK_MONOTONIC if alias else time.CLOCK_MONOTONIC_RAW
        for _ in range(200):
            before, ours = time.clock_gettime_ns(kernel), read()
            self.assertTrue(before <= ours <= time.clock_gettime_ns(kernel))

    def test_reads_lie_between_the_kernels(self):
        self.assertBracketed(self.clock.now)
        line = self.clock.line()
        self.assertBracketed(lambda: line.to_ns(self.clock.counter()[0]))

    def test_a_fresh_snapshot_is_on_its_line(self):
        if self.clock.source() in (Source.ALIAS, Source.SYSTEM):
            with self.assertRaises(OSError) as caught:
                self.clock.fresh_snapshot()
            self.assertEqual(caught.exception.errno, errno.EOPNOTSUPP)
            return

        def read():
            snapshot, line = self.clock.fresh_snapshot()
            raw = snapshot.ns[Domain.RAW]
            self.assertEqual(line.to_ns(snapshot.cycles), raw)
            return raw

        self.assertBracketed(read)
