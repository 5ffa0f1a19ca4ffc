//! What the program decides for the time tools.

use std::path::PathBuf;

use jiff::tz::TimeZone;

/// The settings of the time tools, which read no environment variable themselves.
#[derive(Clone, Debug)]
pub struct TimeSettings {
    /// The zone of a call that names none, ahead of the host's.
    pub default_timezone: Option<String>,
    /// Finds the host's zone. It is called at most once, and only if needed.
    pub host_timezone: fn() -> Option<TimeZone>,
    /// The variable `TZ`, which is read as any zone's name if the host finds no zone.
    pub tz_variable: Option<String>,
    /// The host's folder of zone rules, which are used if they are newer than those built in.
    pub zoneinfo: Option<PathBuf>,
    /// Whether an invalid zone means UTC with a warning, instead of an error.
    pub timezone_fallback: bool,
    /// The user's own holiday calendars: each a name and an .ics file, read when first named.
    pub calendars: Vec<(String, PathBuf)>,
    /// Which source was built.
    pub build: Build,
}

impl Default for TimeSettings {
    fn default() -> Self {
        Self {
            default_timezone: None,
            host_timezone: || None,
            tz_variable: None,
            zoneinfo: None,
            timezone_fallback: false,
            calendars: Vec::new(),
            build: Build::default(),
        }
    }
}

/// Which source a program was built from, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build {
    /// The commit.
    pub revision: Option<&'static str>,
    /// The branch.
    pub branch: Option<&'static str>,
    /// Whether there were uncommitted changes.
    pub dirty: bool,
}
