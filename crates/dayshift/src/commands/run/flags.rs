//! The flags of `dayshift run`.

use std::ffi::OsString;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction, Command, value_parser};
use jiff::SignedDuration;

/// The argument that holds all after `--`.
pub(super) const COMMAND: &str = "COMMAND";

pub(crate) fn define(command: Command) -> Command {
    let text = |name: &'static str, kind: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .value_name(kind)
            .help(help)
            .value_parser(NonEmptyStringValueParser::new())
    };
    let count =
        |name, help| text(name, "COUNT", help).value_parser(value_parser!(u16).range(1..=256));
    // With `=false`, it overrules the settings.
    let switch = |name, help| {
        let flag = text(name, "BOOL", help).value_parser(value_parser!(bool));
        flag.num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .hide_possible_values(true)
    };
    command
        .about("Have agents work the queue, each in a worktree, and land their checked work")
        .after_help(
            "Examples:\n  dayshift run --workers 4 --agent codex --check 'cargo test'\n  \
             dayshift run --check ./test.sh -- my-agent --flag\n\n\
             run.json in the data folder can hold these flags, for all workspaces or for one.",
        )
        .args([
            text("agent", "NAME", "claude, codex, gemini or opencode, and any flags for it. Repeat it for those that take over at a usage limit")
                .action(ArgAction::Append),
            count("workers", "How many agents work at once [default: 1]"),
            text("setup", "CMD", "A shell line that prepares a worktree"),
            text("check", "CMD", "A shell line that must pass before anything lands"),
            count("checks", "How many checks run at once [default: 3]"),
            switch("keep-ignored", "Keep files that git ignores, such as builds, from one TODO to the next"),
            text("into", "BRANCH", "Where work lands [default: dayshift/landed]"),
            text("push", "REMOTE", "Land on that remote's branch"),
            switch("review", "Work that has passed waits for a person before it lands"),
            count("max-waiting", "Start no agent while so many TODOs wait for review or cannot land [default: 10]"),
            text("label", "LABEL", "Only TODOs with this label"),
            text("until", "TIME", "Start no agent after this, such as 7am"),
            text("hours", "HOURS", "Start agents only in these, such as 22:00-06:00 or \"Mon-Fri 9-17\""),
            text("max-tokens", "COUNT", "Start no agent once so many are used, such as 500k or 20M").value_parser(tokens),
            text("timeout", "DURATION", "How long an agent or a check may take, such as 20m [default: 1h]").value_parser(duration),
            switch("watch", "Stay for more work once the queue is finished"),
            Arg::new(COMMAND)
                .num_args(1..)
                .last(true)
                .value_parser(value_parser!(OsString))
                .help("Any other agent. It reads its prompt on standard input"),
        ])
}

fn tokens(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replace([',', '_'], "").to_lowercase();
    let (number, unit) = match text.split_at_checked(text.len().saturating_sub(1)) {
        Some((number, "k")) => (number, 1e3),
        Some((number, "m")) => (number, 1e6),
        _ => (&*text, 1.0),
    };
    let count = number.trim().parse::<f64>().ok().map(|number| number * unit);
    let count = count.filter(|count| (1.0..1e15).contains(count) && count.fract() < 1e-3);
    count.map(|count| count as u64).ok_or("expected a whole number above 0, such as 500k or 20M")
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let text = text.trim();
    let duration = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => text.parse::<SignedDuration>().ok().and_then(|it| it.try_into().ok()),
    };
    duration.filter(|it| !it.is_zero()).ok_or("expected a length of time, such as 90s, 20m or 2h")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lengths_are_read_as_people_type_them() {
        for (text, count) in [("900", 900), ("500k", 500_000), ("1.5M", 1_500_000), ("2,000", 2000)]
        {
            assert_eq!(tokens(text), Ok(count));
        }
        for (text, seconds) in [("90", 90), ("20m", 1200), ("1h 30m", 5400), ("2 hours", 7200)] {
            assert_eq!(duration(text), Ok(Duration::from_secs(seconds)));
        }
        for text in ["", "0", "-5", "NaN", "1e99", "soon", "é"] {
            assert!(tokens(text).is_err() && duration(text).is_err(), "{text}");
        }
        assert!(tokens("1.5").is_err());
    }
}
