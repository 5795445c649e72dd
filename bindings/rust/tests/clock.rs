// SPDX-License-Identifier: MIT
//! Run these by `make test ONLY=bindings`, which provides the pages.
use std::path::PathBuf;
use std::{env, fs, io, thread};

use rawclock::{Clock, Counter, Domain, ErrorKind, Line, OpenOptions, Source};

const DOMAINS: [Domain; 7] = {
    use Domain::*;
    [Raw, Monotonic, Boottime, Realtime, Tai, Perf, Ftrace]
};
const OFFSET: u64 = 1_000_000_000_000;
const LINE: Line = Line {
    generation: 77,
    cycles: 1000,
    ns: 5000,
    mult: 200,
    shift: 1,
    frac: 1,
};

fn page(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("RAWCLOCK_TEST_PAGES").expect("RAWCLOCK_TEST_PAGES")).join(name)
}

fn saved(name: &str) -> Clock {
    OpenOptions::new()
        .path(page(name))
        .saved(true)
        .open()
        .unwrap()
}

#[test]
fn reads_are_exact() {
    let clock = saved("still");
    assert_eq!((clock.now(), clock.now_relaxed()), (Ok(7000), Ok(7000)));
    for (domain, i) in DOMAINS.into_iter().zip(0..) {
        assert_eq!(clock.time(domain), Ok(7000 + i * OFFSET));
        assert_eq!(clock.time_relaxed(domain), Ok(7000 + i * OFFSET));
    }
    let counter = Counter {
        cycles: 1020,
        generation: 77,
    };
    assert_eq!(
        (clock.counter(), clock.counter_relaxed()),
        (Ok(counter), Ok(counter))
    );
    assert_eq!((clock.line(), clock.source()), (Ok(LINE), Source::Saved));
}

#[test]
fn a_snapshot_is_copied_whole() {
    let s = saved("still").latest_snapshot().unwrap();
    assert_eq!(
        s.counter,
        Counter {
            cycles: 1000,
            generation: 77
        }
    );
    for (domain, i) in DOMAINS.into_iter().zip(0..) {
        assert_eq!(s.time(domain), Some(5000 + i * OFFSET));
    }
    assert_eq!((s.raw_rate, s.mono_rate), (101, 100 << 32));
    assert_eq!(
        [
            s.sched_generation,
            s.events,
            s.event_raw,
            s.steps,
            s.step_raw
        ],
        [11, 12, 13, 14, 15]
    );
    assert_eq!((s.sched_error, s.inexact), (Some(300), false));
}

#[test]
fn an_absent_clock_has_no_value() {
    let s = saved("no-perf").latest_snapshot().unwrap();
    assert_eq!((s.time(Domain::Perf), s.sched_error), (None, Some(900)));
    assert_eq!(s.time(Domain::Ftrace), Some(5000 + 6 * OFFSET));
    assert_eq!(
        saved("not-ready").latest_snapshot().unwrap().sched_error,
        None
    );
}

#[test]
fn a_failed_open_is_explained() {
    for (name, kind, words) in [
        ("missing", ErrorKind::NotFound, "check the path"),
        ("still", ErrorKind::Saved, "saved copy"),
        ("expired", ErrorKind::Expired, "start 'rawclock serve'"),
        ("idle", ErrorKind::NoTime, "rawclock status"),
        ("empty", ErrorKind::InvalidPage, "too short"),
        ("a\0b", ErrorKind::Other, "zero byte"),
    ] {
        let error = OpenOptions::new().path(page(name)).open().unwrap_err();
        assert_eq!(error.kind(), kind);
        assert!(error.to_string().contains(words), "{error}");
    }
    let error = OpenOptions::new().path(page("missing")).open().unwrap_err();
    assert_eq!(io::Error::from(error).kind(), io::ErrorKind::NotFound);
}

#[test]
fn a_failed_read_is_an_error() {
    let clock = saved("not-ready");
    for error in [
        clock.now().unwrap_err(),
        clock.now_relaxed().unwrap_err(),
        clock.time(Domain::Tai).unwrap_err(),
        clock.counter().unwrap_err(),
        clock.fresh_snapshot().unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::Saved);
        assert!(error.to_string().contains("saved copy"), "{error}");
    }
}

#[test]
fn a_drop_releases_the_page() {
    let is_mapped = || {
        fs::read_to_string("/proc/self/maps")
            .unwrap()
            .contains("/dropped")
    };
    let clock = saved("dropped");
    assert!(is_mapped());
    drop(clock);
    assert!(!is_mapped());
}

#[test]
fn a_line_converts_both_ways() {
    let mut values = [998, 999, 1000, 1001, 1002];
    LINE.to_ns_in_place(&mut values);
    assert_eq!(values, [4800, 4900, 5000, 5100, 5200]);
    assert_eq!((LINE.to_ns(999), LINE.to_cycles(5001)), (4900, 1001));
    assert_eq!(LINE.frequency(), 10_000_000);
}

#[test]
#[should_panic(expected = "absurd")]
fn an_absurd_line_never_reaches_the_library() {
    let line = Line { mult: 0, ..LINE };
    assert!(LINE.is_valid() && !line.is_valid());
    line.to_cycles(6000);
}

/// `$RAWCLOCK_TEST_SOURCE` names the source that the live page should have.
fn open_live() -> Clock {
    let want = env::var("RAWCLOCK_TEST_SOURCE").expect("RAWCLOCK_TEST_SOURCE");
    let clock = OpenOptions::new()
        .fallback(want == "system")
        .open()
        .unwrap();
    assert_eq!(format!("{:?}", clock.source()).to_lowercase(), want);
    clock
}

fn assert_bracketed(clock: &Clock, read: impl Fn() -> u64) {
    extern "C" {
        fn clock_gettime(id: i32, time: &mut [u64; 2]) -> i32;
    }
    let id = if clock.source() == Source::Alias {
        1
    } else {
        4
    };
    let kernel = || {
        let mut time = [0; 2];
        assert_eq!(unsafe { clock_gettime(id, &mut time) }, 0);
        time[0] * 1_000_000_000 + time[1]
    };
    for _ in 0..200 {
        let (before, ours, after) = (kernel(), read(), kernel());
        assert!(
            before <= ours && ours <= after,
            "{ours} is outside {before}..{after}"
        );
    }
}

#[test]
fn live_reads_lie_between_the_kernels() {
    let clock = open_live();
    let line = clock.line().unwrap();
    thread::scope(|scope| {
        scope.spawn(|| assert_bracketed(&clock, || clock.now().unwrap()));
        assert_bracketed(&clock, || line.to_ns(clock.counter().unwrap().cycles));
    });
}

#[test]
fn live_fresh_snapshot_is_on_its_line() {
    let clock = open_live();
    if matches!(clock.source(), Source::Alias | Source::System) {
        assert_eq!(
            clock.fresh_snapshot().unwrap_err().kind(),
            ErrorKind::Unsupported
        );
        return;
    }
    assert_bracketed(&clock, || {
        let (snapshot, line) = clock.fresh_snapshot().unwrap();
        let raw = line.to_ns(snapshot.counter.cycles);
        assert_eq!(snapshot.time(Domain::Raw), Some(raw));
        raw
    });
}
