//! Reading `since`, which always means a moment in the past.

use dayshift_api::{Error, Result};
use dayshift_time::Warnings;
use dayshift_time::arithmetic::Amount;
use dayshift_time::phrase::{Prefer, Reader, clock_time};
use dayshift_time::text::{iso_seconds, quoted};
use dayshift_timetools::WithField;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use crate::call::Call;
use crate::workspace::Workspace;

const DEFAULT_SPAN: SignedDuration = SignedDuration::from_hours(24);

/// A length of time counts back from now, and a day counts from its start.
pub(super) fn read(
    workspace: &Workspace,
    call: &mut Call<'_>,
    text: Option<&str>,
) -> Result<Timestamp> {
    let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else {
        return Ok(call.now - DEFAULT_SPAN);
    };
    let now = call.now.to_zoned_datetime(workspace.zone.rules().clone());
    let reader = Reader::new(now, &call.service.time.zones).prefer(Prefer::Past);
    let length = text.trim_start_matches('-');
    // With a colon it is a time of day.
    let since = if !text.contains(':') && Amount::parse(length, &mut Warnings::new()).is_ok() {
        reader.read(&format!("{length} ago"), &mut call.warnings).with_field("since")?.moment
    } else {
        latest(&reader, text, call)?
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
fn latest(reader: &Reader<'_>, text: &str, call: &mut Call<'_>) -> Result<ZonedDateTime> {
    let since = start(reader, text, &mut call.warnings)?;
    if since.timestamp() <= call.now || clock_time(text).is_err() {
        return Ok(since);
    }
    start(reader, &format!("yesterday {text}"), &mut Warnings::new())
}

fn start(reader: &Reader<'_>, text: &str, warnings: &mut Warnings) -> Result<ZonedDateTime> {
    let reading = reader.read(text, warnings).with_field("since")?;
    let day = reading.moment.start_of_day().ok().filter(|_| !reading.has_time);
    Ok(day.unwrap_or(reading.moment))
}
