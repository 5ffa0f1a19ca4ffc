//! What a whole-day event is: holiday feeds also list days that are worked.

use dayshift_time::icalendar::{Component, unescape};

/// What Google and others call a day that is marked but worked, in small letters.
const OBSERVANCES: [&str; 11] = [
    "observance",
    "observances",
    "gedenktag",
    "journée d'observance",
    "célébration",
    "celebración",
    "ricorrenza",
    "data comemorativa",
    "祭日",
    "기념일",
    "त्योहार",
];

/// Apple's mark on the days off and the make-up days of its Chinese calendar.
const APPLE_MARK: &str = "X-APPLE-SPECIAL-DAY";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    DayOff,
    /// A public holiday in only some parts of a country.
    Regional,
    Observance,
    /// A weekend day that is worked.
    MakeUp,
}

/// Whether `event` is marked as a day off. In a file with such marks, other events are none.
pub(super) fn is_marked_off(event: &Component) -> bool {
    event.has(APPLE_MARK, "WORK-HOLIDAY")
}

pub(super) fn of(event: &Component, has_marks: bool) -> Kind {
    let description = unescape(event.value("DESCRIPTION").unwrap_or_default()).to_lowercase();
    let (heading, rest) = description.split_once('\n').unwrap_or((&description, ""));
    // "Observance", "Observance, Christian" or "Observance in Texas", but not a whole sentence.
    let label = heading.split([',', '(']).next().unwrap_or_default();
    let label = label.split(" in ").next().unwrap_or_default().trim();
    let categories = event.all("CATEGORIES").flat_map(|line| line.values());
    let mut labels = categories.map(str::to_lowercase).chain([label.to_owned()]);
    if event.has(APPLE_MARK, "ALTERNATE-WORKDAY") {
        Kind::MakeUp
    } else if (has_marks && !is_marked_off(event))
        || labels.any(|label| OBSERVANCES.contains(&label.as_str()))
        || tells_how_to_hide(event, rest)
    {
        Kind::Observance
    } else if heading.starts_with("public holiday in ") {
        Kind::Regional
    } else {
        Kind::DayOff
    }
}

/// In every language, Google's feeds end an observance with the way to the setting that hides it.
fn tells_how_to_hide(event: &Component, text: &str) -> bool {
    let uid = event.value("UID").and_then(|uid| uid.strip_suffix("@google.com"));
    let date = uid.and_then(|uid| uid.split_once('_')).map_or("", |(date, _)| date);
    let is_from_feed = date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit());
    is_from_feed && text.contains("google")
}
