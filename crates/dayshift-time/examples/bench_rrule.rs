//! Dayshift's side of `scripts/bench/rrule.py`.
//!
//! `bench_rrule RULE AFTER COUNT` prints the nanoseconds that it takes to read the rule and find
//! its occurrences, and then those occurrences in Unix seconds.

use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use dayshift_time::Warnings;
use dayshift_time::jiff::Timestamp;
use dayshift_time::recurrence::Recurrence;
use dayshift_time::zone::Zones;

const ROUNDS: u32 = 30;
const CALLS: u32 = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [rule, after, count] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: bench_rrule RULE AFTER COUNT".into());
    };
    let after = after.parse::<Timestamp>()?.in_tz("UTC")?;
    let count = count.parse()?;
    let zones = Zones::bundled();
    let occurrences = || {
        let warnings = &mut Warnings::new();
        let recurrence = Recurrence::rrule(black_box(rule), &after, &zones, warnings)?;
        recurrence.after(after.timestamp(), count, warnings)
    };
    let round = |_| {
        let began = Instant::now();
        for _ in 0..CALLS {
            drop(black_box(occurrences()));
        }
        began.elapsed() / CALLS
    };
    let mut out = std::io::stdout().lock();
    writeln!(out, "{}", (0..ROUNDS).map(round).min().unwrap_or_default().as_nanos())?;
    for moment in occurrences()? {
        writeln!(out, "{}", moment.timestamp().as_second())?;
    }
    Ok(())
}
