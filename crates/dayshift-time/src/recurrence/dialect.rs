//! The schedulers whose lines can be read.

use std::fmt;
use std::str::FromStr;

use crate::{Error, ErrorKind, text};

/// Whose rules a cron line follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Vixie cron, with the common `L`, `W`, `#` and seconds.
    Unix,
    /// A CronJob, and other users of Go's robfig/cron.
    Kubernetes,
    /// Java's Quartz scheduler.
    Quartz,
    /// Amazon EventBridge.
    Aws,
    /// Spring's `@Scheduled`, from version 5.3.
    Spring,
    /// A systemd timer's `OnCalendar`.
    Systemd,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: [Self; 6] =
        [Self::Unix, Self::Kubernetes, Self::Quartz, Self::Aws, Self::Spring, Self::Systemd];

    /// The name by which callers choose it, such as `aws`.
    pub fn name(self) -> &'static str {
        self.spellings().0
    }

    /// Its name as an argument, its name in a sentence, and what else it is called.
    fn spellings(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Unix => ("unix", "Vixie cron", &["vixie", "posix"]),
            Self::Kubernetes => ("kubernetes", "Kubernetes", &["k8s"]),
            Self::Quartz => ("quartz", "Quartz", &[]),
            Self::Aws => ("aws", "AWS", &["eventbridge", "cloudwatch"]),
            Self::Spring => ("spring", "Spring", &[]),
            Self::Systemd => ("systemd", "systemd", &[]),
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(|it| is_it(&it.name()) || it.spellings().2.iter().any(is_it))
    }

    /// How its lines are written, for a hint.
    pub(super) fn layout(self) -> &'static str {
        match self {
            Self::Unix => {
                "Write minute, hour, day of the month, month and weekday, as in \
                 \"30 9 * * MON-FRI\", or paste a Quartz, Spring, AWS or systemd schedule"
            }
            Self::Kubernetes => {
                "Kubernetes has minute, hour, day of the month, month and weekday, as in \
                 \"30 9 * * MON-FRI\""
            }
            Self::Quartz => {
                "Quartz has second, minute, hour, day of the month, month, weekday and an \
                 optional year, as in \"0 30 9 ? * MON-FRI\""
            }
            Self::Aws => {
                "AWS has minute, hour, day of the month, month, weekday and year, as in \
                 \"cron(30 9 ? * MON-FRI *)\""
            }
            Self::Spring => {
                "Spring has second, minute, hour, day of the month, month and weekday, as in \
                 \"0 30 9 * * MON-FRI\""
            }
            Self::Systemd => {
                "systemd has weekdays, date, time and zone, each optional, as in \
                 \"Mon..Fri *-*-* 09:30:00 Europe/Paris\""
            }
        }
    }

    /// Whether it counts weekdays from 1 for Sunday, and needs a `?` in one day field.
    pub(super) fn is_quartz_like(self) -> bool {
        matches!(self, Self::Quartz | Self::Aws)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.spellings().1)
    }
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name.trim()).ok_or_else(|| {
            let message = format!("{} is not a dialect", text::quoted(name));
            Error::new(ErrorKind::InvalidArgument, message)
                .with_hint("Use unix, kubernetes, quartz, aws, spring or systemd")
        })
    }
}
