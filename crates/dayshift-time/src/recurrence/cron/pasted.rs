//! Finding schedules in what people paste: a crontab, a manifest, a timer unit or a line of code.

use super::detect::is_command;
use crate::Warnings;
use crate::recurrence::Dialect;

/// Each opening quote, and its closing one.
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];

/// How the keys that hold a schedule end, in lower case and with no punctuation.
const SCHEDULE_KEYS: [&str; 6] =
    ["cron", "crontab", "schedule", "cronexpression", "scheduleexpression", "scheduleinterval"];

/// A timer's settings that move its runs or add others, at times that no calendar knows.
const TIMER_EXTRAS: [&str; 6] = [
    "RandomizedDelaySec",
    "OnActiveSec",
    "OnBootSec",
    "OnStartupSec",
    "OnUnitActiveSec",
    "OnUnitInactiveSec",
];

/// One schedule, and the zone that the text around it names.
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub zone: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct Pasted<'a> {
    pub lines: Vec<Line<'a>>,
    /// The dialect that the text around the schedules points to.
    pub dialect: Option<Dialect>,
    /// Whether they are `- cron:` items, as in GitHub Actions and Azure Pipelines.
    pub is_workflow: bool,
    /// Whether a timer counts from an event, such as the boot.
    pub has_timer_extras: bool,
    /// The zone that was last named.
    zone: Option<&'a str>,
}

impl<'a> Pasted<'a> {
    pub fn read(text: &'a str, warnings: &mut Warnings) -> Self {
        let mut pasted = Self::default();
        let mut bare = Vec::new();
        for line in text.lines().map(str::trim) {
            if line.is_empty() || ["#", ";", "//", "```"].iter().any(|it| line.starts_with(it)) {
                continue;
            }
            let text = match quoted(line) {
                Some((inside, after)) if matches!(without_comment(after), "" | ",") => inside,
                _ => without_comment(line),
            };
            // A crontab's command may hold anything, so it is not searched for keys.
            if starts_like_a_schedule(text) || !pasted.read_keys(text, warnings) {
                bare.push(Line { text, zone: pasted.zone });
            }
        }
        // In a file with keys, the lines that have none are about something else.
        if pasted.lines.is_empty() && !pasted.has_timer_extras {
            pasted.lines = bare;
        }
        pasted
    }

    /// Takes what matters from a line's keys, and says whether it has any.
    fn read_keys(&mut self, line: &'a str, warnings: &mut Warnings) -> bool {
        let is_annotation = line.starts_with("@Scheduled");
        if is_annotation {
            self.dialect = Some(Dialect::Spring);
        } else if line.starts_with("kubectl ") {
            self.dialect = Some(Dialect::Kubernetes);
        }
        self.is_workflow |= line.starts_with("- cron:");
        let mut rest = line;
        let mut has_keys = false;
        while let Some((written, after)) = next_key(rest) {
            has_keys = true;
            if let Some((call, after)) = aws_call_at(rest, written, after) {
                self.lines.push(Line { text: call, zone: self.zone });
                rest = after;
                continue;
            }
            rest = after;
            let mut key = written.to_ascii_lowercase();
            key.retain(|c| c.is_ascii_alphanumeric());
            let named = Dialect::named(&key).or((key == "oncalendar").then_some(Dialect::Systemd));
            if named.is_some() || SCHEDULE_KEYS.iter().any(|end| key.ends_with(end)) {
                // `schedule: {cron: ...}` and `schedule(cron("..."))` hold their lines further in.
                let is_call = next_key(after).is_some_and(|(_, inner)| quoted(inner).is_some())
                    && after.starts_with(char::is_alphabetic);
                if !is_call && !after.starts_with(['{', '[']) {
                    let (text, after) = value(after);
                    self.add_schedule(written, named, text);
                    rest = after;
                }
            } else if key.contains("timezone")
                || matches!(written, "CRON_TZ" | "TZ")
                || (key == "zone" && is_annotation)
            {
                let (name, after) = value(after);
                self.name_zone(name);
                rest = after;
            } else if key == "kind" && after.trim_start_matches('"').starts_with("CronJob") {
                self.dialect = Some(Dialect::Kubernetes);
            } else if TIMER_EXTRAS.contains(&written) {
                self.has_timer_extras = true;
                warnings.add(format!("{written} was left out: only OnCalendar names times"));
            } else if key == "description" {
                break;
            }
        }
        has_keys
    }

    fn add_schedule(&mut self, written: &str, named: Option<Dialect>, text: &'a str) {
        let is_quartz = written.contains("quartz")
            || (written.ends_with("cronSchedule") && is_seconds_first(text));
        self.dialect = named.or(self.dialect).or(is_quartz.then_some(Dialect::Quartz));
        if !text.is_empty() {
            self.lines.push(Line { text, zone: self.zone });
        } else if named == Some(Dialect::Systemd) {
            // An empty OnCalendar cancels those before it.
            self.lines.clear();
        }
    }

