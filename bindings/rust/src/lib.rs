// SPDX-License-Identifier: MIT
//! The host's `CLOCK_MONOTONIC_RAW` at the cost of the counter.
//!
//! A [`Clock`] reads the page, a file that the rawclock kernel module or `rawclock serve` keeps up
//! to date. The page's [`Line`] is the formula from the hardware counter to raw time. The line
//! changes at a clocksource switch or a resume, and each unbroken line is a generation. A
//! [`Snapshot`] is every clock at one counter value. All times are nanoseconds.
#![warn(missing_docs)]

mod clock;
mod error;
mod ffi;
mod values;

pub use clock::{Clock, OpenOptions};
pub use error::{Error, ErrorKind, Result};
pub use values::{Counter, Domain, Line, Snapshot, Source};
