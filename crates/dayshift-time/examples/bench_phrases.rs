//! Dayshift's side of `scripts/bench/phrases/compare.mjs`.
//!
//! `bench_phrases NOW PHRASE...` prints a line for each phrase: the nanoseconds that it takes to
//! read it in UTC, and the date that it names.

use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use dayshift_time::Warnings;
use dayshift_time::jiff::Timestamp;
use dayshift_time::phrase::{DateOrder, Prefer, Reader};
use dayshift_time::zone::Zones;

const ROUNDS: u32 = 30;
const CALLS: u32 = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let now: Timestamp = arguments.next().ok_or("usage: bench_phrases NOW PHRASE...")?.parse()?;
    let zones = Zones::bundled();
    let reader =
        Reader::new(now.in_tz("UTC")?, &zones).prefer(Prefer::Future).date_order(DateOrder::Mdy);
    let mut out = std::io::stdout().lock();
    for phrase in arguments {
        let read = || reader.read(black_box(&phrase), &mut Warnings::new());
        let round = |_| {
            let began = Instant::now();
            for _ in 0..CALLS {
                drop(black_box(read()));
            }
            began.elapsed() / CALLS
        };
        let nanoseconds = (0..ROUNDS).map(round).min().unwrap_or_default().as_nanos();
        writeln!(out, "{nanoseconds} {}", read()?.moment.in_tz("UTC")?.date())?;
    }
    Ok(())
}
