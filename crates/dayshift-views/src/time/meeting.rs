//! A meeting's day, as a grid of half hours with a strip for each person.

use std::ops::Range;

use dayshift_api::time::{FindMeetingTimes, MeetingTime, MeetingTimes, Participant, WorkingTime};
use dayshift_api::{Client, FreeForm, Moment, Result, Timezone};
use jiff::civil::Time;
use jiff::{SignedDuration, Timestamp};

use super::answers::working_time;
use crate::scope::{non_blank, zone};
use crate::{Scope, label};

const SLOT: SignedDuration = SignedDuration::from_mins(30);

/// Who meets, from when, and for how long.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MeetingQuery {
    /// Cities or zones, as [`super::places`] reads them.
    pub places: String,
    /// A date or a phrase. Blank is now.
    pub from: String,
    /// The length. The default is 30.
    pub minutes: Option<i64>,
    /// For any of the places, how it differs from what is usual there.
    pub own_hours: Vec<PlaceHours>,
}

/// When people work in one place. What is blank is as usual there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlaceHours {
    /// One of [`MeetingQuery::places`].
    pub place: String,
    /// A country, a region or a market.
    pub holiday_calendar: String,
    /// Such as `8-16` or `Sun-Thu 9-17`, which also says what the weekend is.
    pub business_hours: String,
}

impl MeetingQuery {
    /// An example to show until the person chooses: the workspace's zone with two others.
    pub fn usual(scope: &Scope) -> Self {
        let mut places = super::WorldClock::usual_places(scope);
        let others = places.split_off(1).into_iter();
        places.extend(others.filter(|it| ["Europe/London", "America/New_York"].contains(&&**it)));
        let places = places.join(", ");
        Self { places, ..Self::default() }
    }

    /// A city or a country brings its own weekend and holidays, and the workspace's zone its calendar.
    fn participant(&self, scope: &Scope, place: String) -> Participant {
        let is_here = place.eq_ignore_ascii_case(&scope.workspace.timezone);
        let mut working = if is_here { working_time(scope) } else { WorkingTime::default() };
        if let Some(own) = self.own_hours.iter().find(|own| own.place == place) {
            let hours = non_blank(&own.business_hours).as_deref().map(FreeForm::from_text);
            working.business_hours = hours.or(working.business_hours);
            working.holiday_calendar =
                non_blank(&own.holiday_calendar).or(working.holiday_calendar);
        }
        Participant { timezone: place, name: None, working }
    }
}

/// The times on offer, and the day of the first.
#[derive(Clone, Debug)]
pub struct MeetingPlan {
    /// The day and the zone of the grid, in words.
    pub caption: String,
    /// The day's half hours: 48, unless the clocks change.
    pub slots: Vec<Slot>,
    /// A row of the grid for each person.
    pub strips: Vec<Strip>,
    /// Whether the offers suit everyone, or are only the least bad.
    pub suits_all: bool,
    /// The times on offer, earliest or best first.
    pub offers: Vec<Offer>,
    /// Holidays in the way, and what was assumed.
    pub notes: Vec<String>,
}

/// Half an hour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// When it starts, on the clock of the grid or of the person.
    pub starts: Time,
    /// In the grid's own row, whether it is on offer. In a person's, whether they are at work.
    pub marked: bool,
}

/// One person's day.
#[derive(Clone, Debug)]
pub struct Strip {
    /// Their name or place.
    pub name: String,
    /// The holiday calendar that was used for them.
    pub calendar: Option<String>,
    /// One for each of [`MeetingPlan::slots`].
    pub slots: Vec<Slot>,
}

/// A time on offer.
#[derive(Clone, Debug)]
pub struct Offer {
    /// As YYYY-MM-DD.
    pub date: String,
    /// Such as `Mon 14:00-16:00`.
    pub hours: String,
    /// The same for each strip, with how it lies outside their hours.
    pub local: Vec<String>,
}

