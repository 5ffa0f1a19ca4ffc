//! Acting on TODOs as they were seen, one or many, and taking that back.

use dayshift_api::Code;
use dayshift_api::work::{Priority, StepAction};
use dayshift_views::todo::{Action, Board, HistoryEntry, Outline, Seen, StepName, comments};
use dayshift_views::{Location, RowRange, TodoChange, TodoCommand};
use serde_json::json;

use crate::support::World;

fn world_of(count: usize) -> World {
    let world = World::new();
    (1..=count).for_each(|number| world.add(&format!("Task {number}"), json!({})));
    world
}

fn seen(world: &World, ids: &str) -> Vec<Seen> {
    ids.split(' ').map(|id| world.detail(id).row.seen()).collect()
}

fn states(world: &World, ids: &str) -> String {
    Vec::from_iter(ids.split(' ').map(|id| world.detail(id).row.state.text)).join(" ")
}

#[test]
fn a_todo_that_changed_since_it_was_shown_is_left_alone() {
    let world = world_of(1);
    let shown = seen(&world, "T-1");
    world.call("todo_comment", json!({"id": "T-1", "text": "No conflict"}));
    world.call("todo_claim", json!({"agent": "ada"}));
    for change in [TodoChange::Complete, TodoChange::Cancel, TodoChange::Delete, TodoChange::Revoke]
    {
        let refusal = world.run(TodoCommand::Apply(change, shown.clone())).unwrap_err();
        assert_eq!(refusal.code, Code::VersionConflict);
        assert_eq!(refusal.message, "T-1 has changed meanwhile: claimed by ada");
    }
    let priority = TodoCommand::Apply(TodoChange::Reprioritise(Priority::Low), shown);
    assert_eq!(world.run(priority.clone()).unwrap().message, "T-1 is now low");
    let again = world.run(priority).unwrap();
    assert_eq!(
        (&*again.message, again.undo),
        ("T-1 was already so, and nothing was changed", None)
    );
}

#[test]
fn many_at_once_get_an_account_and_only_what_was_done_is_undone() {
    let world = world_of(4);
    world.add("Next", json!({"depends_on": ["T-1"]}));
    world.call("todo_complete", json!({"id": "T-4"}));
    let shown = seen(&world, "T-1 T-2 T-3 T-4");
    world.call("todo_claim", json!({"id": "T-2", "agent": "ada"}));
    let outcome = world.run(TodoCommand::Apply(TodoChange::Complete, shown.clone())).unwrap();
    assert_eq!(outcome.message, "Completed 2 of 4 TODOs, which unblocked 1 TODO; 1 was refused");
    assert_eq!(outcome.warnings, ["T-2 has changed meanwhile: claimed by ada", "Already so: T-4"]);
    assert_eq!(world.run(outcome.undo.unwrap()).unwrap().message, "Undid the change to 2 TODOs");
    assert_eq!(states(&world, "T-1 T-2 T-3 T-4"), "ready claimed ready done");

    let refusal = world.run(TodoCommand::Apply(TodoChange::Cancel, shown)).unwrap_err();
    assert!(refusal.message.starts_with("Nothing was changed. T-1 has changed meanwhile"));
    assert!(refusal.message.ends_with(". T-4 is done"), "{refusal}");
}

#[test]
fn completing_a_parent_with_its_subtasks_warns_only_of_what_is_left() {
    let world = world_of(2);
    for parent in ["T-1", "T-2", "T-2"] {
        world.add("Child", json!({"parent": parent}));
    }
    let command = TodoCommand::Apply(TodoChange::Complete, seen(&world, "T-1 T-2 T-3 T-4"));
    let outcome = world.run(command).unwrap();
    assert_eq!(outcome.message, "Completed 4 TODOs");
    assert_eq!(outcome.warnings, ["T-2 is done, but not all that it waited for is"]);
}

