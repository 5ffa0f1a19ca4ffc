//! What a question about the queue asks. People word these so freely that they are told by what
//! they mention, and not by the shape of the sentence.

use std::ops::Range;

use dayshift_api::time::Prefer;
use dayshift_api::work::Priority;
use dayshift_views::spoken;
use jiff::civil::Date;
use jiff::{Span, ToSpan};

use super::{Conversation, dictation};
use crate::language::grammar::{self, take};
use crate::language::words::Word;
use crate::language::{dates, number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Triage,
    Agents,
    Overdue,
    Next,
    Oldest,
    Newest,
    Finished,
    Cancelled,
    Blocked,
    Due,
    Summary,
    Open,
}

/// What is looked for, in order: the first that is found is the topic.
const TOPICS: [(&str, Topic); 12] = [
    ("about_triage", Topic::Triage),
    ("about_overdue", Topic::Overdue),
    ("about_finished", Topic::Finished),
    ("about_cancelled", Topic::Cancelled),
    ("about_agents", Topic::Agents),
    ("about_oldest", Topic::Oldest),
    ("about_newest", Topic::Newest),
    ("about_next", Topic::Next),
    ("about_blocked", Topic::Blocked),
    ("about_due", Topic::Due),
    ("about_summary", Topic::Summary),
    ("about_open", Topic::Open),
];

/// Some days, and their name in a reply.
pub(super) struct Period {
    pub(super) first: Date,
    pub(super) last: Date,
    pub(super) name: String,
    /// Whether it takes in all that came before, as "by Friday" does.
    pub(super) is_open: bool,
}

/// What a sentence mentions.
pub(super) struct Asked {
    pub(super) topic: Option<Topic>,
    pub(super) period: Option<Period>,
    pub(super) priorities: Vec<Priority>,
    pub(super) counts: bool,
    /// Whether it has a word such as "overdue", which unlike "late" is only said of work.
    is_about_work: bool,
    /// The words that are left over, which may name a TODO.
    pub(super) others: Vec<Word>,
}

impl Asked {
    /// Whether it mentions nothing that could not be said of one TODO.
    pub(super) fn is_empty_but_for_status(&self) -> bool {
        !self.counts
            && !matches!(
                self.topic,
                Some(Topic::Triage | Topic::Next | Topic::Oldest | Topic::Newest)
            )
    }

    /// Whether its leftover words may be all that matters, as in "the certificate, done?".
    pub(super) fn may_be_about_one(&self) -> bool {
        matches!((self.topic, &self.period), (None | Some(Topic::Finished), None)) && !self.counts
    }

    /// Whether its leftover words show that it asks something else, as in "the next train".
    pub(super) fn strays(&self) -> bool {
        let unknown = self.unknown();
        let allowed = if self.is_about_work { 2 } else { usize::from(self.period.is_some()) };
        unknown.len() > allowed || grammar::find("off_topic", &unknown).is_some()
    }

    /// Whether so little is left over that it asks even without the shape of a question.
    pub(super) fn is_terse(&self) -> bool {
        self.unknown().len() < 2
    }

    fn unknown(&self) -> Vec<Word> {
        let mut words = self.others.clone();
        take("filler", &mut words);
        words
    }

    pub(super) fn is_about_something(&self) -> bool {
        self.topic.is_some() || self.period.is_some()
    }
}

