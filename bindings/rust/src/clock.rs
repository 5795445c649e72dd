// SPDX-License-Identifier: MIT
use std::ffi::{CStr, CString};
use std::os::raw::c_char;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::{io, ptr};

use crate::error::{check, EINVAL};
use crate::{ffi, Counter, Domain, Error, Line, Result, Snapshot, Source};

/// Says which page to open. The default is what [`Clock::open`] uses.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    path: Option<PathBuf>,
    fallback: bool,
    saved: bool,
}

impl OpenOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Open this file, and not `$RAWCLOCK_PATH` or a standard path.
    pub fn path(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        self.path = Some(path.into());
        self
    }

    /// If no page exists, use this process's own `CLOCK_MONOTONIC_RAW`, which in a sandbox is not
    /// the host's.
    pub fn fallback(&mut self, fallback: bool) -> &mut Self {
        self.fallback = fallback;
        self
    }

    /// Accept a saved copy of a page, whose line may no longer be the kernel's.
    pub fn saved(&mut self, saved: bool) -> &mut Self {
        self.saved = saved;
        self
    }

    /// Open the page.
    pub fn open(&self) -> Result<Clock> {
        let path = self
            .path
            .as_ref()
            .map(|path| CString::new(path.as_os_str().as_bytes()));
        let path = path.transpose().map_err(|_| Error {
            errno: EINVAL,
            explanation: Some("the page's path holds a zero byte".into()),
        })?;
        let path = path.as_deref().map_or(ptr::null(), CStr::as_ptr);
        let flags = if self.fallback { ffi::OPEN_FALLBACK } else { 0 }
            | if self.saved { ffi::OPEN_SAVED } else { 0 };

        // SAFETY: `path` is null, or a string that lives to the end of this function.
        let handle = unsafe { ffi::rawclock_open(path, flags) };
        if !handle.is_null() {
            return Ok(Clock { handle });
        }
        let errno = io::Error::last_os_error().raw_os_error().unwrap_or(EINVAL);
        let mut buffer: [c_char; 4608] = [0; 4608];
        // SAFETY: the result is `buffer`, cut to fit and ended with a zero byte.
        let why = unsafe {
            CStr::from_ptr(ffi::rawclock_explain(
                path,
                errno,
                buffer.as_mut_ptr(),
                buffer.len(),
            ))
        };
        Err(Error {
            errno,
            explanation: Some(why.to_string_lossy().into()),
        })
    }
}

/// An open page. Open it once, and share it between threads.
#[derive(Debug)]
pub struct Clock {
    // Valid until the drop. That is all that the `unsafe` blocks below rely on.
    handle: *mut ffi::Handle,
}

// SAFETY: the library's reads are thread-safe, and any thread may close a handle.
unsafe impl Send for Clock {}
unsafe impl Sync for Clock {}

impl Drop for Clock {
    fn drop(&mut self) {
        unsafe { ffi::rawclock_close(self.handle) }
    }
}

impl Clock {
    /// Open the host's page: `$RAWCLOCK_PATH`, or else `/run/rawclock/page` or `/dev/rawclock`.
    pub fn open() -> Result<Self> {
        OpenOptions::new().open()
    }

    /// The host's raw time. It never goes backwards, even across threads, and never comes from
    /// another clock.
    #[inline]
    pub fn now(&self) -> Result<u64> {
        match unsafe { ffi::rawclock_now(self.handle) } {
            0 => self.time(Domain::Raw),
            ns => Ok(ns),
        }
    }

    /// As [`now`](Self::now), but faster, because the CPU may read the counter a little early.
    #[inline]
    pub fn now_relaxed(&self) -> Result<u64> {
        match unsafe { ffi::rawclock_now_relaxed(self.handle) } {
            0 => self.time(Domain::Raw),
            ns => Ok(ns),
        }
    }

    /// The time of any of the host's clocks.
    #[inline]
    pub fn time(&self, domain: Domain) -> Result<u64> {
        let mut ns = 0;
        check(unsafe { ffi::rawclock_gettime(self.handle, domain as _, &mut ns) })?;
        Ok(ns)
    }

    /// As [`time`](Self::time), but the CPU may read the counter a little early.
    #[inline]
    pub fn time_relaxed(&self, domain: Domain) -> Result<u64> {
        let mut ns = 0;
        check(unsafe { ffi::rawclock_gettime_relaxed(self.handle, domain as _, &mut ns) })?;
        Ok(ns)
    }

    /// Read the counter, to convert it later. The page holds only the current line, so call
    /// [`line`](Self::line) whenever the generation changes.
    #[inline]
    pub fn counter(&self) -> Result<Counter> {
        let (mut cycles, mut generation) = (0, 0);
        check(unsafe { ffi::rawclock_counter(self.handle, &mut cycles, &mut generation) })?;
        Ok(Counter { cycles, generation })
    }

    /// As [`counter`](Self::counter), but the CPU may read it a little early.
    #[inline]
    pub fn counter_relaxed(&self) -> Result<Counter> {
        let (mut cycles, mut generation) = (0, 0);
        check(unsafe { ffi::rawclock_counter_relaxed(self.handle, &mut cycles, &mut generation) })?;
        Ok(Counter { cycles, generation })
    }

    /// Copy the current line.
    pub fn line(&self) -> Result<Line> {
        let mut line = ffi::Line::default();
        check(unsafe { ffi::rawclock_line_get(self.handle, &mut line) })?;
        Ok(Line::from_c(&line))
    }

    /// Copy the snapshot of the latest timekeeping update, with no system call. On an idle machine
    /// it may be minutes old.
    pub fn latest_snapshot(&self) -> Result<Snapshot> {
        let mut snapshot = ffi::Snapshot::default();
        check(unsafe { ffi::rawclock_snapshot_latest(self.handle, &mut snapshot) })?;
        Ok(Snapshot::from_c(&snapshot))
    }

    /// Take a snapshot now, and return it with the line of its generation.
    pub fn fresh_snapshot(&self) -> Result<(Snapshot, Line)> {
        let (mut snapshot, mut line) = Default::default();
        check(unsafe { ffi::rawclock_snapshot_fresh(self.handle, &mut snapshot, &mut line) })?;
        Ok((Snapshot::from_c(&snapshot), Line::from_c(&line)))
    }

    /// Where [`now`](Self::now) would get its time at this moment.
    pub fn source(&self) -> Source {
        use Source::*;
        [Counter, Syscall, Alias, System, Saved]
            [unsafe { ffi::rawclock_source(self.handle) } as usize]
    }
}
