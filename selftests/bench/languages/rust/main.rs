// SPDX-License-Identifier: GPL-2.0-only
//! The crate beside `Instant::now`. The script run describes the output.
use std::time::Instant;

const ROUNDS: u32 = 201;
const CALLS: u32 = 20000;

// Both reads call foreign functions, so the compiler cannot leave them out.
fn measure<T>(read: impl Fn() -> T) -> f64 {
    let start = Instant::now();
    for _ in 0..CALLS {
        read();
    }
    start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
}

fn main() -> rawclock::Result<()> {
    let clock = rawclock::Clock::open()?;
    for _ in 0..ROUNDS {
        println!(
            "{} {}",
            measure(|| clock.now().unwrap()),
            measure(Instant::now)
        );
    }
    Ok(())
}
