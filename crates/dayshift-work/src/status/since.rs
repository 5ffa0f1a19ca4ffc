//! Reading `since`, which always means a moment in the past.

use dayshift_api::{Error, Result};
use dayshift_time::Warnings;
use dayshift_time::arithmetic::Amount;
use dayshift_time::phrase::{Prefer, Reading, clock_time};
use dayshift_time::text::{iso_seconds, quoted};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::call::Call;
use crate::workspace::Workspace;

const DEFAULT_SPAN: SignedDuration = SignedDuration::from_hours(24);

/// A length of time counts back from now, and a day or a period from its start.
pub(super) fn read(
    workspace: &Workspace,
    call: &mut Call<'_>,
    text: Option<&str>,
) -> Result<Timestamp> {
    let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(call.now - DEFAULT_SPAN);
    };
    let length = text.trim_start_matches('-');
    // With a colon it is a time of day.
    let since = if !text.contains(':') && Amount::parse(length, &mut Warnings::new()).is_ok() {
        past(workspace, call, &format!("{length} ago"))?.moment
    } else {
        latest(workspace, call, text)?
    };
    let why = match since.timestamp() {
        at if at > call.now => "is yet to come",
        _ if since.year() < 1 => "is before the year 1",
        at => return Ok(at),
    };
    let message = format!("{} {why}: {}", quoted(text), iso_seconds(&since));
    Err(Error::invalid("since", message)
        .with_hint("Give a time in the past, such as yesterday, 6pm or 8h"))
}

/// A time of day that is yet to come today is yesterday's.
fn latest(workspace: &Workspace, call: &mut Call<'_>, text: &str) -> Result<ZonedDateTime> {
    let since = start(past(workspace, call, text)?);
    if since.timestamp() <= call.now || clock_time(text).is_err() {
        return Ok(since);
    }
    Ok(start(past(workspace, call, &format!("yesterday {text}"))?))
}

fn past(workspace: &Workspace, call: &mut Call<'_>, text: &str) -> Result<Reading> {
    let now = call.now;
    workspace.read(call, now, "since", |reader, warnings| {
        let mut assumed = Warnings::new();
        let reading = reader.clone().prefer(Prefer::Past).read_period(text, &mut assumed)?;
        // "Last night" is counted from its start, and not from the hour that stands for it.
        if *reading.start() == reading.moment || !reading.has_time {
            warnings.add_all(&assumed);
        }
        Ok(reading)
    })
}

fn start(reading: Reading) -> ZonedDateTime {
    if reading.period.is_some() || reading.has_time {
        return reading.start().clone();
    }
    reading.moment.start_of_day().unwrap_or(reading.moment)
}
