use jiff::civil::time;

use super::*;

fn pattern(name: &str) -> Simple {
    Simple::new(name).unwrap()
}

#[test]
#[rustfmt::skip]
fn patterns_take_the_rest_from_their_start() -> Result<()> {
    let start = moment("2024-02-29T10:20:30[Europe/Paris]");
    for (simple, expected, warning) in [
        (pattern("Daily"), "2024-03-01T10:20:30 2024-03-02T10:20:30", ""),
        (pattern("daily").time(time(18, 0, 0, 0)), "2024-02-29T18:00:00 2024-03-01T18:00:00", ""),
        (pattern("daily").day_of_week(1)?, "2024-03-01T10:20:30 2024-03-02T10:20:30", "day of the week was ignored"),
        (pattern("weekly"), "2024-03-07T10:20:30 2024-03-14T10:20:30", ""),
        (pattern("weekly").day_of_week(0)?, "2024-03-03T10:20:30 2024-03-10T10:20:30", ""),
        (pattern("monthly"), "2024-03-29T00:00:00 2024-04-29T00:00:00", "the start's was used"),
        (pattern("monthly").day_of_month(31)?, "2024-03-31T00:00:00 2024-04-30T00:00:00", ""),
        (pattern("monthly").day_of_month(-1)?.time(time(17, 0, 0, 0)), "2024-02-29T17:00:00 2024-03-31T17:00:00", ""),
        (pattern("yearly").time(time(18, 0, 0, 0)), "2025-02-28T18:00:00 2026-02-28T18:00:00", ""),
        (pattern("yearly").month(12)?.day_of_month(24)?, "2024-12-24T10:20:30 2025-12-24T10:20:30", ""),
    ] {
        let mut warnings = Warnings::new();
        let found = simple.starting(&start, &mut warnings).after(start.timestamp(), 2, &mut warnings)?;
        assert_eq!(format!("{} {}", found[0].datetime(), found[1].datetime()), expected);
        let warnings = warnings.into_vec().concat();
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
    }
    Ok(())
}

#[test]
fn the_words_tell_of_short_months() {
    let rent = pattern("monthly").day_of_month(30).unwrap();
    assert_eq!(
        rent.starting(&moment("2026-01-01[UTC]"), &mut Warnings::new()).describe(),
        "Every month on the 30th (or the last day of a shorter month) at 00:00 (UTC)"
    );
}

#[test]
fn settings_out_of_range_are_refused() {
    for (result, kind) in [
        (Simple::new("often"), ErrorKind::InvalidRecurrence),
        (pattern("weekly").day_of_week(7), ErrorKind::InvalidDayOfWeek),
        (pattern("monthly").day_of_month(0), ErrorKind::InvalidDayOfMonth),
        (pattern("yearly").month(13), ErrorKind::InvalidRecurrence),
    ] {
        assert_eq!(result.unwrap_err().kind(), kind);
    }
}
