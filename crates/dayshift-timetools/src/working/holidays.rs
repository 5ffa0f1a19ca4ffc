//! Listing holidays and calendars.

use dayshift_api::time::{CalendarName, HalfDay, Holiday, Holidays, ListHolidays};
use dayshift_api::{Error, Result};
use dayshift_time::business::Hours;
use dayshift_time::holiday::{self, Calendar, Kind, Listing};
use jiff::civil::date;

use super::{codes, holiday_row};
use crate::context::{Call, Run};
use crate::error::WithField;

impl Run for ListHolidays {
    fn run(self, call: &mut Call<'_>) -> Result<Holidays> {
        let Some(names) = &self.calendar else {
            let bundled = holiday::calendars().iter().filter(|it| it.kind() != Kind::Subdivision);
            let own = call.own_calendar_names().map(|name| CalendarName {
                code: name.to_owned(),
                name: "Own calendar".to_owned(),
            });
            let calendars = own.chain(bundled.map(calendar_name)).collect();
            call.warnings.add("Regions are left out: name a country to list its own");
            return Ok(Holidays {
                calendars,
                warnings: call.take_warnings(),
                ..Holidays::default()
            });
        };
        let calendars = call.holiday_calendars(names, "calendar")?;
        let year = match self.year {
            Some(year) => (year.try_into())
                .map_err(|_| Error::invalid("year", format!("No calendar covers {year}")))?,
            None => call.tools.default_zone().0.rules().to_datetime(call.now).year(),
        };
        let mut days_off = Vec::new();
        let mut half_days = Vec::new();
        let mut make_up_days = Vec::new();
        for calendar in &calendars {
            days_off.extend(calendar.holidays(year, &mut call.warnings).with_field("year")?);
            for day in calendar.half_days(year).with_field("year")? {
                half_days.push((day, Hours::of_market(calendar, day.date)));
            }
            make_up_days.extend(calendar.make_up_days(year).with_field("year")?);
        }
        half_days.sort_by_key(|(day, _)| (day.date, day.name));
        half_days.dedup();
        let half_day = |(day, hours): (_, Option<Hours>)| HalfDay {
            day: holiday_row(day),
            hours: hours.map(|hours| hours.to_string()),
        };
        let market = calendars.first().filter(|_| calendars.len() == 1);
        let hours = market.and_then(|it| Hours::usual_of_market(it, date(year, 12, 31)));
        make_up_days.sort_unstable();
        make_up_days.dedup();
        let code = codes(&calendars);
        let country = holiday::calendars().iter().find(|it| Some(it.code()) == code.as_deref());
        let regions = country.into_iter().flat_map(Listing::subdivisions);
        Ok(Holidays {
            calendar: code,
            name: Some(calendars.iter().map(Calendar::name).collect::<Vec<_>>().join(" + ")),
            year: Some(year),
            holidays: Some(sorted_rows(days_off)),
            timezone: market.and_then(|it| it.zone()?.iana_name()).map(str::to_owned),
            hours: hours.map(|hours| hours.to_string()),
            half_days: half_days.into_iter().map(half_day).collect(),
            make_up_days: make_up_days.iter().map(ToString::to_string).collect(),
            calendars: regions.map(calendar_name).collect(),
            warnings: call.take_warnings(),
        })
    }
}

fn sorted_rows(mut days: Vec<holiday::Holiday<'_>>) -> Vec<Holiday> {
    days.sort_by_key(|day| (day.date, day.name));
    days.dedup();
    days.into_iter().map(holiday_row).collect()
}

fn calendar_name(listing: &Listing) -> CalendarName {
    CalendarName { code: listing.code().to_owned(), name: listing.name().to_owned() }
}
