//! What one end of a range lends to the other: a month, a day, a zone or a market.

use super::super::DateOrder;
use super::super::parts::{Missing, Parts, Unit, Yearly};

/// The order that a date such as `25/12` shows.
pub(super) fn order_of(parts: &Parts) -> Option<DateOrder> {
    match parts.pair? {
        (13.., ..=12) => Some(DateOrder::Dmy),
        (..=12, 13..) => Some(DateOrder::Mdy),
        _ => None,
    }
}

/// Gives the "22" of "January 4 to 22, 1995" its month.
pub(super) fn share_month(first: &Parts, last: &mut Parts) {
    let is_in_a_year = last.lead.is_none_or(|lead| lead.finest == Unit::Year);
    let is_later = first.day.zip(last.day).is_some_and(|(first, last)| first <= last);
    let has_month = matches!(first.yearly, Some(Yearly::Month(_)));
    if has_month && is_later && is_in_a_year && last.yearly.is_none() && last.relative_day.is_none()
    {
        last.yearly = first.yearly;
    }
}

/// Gives the "4pm next week" of "Monday 3pm to 4pm next week" its day.
pub(super) fn share_day(first: &Parts, last: &mut Parts) {
    if first.clock.is_some() && last.opens_with_clock && !last.can_have_time() {
        last.weekday = first.weekday;
        last.day = first.day;
        last.yearly = last.yearly.or(first.yearly);
    }
}

pub(super) fn share_zone(first: &mut Parts, last: &mut Parts) {
    let has_zone = |parts: &Parts| parts.zone.is_some() || parts.offset.is_some() || parts.to_local;
    if !has_zone(first) {
        first.take_zone_of(last);
    } else if !has_zone(last) {
        last.take_zone_of(first);
    }
    first.to_zone = first.to_zone.take().or_else(|| last.to_zone.clone());
}

/// "10pm to 2am on Friday" starts on Friday, though "10pm to 2am tomorrow" ends tomorrow.
pub(super) fn move_day_to_start(first: &mut Parts, last: &mut Parts) {
    let is_bare = first.missing() == Some(Missing::Day) && first.day_part.is_none();
    let is_plain_day =
        last.has_day() && last.relative_day.is_none_or(|days| days < 0) && last.day_part.is_none();
    if is_bare && is_plain_day && last.opens_with_clock {
        let (mut start, mut end) = (last.clone(), first.clone());
        start.clock = first.clock;
        start.take_zone_of(first);
        end.clock = last.clock;
        end.take_zone_of(last);
        *first = start;
        *last = end;
    }
}

/// Gives "the close" of "LSE open to the close" its market, unless it names a place of its own.
pub(super) fn share_market(first: &mut Parts, last: &mut Parts) {
    let named = [&*first, &*last].into_iter().find_map(|end| end.market?.listing);
    for end in [first, last] {
        if let Some(market) = end.market.as_mut().filter(|_| end.zone.is_none()) {
            market.listing = market.listing.or(named);
        }
    }
}
