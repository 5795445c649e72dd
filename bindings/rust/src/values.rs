// SPDX-License-Identifier: MIT
//! The plain values that a clock returns.
use crate::ffi;

/// One of the host's clocks. The first five are the POSIX clocks, outside any time namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// `CLOCK_MONOTONIC_RAW`.
    Raw,
    /// `CLOCK_MONOTONIC`.
    Monotonic,
    /// `CLOCK_BOOTTIME`.
    Boottime,
    /// `CLOCK_REALTIME`.
    Realtime,
    /// `CLOCK_TAI`.
    Tai,
    /// An estimate of perf's default clock.
    Perf,
    /// An estimate of ftrace's default clock.
    Ftrace,
}

/// Where a read of the raw clock gets its time. A clock may change between the first two, which
/// give the same time, but never to or from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The host's time, with no system call.
    Counter,
    /// The host's time, by one system call.
    Syscall,
    /// The local `CLOCK_MONOTONIC`, because the module is disabled.
    Alias,
    /// The local `CLOCK_MONOTONIC_RAW`, because there is no page.
    System,
    /// The line of a saved copy of a page.
    Saved,
}

/// A counter value, which only the [`Line`] of the same generation converts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter {
    /// The value.
    pub cycles: u64,
    /// Its generation. Compare generations for equality only.
    pub generation: u64,
}

/// Converts the counter values of one generation to raw time.
///
/// With a signed difference, the time at the counter value `c` is
/// `ns + (((c - cycles) * mult + frac) >> shift)`. The conversions panic unless the line
/// [is valid](Self::is_valid), which a line from a clock always is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The generation whose counter values this line converts.
    pub generation: u64,
    /// The anchor: the counter value when the generation began.
    pub cycles: u64,
    /// The raw time at the anchor.
    pub ns: u64,
    /// The kernel's multiplier, which is not zero.
    pub mult: u32,
    /// The kernel's shift, which is at most 32.
    pub shift: u32,
    /// The fraction of a nanosecond at the anchor, which is below `1 << shift`.
    pub frac: u32,
}

impl Line {
    pub(crate) fn from_c(line: &ffi::Line) -> Self {
        let &ffi::Line {
            generation,
            cycles,
            ns,
            mult,
            shift,
            frac,
            ..
        } = line;
        Self {
            generation,
            cycles,
            ns,
            mult,
            shift,
            frac,
        }
    }

    fn to_c(self) -> Option<ffi::Line> {
        let Self {
            cycles,
            ns,
            mult,
            shift,
            frac,
            ..
        } = self;
        let line = ffi::Line {
            cycles,
            ns,
            mult,
            shift,
            frac,
            ..Default::default()
        };
        // SAFETY: this only compares the fields.
        (unsafe { ffi::rawclock_line_check(&line) } == 0).then_some(line)
    }

    fn checked(&self) -> ffi::Line {
        self.to_c().expect("the line holds absurd clock parameters")
    }

    /// Whether the fields keep to their limits. Check a line that comes from a file.
    pub fn is_valid(&self) -> bool {
        self.to_c().is_some()
    }

    /// The counter's frequency in Hz, rounded.
    pub fn frequency(&self) -> u64 {
        let mult = u64::from(self.checked().mult);
        ((1_000_000_000 << self.shift) + mult / 2) / mult
    }

    /// The raw time at a counter value, before or after the anchor.
    pub fn to_ns(&self, cycles: u64) -> u64 {
        // SAFETY: the line is valid.
        unsafe { ffi::rawclock_line_to_ns(&self.checked(), cycles) }
    }

    /// The first counter value whose time is `ns` or later, or `u64::MAX` if there is none.
    pub fn to_cycles(&self, ns: u64) -> u64 {
        // SAFETY: the line is valid.
        unsafe { ffi::rawclock_line_to_cycles(&self.checked(), ns) }
    }

    /// Replace each counter value by its raw time.
    pub fn to_ns_in_place(&self, values: &mut [u64]) {
        let (count, start) = (values.len(), values.as_mut_ptr());
        // SAFETY: the line is valid, and the input may be the output.
        unsafe { ffi::rawclock_line_to_ns_array(&self.checked(), start, start, count) }
    }
}

/// Every clock at one counter value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// The counter value.
    pub counter: Counter,
    times: [Option<u64>; 7],
    /// The slope of raw, in 2^-32 ns a cycle.
    pub raw_rate: u64,
    /// The slope of the other POSIX clocks, in the same unit.
    pub mono_rate: u64,
    /// The count of new generations, steps and changes of frequency.
    pub events: u64,
    /// The raw time of the latest of those.
    pub event_raw: u64,
    /// The count of new generations and steps alone.
    pub steps: u64,
    /// The raw time of the latest of those.
    pub step_raw: u64,
    /// Perf and ftrace do not step back while this stays the same.
    pub sched_generation: u64,
    /// The error bound of those of the two that are present, if there is one.
    pub sched_error: Option<u32>,
    /// The counts are behind, because the module has faulted or a served page's publisher is late.
    /// The clocks may have been read one after another.
    pub inexact: bool,
}

impl Snapshot {
    pub(crate) fn from_c(c: &ffi::Snapshot) -> Self {
        let perf = c.flags & ffi::SNAPSHOT_NO_PERF == 0;
        let ftrace = c.flags & ffi::SNAPSHOT_NO_FTRACE == 0;
        let present = [true, true, true, true, true, perf, ftrace];
        let error = if perf == ftrace {
            c.sched_error
        } else {
            c.partial_error
        };
        Self {
            counter: Counter {
                cycles: c.cycles,
                generation: c.generation,
            },
            times: std::array::from_fn(|i| present[i].then_some(c.ns[i])),
            raw_rate: c.raw_rate,
            mono_rate: c.mono_rate,
            events: c.events,
            event_raw: c.event_raw,
            steps: c.steps,
            step_raw: c.step_raw,
            sched_generation: c.sched_generation,
            sched_error: (error != ffi::UNBOUNDED).then_some(error),
            inexact: c.flags & ffi::SNAPSHOT_INEXACT != 0,
        }
    }

    /// The time of one clock. Only a served page may lack one, and only perf or ftrace.
    pub fn time(&self, domain: Domain) -> Option<u64> {
        self.times[domain as usize]
    }
}
