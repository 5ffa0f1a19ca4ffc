//! Writing, editing and linking requirements.

use dayshift_api::requirement::Gap;
use dayshift_api::{Code, Result};
use dayshift_views::requirement::{
    CriterionDraft, RequirementDetail, RequirementDraft, RequirementEdit, Requirements,
};
use dayshift_views::{Outcome, RequirementCommand, RequirementFilter, RowRange};
use serde_json::json;

use crate::support::World;

fn criterion(text: &str) -> CriterionDraft {
    CriterionDraft { text: text.into(), ..CriterionDraft::default() }
}

fn create(world: &World, id: &str, title: &str) -> Result<Outcome> {
    let criteria = vec![criterion("One"), criterion(" "), criterion("Two"), criterion("Three")];
    let draft = RequirementDraft { title: title.into(), criteria, ..RequirementDraft::default() };
    world.run(RequirementCommand::Create { id: id.into(), draft: draft.into(), key: None })
}

fn detail(world: &World, id: &str) -> RequirementDetail {
    RequirementDetail::load(&world.client, &world.scope(), id).unwrap()
}

fn editing(world: &World) -> RequirementEdit {
    RequirementEdit::of(&detail(world, "FR-1").requirement)
}

fn save(world: &World, edit: &RequirementEdit) -> Result<Outcome> {
    world.run(RequirementCommand::Save(edit.clone().into()))
}

#[test]
fn a_new_one_never_replaces_another() {
    let world = World::new();
    assert_eq!(create(&world, "FR-1", "Sign in").unwrap().message, "Added FR-1");
    assert_eq!(create(&world, "fr-1", "Other").unwrap_err().message, "fr-1 exists already");
    assert_eq!(create(&world, "", " ").unwrap_err().message, "A requirement needs a title");
    assert_eq!(create(&world, "", "Sign out").unwrap().subject.unwrap(), "FR-002");
    assert_eq!(editing(&world).fields.base.criteria, ["One", "Two", "Three"].map(criterion));
}

#[test]
fn an_edit_keeps_what_others_changed_even_among_its_criteria() {
    let world = World::new();
    create(&world, "FR-1", "Sign in").unwrap();
    let mut edit = editing(&world);
    let theirs =
        json!([{"text": "Zero"}, {"text": "One"}, {"text": "Two", "evidence": "t.rs"}, "Three"]);
    world.call(
        "requirement_save",
        json!({"id": "FR-1", "body": "Theirs", "acceptance_criteria": theirs}),
    );
    let typed = &mut edit.fields.typed;
    typed.scope = "Web".into();
    typed.criteria[0].text.clear();
    typed.criteria[1].met = true;
    typed.criteria.push(criterion("Four"));
    for _ in 0..2 {
        save(&world, &edit).unwrap();
        let now = editing(&world).fields.base;
        assert_eq!((&*now.body, &*now.scope), ("Theirs", "Web"));
        let two = CriterionDraft { text: "Two".into(), evidence: "t.rs".into(), met: true };
        assert_eq!(now.criteria, [criterion("Zero"), two, criterion("Three"), criterion("Four")]);
    }

    let mut edit = editing(&world);
    edit.fields.typed.body.clear();
    edit.fields.typed.criteria[1].evidence.clear();
    save(&world, &edit).unwrap();
    assert_eq!(editing(&world).fields.base, edit.fields.typed);
}

#[test]
fn a_conflict_shows_theirs_and_the_next_save_keeps_mine() {
    let world = World::new();
    create(&world, "FR-1", "Sign in").unwrap();
    let mut edit = editing(&world);
    let theirs = json!([{"text": "One", "evidence": "theirs.rs"}, {"text": "Two", "met": true}]);
    world.call(
        "requirement_save",
        json!({"id": "FR-1", "title": "Theirs", "acceptance_criteria": theirs}),
    );
    let typed = &mut edit.fields.typed;
    typed.title = "Mine".into();
    typed.criteria[0].evidence = "mine.rs".into();
    typed.criteria[1].text.clear();
    typed.criteria[2].met = true;
    assert_eq!(save(&world, &edit).unwrap_err().code, Code::VersionConflict);

    let (edit, conflicts) = edit.rebased(&world.client, "shop").unwrap();
    let shown = [
        "Theirs",
        "One (not met; theirs.rs)",
        "Two (met; no evidence)",
        "“Three” was reworded or removed",
    ];
    assert_eq!(Vec::from_iter(conflicts.iter().map(|it| &it.theirs)), shown);
    save(&world, &edit).unwrap();
    let now = editing(&world).fields.base;
    assert_eq!((&*now.title, &*now.criteria[0].evidence), ("Mine", "mine.rs"));
    assert_eq!((now.criteria.len(), &*now.criteria[1].text), (2, "Three"));
}

#[test]
fn links_show_title_state_and_progress_and_unlinking_is_undone() {
    let world = World::new();
    create(&world, "FR-1", "Sign in").unwrap();
    create(&world, "FR-2", "Sign out").unwrap();
    world.add("Build it", json!({}));
    let link = |others: &str| {
        world.run(RequirementCommand::Link { id: "FR-1".into(), others: others.into() })
    };
    assert!(link(" ").is_err());
    assert_eq!(link("T-1, FR-2").unwrap().message, "Linked T-1, FR-2 to FR-1");
    let links = || {
        let links = detail(&world, "FR-1").links.into_iter().flat_map(|(_, links)| links);
        let abouts = links.filter_map(|link| link.about);
        Vec::from_iter(abouts.map(|(title, state)| format!("{title}: {}", state.text)))
    };
    assert_eq!(links(), ["Sign out: no test · 0 of 3 met", "Build it: ready"]);
    assert_eq!(detail(&world, "FR-1").todos_done, (0, 1));
    let unlink = RequirementCommand::Unlink { id: "FR-1".into(), other: "T-1".into() };
    let undo = world.run(unlink).unwrap().undo.unwrap();
    assert_eq!(links().len(), 1);
    world.run(undo).unwrap();
    assert_eq!(links().len(), 2);

    let filter = RequirementFilter { gap: Some(Gap::OpenWork), ..RequirementFilter::default() };
    let found = Requirements::load(&world.client, &world.scope(), &filter, &RowRange::default());
    assert_eq!(found.unwrap().list.total, 1);
}

#[test]
fn a_deleted_one_says_so_and_can_be_restored() {
    let world = World::new();
    create(&world, "FR-1", "Sign in").unwrap();
    let undo = world.run(RequirementCommand::Delete("FR-1".into())).unwrap().undo.unwrap();
    let deleted = detail(&world, "FR-1");
    assert_eq!(deleted.standing[0].text, "deleted");
    assert!(deleted.can_restore && !deleted.can_change);
    assert!(!detail(&world.as_viewer(), "FR-1").can_restore);
    let filter = RequirementFilter { deleted: true, ..RequirementFilter::default() };
    let found = Requirements::load(&world.client, &world.scope(), &filter, &RowRange::default());
    assert_eq!(found.unwrap().list.rows[0].standing, deleted.standing);
    assert_eq!(world.run(undo).unwrap().message, "Restored FR-1");
}
