//! When a market opens or closes.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::super::civil::{self, TimeOfDay, invalid_date};
use super::super::parts::{Edge, Parts};
use super::super::{Prefer, Reader};
use super::{Meaning, spell};
use crate::business::WorkingCalendar;
use crate::holiday::{self, Calendar};
use crate::{Error, ErrorKind, Result, Warnings};

/// The market that the phrase names, or else the reader's, or else the main one of its zone.
fn market(reader: &Reader, parts: &Parts, warnings: &mut Warnings) -> Option<Calendar> {
    if let Some(listing) = parts.market?.listing {
        return Some(listing.calendar());
    }
    let calendars = reader.calendar.map_or(&[][..], WorkingCalendar::calendars);
    if let Some(own) = calendars.iter().find(|calendar| calendar.0.is_market) {
        return Some(own.clone());
    }
    let zone = parts.zone.as_ref().map_or(reader.now.time_zone(), |zone| zone.rules());
    let listing = holiday::main_market(zone).or_else(|| holiday::market("XNYS"))?;
    warnings.add(format!("No market was named: took {} ({})", listing.name(), listing.code()));
    Some(listing.calendar())
}

/// The zone of the market that the phrase speaks of, whose days "today" and "Friday" then are.
pub(super) fn zone(reader: &Reader, parts: &Parts) -> Option<TimeZone> {
    market(reader, parts, &mut Warnings::new())?.zone().cloned()
}

impl Meaning<'_> {
    /// When the phrase's market opens or closes on `date`. For "COB", it is the reader's.
    pub(super) fn market_time(&mut self, date: Date, edge: Edge) -> Result<Option<TimeOfDay>> {
        let moment = match market(self.reader, self.parts, self.warnings) {
            Some(market) => Some(self.session_edge(market, date, edge)?),
            None => match self.reader.calendar.filter(|calendar| calendar.market().is_some()) {
                Some(calendar) => self.edge_on(calendar, date, edge)?,
                None => None,
            },
        };
        Ok(moment.map(|moment| {
            let wall = self.now.time_zone().to_datetime(moment);
            TimeOfDay { time: wall.time(), days: date.duration_until(wall.date()).as_hours() / 24 }
        }))
    }

    fn session_edge(&mut self, market: Calendar, date: Date, edge: Edge) -> Result<Timestamp> {
        let code = market.code().to_owned();
        if market.zone().is_none() {
            let message = format!("The trading hours of {code} are not known");
            return Err(Error::new(ErrorKind::Unparseable, message).with_hint("Give a time of day"));
        }
        let calendar = WorkingCalendar::default().holidays(market);
        let said = self.parts.market.map_or(0, |market| market.sign);
        let names_day = self.parts.has_day() || date != self.now.date();
        if names_day && said != 0 {
            return Err(self.senseless("names both a day and the next or last session"));
        }
        let sign = match (said, self.reader.prefer) {
            (0, Some(Prefer::Future)) => 1,
            (0, Some(Prefer::Past)) => -1,
            (sign, _) => sign,
        };
        let step = if sign < 0 { -1 } else { 1 };
        if names_day {
            let Some(moment) = self.edge_on(&calendar, date, edge)? else {
                let nearest = calendar.add_days(date, step, &mut Warnings::new())?;
                let why = calendar.skipped(date, date).next().map_or("weekend", |day| day.name);
                return Err(invalid_date(format!("{code} is closed on {} ({why})", spell(date)))
                    .with_hint(format!("It trades on {}", spell(nearest))));
            };
            return Ok(moment);
        }
        // A session may open the evening before its date, so the search back starts tomorrow.
        let mut day = if sign < 0 { civil::add_days(date, 1)? } else { date };
        loop {
            let found = self.edge_on(&calendar, day, edge)?;
            let now = self.now.timestamp();
            if let Some(moment) = found.filter(|it| sign == 0 || (*it > now) == (sign > 0)) {
                if day != date && said == 0 {
                    self.warnings
                        .add(format!("No day was given: took the session of {}", spell(day)));
                }
                return Ok(moment);
            }
            day = civil::add_days(day, step)?;
        }
    }

    fn edge_on(
        &mut self,
        calendar: &WorkingCalendar,
        date: Date,
        edge: Edge,
    ) -> Result<Option<Timestamp>> {
        let session = calendar.opening_time(date, self.now.time_zone(), self.warnings)?;
        Ok(session.map(|session| if edge == Edge::Start { session.start } else { session.end }))
    }
}
