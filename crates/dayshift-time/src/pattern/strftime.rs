//! strftime patterns, as C, Python and `date` read them.

use jiff::ZonedDateTime;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};

use super::mistakes::refusal;
use crate::{Result, text};

/// Whether some `%` starts a directive. One that does not is plain text in a date-fns pattern.
pub(super) fn is_pattern(pattern: &str) -> bool {
    pattern.split('%').skip(1).any(|after| {
        let name = after.trim_start_matches(|c: char| c.is_ascii_digit() || "-_^#:.".contains(c));
        name.starts_with(|c: char| c.is_ascii_alphabetic())
    })
}

pub(super) fn format(moment: &ZonedDateTime, pattern: &str) -> Result<String> {
    // Python's `%f` has six digits and Ruby's `%L` three, where jiff would drop trailing zeros.
    let fixed = |part: &str| part.replace("%f", "%6f").replace("%L", "%3f");
    let directives = pattern.split("%%").map(fixed).collect::<Vec<_>>().join("%%");
    let config = Config::new().custom(PosixCustom::new());
    BrokenDownTime::from(moment).to_string_with_config(&config, directives).map_err(|cause| {
        let cause = cause.to_string();
        let message = format!(
            "The strftime pattern {} cannot be used: {}",
            text::quoted(pattern),
            cause.escape_debug()
        );
        refusal(message).with_hint("Write directives as in \"%Y-%m-%d %H:%M:%S\", and %% for %")
    })
}
