use dayshift_web::PATHS;
use serde_json::json;

use crate::support::{Site, encoded, form};

/// It would end an attribute, a text area or a title, and then start an element.
const HOSTILE: &str = r#""'></textarea></title><x-evil onclick=a()>"#;

#[test]
fn text_stays_text_in_every_field_and_address() {
    let site = Site::new();
    let it = HOSTILE;
    let criteria = json!([{"text": it, "evidence": it}]);
    site.api(
        "requirement_save",
        json!({
            "id": "FR-1", "title": it, "body": it, "scope": it, "acceptance_criteria": criteria
        }),
    );
    site.add(
        it,
        json!({"body": it, "labels": [it], "assignee": it, "checklist": [it], "due": "tomorrow"}),
    );
    site.add(it, json!({"depends_on": ["T-1"]}));
    site.api("todo_update", json!({"id": "T-1", "comment": it}));
    site.api("todo_claim", json!({"agent": it}));
    let report = json!({
        "title": it,
        "body": it,
        "component": it,
        "paths": [it],
        "error_signature": it,
        "steps": it,
        "reporter": it
    });
    site.api("triage_report", report);
    site.api("triage_run", json!({}));
    site.api("triage_dismiss", json!({"groups": ["G-1"], "reason": it}));
    site.api("token_create", json!({"name": it}));

    let names = "id q label agent only from rows around form tick into title tab due time in to start end calendar places day minutes kind document";
    let mut queries = Vec::from_iter(names.split(' ').map(|name| encoded(&[(name, it)])));
    queries.extend(
        ["id=T-1", "id=T-2&form=edit", "id=FR-1", "id=G-1&all=on", "id=RUN-1"].map(String::from),
    );
    queries.push(encoded(&[("workspace", it)]));
    queries.push(encoded(&[("ask", "new"), ("tick", "R-1"), ("title", it)]));
    let everything = queries[..queries.len() - 7].join("&");
    for path in PATHS {
        let own = queries.iter().skip(queries.len() - 7);
        for query in own.chain([&everything]) {
            site.get(&format!("{path}?{query}")).shows_no_element();
        }
    }
    site.get("/todos?id=T-1").shows(&[it]);

    let names =
        "item title body due labels base.title text name timezone critical role priority step";
    for (page, action) in [
        ("/todos?form=new", "create"),
        ("/todos?id=T-1", "save"),
        ("/todos?id=T-1", "comment"),
        ("/settings", "calendar"),
        ("/settings", "deadlines"),
        ("/settings", "set-member"),
        ("/settings", "create-token"),
    ] {
        let fields =
            Vec::from_iter(names.split(' ').map(|name| (name, it)).chain([("do", action)]));
        site.post(page, &fields).shows(&["data-sent=\"refused\""]).shows_no_element();
    }
}

impl crate::support::Page {
    #[track_caller]
    fn shows_no_element(&self) {
        assert!(
            !self.0.body().contains("<x-evil") && !self.0.body().contains("\"'>"),
            "{}",
            self.0.body()
        );
        assert!(self.0.headers().values().all(|value| !value.as_bytes().contains(&b'<')));
    }
}

#[test]
fn markdown_runs_nothing_and_loads_nothing() {
    let site = Site::new();
    let body = "[a](javascript:b()) [c](https://c.example) ![d](https://d.example/e.png) <img src=f>\n\n\
                <script>g()</script>\n\n- [x] h\n\n| i |\n| --: |\n| `<a href=j>` |";
    site.add("Marked", json!({"body": body}));
    site.get("/todos?id=T-1").shows(&[
        "!javascript:",
        r#"<a target="_blank" rel="noopener noreferrer" href="https://c.example">"#,
        "[Image: d (https://d.example/e.png)]",
        "&lt;img src=f&gt;",
        "&lt;script&gt;",
        "<input aria-label=\"Done\"",
        "<td class=\"right\"><code>&lt;a href=j&gt;",
        "! style=",
    ]);
}

#[test]
fn a_form_is_taken_only_from_our_own_pages() {
    let mut site = Site::new();
    for (public, headers, is_taken) in [
        (None, &[][..], false),
        (None, &[("sec-fetch-site", "cross-site"), ("origin", "http://work:7")], false),
        (None, &[("sec-fetch-site", "same-site")], false),
        (None, &[("origin", "http://work:8")], false),
        (None, &[("origin", "null")], false),
        (None, &[("origin", "http://work:7")], true),
        (Some("https://work"), &[("origin", "http://work:7")], false),
        (Some("https://work"), &[("origin", "https://work")], true),
    ] {
        site.host.public_url = public.map(str::to_owned);
        let count = || site.api("todo_list", json!({}))["total"].as_u64().unwrap();
        let mut request = form("/todos?workspace=shop", &[("do", "create"), ("title", "Sent")]);
        let all = headers.iter().chain(&[("host", "work:7")]);
        *request.headers_mut() =
            all.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let before = count();
        site.send(request).is(if is_taken { 303 } else { 403 });
        assert_eq!(count() - before, u64::from(is_taken), "{headers:?}");
    }
    site.get("/todos?do=delete&item=T-1").shows(&["T-1 Sent"]);
}

#[test]
fn an_unknown_path_becomes_no_link() {
    Site::new().get("//other.example/x?id=1").is(404).shows(&["!href=\"//other.example"]);
}
