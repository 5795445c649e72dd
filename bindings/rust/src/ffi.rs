// SPDX-License-Identifier: MIT
//! The part of rawclock.h that the crate uses. Its structs never change size.
use std::os::raw::{c_char, c_int, c_uint};

pub const OPEN_FALLBACK: c_uint = 0x1;
pub const OPEN_SAVED: c_uint = 0x2;

pub const UNBOUNDED: u32 = u32::MAX;
pub const SNAPSHOT_INEXACT: u32 = 0x1;
pub const SNAPSHOT_NO_PERF: u32 = 0x2;
pub const SNAPSHOT_NO_FTRACE: u32 = 0x4;

#[repr(C)]
pub struct Handle {
    _opaque: [u8; 0],
}

#[repr(C)]
#[derive(Default)]
pub struct Line {
    pub generation: u64,
    pub cycles: u64,
    pub ns: u64,
    pub frequency: u64,
    pub mult: u32,
    pub shift: u32,
    pub frac: u32,
    pub counter: u32,
    pub reserved: [u64; 2],
}

#[repr(C)]
#[derive(Default)]
pub struct Snapshot {
    pub generation: u64,
    pub cycles: u64,
    pub ns: [u64; 10],
    pub raw_rate: u64,
    pub mono_rate: u64,
    pub events: u64,
    pub event_raw: u64,
    pub steps: u64,
    pub step_raw: u64,
    pub sched_generation: u64,
    pub sched_error: u32,
    pub flags: u32,
    pub partial_error: u32,
    pub unused: u32,
    pub reserved: [u64; 3],
}

extern "C" {
    pub fn rawclock_open(path: *const c_char, flags: c_uint) -> *mut Handle;
    pub fn rawclock_close(clock: *mut Handle);
    pub fn rawclock_strerror(error: c_int) -> *const c_char;
    pub fn rawclock_explain(
        path: *const c_char,
        error: c_int,
        buf: *mut c_char,
        size: usize,
    ) -> *mut c_char;
    pub fn rawclock_source(clock: *const Handle) -> c_uint;
    pub fn rawclock_now(clock: *const Handle) -> u64;
    pub fn rawclock_now_relaxed(clock: *const Handle) -> u64;
    pub fn rawclock_gettime(clock: *const Handle, domain: c_uint, ns: &mut u64) -> c_int;
    pub fn rawclock_gettime_relaxed(clock: *const Handle, domain: c_uint, ns: &mut u64) -> c_int;
    pub fn rawclock_counter(clock: *const Handle, cycles: &mut u64, generation: &mut u64) -> c_int;
    pub fn rawclock_counter_relaxed(
        clock: *const Handle,
        cycles: &mut u64,
        generation: &mut u64,
    ) -> c_int;
    pub fn rawclock_line_get(clock: *const Handle, line: &mut Line) -> c_int;
    pub fn rawclock_line_check(line: &Line) -> c_int;
    pub fn rawclock_line_to_ns(line: &Line, cycles: u64) -> u64;
    pub fn rawclock_line_to_cycles(line: &Line, ns: u64) -> u64;
    pub fn rawclock_line_to_ns_array(line: &Line, cycles: *const u64, ns: *mut u64, count: usize);
    pub fn rawclock_snapshot_latest(clock: *const Handle, snapshot: &mut Snapshot) -> c_int;
    pub fn rawclock_snapshot_fresh(
        clock: *const Handle,
        snapshot: &mut Snapshot,
        line: &mut Line,
    ) -> c_int;
}
