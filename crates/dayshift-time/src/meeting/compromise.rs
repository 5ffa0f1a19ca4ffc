//! The least bad times for people who share no working hours.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::{SignedDuration, Timestamp};

use super::{Meeting, Participant};
use crate::business::offsets::Offsets;
use crate::holiday::bits;
use crate::{Result, Warnings};

const HALF_HOUR: i64 = 1800;
const DAY: i64 = 86_400;
/// A meeting in these local hours is not at night.
const WAKING: Range<i64> = 6..23;
const MOST_COMPROMISES: usize = 3;

/// A time at which some people would be outside their hours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compromise {
    /// When the meeting would be.
    pub time: Range<Timestamp>,
    /// For each participant, in order, how it would lie outside their hours, if it does.
    pub outside: Vec<Option<Outside>>,
}

/// How a meeting lies outside someone's hours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    /// It starts this long before their hours do.
    Early(SignedDuration),
    /// It ends this long after their hours do.
    Late(SignedDuration),
    /// It is on a day that they do not work.
    DayOff,
}

/// Someone's working stretches, in Unix seconds.
struct Schedule<'a> {
    participant: &'a Participant,
    offsets: Offsets<'a>,
    stretches: Vec<Range<i64>>,
}

impl Schedule<'_> {
    /// The seconds by which a meeting sticks out before and after the nearest stretch.
    fn overhang(&self, meeting: &Range<i64>) -> (i64, i64) {
        let next = self.stretches.partition_point(|stretch| stretch.end < meeting.end);
        (self.stretches[next.saturating_sub(1)..].iter().take(2))
            .map(|it| ((it.start - meeting.start).max(0), (meeting.end - it.end).max(0)))
            .min_by_key(|(early, late)| early + late)
            .unwrap_or((DAY, 0))
    }

    /// Squared, so that a small burden on two people beats a large one on either.
    fn burden(&mut self, meeting: &Range<i64>) -> i64 {
        let (early, late) = self.overhang(meeting);
        if early + late == 0 {
            return 0;
        }
        let middle = meeting.start.midpoint(meeting.end);
        let at_night =
            !WAKING.contains(&((middle + self.offsets.at(middle)).rem_euclid(DAY) / 3600));
        (early + late).min(DAY).pow(2) * if at_night { 4 } else { 1 }
    }

    fn outside(&self, meeting: &Range<i64>) -> Option<Outside> {
        let (early, late) = self.overhang(meeting);
        let day = bits::number(self.participant.zone.to_datetime(instant(meeting.start)).date());
        if early + late == 0 {
            None
        } else if !self.participant.calendar.works_on(day) {
            Some(Outside::DayOff)
        } else if early > late {
            Some(Outside::Early(SignedDuration::from_secs(early)))
        } else {
            Some(Outside::Late(SignedDuration::from_secs(late)))
        }
    }
}

/// Every second given here lies within the meeting's range.
fn instant(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap_or_default()
}

impl<'a> Meeting<'a> {
    /// Up to three times on the hour or half hour that burden people least, the best first.
    ///
    /// Each puts a different set of people outside their hours. The burden grows with the square
    /// of the distance from a person's hours, and counts four times between 23:00 and 06:00.
    pub fn compromises(&self) -> Result<Vec<Compromise>> {
        let margin = SignedDuration::from_secs(DAY);
        let Range { start, end } = self.range;
        let before = start.checked_sub(margin).unwrap_or(start);
        let after = end.checked_add(margin).unwrap_or(end);
        let schedule = |participant: &'a Participant| {
            let within = |range| participant.stretches(&range, &mut Warnings::new());
            // Either margin may reach into a year that a calendar does not cover.
            let found = within(before..after)
                .or_else(|_| within(before..end))
                .or_else(|_| within(start..end))?;
            let seconds = found.iter().map(|it| it.start.as_second()..it.end.as_second());
            Ok(Schedule {
                participant,
                offsets: Offsets::new(&participant.zone),
                stretches: seconds.collect(),
            })
        };
        let mut schedules = self.participants.iter().map(schedule).collect::<Result<Vec<_>>>()?;

        let first = self.range.start.as_second();
        let length = self.length.as_secs();
        let last = self.range.end.as_second() - length;
        let first_round = first + (-first).rem_euclid(HALF_HOUR);
        let first = if first_round <= last { first_round } else { first };
        let mut best_by_burdened = BTreeMap::<u64, (i64, i64)>::new();
        for start in (first..=last).step_by(HALF_HOUR as usize) {
            let burdens =
                schedules.iter_mut().map(|schedule| schedule.burden(&(start..start + length)));
            let (burdened, total) =
                burdens.fold((0, 0), |(who, total), it| (who << 1 | u64::from(it > 0), total + it));
            let best = best_by_burdened.entry(burdened).or_insert((total, start));
            *best = (total, start).min(*best);
        }
        let mut best: Vec<_> = best_by_burdened.into_values().collect();
        best.sort_unstable();
        let compromise = |&(_, start): &(i64, i64)| Compromise {
            time: instant(start)..instant(start + length),
            outside: schedules
                .iter()
                .map(|schedule| schedule.outside(&(start..start + length)))
                .collect(),
        };
        Ok(best.iter().take(MOST_COMPROMISES).map(compromise).collect())
    }
}