#[test]
fn each_change_says_what_it_did_and_is_undone_whole() {
    let world = world_of(3);
    world.call("todo_update", json!({"id": "T-1", "labels": ["old"], "priority": "low"}));
    world.call("todo_update", json!({"id": "T-2", "labels": ["old"], "assignee": "bob"}));
    let fields = |id| {
        let detail = world.detail(id);
        (dayshift_views::todo::Draft::of(&detail.todo), detail.row.state)
    };
    let before = ["T-1", "T-2"].map(fields);
    for (change, message) in [
        (TodoChange::Cancel, "Cancelled 2 TODOs"),
        (TodoChange::Delete, "Deleted 2 TODOs"),
        (TodoChange::Park("Later".into()), "Parked 2 TODOs"),
        (TodoChange::Reprioritise(Priority::High), "Gave 2 TODOs high priority"),
        (TodoChange::AddLabels("a, b".into()), "Labelled 2 TODOs a, b"),
        (TodoChange::RemoveLabels("OLD".into()), "Took OLD off 2 TODOs"),
        (TodoChange::Assign("ada".into()), "Assigned 2 TODOs to ada"),
        (TodoChange::Assign(" ".into()), "Assigned 1 of 2 TODOs to nobody"),
        (TodoChange::SetParent("3".into()), "Put 2 TODOs under T-3"),
    ] {
        let outcome = world.run(TodoCommand::Apply(change, seen(&world, "T-1 T-2"))).unwrap();
        assert_eq!(outcome.message, message);
        assert_ne!(fields("T-2"), before[1], "{message}");
        world.run(outcome.undo.unwrap()).unwrap();
        assert_eq!(["T-1", "T-2"].map(fields), before, "{message}");
    }
}

#[test]
fn a_change_that_names_nothing_or_too_much_is_refused() {
    let world = world_of(1);
    let one = seen(&world, "T-1");
    for (change, todos, message) in [
        (TodoChange::Delete, Vec::new(), "Tick some TODOs first"),
        (TodoChange::Delete, vec![one[0].clone(); 501], "At most 500 TODOs are changed at once"),
        (TodoChange::AddLabels(" , ".into()), one.clone(), "Name a label first"),
        (TodoChange::Move(" ".into()), one.clone(), "Choose a workspace first"),
    ] {
        assert_eq!(world.run(TodoCommand::Apply(change, todos)).unwrap_err().message, message);
    }
    let missing = (2..20).map(|number| Seen { id: format!("T-{number}"), cursor: None });
    let todos = one.into_iter().chain(missing).collect();
    let outcome = world.run(TodoCommand::Apply(TodoChange::Delete, todos)).unwrap();
    assert_eq!(outcome.message, "Deleted 1 of 19 TODOs; 18 were refused");
    assert_eq!(outcome.warnings[10], "8 more were refused");
}

#[test]
fn a_ticked_subtask_moves_with_its_ticked_parent_and_links_follow() {
    let world = world_of(1);
    world.add("Child", json!({"parent": "T-1"}));
    world.add("Stays", json!({"depends_on": ["T-2"]}));
    let command = TodoCommand::Apply(TodoChange::Move("blog".into()), seen(&world, "T-2 T-1"));
    let outcome = world.run(command).unwrap();
    assert_eq!(outcome.message, "Moved T-1 and its subtasks to blog, where it is T-1");
    assert_eq!(world.call("todo_get", json!({"id": "T-2", "workspace": "blog"}))["parent"], "T-1");
    let gone = world.detail("T-2");
    assert_eq!((&*gone.row.state.text, gone.row.actions.len()), ("moved", 0));
    assert!(gone.history.iter().all(|entry| entry.undo.is_none()));
    assert_eq!(world.detail("T-3").links[0].1[0].target, Location::todo("blog", "T-2"));
    let back = world.run(outcome.undo.unwrap()).unwrap();
    assert_eq!(back.message, "Moved T-1 of blog back, as T-4");
}

