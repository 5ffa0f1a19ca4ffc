//! The Crew tab.

use insta::assert_snapshot;

use super::*;

impl Ui {
    /// Publishes as a run that holds `jobs`, with one `piece` of T-3's first attempt, if it has a kind.
    fn publish(&self, jobs: Value, mut piece: Value) {
        let limit = json!({"key": "k", "agent": "codex", "until": "2026-03-04T19:00:00Z"});
        let report = json!({
            "machine": "build-1", "branch": "dayshift/landed", "workers": 2, "jobs": jobs,
            "agents": ["claude", "codex"], "limits": [limit], "done": 1, "tokens": 61_000,
        });
        piece["id"] = json!("T-3");
        piece["attempt"] = json!(1);
        let outputs = Vec::from_iter(piece.get("kind").map(|_| &piece));
        self.call("crew_publish", json!({"run": "a", "report": report, "outputs": outputs}));
    }

    fn print(&self, from: usize, text: &str) {
        let job = json!({"id": "T-3", "attempt": 1, "stage": "working", "tokens": 12_800});
        self.publish(json!([job]), json!({"kind": "log", "from": from, "text": text}));
    }

    fn show_crew(&mut self) -> &mut Self {
        self.click("Crew")
    }
}

/// One attempt that is done, one that failed, and one that is going on.
fn at_work() -> Ui {
    let mut ui = Ui::with(&["Add the basket", "Mend the invoice", "Speed up the search"]);
    ui.size = (140, 32);
    let claim =
        |ui: &Ui, id| ui.call("todo_claim", json!({"id": id, "agent": "claude"}))["lease"].take();
    let first = claim(&ui, "T-1");
    let second = claim(&ui, "T-2");
    ui.advance(600);
    ui.call("todo_release", json!({"id": "T-2", "lease": second, "comment": "No test account"}));
    claim(&ui, "T-3");
    ui.advance(600);
    ui.call("todo_complete", json!({"id": "T-1", "lease": first, "tokens": 48_200, "cost": 0.31}));
    ui.print(0, "Reading \u{1b}[1msearch.rs\u{1b}[0m\u{1b}[2J\n");
    ui.show_crew();
    ui
}

#[test]
fn it_shows_the_run_its_attempts_and_the_night() {
    let mut ui = at_work();
    let wide = ui.screen();
    ui.size = (80, 24);
    assert_snapshot!("crew", format!("{wide}\n{}\n{}", ui.screen(), ui.keys("Enter").screen()));
    for size in [(30, 8), (31, 9), (45, 13), (120, 8), (33, 40)] {
        ui.size = size;
        ui.keys("Esc Tab Enter");
    }
}

#[test]
fn a_log_follows_its_end_until_it_is_scrolled() {
    let mut ui = at_work();
    let lines = |numbers: std::ops::Range<u32>| {
        String::from_iter(numbers.map(|n| format!("Step {n:04}\n")))
    };
    let start = ui.call("crew_output", json!({"id": "T-3"}))["bytes"].as_u64().unwrap() as usize;
    ui.print(start, &lines(0..3000));
    ui.advance(2);
    ui.shows("Step 2999").keys("Enter k k").shows("Step 2997").hides("Step 2998");
    ui.print(start + 30_000, &lines(3000..4000));
    ui.advance(2);
    ui.shows("Step 2997").hides("Step 2998").keys("G").shows("Step 3999");
}

#[test]
fn the_selection_follows_its_attempt_and_stop_names_the_one_that_was_seen() {
    let mut ui = at_work();
    let diff = "diff --git a/a.rs b/a.rs\n--- a/a.rs\n+++ b/a.rs\n@@ -1 +1 @@\n-slow\n+fast\n";
    let piece = json!({"kind": "diff", "from": 0, "text": diff, "complete": true});
    ui.publish(json!([{"id": "T-3", "attempt": 1, "stage": "checking"}]), piece);
    ui.advance(2);
    ui.is_on("T-3.1").shows("No agent is at work").keys("o").shows("+fast");
    ui.keys("x").shows("Stop attempt 1 at T-3");
    ui.call("todo_revoke", json!({"id": "T-3"}));
    ui.call("todo_claim", json!({"id": "T-3"}));
    ui.keys("y").shows("Nothing was stopped");
    assert_eq!(ui.todo("T-3")["status"], "claimed");
    ui.keys("Tab").is_on("T-3.2").keys("x y").shows("Stopped attempt 2, and parked T-3");
    ui.keys("t").is_on("T-3").shows("It is parked").shows("T-3.2 stopped");
    ui.keys("Enter Tab Tab Enter").is_on("T-3.1").shows("taken away");
}

#[test]
fn it_pauses_resumes_and_clears_a_limit_but_not_for_a_viewer() {
    let mut ui = at_work();
    ui.keys("p y").shows("Paused. local paused the crew").keys("r").hides("Paused.");
    ui.keys("c 1").shows("Cleared the usage limit of codex").hides("Usage limit:");
    let mut ui = ui.into_viewer();
    ui.shows("Only members can read").hides("search.rs").hold().keys("x p r c");
    assert_eq!((ui.app.unanswered, ui.app.is_modal()), (0, false));
}

#[test]
fn a_run_that_died_says_so_and_earlier_nights_can_be_reached() {
    let mut ui = at_work();
    ui.advance(31);
    ui.shows("It was killed, or its machine is asleep");
    ui.advance(2 * 86_400);
    ui.call("todo_claim", json!({"id": "T-2"}));
    ui.changed();
    ui.shows("Today and tonight").keys("<").shows("Night of Wednesday 4 March").is_on("T-1.1");
    ui.keys(">").shows("Today and tonight");
}