impl MeetingPlan {
    /// Finds the times, in the workspace's zone.
    pub fn load(client: &dyn Client, scope: &Scope, query: &MeetingQuery) -> Result<Self> {
        let person = |place| query.participant(scope, place);
        let found = client.run(&FindMeetingTimes {
            participants: super::places(&query.places).into_iter().map(person).collect(),
            start_time: non_blank(&query.from),
            end_time: None,
            duration_minutes: query.minutes,
            timezone: Some(Timezone(scope.workspace.timezone.clone())),
        })?;
        let mut plan = Self::of(&found);
        plan.notes.extend(found.warnings);
        Ok(plan)
    }

    /// Draws up an answer of `find_meeting_times`. Its notes are the holidays.
    pub fn of(found: &MeetingTimes) -> Self {
        let suits_all = !found.windows.is_empty();
        let times = if suits_all { &found.windows } else { &found.least_bad };
        let first = times.first().map(|first| first.start.timestamp());
        let first = first.map(|first| first.to_zoned_datetime(zone(&found.timezone)));
        let day = first.as_ref().and_then(|it| it.start_of_day().ok().zip(it.end_of_day().ok()));
        let starts: Vec<_> = day
            .iter()
            .flat_map(|(start, end)| {
                let all =
                    std::iter::successors(Some(start.timestamp()), |at| at.checked_add(SLOT).ok());
                all.take_while(|at| *at < end.timestamp())
            })
            .collect();
        let slots = |timezone: &str, marked: Vec<Range<Timestamp>>| {
            let rules = zone(timezone);
            let slot = |at: &Timestamp| Slot {
                starts: rules.to_datetime(*at).time(),
                marked: marked.iter().any(|it| at.duration_until(it.start) < SLOT && it.end > *at),
            };
            starts.iter().map(slot).collect()
        };
        let shown = times.iter().take(if suits_all { usize::MAX } else { 1 });
        let strips = found.participants.iter().map(|person| {
            let hours = person.working.iter().filter_map(|text| {
                let (start, end) = text.split_once('/')?;
                Some(label::moment(start)?..label::moment(end)?)
            });
            Strip {
                name: person.name.clone(),
                calendar: person.holiday_calendar.clone(),
                slots: slots(&person.timezone, hours.collect()),
            }
        });
        let holidays = found.participants.iter().flat_map(|person| {
            let days = person.skipped.skipped_holidays.iter();
            days.map(|day| format!("{} is off on {}: {}", person.name, day.date, day.name))
        });
        Self {
            caption: first.as_ref().map_or_else(String::new, |first| {
                format!("{}, by the clock in {}", first.strftime("%A %Y-%m-%d"), found.timezone)
            }),
            slots: slots(
                &found.timezone,
                shown.map(|it| it.start.timestamp()..it.end.timestamp()).collect(),
            ),
            strips: strips.collect(),
            suits_all,
            offers: times.iter().map(Offer::of).collect(),
            notes: holidays.collect(),
        }
    }

    /// The words above the offers.
    pub const fn heading(&self) -> &'static str {
        if self.suits_all {
            "Everyone is at work:"
        } else {
            "There is no shared window. The least bad times:"
        }
    }
}

impl Offer {
    fn of(time: &MeetingTime) -> Self {
        let local = time.local.iter().map(|local| {
            let hours = hours(&local.weekday, local.start, local.end);
            local.outside_hours.iter().fold(hours, |hours, how| format!("{hours} ({how})"))
        });
        Self {
            date: time.start.datetime().date().to_string(),
            hours: hours(&time.weekday, time.start, time.end),
            local: local.collect(),
        }
    }
}

/// `Mon 09:00-17:00`, with the end's date where that is a day or more away.
fn hours(weekday: &str, start: Moment, end: Moment) -> String {
    let is_long = start.timestamp().duration_until(end.timestamp()).as_hours() >= 24;
    let start = start.datetime().strftime("%H:%M");
    let end = end.datetime().strftime(if is_long { "%Y-%m-%d %H:%M" } else { "%H:%M" });
    format!("{weekday:.3} {start}-{end}")
}
