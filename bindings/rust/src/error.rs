// SPDX-License-Identifier: MIT
use std::ffi::CStr;
use std::{fmt, io};

use crate::ffi;

/// The result of opening or reading a clock.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to open or read a clock. It displays the cause, and the fix if one is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) errno: i32,
    pub(crate) explanation: Option<Box<str>>,
}

/// What kind of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No page exists.
    NotFound,
    /// The file is no page, is damaged, or has an incompatible version.
    InvalidPage,
    /// The page is a saved copy, which was not accepted or cannot give this.
    Saved,
    /// The read needs a system call, and the module's file cannot be reached.
    Unreachable,
    /// The lease of a served page has ended, because `rawclock serve` has stopped.
    Expired,
    /// `rawclock serve` runs, but cannot read the kernel's clock.
    NoTime,
    /// The page lacks this clock, or has no snapshots.
    Unsupported,
    /// Another user owns the page or its folder, or may write the page.
    Untrusted,
    /// Any other error of the system; see [`Error::errno`].
    Other,
}

// Linux's numbers, which are the same on x86-64 and arm64.
const ENOENT: i32 = 2;
const EBUSY: i32 = 16;
const ENODEV: i32 = 19;
pub(crate) const EINVAL: i32 = 22;
const EDOM: i32 = 33;
const ENODATA: i32 = 61;
const ETIME: i32 = 62;
const ENOLINK: i32 = 67;
const EPROTONOSUPPORT: i32 = 93;
const EOPNOTSUPP: i32 = 95;
const ESTALE: i32 = 116;
const EMEDIUMTYPE: i32 = 124;
const EKEYREJECTED: i32 = 129;

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        match self.errno {
            ENOENT => ErrorKind::NotFound,
            ENODATA | EMEDIUMTYPE | EPROTONOSUPPORT | EDOM | EBUSY => ErrorKind::InvalidPage,
            ESTALE => ErrorKind::Saved,
            ENODEV => ErrorKind::Unreachable,
            ETIME => ErrorKind::Expired,
            ENOLINK => ErrorKind::NoTime,
            EOPNOTSUPP => ErrorKind::Unsupported,
            EKEYREJECTED => ErrorKind::Untrusted,
            _ => ErrorKind::Other,
        }
    }

    /// The error number, as `rawclock_open(3)` and `rawclock_gettime(3)` list it.
    pub fn errno(&self) -> i32 {
        self.errno
    }
}

/// Turn the C library's 0 or `-errno` into a result.
#[inline]
pub(crate) fn check(result: i32) -> Result<()> {
    match result {
        0 => Ok(()),
        _ => Err(Error {
            errno: -result,
            explanation: None,
        }),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(explanation) = &self.explanation {
            return f.write_str(explanation);
        }
        // SAFETY: any number gives a string that ends with a zero byte.
        let phrase = unsafe { CStr::from_ptr(ffi::rawclock_strerror(self.errno)) };
        f.write_str(&phrase.to_string_lossy())
    }
}

impl std::error::Error for Error {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        io::Error::new(io::Error::from_raw_os_error(error.errno).kind(), error)
    }
}