#[test]
fn what_is_deleted_is_shown_so_with_only_restore() {
    let world = world_of(1);
    world.call("requirement_save", json!({"id": "FR-1", "title": "Need"}));
    world.add("Second", json!({"depends_on": ["T-1"], "requirements": ["FR-1"]}));
    world.call("todo_delete", json!({"id": "T-1"}));
    world.call("requirement_delete", json!({"id": "FR-1"}));
    assert_eq!(world.detail("T-1").row.actions, [Action::Restore]);
    assert_eq!(world.as_viewer().detail("T-1").row.actions, []);
    let links = world.detail("T-2").links.into_iter().flat_map(|(_, links)| links);
    let about = links.filter_map(|link| link.about).map(|(title, it)| title + " " + &it.text);
    assert_eq!(Vec::from_iter(about), ["Task 1 deleted", "Need deleted"]);
}

#[test]
fn a_step_is_ticked_by_what_it_says() {
    let world = World::new();
    world.add("Task", json!({"checklist": ["Test", "Ship", "Test"]}));
    let toggles = TodoCommand::for_steps(&world.detail("T-1"));
    world.call("todo_update", json!({"id": "T-1", "checklist": ["Plan", "Test", "Ship", "Test"]}));
    assert_eq!(world.run(toggles[2].clone()).unwrap().message, "Ticked a step of T-1");
    let ticks = || Vec::from_iter(world.detail("T-1").todo.checklist.iter().map(|it| it.done));
    assert_eq!(ticks(), [false, false, false, true]);
    let step = StepName::new("Ship");
    let remove =
        TodoCommand::Step { id: "T-1".into(), action: StepAction::Remove, step, text: "".into() };
    let removed = world.run(remove).unwrap();
    assert_eq!(world.run(toggles[1].clone()).unwrap_err().code, Code::NotFound);
    world.run(removed.undo.unwrap()).unwrap();
    assert_eq!(ticks(), [false, false, false, true]);
}

#[test]
fn an_outline_becomes_a_tree_with_its_progress() {
    let world = world_of(1);
    let text = "\u{feff}# Orders\r\n- [ ] Table\r\n\t1. Write it\r\n\t2. [x] Old\r\n\t3. Test it\r\n\r\n\
                ---\r\n* Page\r\n# 2027. Notes";
    let outline =
        Outline { text: text.into(), in_order: true, parent: "T-1".into(), ..Outline::default() };
    let outcome = world.run(TodoCommand::Plan(outline)).unwrap();
    assert_eq!(outcome.message, "Added 6 TODOs: T-2 to T-7");
    assert_eq!(outcome.warnings, ["Left out, as done already: 1 ticked line"]);
    world.call("todo_complete", json!({"id": "T-4"}));
    let tree = world.detail("T-1").tree.into_iter().map(|branch| {
        let (title, state) = branch.link.about.unwrap();
        let progress = branch.progress.map(|it| format!(" {}/{}", it.done, it.total));
        format!("{} {title}: {}{}", branch.depth, state.text, progress.unwrap_or_default())
    });
    let expected = [
        "0 Orders: subtasks 0/2",
        "1 Table: subtasks 1/2",
        "2 Write it: done",
        "2 Test it: ready",
        "1 Page: blocked",
        "0 2027. Notes: blocked",
    ];
    assert_eq!(Vec::from_iter(tree), expected);
    let leaf = world.detail("T-5");
    assert_eq!(Vec::from_iter(leaf.ancestors.iter().map(|it| &*it.id)), ["T-1", "T-2", "T-3"]);
    assert_eq!(leaf.todo.depends_on[0].to_string(), "T-4");

    for (text, start) in
        [(" \n---".into(), "Write a line"), (format!("A\n\n{:x<501}", ""), "In line 3")]
    {
        let refusal = world.run(TodoCommand::Plan(Outline { text, ..Outline::default() }));
        assert!(refusal.unwrap_err().message.starts_with(start));
    }
}