impl Conversation<'_> {
    pub(super) fn asked(&self, words: &[Word]) -> Asked {
        let is_about_work = grammar::find("about_work", words).is_some();
        let mut words = words.to_vec();
        take("has_on", &mut words);
        let is_pending = take("about_pending", &mut words);
        let is_past = grammar::find("about_finished", &words).is_some();
        let period = self.take_period(&mut words, is_past);
        let counts = take("about_count", &mut words);
        let mut topic = None;
        for (rule, found) in TOPICS {
            // Every topic's words are taken out, though only the first counts.
            if take(rule, &mut words) {
                topic.get_or_insert(found);
            }
        }
        let topic = topic.or(is_pending.then_some(Topic::Open));
        let priorities = match dictation::priority_in(&words) {
            _ if grammar::find("about_pressing", &words).is_some() => {
                vec![Priority::Critical, Priority::High]
            }
            priority => priority.into_iter().collect(),
        };
        take("about_level", &mut words);
        take("idle", &mut words);
        Asked { topic, period, priorities, counts, is_about_work, others: words }
    }

    fn take_period(&self, words: &mut Vec<Word>, is_past: bool) -> Option<Period> {
        let today = self.today;
        let plus = |day: Date, span: Span| day.saturating_add(span);
        let monday = plus(today, (-i64::from(today.weekday().to_monday_zero_offset())).days());
        let week = |weeks: i64| (plus(monday, weeks.weeks()), plus(monday, (weeks * 7 + 6).days()));
        let month = |day: Date| (day.first_of_month(), day.last_of_month());
        if grammar::find("other_period", words).is_some() {
            return None;
        }
        if take("this_year", words) {
            let name = if is_past { "this year" } else { "by the end of the year" }.to_owned();
            let first = today.first_of_year();
            let last = today.last_of_year();
            return Some(Period { first, last, name, is_open: true });
        }
        let named = [
            ("next_week", "next week", week(1)),
            ("last_week", "last week", week(-1)),
            ("this_week", "this week", week(0)),
            ("next_month", "next month", month(plus(today, 1.month()))),
            ("last_month", "last month", month(plus(today, -1.month()))),
            ("this_month", "this month", month(today)),
        ];
        let spans = dates::spans(words, true);
        // "Friday next week" is a day.
        let has_day = spans.iter().any(|span| span.is_sure && span.phrase.contains("day "));
        let found = named.into_iter().find(|(rule, ..)| !has_day && take(rule, words));
        if let Some((_, name, (first, last))) = found {
            let first = if is_past || last < today { first } else { first.max(today) };
            return Some(Period { first, last, name: name.to_owned(), is_open: false });
        }
        if let Some(range) = grammar::find("next_days", words) {
            let count = &words[range.start + 1..range.end - 1];
            let vague = if count.iter().any(|word| word.text == "couple") { 2 } else { 3 };
            let unit = if words[range.end - 1].text == "weeks" { 7 } else { 1 };
            let days = number::of_words(count).unwrap_or(vague).saturating_mul(unit).min(31) as i64;
            words.drain(range);
            let last = plus(today, days.days());
            let name = format!("in the next {days} days");
            return Some(Period { first: today, last, name, is_open: false });
        }
        let has_date = spans.iter().any(|span| span.is_sure);
        if let Some((at, number)) = dates::whole_month(words).filter(|_| !has_date) {
            let ahead = i64::from(number - today.month()).rem_euclid(12);
            let months = if is_past && ahead > 0 { ahead - 12 } else { ahead };
            let (first, last) = month(plus(today, months.months()));
            words.drain(at..at + 2);
            let name = format!("in {}", first.strftime("%B"));
            return Some(Period { first, last, name, is_open: false });
        }
        let (range, day) = self.day_in(words, is_past)?;
        let leads = |rule| grammar::trailing(rule, &words[..range.start]) > 0;
        let rest = &words[range.end..];
        if grammar::leading("range_joiner", rest) == 1
            && let Some((second, other)) = self.day_in(&rest[1..], is_past)
            && second.start == 0
        {
            // On a Wednesday, "from Monday to Friday" ends after that Monday.
            let wraps = other < day && !is_past && leads("range_opener");
            let other = if wraps { plus(other, 1.week()) } else { other };
            let first = day.min(other);
            let last = day.max(other).min(plus(first, 31.days()));
            words.drain(range.start..range.end + 1 + second.end);
            let name = format!("from {} to {}", self.say_day(first), self.say_day(last));
            return Some(Period { first, last, name, is_open: false });
        }
        if !is_past && leads("after_day") {
            words.drain(range.start - 1..range.end);
            let name = format!("in the week after {}", self.say_day(day));
            let first = plus(day, 1.day());
            let last = plus(day, 1.week());
            return Some(Period { first, last, name, is_open: false });
        }
        let is_open = grammar::trailing("until", &words[..range.start]) > 0;
        let is_weekend = words[range.clone()].iter().any(|word| word.text == "weekend");
        words.drain(range.start - usize::from(is_open)..range.end);
        let on = if spoken::near_day(day, today).is_some() { "" } else { "on " };
        let (first, last, name) = match (is_open, is_past) {
            (true, true) => (day, today, format!("since {}", self.say_day(day))),
            (true, false) => (day, day, format!("by {}", self.say_day(day))),
            _ if is_weekend => {
                (day, plus(day, 1.day()), format!("on the weekend of {}", spoken::date(day, today)))
            }
            _ => (day, day, format!("{on}{}", self.say_day(day))),
        };
        Some(Period { first, last, name, is_open })
    }

    /// The longest run of `words` that names a day.
    fn day_in(&self, words: &[Word], is_past: bool) -> Option<(Range<usize>, Date)> {
        let prefer = if is_past { Prefer::Past } else { Prefer::Future };
        let spans = dates::spans(words, true).into_iter();
        spans.filter(|it| it.is_sure || it.phrase.contains(' ')).take(30).find_map(|span| {
            let is_place = grammar::leading("place_noun", &words[span.range.end..]) > 0
                || span.phrase.ends_with(" one");
            let parsed = self
                .read_in(&self.zone, &span.phrase, prefer)
                .filter(|_| span.is_sure || !is_place)?;
            Some((span.range, parsed.iso.datetime().date()))
        })
    }
}