    /// A zone's key may come before its schedule's or after it.
    fn name_zone(&mut self, name: &'a str) {
        let zone = Some(name).filter(|name| !name.is_empty());
        let earlier = std::mem::replace(&mut self.zone, zone);
        if let Some(last) = self.lines.last_mut().filter(|last| last.zone == earlier) {
            last.zone = zone;
        }
    }
}

/// The zone that stands before or after a line, and the line without it.
pub(super) fn split_zone(line: &str) -> (Option<&str>, &str) {
    let Some((before, last)) = line.rsplit_once(char::is_whitespace) else { return (None, line) };
    let name = last.trim_matches(['(', ')']);
    let is_iana = name.split_once('/').is_some_and(|(region, city)| {
        region.starts_with(char::is_uppercase) && city.starts_with(char::is_alphabetic)
    });
    let fields = if line.starts_with('@') { 1 } else { 5 };
    let has_command = || before.split_whitespace().skip(fields).any(is_command);
    match zone_prefix(line) {
        (None, _) if (is_iana || name.eq_ignore_ascii_case("UTC")) && !has_command() => {
            (Some(name), before.trim_end())
        }
        prefixed => prefixed,
    }
}

fn zone_prefix(line: &str) -> (Option<&str>, &str) {
    let prefixed = after_prefix(line, "CRON_TZ=").or_else(|| after_prefix(line, "TZ="));
    match prefixed.and_then(|rest| rest.split_once(char::is_whitespace)) {
        Some((name, rest)) => (Some(value(name).0), rest.trim_start()),
        None => (None, line),
    }
}

/// The name and the inside of `cron(...)`, `rate(...)` or `at(...)`.
pub(super) fn aws_call(line: &str) -> Option<(&'static str, &str)> {
    ["cron", "rate", "at"].into_iter().find_map(|name| {
        let inside = after_prefix(line, name)?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
        // Jenkins and many libraries have a `cron("...")` too.
        quoted(inside).is_none().then_some((name, inside.trim()))
    })
}

/// The AWS call that starts at `key` in `text`, and what follows it. `after` follows the key.
fn aws_call_at<'a>(text: &'a str, key: &str, after: &'a str) -> Option<(&'a str, &'a str)> {
    let is_inside = after.starts_with(|c: char| c.is_ascii_digit() || c == '*');
    let before = text[..text.len() - after.len()].strip_suffix('(')?.strip_suffix(key)?;
    let (call, after) = text[before.len()..].split_at(key.len() + after.find(')')? + 2);
    (is_inside && aws_call(call).is_some()).then_some((call, after))
}

/// What follows `prefix`, which may be in any letter case.
pub(super) fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Helm charts call a line of five fields `cronSchedule` too.
fn is_seconds_first(line: &str) -> bool {
    line.split_whitespace().count() > 5
}

fn starts_like_a_schedule(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit() || "*?/".contains(c))
        || (line.starts_with('@') && !line.contains('('))
        || zone_prefix(line).0.is_some()
        || aws_call(split_zone(line).1).is_some()
}

/// The first key in `text`, and what follows its `:`, `=`, `(` or `>`. A flag needs only a space.
fn next_key(mut text: &str) -> Option<(&str, &str)> {
    let is_in_key = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    loop {
        text = &text[text.find(is_in_key)?..];
        let (key, after) = text.split_at(text.find(|c| !is_in_key(c)).unwrap_or(text.len()));
        text = after;
        if !key.trim_start_matches(['-', '.']).starts_with(char::is_alphabetic) {
            continue;
        }
        let after = after.trim_start_matches(['"', '\'']).trim_start();
        match after.strip_prefix([':', '=', '(', '>']) {
            Some(after) => return Some((key, after.trim_start())),
            None if key.starts_with("--") => return Some((key, after)),
            None => {}
        }
    }
}

/// The value at the start of `text`, and what follows it.
fn value(text: &str) -> (&str, &str) {
    quoted(text).unwrap_or_else(|| {
        // A closing tag or the next flag ends one that has no quotes.
        let (value, after) = text.split_at(text.find(" --").unwrap_or(text.len()));
        (value.split("</").next().unwrap_or(value).trim(), after)
    })
}

/// What is inside the quotes at the start of `text`, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let inside = |&(open, close): &(char, char)| text.strip_prefix(open)?.split_once(close);
    QUOTES.iter().find_map(inside).map(|(inside, after)| (inside.trim(), after))
}

/// The `#` of `FRI#3` has no space before it.
fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| line[..at].ends_with(char::is_whitespace);
    let end = line.match_indices('#').find(starts_comment).map_or(line.len(), |(at, _)| at);
    line[..end].trim_end().trim_end_matches(';')
}
