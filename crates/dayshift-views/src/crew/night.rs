//! One night's attempts, as a list and as a timeline.

use std::ops::Range;

use dayshift_api::crew::{CrewNight, Night, NightAttempt};
use dayshift_api::{Client, Moment, Result};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use super::{AttemptRow, words};
use crate::label::counted;
use crate::{Label, Scope};

/// The most attempts that are loaded. The totals count them all.
const MAX_ATTEMPTS: usize = 1000;
const PAGE: u32 = 500;
/// The steps between marks on the time axis, in minutes, and the most marks that fit a phone.
const STEPS: [i64; 12] = [1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 720];
const MAX_MARKS: i64 = 6;
/// An attempt that lasts for days is cut off here, so that it does not crush the others.
const LONGEST_AXIS: SignedDuration = SignedDuration::from_hours(36);

/// The attempts that began from one noon to the next.
#[derive(Clone, Debug)]
pub struct NightView {
    /// The day on which it began, as YYYY-MM-DD.
    pub date: String,
    /// `Last night`, or the like.
    pub title: String,
    /// How many attempts it has.
    pub total: u64,
    /// How many ended each way, the most common first.
    pub outcomes: Vec<Label>,
    /// Their tokens and cost, if any are known.
    pub usage: String,
    /// Its attempts, in the order in which they began.
    pub attempts: Vec<AttemptRow>,
    /// Where each of those lies on the timeline.
    pub bars: Vec<Bar>,
    /// How many lanes the timeline has, which is the most attempts that ran at once.
    pub lanes: usize,
    /// The marks on its axis: how far along, from 0 to 1, and the time there.
    pub marks: Vec<(f64, String)>,
    /// The date of the nearest earlier night that has an attempt.
    pub earlier: Option<String>,
    /// That of the nearest later one.
    pub later: Option<String>,
}

/// An attempt on the timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// Its lane, from 0.
    pub lane: usize,
    /// Where it starts and ends, from 0 to 1.
    pub span: Range<f64>,
}

impl NightView {
    /// What to say when it has no attempt.
    pub const EMPTY: &str = "No attempt began in this night, which lasts from noon to noon.";

    pub(super) fn load(client: &dyn Client, scope: &Scope, date: Option<&str>) -> Result<Self> {
        let night = fetch(client, scope, date)?;
        let end = |attempt: &NightAttempt| attempt.end.unwrap_or(night.now).timestamp();
        let spans = Vec::from_iter(night.attempts.iter().map(|it| it.start.timestamp()..end(it)));
        let (axis, step) = axis(scope, &spans);
        let share = |at: Timestamp| {
            at.duration_since(axis.start)
                .div_duration_f64(axis.end.duration_since(axis.start))
                .clamp(0.0, 1.0)
        };
        let lanes = lanes(&spans);
        let bar = |(span, lane): (&Range<Timestamp>, &usize)| Bar {
            lane: *lane,
            span: share(span.start)..share(span.end),
        };
        let times = axis.start.series(jiff::Span::new().seconds(step.as_secs()));
        let mark = |at| (share(at), scope.zoned(at).strftime("%H:%M").to_string());
        Ok(Self {
            title: title(&night.date, night.now),
            total: night.totals.iter().map(|total| total.attempts).sum(),
            outcomes: words::night_outcomes(&night.totals),
            usage: words::night_usage(&night.totals),
            attempts: night.attempts.iter().map(|it| AttemptRow::by_night(it, scope)).collect(),
            bars: spans.iter().zip(&lanes).map(bar).collect(),
            lanes: lanes.iter().max().map_or(0, |last| last + 1),
            marks: times.take_while(|at| *at <= axis.end).map(mark).collect(),
            date: night.date,
            earlier: night.earlier,
            later: night.later,
        })
    }

    /// What the timeline shows, for someone who cannot see it.
    pub fn summary(&self) -> String {
        let outcomes = Vec::from_iter(self.outcomes.iter().map(|label| label.text.as_str()));
        let times = self.marks.first().zip(self.marks.last());
        let times = times.map(|(first, last)| format!(" between {} and {}", first.1, last.1));
        format!(
            "{}{}, up to {} at once: {}",
            counted(self.total, "attempt"),
            times.unwrap_or_default(),
            self.lanes,
            outcomes.join(", ")
        )
    }

    /// That some attempts are left out, if they are.
    pub fn left_out(&self) -> Option<String> {
        let shown = self.attempts.len() as u64;
        (shown < self.total).then(|| {
            format!("Only the first {} are shown. The totals count all.", counted(shown, "attempt"))
        })
    }

    pub(super) fn is_only_night_and_empty(&self) -> bool {
        self.total == 0 && self.earlier.is_none() && self.later.is_none()
    }
}

fn fetch(client: &dyn Client, scope: &Scope, date: Option<&str>) -> Result<Night> {
    let mut input = CrewNight {
        date: date.map(str::to_owned),
        limit: Some(PAGE),
        cursor: None,
        workspace: scope.argument(),
    };
    let mut night = client.run(&input)?;
    input.date = Some(night.date.clone());
    while night.next_cursor.is_some() && night.attempts.len() < MAX_ATTEMPTS {
        input.cursor = night.next_cursor.take();
        let page = client.run(&input)?;
        night.attempts.extend(page.attempts);
        night.next_cursor = page.next_cursor;
    }
    night.attempts.truncate(MAX_ATTEMPTS);
    Ok(night)
}

fn title(date: &str, now: Moment) -> String {
    let Ok(date) = date.parse::<Date>() else { return date.to_owned() };
    let today = now.datetime().date();
    match date.duration_until(today).as_hours() / 24 {
        0 => "Today and tonight".to_owned(),
        1 => "Last night".to_owned(),
        _ if date.year() == today.year() => date.strftime("Night of %A %-d %B").to_string(),
        _ => date.strftime("Night of %A %-d %B %Y").to_string(),
    }
}

/// Round times on the workspace's clock that hold all `spans`, and the step between marks.
fn axis(scope: &Scope, spans: &[Range<Timestamp>]) -> (Range<Timestamp>, SignedDuration) {
    let first = spans.first().map_or(scope.now.timestamp(), |span| span.start);
    let last = spans.iter().map(|span| span.end).max().unwrap_or(first);
    let length = last.duration_since(first).min(LONGEST_AXIS).as_secs().max(0) + 1;
    let local = first.as_second() + i64::from(scope.zoned(first).offset().seconds());
    let lead = |step: i64| local.rem_euclid(step);
    let steps_for = |step: i64| (lead(step) + length + step - 1) / step;
    let mut steps = STEPS.into_iter().map(|minutes| minutes * 60);
    let step = steps.find(|step| steps_for(*step) < MAX_MARKS).unwrap_or(LONGEST_AXIS.as_secs());
    let at = |second| Timestamp::from_second(second).unwrap_or(first);
    let start = first.as_second() - lead(step);
    (at(start)..at(start + steps_for(step) * step), SignedDuration::from_secs(step))
}

/// For each of `spans`, which are in the order of their starts, the first lane that is free.
fn lanes(spans: &[Range<Timestamp>]) -> Vec<usize> {
    let mut ends: Vec<Timestamp> = Vec::new();
    let mut lanes = Vec::new();
    for span in spans {
        let lane = ends.iter().position(|end| *end <= span.start).unwrap_or(ends.len());
        if lane == ends.len() {
            ends.push(span.end);
        }
        ends[lane] = span.end;
        lanes.push(lane);
    }
    lanes
}
