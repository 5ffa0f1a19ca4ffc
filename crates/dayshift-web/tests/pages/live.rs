use dayshift_api::{Cancellation, Code};
use dayshift_web::follow;
use serde_json::json;

use crate::support::{Site, get, person};

/// The stream's first `count` pieces, or fewer if it ends.
fn stream(site: &Site, query: &str, count: usize) -> Vec<String> {
    let request = get(&format!("/live?{query}"));
    let mut pieces = Vec::new();
    follow(&request, &site.host, site, &Cancellation::default(), |piece| {
        pieces.push(piece);
        pieces.len() < count
    });
    pieces
}

#[test]
fn a_stream_resumes_after_its_pages_cursor() {
    let site = Site::new();
    site.add("Pack", json!({}));
    let page = site.get("/todos").0.into_body();
    let cursor = page.split("data-cursor=\"").nth(1).unwrap().split('"').next().unwrap();
    let query = format!("workspace=shop&after={cursor}");
    assert_eq!(
        stream(&site, &query, 2),
        ["event: live\ndata: live\n\n", "event: quiet\ndata: \n\n"]
    );

    site.api("todo_claim", json!({"agent": "one"}));
    site.add("Ship", json!({}));
    site.api("todo_claim", json!({"agent": "two"}));
    let latest = site.api("events_wait", json!({"after": "now", "timeout_seconds": 0}));
    let latest = latest["cursor"].as_str().unwrap();
    let expected =
        format!("event: notice\ndata: two took T-2: Ship\n\nevent: changed\ndata: {latest}\n\n");
    assert_eq!(stream(&site, &query, 2)[1], expected);
}

#[test]
fn a_stream_tells_of_a_lost_service_and_ends_for_someone_with_no_role() {
    let mut site = Site::new();
    let away = site.breaking("events_wait", Code::Unavailable);
    assert_eq!(stream(&away, "", 1), ["event: lost\ndata: reconnecting\n\n"]);
    assert_eq!(stream(&site.seen_by(person()), "", 9), ["event: lost\ndata: no access\n\n"]);
    site.host.workspace = "/src/shop".into();
    assert_eq!(stream(&site.seen_by(person()), "", 9), [""; 0]);
}

#[test]
fn a_brief_stream_ends_once_it_has_caught_up() {
    let site = Site::new();
    site.add("Pack", json!({}));
    assert_eq!(stream(&site, "after=0&brief=1", 9)[1..], ["event: changed\ndata: 1\n\n"]);
    assert_eq!(stream(&site, "after=1&brief=1", 9)[1..], ["event: quiet\ndata: \n\n"]);
}

#[test]
fn a_stream_follows_a_renaming_and_ends_with_a_deletion() {
    let site = Site::new();
    site.add("Pack", json!({}));
    site.api("workspace_update", json!({"name": "store"}));
    assert_eq!(stream(&site, "workspace=shop&after=1", 2)[1], "event: changed\ndata: 2\n\n");
    site.api("workspace_delete", json!({"workspace": "store"}));
    assert_eq!(stream(&site, "workspace=store&after=2", 9), ["event: lost\ndata: deleted\n\n"]);
}