#[test]
fn every_wait_has_its_words_and_only_allowed_moves() {
    let world = world_of(5);
    world.add("Blocked", json!({"depends_on": ["T-1"]}));
    world.add("Child", json!({"parent": "T-3"}));
    world.add("Later", json!({"not_before": "2026-03-09"}));
    let [todo] = seen(&world, "T-1").try_into().unwrap();
    world
        .run(TodoCommand::Ask { todo, question: "Which?".into(), options: "A\n\nB".into() })
        .unwrap();
    assert_eq!(world.detail("T-1").todo.question.unwrap().options, ["A", "B"]);
    world.call("todo_complete", json!({"id": "T-2", "review": true}));
    world.call("todo_park", json!({"id": "T-3", "text": "No design yet."}));
    world.call("todo_claim", json!({"id": "T-4"}));
    for (id, short, long, moves) in [
        ("T-1", "needs an answer", "It waits for the answer to its question", "done"),
        ("T-2", "needs a review", "Its work waits for a review", ""),
        ("T-3", "parked", "It is parked until someone resumes it: No design yet", "ready done"),
        ("T-4", "", "", "blocked ready"),
        ("T-5", "", "", "blocked done"),
        ("T-6", "blocked", "It waits for T-1 to finish", "done"),
        ("T-7", "waits for its parent", "It waits because T-3, or", "done"),
        ("T-8", "starts later", "It does not start before Monday 9 March 2026", "done"),
    ] {
        let detail = world.detail(id);
        assert_eq!(detail.row.wait().unwrap_or_default().text, short);
        assert_eq!(detail.waits.is_some(), !long.is_empty());
        assert!(detail.waits.unwrap_or_default().starts_with(long), "{id}");
        let columns = Board::moves(&detail.row).into_iter().map(|(to, _)| to.name());
        assert_eq!(Vec::from_iter(columns).join(" "), moves, "{id}");
    }
}

#[test]
fn history_offers_undo_where_nothing_later_is_in_the_way() {
    let world = world_of(1);
    for change in [json!({"priority": "high"}), json!({"labels": "a"}), json!({"priority": "low"})]
    {
        let mut change = change;
        change["id"] = json!("T-1");
        world.call("todo_update", change);
    }
    world.call("todo_update", json!({"id": "T-1", "labels": "b", "due": "2026-04-01"}));
    let history = world.detail("T-1").history;
    let lines = history.iter().map(|it| (it.changes.join("; "), it.undo.is_some()));
    let expected = [
        ("Labels: − a, + b; Due: none → Wednesday 1 April 2026", true),
        ("Priority: high → low", true),
        ("Labels: + a", true),
        ("Priority: medium → high", false),
        ("", false),
    ];
    assert_eq!(Vec::from_iter(lines), expected.map(|(text, undo)| (text.to_owned(), undo)));
    world.run(TodoCommand::Undo(vec![history[1].undo.clone().unwrap()])).unwrap();
    assert_eq!(world.detail("T-1").todo.priority, Priority::High);
    assert!(world.as_viewer().detail("T-1").history.iter().all(|it| it.undo.is_none()));
}

#[test]
fn all_comments_and_events_can_be_reached() {
    let world = world_of(1);
    for number in 1..=53 {
        world.call("todo_comment", json!({"id": "T-1", "text": number.to_string()}));
    }
    let detail = world.detail("T-1");
    assert_eq!((detail.earlier_comments, detail.earlier_events), (3, 34));
    let scope = world.scope();
    let load = |from| comments(&world.client, &scope, "T-1", &RowRange { from, rows: 50 }).unwrap();
    let oldest = load(load(None).next).rows;
    assert_eq!(Vec::from_iter(oldest.iter().map(|it| &*it.text)), ["3", "2", "1"]);
    let events = HistoryEntry::load(&world.client, &scope, "T-1", &RowRange::first(99)).unwrap();
    assert_eq!(events.rows[53].event.text, "local added it");
}
