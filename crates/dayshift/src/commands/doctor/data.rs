//! Which program and data are in use, and whether the data is still fresh.

use dayshift_api::time::GetServerInfo;
use dayshift_api::{Client, Result};
use jiff::Timestamp;
use jiff::tz::Offset;

use super::{Finding, Status};

pub(super) fn check(client: &dyn Client, program: &str, now: Timestamp) -> Result<Vec<Finding>> {
    let info = client.run(&GetServerInfo {})?;
    let ok = |check, detail| Finding::new(Status::Ok, check, detail);
    let mut findings = vec![
        ok("program", format!("{program}, version {} ({})", info.version, info.revision)),
        ok("default zone", format!("{} (the host's is {})", info.default_timezone, info.timezone)),
    ];
    for warning in &info.warnings {
        findings.push(Finding::new(Status::Warning, "default zone", warning));
    }
    findings.push(zone_rules(&info.tzdb_version, now));
    findings
        .push(ok("zone names", format!("CLDR {}; {}", info.cldr_version, info.city_data_version)));
    let sources = format!(
        "from version {} of `holidays` and {} of `exchange_calendars`",
        info.holiday_data_version, info.market_data_version
    );
    findings.push(ok("holidays", sources));
    Ok(findings)
}

/// A release is named for its year, and a year's first one has usually come by the end of April.
fn zone_rules(version: &str, now: Timestamp) -> Finding {
    let today = Offset::UTC.to_datetime(now);
    let year = version.get(..4).and_then(|year| year.parse::<i16>().ok()).unwrap_or(0);
    if (today.year(), today.month()) <= (year + 1, 4) {
        return Finding::new(Status::Ok, "zone rules", version);
    }
    let detail = format!(
        "{version} is probably out of date, and the holidays may be too. \
         Update Dayshift, or the system's tzdata for the zones alone"
    );
    Finding::new(Status::Warning, "zone rules", detail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zone_rules_grow_stale_in_the_next_spring() {
        for (version, now, status) in [
            ("2026f", "2026-01-01T00:00Z", Status::Ok),
            ("2026f", "2027-04-30T23:59Z", Status::Ok),
            ("2026f", "2027-05-01T00:00Z", Status::Warning),
            ("2026f", "2028-01-01T00:00Z", Status::Warning),
            ("?", "2026-01-01T00:00Z", Status::Warning),
        ] {
            assert_eq!(zone_rules(version, now.parse().unwrap()).status, status, "{now}");
        }
    }
}
