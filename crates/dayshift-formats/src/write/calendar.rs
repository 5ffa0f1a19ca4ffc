//! iCalendar (RFC 5545).

use dayshift_api::work::{Priority, Status};
use dayshift_time::icalendar::{escape, fold};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::checklist;
use crate::{Due, Item};

pub(super) const FOOTER: &str = "END:VCALENDAR\r\n";

pub(super) fn header(name: &str) -> String {
    let name = fold(&format!("X-WR-CALNAME:{}", escape(name)));
    format!("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Dayshift//Dayshift//EN\r\n{name}")
}

fn utc(at: Timestamp) -> String {
    at.strftime("%Y%m%dT%H%M%SZ").to_string()
}

/// A start must be of the same kind as the due date, a day or a moment, and come before it.
fn start(item: &Item, zone: &TimeZone) -> Option<String> {
    let start = item.not_before?;
    match item.due {
        Some(Due::Day(due)) => {
            let day = zone.to_datetime(start).date();
            (day < due).then(|| format!("DTSTART;VALUE=DATE:{}", day.strftime("%Y%m%d")))
        }
        Some(Due::At(due)) if due.as_second() <= start.as_second() => None,
        _ => Some(format!("DTSTART:{}", utc(start))),
    }
}

pub(super) fn todo(item: &Item, zone: &TimeZone) -> String {
    let created = item.created_at.unwrap_or_default();
    let status = match item.status {
        Status::Open => "NEEDS-ACTION",
        Status::Claimed => "IN-PROCESS",
        Status::Done => "COMPLETED",
        Status::Cancelled => "CANCELLED",
    };
    let priority = match item.priority {
        Priority::Critical => 1,
        Priority::High => 3,
        Priority::Medium => 5,
        Priority::Low => 9,
    };
    let mut lines = vec![
        "BEGIN:VTODO".to_owned(),
        // The moment of creation tells apart the T-1 of two workspaces.
        format!("UID:{}-{}@dayshift", escape(&item.key), created.as_millisecond()),
        format!("DTSTAMP:{}", utc(item.updated_at.unwrap_or(created))),
        format!("CREATED:{}", utc(created)),
        format!("SUMMARY:{}", escape(&item.title)),
        format!("STATUS:{status}"),
        format!("PRIORITY:{priority}"),
    ];
    lines.extend(start(item, zone));
    lines.extend(item.due.map(|due| match due {
        Due::Day(day) => format!("DUE;VALUE=DATE:{}", day.strftime("%Y%m%d")),
        Due::At(at) => format!("DUE:{}", utc(at)),
    }));
    let completed = item.finished_at.filter(|_| item.status == Status::Done);
    lines.extend(completed.map(|at| format!("COMPLETED:{}", utc(at))));
    if !item.labels.is_empty() {
        let labels: Vec<String> = item.labels.iter().map(|label| escape(label)).collect();
        lines.push(format!("CATEGORIES:{}", labels.join(",")));
    }
    lines.extend(item.paths.iter().map(|path| format!("X-DAYSHIFT-PATH:{}", escape(path))));
    let description = format!("{}\n\n{}", item.body, checklist(&item.checklist));
    if !description.trim().is_empty() {
        lines.push(format!("DESCRIPTION:{}", escape(description.trim())));
    }
    lines.push("END:VTODO".to_owned());
    lines.iter().map(|line| fold(line)).collect()
}
