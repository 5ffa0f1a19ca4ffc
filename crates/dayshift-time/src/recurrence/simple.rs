//! Daily, weekly, monthly and yearly schedules, with no rule language.

use jiff::ZonedDateTime;
use jiff::civil::Time;

use super::days::NthWeekday;
use super::rule::{Clock, Frequency, Rule};
use super::{Recurrence, invalid};
use crate::{Error, ErrorKind, Result, Warnings, text};

/// A daily, weekly, monthly or yearly schedule. What is not set comes from its start.
///
/// ```
/// use dayshift_time::{Warnings, jiff::ZonedDateTime, recurrence::Simple};
///
/// let now: ZonedDateTime = "2026-04-01T12:00[UTC]".parse()?;
/// let mut warnings = Warnings::new();
/// let rent = Simple::new("monthly")?.day_of_month(31)?.starting(&now, &mut warnings);
/// let next = rent.after(now.timestamp(), 1, &mut warnings)?;
/// assert_eq!(next[0].date().to_string(), "2026-04-30");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simple {
    frequency: Frequency,
    weekday: Option<i64>,
    month_day: Option<i64>,
    month: Option<i64>,
    time: Option<Time>,
}

impl Simple {
    /// The pattern `daily`, `weekly`, `monthly` or `yearly`, in any letter case.
    pub fn new(pattern: &str) -> Result<Self> {
        let frequency = match pattern.trim().to_ascii_lowercase().as_str() {
            "daily" => Frequency::Daily,
            "weekly" => Frequency::Weekly,
            "monthly" => Frequency::Monthly,
            "yearly" | "annually" => Frequency::Yearly,
            _ => {
                return Err(invalid(format!("{} is not a pattern", text::quoted(pattern)))
                    .with_hint("Use daily, weekly, monthly or yearly, or give an RRULE or cron"));
            }
        };
        Ok(Self { frequency, weekday: None, month_day: None, month: None, time: None })
    }

    /// Sets a weekly pattern's day, from 0 for Sunday to 6 for Saturday.
    pub fn day_of_week(self, day: i64) -> Result<Self> {
        if !(0..=6).contains(&day) {
            let error = Error::new(ErrorKind::InvalidDayOfWeek, format!("{day} is not a weekday"));
            return Err(error.with_hint("Use 0 for Sunday to 6 for Saturday"));
        }
        Ok(Self { weekday: Some((day + 6) % 7), ..self })
    }

    /// Sets a monthly or yearly pattern's day, or -1 for the last. Shorter months use their last.
    pub fn day_of_month(self, day: i64) -> Result<Self> {
        if !matches!(day, -1 | 1..=31) {
            let message = format!("{day} is not a day of the month");
            return Err(Error::new(ErrorKind::InvalidDayOfMonth, message)
                .with_hint("Use 1 to 31, or -1 for the last day"));
        }
        Ok(Self { month_day: Some(day), ..self })
    }

    /// Sets a yearly pattern's month, from 1 to 12.
    pub fn month(self, month: i64) -> Result<Self> {
        if !(1..=12).contains(&month) {
            return Err(invalid(format!("{month} is not a month")).with_hint("Use 1 to 12"));
        }
        Ok(Self { month: Some(month), ..self })
    }

    /// Sets the time of day. Without it a monthly pattern uses midnight, and others the start's.
    #[must_use]
    pub fn time(self, time: Time) -> Self {
        Self { time: Some(time), ..self }
    }

    /// The schedule from `start` on, in its zone. Settings that the pattern has no use for are
    /// named in `warnings`.
    pub fn starting(self, start: &ZonedDateTime, warnings: &mut Warnings) -> Recurrence {
        let is = |frequency| self.frequency == frequency;
        for (setting, is_used, name) in [
            (self.weekday, is(Frequency::Weekly), "day of the week"),
            (self.month_day, self.frequency >= Frequency::Monthly, "day of the month"),
            (self.month, is(Frequency::Yearly), "month"),
        ] {
            if setting.is_some() && !is_used {
                warnings.add(format!("The {name} was ignored: this pattern has no use for it"));
            }
        }
        let usual = if is(Frequency::Monthly) { Time::MIN } else { start.time() };
        let time = self.time.unwrap_or(usual);
        let mut rule = Rule::new(self.frequency, start.date().to_datetime(Time::MIN));
        rule.clock = Clock {
            hours: vec![time.hour().into()],
            minutes: vec![time.minute().into()],
            seconds: vec![time.second().into()],
        };
        if is(Frequency::Weekly) {
            let own = start.weekday().to_monday_zero_offset().into();
            rule.days.weekdays = vec![NthWeekday::each(self.weekday.unwrap_or(own))];
        }
        if self.frequency >= Frequency::Monthly {
            rule.days.month_days = vec![self.month_day.unwrap_or(start.day().into())];
            rule.days.clamp = true;
        }
        if is(Frequency::Monthly) && self.month_day.is_none() {
            warnings.add("No day of the month was given, so the start's was used");
        }
        if is(Frequency::Yearly) {
            rule.days.months = vec![self.month.unwrap_or(start.month().into())];
            if self.month.or(self.month_day).is_none() {
                // An anniversary: the start's own day is not one, whatever the time.
                rule.start = start.date().to_datetime(time);
                rule.start = rule.start.saturating_add(jiff::SignedDuration::from_secs(1));
            }
        }
        Recurrence::of(rule, start.time_zone().clone())
    }
}
