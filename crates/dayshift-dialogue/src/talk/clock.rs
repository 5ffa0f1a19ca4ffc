//! Questions about the time and the date.

use dayshift_api::Timezone;
use dayshift_api::time::{BareTime, Prefer, Time};
use dayshift_views::spoken;

use super::{Conversation, MaybeReply};
use crate::language::grammar::{self, RuleMatch, after, before};
use crate::language::sentence::Sentence;
use crate::language::words::{self, Word};

/// How many readings of a sentence are tried, for each kind of question.
const MAX_READINGS: usize = 8;

const NO_ONES_OFFSET: &str = "+00:01";

impl Conversation<'_> {
    pub(super) fn tell_time(&mut self, said: &Sentence) -> MaybeReply {
        let words = said.bare.as_slice();
        type Reader<'a> = fn(&Conversation<'a>, &RuleMatch, &[Word]) -> Option<String>;
        let kinds: [(&'static str, Reader<'_>); 5] = [
            ("time", Self::time),
            ("convert_time", Self::convert),
            ("time_difference", Self::difference),
            ("days_until", Self::days_until),
            ("date", Self::date),
        ];
        for (rule, read) in kinds {
            let matches = grammar::matches(rule, words);
            if let Some(reply) =
                matches.iter().take(MAX_READINGS).find_map(|it| read(self, it, words))
            {
                self.intent = rule;
                return Ok(Some(reply));
            }
        }
        self.intent = "time";
        if let Some(matched) =
            grammar::matches("time", words).first().filter(|matched| matched.score >= 12)
        {
            let place = spoken::brief(&words::written(matched.slot("place", words)));
            return Ok(Some(format!("I don't know the time in {place}. Try a large city nearby.")));
        }
        // "How long until the release?" asks about a TODO.
        let Some(matched) = grammar::matches("days_until", words).into_iter().next() else {
            return Ok(None);
        };
        let name = before("due_word", matched.slot("when", words));
        self.find_and_advance(crate::state::Draft::new(crate::state::Verb::Describe), name)
            .map(Some)
    }

    /// The time now in the place that `words` name, and " in Tokyo" to say so.
    fn place(&self, words: &[Word]) -> Option<(BareTime, String)> {
        let time =
            |zone: &str| self.client.run(&Time { timezone: Some(Timezone(zone.to_owned())) }).ok();
        if words.is_empty() || grammar::is("here", words) {
            return Some((time(&self.zone)?, String::new()));
        }
        let trimmed = before("zone_noise", after("zone_noise", words));
        [words, trimmed].into_iter().filter(|it| !it.is_empty()).find_map(|words| {
            let name = words::written(words);
            let now = time(&name)?;
            // Of several places with one name, the speaker should hear which was taken.
            let city = now.timezone.rsplit('/').next().unwrap_or_default().replace('_', " ");
            let is_in_doubt =
                now.warnings.iter().any(|it| it.contains("also") || it.contains("Other"));
            let which = if is_in_doubt && !city.eq_ignore_ascii_case(&name) {
                format!(", on {city} time")
            } else {
                String::new()
            };
            Some((now, format!(" in {}{which}", spoken::brief(&name))))
        })
    }

    fn time(&self, matched: &RuleMatch, words: &[Word]) -> Option<String> {
        let (now, place) = self.place(matched.slot("place", words))?;
        let day = if place.is_empty() { String::new() } else { format!(" on {}", now.weekday) };
        Some(format!("It is {}{day}{place}.", spoken::time(now.time.datetime().time())))
    }

    fn difference(&self, matched: &RuleMatch, words: &[Word]) -> Option<String> {
        let (here, base) = self.place(matched.slot("place", words))?;
        let (there, other) = self.place(matched.slot("there", words))?;
        // The two were read a moment apart.
        let seconds = there.time.datetime().duration_since(here.time.datetime()).as_secs();
        let minutes = (seconds + 30).div_euclid(60);
        let [base, other] =
            [base, other].map(|it| if it.is_empty() { " here".to_owned() } else { it });
        Some(match minutes {
            0 => format!("It is the same time{other} as{base}."),
            1.. => format!("It is {} later{other} than{base}.", spoken::minutes(minutes)),
            _ => format!("It is {} earlier{other} than{base}.", spoken::minutes(minutes)),
        })
    }

    fn convert(&self, matched: &RuleMatch, words: &[Word]) -> Option<String> {
        let when = before("here", matched.slot("when", words));
        let there = matched.slot("place", words);
        let moment = self.moment(when, None).filter(|it| it.has_time)?;
        let (target, place) = self.place(there)?;
        let converted = self.read_in(&target.timezone, &moment.iso.to_string(), Prefer::Future)?;
        let place = if place.is_empty() { " your time" } else { &place };
        let said = spoken::brief(&words::written(when));
        let time = spoken::time(converted.iso.datetime().time());
        // A named zone shows only against another offset, and the speaker's may be the same.
        let elsewhere = self.read_in(NO_ONES_OFFSET, &words::joined(when), Prefer::Future);
        let names_a_zone = moment.as_written.or_else(|| elsewhere?.as_written).is_some();
        let own = if names_a_zone { "" } else { " your time" };
        Some(format!("{said}{own} is {time} on {}{place}.", converted.weekday))
    }

    fn days_until(&self, matched: &RuleMatch, words: &[Word]) -> Option<String> {
        let is_past = words.iter().any(|word| word.text == "since");
        let prefer = if is_past { Prefer::Past } else { Prefer::Future };
        let moment = self.moment(matched.slot("when", words), prefer)?;
        let unit = matched.slot("unit", words);
        if grammar::leading("working_time", unit) > 0 {
            return Some("I can't count business days, only days.".to_owned());
        }
        let day = moment.iso.datetime().date();
        let days = self.today.duration_until(day).as_hours() / 24;
        let date = spoken::date(day, self.today);
        let number = days.unsigned_abs();
        let minutes = (moment.unix - self.now) / 60;
        let in_weeks = number >= 7 && words::joined(unit) == "weeks";
        let in_hours = ["hours", "minutes"].contains(&words::joined(unit).as_str());
        let length = if in_weeks {
            format!(
                "{} and {}",
                spoken::count(number / 7, "week"),
                spoken::count(number % 7, "day")
            )
        } else {
            spoken::count(number, "day")
        };
        Some(match days {
            0.. if (days == 0 || in_hours) && moment.has_time && minutes > 0 => {
                format!("{}.", spoken::minutes(minutes))
            }
            0 => format!("That is today, {date}."),
            1.. => format!("{length}, until {date}."),
            _ => format!("That was {length} ago, on {date}."),
        })
    }

    fn date(&self, matched: &RuleMatch, words: &[Word]) -> Option<String> {
        let when = matched.slot("when", words);
        if when.is_empty() {
            let (now, place) = self.place(matched.slot("place", words))?;
            return Some(format!(
                "It is {}{place}.",
                now.time.datetime().strftime("%A, %B %-d, %Y")
            ));
        }
        // "What is next week" asks for a date no more than "what is on Friday" does.
        let names_a_day = grammar::find("asks_for_a_day", words).is_some()
            && grammar::find("about_due", words).is_none();
        let when = Some(when).filter(|_| names_a_day)?;
        let is_past = words.iter().any(|word| word.text == "was" || word.text == "did");
        let moment = self.moment(when, if is_past { Prefer::Past } else { Prefer::Future })?;
        let day = moment.iso.datetime().date();
        let verb = if day < self.today { "was" } else { "is" };
        Some(format!("That {verb} {}.", day.strftime("%A, %B %-d, %Y")))
    }
}
