//! Reading `since`, which always means a moment in the past.

use dayshift_api::{Error, Result};
use dayshift_time::Warnings;
use dayshift_time::arithmetic::Amount;
use dayshift_time::phrase::{Prefer, Reader};
use dayshift_time::text::{iso_seconds, quoted};
use dayshift_timetools::WithField;
use jiff::{SignedDuration, Timestamp};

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
    // With a colon it is a time of day.
    let is_length = !text.contains(':') && Amount::parse(text, &mut Warnings::new()).is_ok();
    let phrase = if is_length { format!("{text} ago") } else { text.to_owned() };
    let now = call.now.to_zoned_datetime(workspace.zone.rules().clone());
    let reader = Reader::new(now, &call.service.time.zones).prefer(Prefer::Past);
    let reading = reader.read(&phrase, &mut call.warnings).with_field("since")?;
    let day = reading.moment.start_of_day().ok().filter(|_| !reading.has_time && !is_length);
    let since = day.unwrap_or(reading.moment);
    if since.timestamp() > call.now {
        let message = format!("{} is yet to come: {}", quoted(text), iso_seconds(&since));
        return Err(Error::invalid("since", message)
            .with_hint("Give a time in the past, such as yesterday, 6pm or 8h"));
    }
    Ok(since.timestamp())
}
