//! The overview and the requirements.

use dayshift_views::{Content, Detail, Location, RequirementFilter, Tab, View};
use serde_json::json;

use crate::support::{World, ids};

#[test]
fn the_overview_tells_who_holds_what_and_what_is_due() {
    let world = World::new();
    for due in ["2026-03-01", "2026-04-01", "friday", "today"] {
        world.add("Task", json!({"due": due}));
    }
    world.call("todo_claim", json!({"agent": "writer", "lease_seconds": 600}));
    world.call("todo_claim", json!({"agent": "fixer"}));
    let screen = world.screen(&Location::new("shop", View::Overview).selecting("T-1"));
    let Content::Overview(overview) = screen.content else { panic!() };
    let lists = [&overview.held, &overview.overdue, &overview.due].map(|list| ids(&list.rows));
    assert_eq!(lists, ["T-4 T-1", "T-1", "T-4 T-3"]);
    assert_eq!(
        world.now().duration_until(overview.held.rows[1].lease_expires.unwrap()).as_secs(),
        600
    );
    assert_eq!(overview.activity[0].with_title(), "fixer took T-4: Task");
    assert_eq!((overview.days.len(), overview.days[13].opened), (14, 4));
    assert!(screen.detail.is_none());
}

#[test]
fn requirements_show_their_gaps_and_lead_to_their_todos() {
    let world = World::new();
    let load = |search: &str| {
        let filter = RequirementFilter { search: search.into(), ..RequirementFilter::default() };
        let screen =
            world.screen(&Location::new("shop", View::Requirements(filter)).selecting("FR-1"));
        let Content::Requirements(requirements) = screen.content else { panic!() };
        (requirements, screen.detail.unwrap())
    };
    assert!(load("").0.when_empty.contains("no requirements yet"));
    assert!(load("x").0.when_empty.contains("Clear the search"));
    let criteria = |met| json!([{"text": "It works", "evidence": "A test", "met": met}]);
    world.call(
        "requirement_save",
        json!({"id": "FR-1", "title": "Sign in", "acceptance_criteria": criteria(false)}),
    );
    world.call(
        "requirement_save",
        json!({"id": "FR-2", "title": "Sign out", "acceptance_criteria": criteria(true)}),
    );
    world.call("requirement_save", json!({"id": "TEST-1", "title": "Out", "links": ["FR-2"]}));
    world.add("Build it", json!({"requirements": ["FR-1"]}));

    let (requirements, detail) = load("sign");
    let rows = requirements.list.rows.iter().map(|row| {
        (row.met, Vec::from_iter(row.standing.iter().map(|gap| gap.text.as_str())).join(", "))
    });
    assert_eq!(
        Vec::from_iter(rows),
        [((0, 1), "no test, not met, open work".into()), ((1, 1), "holds".into())]
    );
    assert_eq!(detail.as_ref().unwrap().id(), "FR-1");
    let Ok(Detail::Requirement(detail)) = detail else { panic!() };
    assert_eq!(detail.links[0].1[0].target, Location::todo("shop", "T-1"));
    assert_eq!(world.detail("T-1").links[0].1[0].target.view.tab(), Tab::Requirements);
}
