//! Lists, the board, the graph and what can be done with a TODO.

use dayshift_api::work::Priority;
use dayshift_api::{Code, Role};
use dayshift_views::todo::{Action, Board, DependencyGraph, Todos};
use dayshift_views::{
    Location, RowRange, StateFilter, Tab, TodoChange, TodoCommand, TodoFilter, View,
};
use serde_json::json;

use crate::support::{World, ids, listed};

/// T-1 is claimed, T-2 waits for it, T-3 is overdue and T-4 is done.
fn shop() -> World {
    let world = World::new();
    world.add("Fix the login", json!({"priority": "high", "labels": ["auth"]}));
    world.add("Test the login", json!({"depends_on": ["T-1"], "assignee": "tester"}));
    world.add("Renew the certificate", json!({"due": "2026-03-01", "checklist": ["Order it"]}));
    world.add("Write the login page", json!({}));
    world.call("todo_claim", json!({"agent": "fixer"}));
    world.call("todo_complete", json!({"id": "T-4"}));
    world
}

#[test]
fn the_list_starts_with_open_todos_and_filters_narrow_it() {
    let world = shop();
    let all = TodoFilter::default();
    let only = |only| TodoFilter { only: Some(only), ..all.clone() };
    assert_eq!(Tab::Todos.view(), View::Todos(TodoFilter { show_done: false, ..all.clone() }));
    for (filter, expected) in [
        (all.clone(), "T-1 T-3 T-2"),
        (TodoFilter { show_done: true, ..all.clone() }, "T-1 T-3 T-2 T-4"),
        (TodoFilter { search: " login ".into(), ..all.clone() }, "T-2 T-1"),
        (TodoFilter { label: "auth".into(), ..all.clone() }, "T-1"),
        (TodoFilter { agent: "tester".into(), ..all.clone() }, "T-2"),
        (TodoFilter { priority: Some(Priority::Medium), ..all.clone() }, "T-3 T-2"),
        (only(StateFilter::Ready), "T-3"),
        (only(StateFilter::Blocked), "T-2"),
        (only(StateFilter::Claimed), "T-1"),
        (only(StateFilter::Overdue), "T-3"),
        (only(StateFilter::Done), "T-4"),
    ] {
        let screen = world.screen(&Location::new("shop", View::Todos(filter.clone())));
        assert_eq!(listed(&screen), expected, "{filter:?}");
    }
}

#[test]
fn an_empty_list_says_what_to_do_next() {
    let world = World::new();
    let advice = |search: &str| {
        let filter = TodoFilter { search: search.into(), ..TodoFilter::default() };
        let todos =
            Todos::load(&world.client, &world.scope(), &filter, &RowRange::default()).unwrap();
        assert!(todos.list.rows.is_empty() && todos.list.warnings.is_empty());
        todos.when_empty
    };
    assert!(advice("").contains("Add one, or import"));
    assert!(advice("login").contains("Clear the search"));
    world.add("Only one", json!({}));
    world.call("todo_complete", json!({"id": "T-1"}));
    assert!(advice("").contains("Show Done"));
}

#[test]
fn a_window_takes_as_many_pages_as_it_needs() {
    let world = World::new();
    for _ in 0..230 {
        world.add(&"Long title. ".repeat(40), json!({}));
    }
    let load = |range| Todos::load(&world.client, &world.scope(), &TodoFilter::default(), &range);
    let first = load(RowRange::first(228)).unwrap().list;
    assert_eq!((first.rows.len(), first.total), (228, 230));
    let rest = load(RowRange { from: first.next, rows: 50 }).unwrap().list;
    assert_eq!((ids(&rest.rows).as_str(), rest.next), ("T-229 T-230", None));
}

#[test]
fn a_selected_todo_has_a_row_even_past_the_window_or_behind_a_filter() {
    let world = shop();
    let location = |id| Location { range: RowRange::first(1), ..Location::todo("shop", id) };
    assert_eq!(listed(&world.screen(&location("T-1"))), "T-1");
    assert_eq!(listed(&world.screen(&location("T-2"))), "T-2* T-1");
    assert_eq!(listed(&world.screen(&location("T-4"))), "T-4* T-1");
    let missing = world.screen(&location("T-9"));
    assert_eq!(listed(&missing), "T-1");
    assert_eq!(missing.detail.unwrap().unwrap_err().code, Code::NotFound);
}

#[test]
fn actions_follow_the_status_and_a_viewer_has_none() {
    let world = shop();
    let offered = |world: &World, id| {
        Vec::from_iter(world.detail(id).row.actions.into_iter().map(Action::title)).join(" ")
    };
    for (id, actions) in [
        ("T-1", "Release Edit Priority Comment Park Cancel"),
        ("T-3", "Complete Ask Edit Priority Comment Park Cancel Move Delete"),
        ("T-4", "Reopen Edit Comment Move Delete"),
    ] {
        assert_eq!((&*offered(&world, id), &*offered(&world.as_viewer(), id)), (actions, ""));
    }
    assert!(world.detail("T-1").row.allows(Action::Revoke));
    let refused = world.as_viewer().run(TodoChange::Complete.to(world.detail("T-3").row.seen()));
    assert_eq!(refused.unwrap_err().code, Code::Forbidden);
}

