//! Windows and English names of zones, from Unicode CLDR.

use std::sync::LazyLock;

use jiff::ZonedDateTime;

use super::table::{Table, columns};

const NAMES_TEXT: &str = include_str!("../../data/zone-names.tsv");
static NAMES: LazyLock<Table> = LazyLock::new(|| Table::new(NAMES_TEXT));
static LABELS: LazyLock<Table> =
    LazyLock::new(|| Table::new(include_str!("../../data/zone-labels.tsv")));

pub(super) struct Name {
    pub(super) key: &'static str,
    pub(super) spelling: &'static str,
    /// An IANA name or an offset.
    pub(super) target: &'static str,
    /// The name says "Standard", but Windows means a zone that has daylight time too.
    pub(super) hides_daylight: bool,
}

impl Name {
    fn read(line: &'static str) -> Self {
        let [key, spelling, target, changes] = columns(line);
        Self { key, spelling, target, hides_daylight: !changes.is_empty() }
    }
}

/// The first line holds the version.
pub(super) fn version() -> &'static str {
    columns::<2>(NAMES_TEXT.lines().next().unwrap_or_default())[1]
}

pub(super) fn get(key: &str) -> Option<Name> {
    NAMES.get(key).next().map(Name::read)
}

pub(super) fn all() -> impl Iterator<Item = Name> {
    NAMES.lines().skip(1).map(Name::read)
}

/// What American English calls a moment's zone, long (`Eastern Standard Time`) or short (`EST`).
pub(crate) fn label(moment: &ZonedDateTime, long: bool) -> Option<&'static str> {
    let rules = moment.time_zone();
    let at = moment.timestamp();
    let zone = rules.primary_iana_name()?;
    if zone == "UTC" {
        return Some(if long { "Coordinated Universal Time" } else { "UTC" });
    }
    let [_, _, _, daylight_offset, labels @ ..] =
        LABELS.get(zone).map(columns::<8>).find(|[_, from, until, ..]| {
            (from.parse().unwrap_or(i64::MIN)..until.parse().unwrap_or(i64::MAX))
                .contains(&at.as_second())
        })?;
    // A zone that keeps its summer offset for good also keeps that name.
    let is_daylight = daylight_offset
        .parse()
        .map_or_else(|_| super::is_dst(rules, at), |offset| moment.offset().seconds() >= offset);
    Some(labels[2 * usize::from(!long) + usize::from(is_daylight)]).filter(|l| !l.is_empty())
}
