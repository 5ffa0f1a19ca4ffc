//! Exact reading with the formats of moment.js, in its strict mode and English locale.

mod format;
mod scan;

use jiff::civil::Date;

use self::format::Slot;
use self::scan::Values;
use super::civil::{self, TimeOfDay, invalid_date, invalid_time};
use super::{Anchor, Reader, Reading, iso};
use crate::{Result, Warnings, text, wall};

pub(super) fn read(
    reader: &Reader,
    input: &str,
    format: &str,
    warnings: &mut Warnings,
) -> Result<Reading> {
    let mut values = scan::scan(input, format)?;
    if let Some(reading) = values.unix.take() {
        return reading;
    }
    let zone = values.zone.map(|name| reader.zones.resolve(name, warnings)).transpose()?;
    let zone = zone.map(|zone| zone.rules().clone());
    let offset = values.offset.map(|(east, _)| civil::offset(east)).transpose()?;
    let there = zone.clone().or(offset.map(jiff::tz::TimeZone::fixed));
    let today = there.map_or(reader.now.date(), |zone| reader.now.with_time_zone(zone).date());

    let date = date(&values, today, warnings)?;
    if values.conflict || !agrees(&values, date) {
        return Err(invalid_date(format!(
            "The parts of {} contradict each other: {date} is a {} in ISO week {}",
            text::quoted(input),
            text::weekday(date.weekday()),
            date.iso_week_date().week(),
        )));
    }
    let time = time(&values, warnings)?;
    let shown = time.unwrap_or(TimeOfDay::MIDNIGHT).on(date)?;
    let (moment, anchor) = match (offset, zone) {
        (None, None) => (wall::resolve(shown, reader.now.time_zone(), warnings)?, Anchor::Wall),
        (None, Some(zone)) => (wall::resolve(shown, &zone, warnings)?, Anchor::Zone),
        (Some(offset), None) => {
            let is_utc = values.offset == Some((0, true));
            (civil::at_offset(shown, offset)?, if is_utc { Anchor::Utc } else { Anchor::Offset })
        }
        (Some(offset), Some(zone)) => {
            (iso::in_agreeing_zone(&civil::at_offset(shown, offset)?, zone)?, Anchor::Zone)
        }
    };
    Ok(Reading::on_day(moment, anchor, time.is_some()))
}

/// As in moment.js, larger parts that are left out are today's, and smaller ones are the first.
fn date(values: &Values, today: Date, warnings: &mut Warnings) -> Result<Date> {
    let get = |slot| values.get(slot);
    let given_year =
        get(Slot::Year).map(|year| if values.is_before_christ { 1 - year } else { year });
    let year = given_year.unwrap_or(today.year().into());
    let month = get(Slot::Month).or(get(Slot::Quarter).map(|quarter| quarter * 3 - 2));
    let has_any = |slots: [Slot; 3]| slots.into_iter().any(|slot| get(slot).is_some());
    let date = if let Some(day) = get(Slot::DayOfYear) {
        civil::ordinal_date(year, day)?
    } else if month.is_some() || get(Slot::Day).is_some() {
        let usual_month = if given_year.is_some() { 1 } else { today.month().into() };
        civil::date(year, month.unwrap_or(usual_month), get(Slot::Day).unwrap_or(1))?
    } else if has_any([Slot::IsoWeekYear, Slot::IsoWeek, Slot::IsoWeekday]) {
        let this = today.iso_week_date();
        let year = get(Slot::IsoWeekYear).or(given_year);
        let week =
            get(Slot::IsoWeek).unwrap_or(if year.is_some() { 1 } else { this.week().into() });
        let day = get(Slot::IsoWeekday).or(get(Slot::Weekday).map(|day| (day + 6) % 7 + 1));
        civil::week_date(year.unwrap_or(this.year().into()), week, day.unwrap_or(1))?
    } else if has_any([Slot::LocalWeekYear, Slot::LocalWeek, Slot::Weekday]) {
        let (this_year, this_week) = local_week(today);
        let year = get(Slot::LocalWeekYear).or(given_year).unwrap_or(this_year);
        let new_year = civil::date(year, 1, 1)?;
        let weeks = get(Slot::LocalWeek).unwrap_or(this_week) - 1;
        let days =
            get(Slot::Weekday).unwrap_or(0) - i64::from(new_year.weekday().to_sunday_zero_offset());
        civil::add_days(new_year, weeks * 7 + days)?
    } else if given_year.is_some() {
        civil::date(year, 1, 1)?
    } else {
        today
    };
    if !has_any([Slot::Year, Slot::IsoWeekYear, Slot::LocalWeekYear]) {
        warnings.add(format!("The format has no year: took {date}"));
    }
    Ok(date)
}

/// The year and number of `date`'s week, where weeks start on Sunday and week 1 holds 1 January.
fn local_week(date: Date) -> (i64, i64) {
    let saturday = date.day_of_year() + 6 - i16::from(date.weekday().to_sunday_zero_offset());
    if saturday > date.days_in_year() {
        return (i64::from(date.year()) + 1, 1);
    }
    (date.year().into(), i64::from(saturday + 6) / 7)
}

/// Whether every field that was read is true of `date`.
fn agrees(values: &Values, date: Date) -> bool {
    let facts: [(Slot, i64); 7] = [
        (Slot::Quarter, (i64::from(date.month()) + 2) / 3),
        (Slot::Month, date.month().into()),
        (Slot::Day, date.day().into()),
        (Slot::Weekday, date.weekday().to_sunday_zero_offset().into()),
        (Slot::IsoWeekday, date.weekday().to_monday_one_offset().into()),
        (Slot::IsoWeek, date.iso_week_date().week().into()),
        (Slot::LocalWeek, local_week(date).1),
    ];
    facts.into_iter().all(|(slot, fact)| values.get(slot).is_none_or(|value| value == fact))
}

fn time(values: &Values, warnings: &mut Warnings) -> Result<Option<TimeOfDay>> {
    let get = |slot| values.get(slot);
    let short_hour = get(Slot::Hour12);
    let hour = match (short_hour.or(get(Slot::Hour)), values.is_pm) {
        (Some(hour), _) if short_hour.is_some() && !(1..=12).contains(&hour) => {
            return Err(invalid_time(format!("There is no hour {hour} on a 12-hour clock"))
                .with_hint("Use H or HH for a 24-hour clock"));
        }
        (Some(hour @ 13..), Some(false)) => {
            return Err(invalid_time(format!("The hour {hour} is not in the morning")));
        }
        (Some(hour @ ..=12), Some(is_pm)) => Some(hour % 12 + if is_pm { 12 } else { 0 }),
        (Some(hour), None) if short_hour.is_some() => {
            warnings.add(format!(
                "The format has a 12-hour clock and no AM or PM: took hour {hour} of 24"
            ));
            Some(hour)
        }
        (hour, _) => hour,
    };
    let parts = [hour, get(Slot::Minute), get(Slot::Second), get(Slot::Nanos)];
    let is_given = parts.iter().any(Option::is_some);
    is_given.then(|| TimeOfDay::new(parts.map(|part| part.unwrap_or(0)), warnings)).transpose()
}