#[test]
fn commands_say_what_they_did_and_can_be_taken_back() {
    let world = shop();
    let run = |change: TodoChange, id| world.run(change.to(world.detail(id).row.seen())).unwrap();
    for (change, id, message, state, undone) in [
        (TodoChange::Revoke, "T-1", "Released T-1", "ready", None),
        (
            TodoChange::Complete,
            "T-1",
            "Completed T-1, which unblocked 1 TODO",
            "done",
            Some("ready"),
        ),
        (TodoChange::Cancel, "T-2", "Cancelled T-2", "cancelled", Some("blocked")),
        (TodoChange::Delete, "T-4", "Deleted T-4", "deleted", Some("done")),
        (TodoChange::Reopen, "T-4", "Reopened T-4", "ready", None),
        (TodoChange::Park(String::new()), "T-2", "Parked T-2", "parked", Some("blocked")),
    ] {
        let outcome = run(change, id);
        let state_now = || world.detail(outcome.subject.as_ref().unwrap()).row.state.text;
        assert_eq!((&*outcome.message, &*state_now()), (message, state));
        let after = outcome.undo.clone().map(|undo| world.run(undo).map(|_| state_now()).unwrap());
        assert_eq!(after.as_deref(), undone, "{message}");
    }
    run(TodoChange::Park(String::new()), "T-2");
    assert_eq!(run(TodoChange::Resume, "T-2").message, "Resumed T-2 (blocked)");
    let comment = TodoCommand::Comment { id: "T-3".into(), text: "Ordered".into() };
    assert_eq!(world.run(comment).unwrap().message, "Commented on T-3");
    assert_eq!(world.detail("T-3").todo.comments()[0].text, "Ordered");
    world.add("Water the plants", json!({"repeat": "0 9 * * *"}));
    let repeated = run(TodoChange::Complete, "T-5");
    assert_eq!(repeated.message, "Completed T-5 and added its next occurrence, T-6");
    assert_eq!(repeated.undo, None);
    world.call("workspace_update", json!({"review": true}));
    let submitted = run(TodoChange::Complete, "T-3");
    assert_eq!((&*submitted.message, submitted.undo), ("Asked for a review of T-3", None));
}

#[test]
fn a_search_lists_only_matches_and_tells_of_finished_ones() {
    let world = shop();
    for (search, rows, finished) in [
        ("T-2", "T-2", 0),
        ("t-4", "T-4", 0),
        ("zzzz", "", 0),
        ("page", "", 1),
        ("login", "T-2 T-1", 1),
    ] {
        let filter = TodoFilter { search: search.into(), ..TodoFilter::default() };
        let screen = world.screen(&Location::new("shop", View::Todos(filter)).selecting("T-3"));
        let dayshift_views::Content::Todos(todos) = &screen.content else { unreachable!() };
        assert_eq!((&*listed(&screen), todos.finished_matches), (rows, finished), "{search}");
        assert_eq!(todos.when_empty.contains("Show Done"), finished > 0);
    }
}

#[test]
fn the_detail_names_what_it_waits_for_and_its_history() {
    let world = shop();
    let waiting = world.detail("T-2");
    let held = world.detail("T-1");
    let (heading, links) = &waiting.links[0];
    let (title, state) = links[0].about.as_ref().unwrap();
    assert_eq!((*heading, &**title, &*state.text), ("Depends on", "Fix the login", "claimed"));
    assert_eq!(links[0].target, Location::todo("shop", "T-1"));
    assert_eq!(
        (held.links[0].0, &*held.history[0].event.with_title()),
        ("Blocks", "fixer took it")
    );
    assert_eq!(world.detail("T-3").facts[0], ("Due", "Sunday 1 March 2026".to_owned()));
}

#[test]
fn the_board_has_a_column_for_each_stage() {
    let world = shop();
    let filter = TodoFilter { search: "login".into(), ..TodoFilter::default() };
    let board = Board::load(&world.client, &world.scope(), &filter).unwrap();
    let columns =
        board.columns.iter().map(|it| format!("{}: {}", it.kind.name(), ids(&it.cards.rows)));
    assert_eq!(Vec::from_iter(columns), ["blocked: T-2", "ready: ", "claimed: T-1", "done: T-4"]);
}

#[test]
fn the_graph_puts_each_todo_right_of_what_it_waits_for() {
    let world = World::new();
    for depends_on in ["", "", "T-1", "T-1", "T-3,T-4,T-1", "T-2"] {
        world.add("Step", json!({"depends_on": depends_on}));
    }
    let graph = DependencyGraph::load(&world.client, &world.scope(), None).unwrap();
    let cells = Vec::from_iter(graph.nodes.iter().map(|node| (node.column, node.row)));
    assert_eq!(cells, [(0, 0), (0, 2), (1, 0), (1, 1), (2, 0), (1, 2)]);
    assert_eq!(graph.edges, [(0, 2), (0, 3), (0, 4), (2, 4), (3, 4), (1, 5)]);
    let part = DependencyGraph::load(&world.client, &world.scope(), Some("T-6")).unwrap();
    assert_eq!((part.nodes.len(), part.more, part.centre), (2, false, Some(1)));
}

#[test]
fn only_its_owner_and_an_admin_are_offered_to_release_a_lease() {
    let world = World::new();
    world.add("First", json!({}));
    world.signed_in("owner", Role::Member).call("todo_claim", json!({}));
    for (who, role, offered) in [
        ("owner", Role::Member, true),
        ("other", Role::Member, false),
        ("other", Role::Admin, true),
    ] {
        let world = world.signed_in(who, role);
        let filter = TodoFilter::default();
        let range = RowRange::default();
        let todos = Todos::load(&world.client, &world.scope(), &filter, &range).unwrap();
        let rows = [&todos.list.rows[0], &world.detail("T-1").row];
        for action in [Action::Revoke, Action::Cancel] {
            assert_eq!(rows.map(|row| row.allows(action)), [offered; 2], "{who} {role}");
        }
    }
}
