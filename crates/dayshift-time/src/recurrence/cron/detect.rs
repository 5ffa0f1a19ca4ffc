//! Which dialect a line of cron fields is in, and what to say where that is open.

use super::field::WEEKDAYS;
use super::fields::{self, Fields};
use super::unreadable;
use crate::recurrence::rule::Rule;
use crate::recurrence::{Dialect, invalid, words};
use crate::text::quoted;
use crate::{Result, Warnings};

pub(super) fn read(line: &str, dialect: Option<Dialect>, warnings: &mut Warnings) -> Result<Rule> {
    let upper = without_command(line, warnings).to_ascii_uppercase();
    if upper.starts_with('@') {
        return read_macro(&upper, dialect.unwrap_or(Dialect::Unix), warnings);
    }
    let words: Vec<&str> = upper.split_whitespace().collect();
    let fields_of = |it| Fields::of(&words, it).ok_or_else(|| unreadable(line, dialect));
    if let Some(dialect) = dialect {
        return fields_of(dialect)?.read(warnings);
    }
    let unix = fields_of(Dialect::Unix)?;
    let dialect = match words[..] {
        [_, _, _, _, _] => return read_five(unix, warnings),
        [_, _, "?", _, _, _] | [_, _, _, _, "?", _] => Dialect::Aws,
        [_, _, _, "?", _, _] | [_, _, _, _, _, "?"] => {
            return read_quartz_or_spring(unix, line, warnings);
        }
        [_, _, _, _, _, last] if is_year(last) => Dialect::Aws,
        [_, _, _, _, _, _] => Dialect::Spring,
        _ => Dialect::Quartz,
    };
    let mut assumed = Warnings::new();
    match fields_of(dialect)?.read(&mut assumed) {
        Ok(rule) => {
            warnings.add(format!("Read as {}", first_field(dialect)));
            warnings.add_all(&assumed);
            Ok(rule)
        }
        // Many libraries put seconds before Vixie's fields, but with a year some count as Quartz.
        Err(_) if dialect == Dialect::Spring => unix.read(warnings),
        Err(_) if dialect == Dialect::Quartz && unix.has_plain_days() => unix.read(warnings),
        Err(error) => Err(error),
    }
}

fn first_field(dialect: Dialect) -> String {
    let unit = if dialect == Dialect::Aws { "minutes" } else { "seconds" };
    format!("{dialect}, whose first field is {unit}")
}

fn is_year(field: &str) -> bool {
    field.bytes().take_while(u8::is_ascii_digit).count() == 4
}

/// Five fields are Vixie's, with a warning if Kubernetes would run on other days.
fn read_five(fields: Fields<'_>, warnings: &mut Warnings) -> Result<Rule> {
    let rule = fields.read(warnings)?;
    if fields::is_open(fields.weekday) {
        return Ok(rule);
    }
    if fields.month_day == "?" && fields.weekday.contains(|c: char| c.is_ascii_digit()) {
        warnings.add("Weekday 1 was read as Monday; Quartz and AWS count from 1 for Sunday");
    }
    let may_differ = !fields::is_open(fields.month_day) || fields.weekday.contains('/');
    let kubernetes = Fields { dialect: Dialect::Kubernetes, ..fields };
    if may_differ
        && let Ok(other) = kubernetes.read(&mut Warnings::new())
        && !other.days.are_same(&rule.days)
    {
        warnings.add(format!(
            "Read as unix. With dialect kubernetes it runs {}",
            words::on_days(&other.days)
        ));
    }
    Ok(rule)
}

/// Six fields with a `?` suit both, which number their weekdays differently.
fn read_quartz_or_spring(fields: Fields<'_>, line: &str, warnings: &mut Warnings) -> Result<Rule> {
    let read = |dialect| {
        let mut assumed = Warnings::new();
        Fields { dialect, ..fields }.read(&mut assumed).map(|rule| (rule, assumed))
    };
    let ((rule, assumed), dialect) = match (read(Dialect::Quartz), read(Dialect::Spring)) {
        (Ok((quartz, _)), Ok((spring, _))) if !quartz.days.are_same(&spring.days) => {
            let message = format!(
                "{} runs {} in Quartz, but {} in Spring",
                quoted(line),
                words::on_days(&quartz.days),
                words::on_days(&spring.days),
            );
            return Err(invalid(message).with_hint(
                "Give the dialect, quartz or spring, as an argument or before the line \
                 (\"quartz: ...\"), or write the weekdays as names",
            ));
        }
        (Ok(quartz), _) => (quartz, Dialect::Quartz),
        (Err(_), Ok(spring)) => (spring, Dialect::Spring),
        (Err(error), Err(_)) => return Err(error),
    };
    warnings.add(format!("Read as {}", first_field(dialect)));
    warnings.add_all(&assumed);
    Ok(rule)
}

fn read_macro(name: &str, dialect: Dialect, warnings: &mut Warnings) -> Result<Rule> {
    let [hour, month_day, month, weekday] = match name {
        _ if dialect.is_quartz_like() => {
            let message = format!("{dialect} has no shorthand such as {}", quoted(name));
            return Err(invalid(message).with_hint(dialect.layout()));
        }
        "@YEARLY" | "@ANNUALLY" => ["0", "1", "1", "*"],
        "@MONTHLY" => ["0", "1", "*", "*"],
        "@WEEKLY" => ["0", "*", "*", "0"],
        "@DAILY" | "@MIDNIGHT" => ["0", "*", "*", "*"],
        "@HOURLY" => ["*", "*", "*", "*"],
        _ => {
            return Err(invalid(format!("{} names no times on the clock", quoted(name)))
                .with_hint("Use @hourly, @daily, @weekly, @monthly, @yearly or @every 1h30m"));
        }
    };
    let fields =
        Fields { dialect, second: None, minute: "0", hour, month_day, month, weekday, year: "*" };
    fields.read(warnings)
}

/// The schedule of a line from a crontab, whose command starts at the first word that is no field.
fn without_command<'a>(line: &'a str, warnings: &mut Warnings) -> &'a str {
    let fewest = if line.starts_with('@') { 1 } else { 5 };
    let mut rest = line;
    for index in 0..8 {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if index >= fewest && is_command(word) {
            warnings.add(format!("Took {} as the command", quoted(rest)));
            return line[..line.len() - rest.len()].trim_end();
        }
        rest = after.trim_start();
    }
    line
}

/// A mistyped field must not pass for a command, so only a path, a word or shell syntax does.
pub(super) fn is_command(word: &str) -> bool {
    let is_day = |run: &str| {
        let run = run.strip_suffix('l').unwrap_or(run);
        let starts = |name: &&str| super::pasted::after_prefix(name, run).is_some();
        run.is_empty() || (run.len() >= 3 && WEEKDAYS.iter().any(starts))
    };
    let mut runs = word.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty());
    let is_step = word.strip_prefix('/').is_some_and(|step| step.parse::<u16>().is_ok());
    (word.starts_with(['/', '~', '.', '$', '(', '[', '{']) && !is_step)
        || word.contains('=')
        || (word.starts_with(char::is_lowercase) && !runs.any(is_day))
}
