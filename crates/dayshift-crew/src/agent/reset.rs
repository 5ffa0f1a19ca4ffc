//! When a usage limit ends, as agents tell it.

use dayshift_api::Client;
use dayshift_api::time::{ParseTime, Prefer};
use jiff::{SignedDuration, Timestamp};

/// What comes before the time, in each agent's words.
const LEADS: [&str; 8] = [
    "try again at ",
    "try again in ",
    "retry in ",
    "reset after ",
    "resets at ",
    "reset at ",
    "resets in ",
    "resets ",
];

/// Agents cut a time to its minute, so the limit may last until the next.
const MINUTE: SignedDuration = SignedDuration::from_mins(1);

#[derive(Debug)]
pub(super) enum Reset {
    At(Timestamp),
    /// A message that may say when, on this machine's clock unless it names a zone.
    Told(String),
}

pub(super) fn read(reset: &Reset, clock: &dyn Client) -> Option<Timestamp> {
    let message = match reset {
        Reset::At(moment) => return Some(*moment),
        Reset::Told(message) => message,
    };
    let lower = message.to_ascii_lowercase();
    let (lead, start) =
        LEADS.iter().find_map(|lead| Some((lead, lower.rfind(lead)? + lead.len())))?;
    let rest = message[start..].split(['\n', '·', '"']).next()?;
    let rest = rest.split(". ").next()?.trim_end_matches(['.', ' ', ']']);
    let now = Timestamp::now();
    if lead.ends_with(" in ") || lead.ends_with(" after ") {
        let span: jiff::Span = rest.trim_end_matches([')', '.']).parse().ok()?;
        let length = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
        return now.checked_add(length).ok();
    }
    let (time, zone) = match rest.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((time, zone)) => (time, Some(zone.to_owned())),
        None => (rest, host_zone()),
    };
    let input = ParseTime {
        text: time.trim().to_owned(),
        timezone: zone.map(dayshift_api::Timezone),
        // A reset in this very minute is not tomorrow's.
        reference: Some((now - 2 * MINUTE).as_millisecond().to_string()),
        prefer: Some(Prefer::Future),
        ..ParseTime::default()
    };
    clock.run(&input).ok()?.iso.timestamp().checked_add(MINUTE).ok()
}

/// The zone in which agents print times, whatever Dayshift's own default is.
fn host_zone() -> Option<String> {
    let zone = jiff::tz::TimeZone::try_system().ok()?;
    let offset = || Timestamp::now().to_zoned_datetime(zone.clone()).strftime("%:z").to_string();
    Some(zone.iana_name().map_or_else(offset, str::to_owned))
}
