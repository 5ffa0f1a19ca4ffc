//! Words for times, counts and events.

use dayshift_api::work::{Event, event_type};
use dayshift_views::event::EventSummary;
use dayshift_views::{Tab, Tone, label};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::shop::NOW;

#[test]
fn a_due_date_is_told_by_the_workspaces_own_days() {
    let now: Timestamp = NOW.parse().unwrap();
    // It is half past midnight on Thursday there.
    let now = now.to_zoned_datetime(TimeZone::get("Asia/Tokyo").unwrap());
    for (due, unfinished, text, tone) in [
        ("2026-03-04T23:59:59+09:00", true, "30m overdue", Tone::Bad),
        ("2026-03-01T12:00:00+09:00", true, "3d overdue", Tone::Bad),
        ("2026-03-01T12:00:00+09:00", false, "1 Mar", Tone::Quiet),
        ("2026-03-05T23:59:59+09:00", true, "today", Tone::Warning),
        ("2026-03-05T08:00:00Z", true, "today 17:00", Tone::Warning),
        ("2026-03-06T23:59:59+09:00", true, "tomorrow", Tone::Plain),
        ("2026-03-11T09:00:00+09:00", true, "Wed 09:00", Tone::Plain),
        ("2026-03-12T09:00:00+09:00", true, "12 Mar", Tone::Plain),
        ("2027-01-02T09:00:00+09:00", true, "2 Jan 2027", Tone::Plain),
    ] {
        let label = label::due(due.parse().unwrap(), unfinished, &now);
        assert_eq!((label.text.as_str(), label.tone), (text, tone), "{due}");
    }
}

#[test]
fn spans_round_down_to_their_largest_unit() {
    let now: Timestamp = NOW.parse().unwrap();
    for (seconds, left, tone, ago) in [
        (-5, "lapsed", Tone::Bad, "just now"),
        (0, "lapsed", Tone::Bad, "just now"),
        (59, "59s left", Tone::Warning, "just now"),
        (120, "2m left", Tone::Plain, "2m ago"),
        (7199, "1h left", Tone::Plain, "1h ago"),
        (86_400, "1d left", Tone::Plain, "1d ago"),
    ] {
        let span = SignedDuration::from_secs(seconds);
        let label = label::time_left(now + span, now);
        assert_eq!((&*label.text, label.tone, &*label::ago(now - span, now)), (left, tone, ago));
    }
    assert_eq!(label::counted(1, "report"), "1 report");
    assert_eq!(label::counted(1_002_030, "report"), "1,002,030 reports");
}

fn line(kind: &str, subject: &str, details: Value) -> EventSummary {
    let event = json!({
        "cursor": "1", "type": kind, "at": NOW, "subject": subject, "title": "Title",
        "actor": "lead", "agent": kind.starts_with("todo").then_some("fixer"), "details": details,
    });
    EventSummary::of(&serde_json::from_value::<Event>(event).unwrap())
}

#[test]
fn events_read_as_sentences() {
    for (kind, subject, details, text, tab) in [
        ("todo.claimed", "T-1", json!({}), "fixer took T-1", Some(Tab::Todos)),
        ("todo.revoked", "T-1", json!({}), "lead took T-1 away from fixer", Some(Tab::Todos)),
        ("todo.overdue", "", json!({}), "It fell overdue", None),
        (
            "todo.updated",
            "",
            json!({"depends_on": 1, "due": 1, "actor_id": "idp#ada"}),
            "fixer (for lead) changed it (depends on, due)",
            None,
        ),
        (
            "todo.moved",
            "T-1",
            json!({"to": "T-2 in web"}),
            "fixer (for lead) moved T-1, which is now T-2 in web",
            Some(Tab::Todos),
        ),
        ("triage.regression", "T-1", json!({}), "T-1 came back: reported again", Some(Tab::Todos)),
        ("triage.run_ended", "RUN-1", json!({"todo": "T-3"}), "RUN-1 made T-3", Some(Tab::Triage)),
        (
            "triage.run_ended",
            "RUN-1",
            json!({"result": "not_a_bug"}),
            "RUN-1 ended: not a bug",
            Some(Tab::Triage),
        ),
        ("requirement.deleted", "FR-1", json!({}), "lead deleted FR-1", Some(Tab::Requirements)),
        ("workspace.updated", "workspace", json!({}), "lead changed the workspace", None),
        ("sprint.signed_off", "S-1", json!({}), "lead signed off S-1", None),
    ] {
        let line = line(kind, subject, details);
        assert_eq!(line.text, text);
        assert_eq!(line.target("shop").map(|location| location.view.tab()), tab, "{text}");
    }
    let mut all = Vec::from_iter(event_type::ALL.iter().map(|it| line(it, "X-1", json!({})).text));
    assert!(all.iter().all(|text| !text.contains(['_', '.'])), "{all:?}");
    all.retain(|text| text.contains("X-1"));
    assert!(all.len() > 25);
}
