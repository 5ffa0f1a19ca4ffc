//! An inbox with one of each kind, for the tests of the views, the pages and Director.

use std::sync::Arc;
use std::time::Duration;

use dayshift_api::triage::Run;
use dayshift_api::{Client, Code, Error, Result};
use dayshift_work::{Caller, JobRunner, LocalClient, Service, Settings, Slot, TriageJob};
use serde_json::{Value, json};

use super::shop::Shop;

const PART_BYTES: usize = 60_000;

pub const DIFF: &str = "\
diff --git a/pay.rs b/pay.rs
index 1111111..2222222 100644
--- a/pay.rs
+++ b/pay.rs
@@ -7,3 +7,3 @@ fn charge() {
     let key = request.key();
-    card.charge(total);
+    card.charge_once(total); // <b>\u{202e}
 }
diff --git a/logo.png b/logo.png
new file mode 100644
index 0000000..3333333
Binary files /dev/null and b/logo.png differ
";

#[track_caller]
fn call(shop: &Shop, name: &str, arguments: Value) -> Value {
    let answer = shop.client(Caller::local()).call(name, arguments).unwrap();
    serde_json::from_str(&answer.json).unwrap()
}

/// In `shop` the question T-1, the review T-2 and the parked T-3; in `blog` the failed G-1.
pub fn fill(shop: &Shop) {
    for title in ["Drop the coupons", "Charge once", "Serve WebP"] {
        call(shop, "todo_create", json!({"title": title, "body": format!("Please: {title}")}));
    }
    let question = json!({"question": "Warn the shops first?", "options": ["Warn them", "+1"]});
    attempt(shop, "T-1", "todo_ask", question);
    hand_in(shop, "T-2", DIFF);
    for note in ["No disk", "No network", "No libwebp"] {
        attempt(shop, "T-3", "todo_release", json!({"comment": note}));
    }
    call(shop, "triage_report", json!({"title": "Feed is empty", "workspace": "blog"}));
    let settings = Settings { runner: Some(Arc::new(Broken)), ..shop.settings.clone() };
    let broken = LocalClient::new(Service::new(settings).into(), Caller::local());
    broken.call("triage_run", json!({"workspace": "blog"})).unwrap();
}

/// Claims `id` as ann, and ends the claim with `operation`. Gives the attempt's number.
pub fn attempt(shop: &Shop, id: &str, operation: &str, mut arguments: Value) -> Value {
    arguments["lease"] =
        call(shop, "todo_claim", json!({"id": id, "agent": "ann"}))["lease"].take();
    arguments["id"] = json!(id);
    call(shop, operation, arguments);
    call(shop, "todo_attempts", json!({"id": id}))["total"].take()
}

/// Hands work in as a run does, with this diff and a check that passed.
pub fn hand_in(shop: &Shop, id: &str, diff: &str) {
    let work = json!({
        "review": true, "unlanded": true, "summary": "Keys are **kept**", "branch": "dayshift/pay",
        "commit": "abc123", "cost": 0.314,
    });
    let number = attempt(shop, id, "todo_complete", work);
    let check = json!({"command": "make test", "passed": true, "seconds": 3});
    let publish = |mut output: Value| {
        output["id"] = json!(id);
        output["attempt"] = number.clone();
        let report = json!({"machine": "laptop", "branch": "main", "workers": 1});
        call(shop, "crew_publish", json!({"run": "night", "report": report, "outputs": [output]}));
    };
    publish(
        json!({"kind": "check", "from": 0, "text": "12 passed\n", "complete": true, "check": check}),
    );
    for from in (0..diff.len()).step_by(PART_BYTES) {
        let end = diff.len().min(from + PART_BYTES);
        publish(
            json!({"kind": "diff", "from": from, "text": diff[from..end], "complete": end == diff.len()}),
        );
    }
}

/// Its triage command is set up wrongly, so every run fails.
#[derive(Debug)]
struct Broken;

impl JobRunner for Broken {
    fn wake(&self) {}

    fn has_worker(&self) -> bool {
        false
    }

    fn triage_lease(&self, _: &str) -> Result<Option<Duration>> {
        Err(Error::new(Code::InvalidArgument, "No such program"))
    }

    fn reserve(&self) -> Option<Slot> {
        None
    }

    fn run(&self, _: Vec<(TriageJob, Slot)>) -> Result<Vec<Run>> {
        Ok(Vec::new())
    }
}
