//! Typing a TODO's fields.

use dayshift_api::Code;
use dayshift_views::todo::{Draft, Edit, Field, read_due};
use dayshift_views::{TodoCommand, Tone};
use serde_json::json;

use crate::support::World;

fn create(fields: &[(Field, &str)]) -> TodoCommand {
    let mut draft = Draft::default();
    fields.iter().for_each(|(field, text)| draft.set(*field, text));
    TodoCommand::Create {
        draft: draft.into(),
        key: Some(format!("{:.200}", format!("{fields:?}"))),
    }
}

fn edit(world: &World, id: &str, fields: &[(Field, &str)]) -> Box<Edit> {
    let mut edit = Edit::of(&world.detail(id).todo);
    fields.iter().for_each(|(field, text)| edit.typed.set(*field, text));
    edit.into()
}

#[test]
fn a_form_makes_one_todo_and_reads_back_the_same() {
    let world = World::new();
    world.add("First", json!({}));
    world.add("Second", json!({}));
    let form = create(&[
        (Field::Title, " Ship it "),
        (Field::Priority, "High"),
        (Field::Due, "friday 5pm"),
        (Field::Start, "tomorrow"),
        (Field::Labels, "needs review,, api"),
        (Field::Related, "1"),
        (Field::Paths, "src/{a,b}.rs, docs/**"),
        (Field::Steps, "One\r\n\r\n[x] Two"),
        (Field::DependsOn, "T-1 T-2"),
        (Field::Body, "\r\n    code\r\nText\r\n"),
    ]);
    assert_eq!(world.run(form.clone()).unwrap().message, "Added T-3");
    assert_eq!(world.run(form).unwrap().message, "Added T-3");
    let draft = Draft::of(&world.detail("T-3").todo);
    assert_eq!(
        Field::ALL.map(|field| draft.get(field)),
        [
            "Ship it",
            "high",
            "2026-03-06 17:00",
            "2026-03-05",
            "needs review, api",
            "T-1, T-2",
            "",
            "T-1",
            "",
            "src/a.rs, src/b.rs, docs/**",
            "",
            "",
            "[ ] One\n[x] Two",
            "    code\nText"
        ]
    );
    world.run(TodoCommand::Save(edit(&world, "T-3", &[]))).unwrap();
    assert_eq!(world.detail("T-3").todo.version, 1);
}

#[test]
fn a_bad_field_is_blamed_by_its_name() {
    let world = World::new();
    world.add("First", json!({}));
    for (field, text) in [
        (Field::Title, " "),
        (Field::Due, "soonish"),
        (Field::Priority, "asap"),
        (Field::DependsOn, "T-9"),
        (Field::Related, "T-9"),
        (Field::Start, "soonish"),
        (Field::Requirements, "FR-9"),
    ] {
        let commands = [
            create(&[(Field::Title, "New"), (field, text)]),
            TodoCommand::Save(edit(&world, "T-1", &[(field, text)])),
        ];
        for command in commands {
            assert_eq!(world.run(command).unwrap_err().field.as_deref(), Some(field.name()));
        }
    }
}

#[test]
fn emptying_a_field_clears_it() {
    let world = World::new();
    world.add(
        "First",
        json!({"due": "2026-04-01T10:00:30Z", "labels": ["a"], "body": "Text", "priority": "low"}),
    );
    assert_eq!(edit(&world, "T-1", &[]).base.get(Field::Due), "2026-04-01 10:00:30");
    let emptied =
        [Field::Due, Field::Labels, Field::Body, Field::Priority].map(|field| (field, ""));
    world.run(TodoCommand::Save(edit(&world, "T-1", &emptied))).unwrap();
    let todo = world.detail("T-1").todo;
    assert_eq!((todo.due, todo.labels.len(), todo.body()), (None, 0, ""));
}

#[test]
fn an_edit_keeps_what_others_changed_and_a_clash_keeps_what_was_typed() {
    let world = World::new();
    world.add("First", json!({"due": "friday"}));
    let retitle = edit(&world, "T-1", &[(Field::Title, "Mine")]);
    let rewrite = edit(&world, "T-1", &[(Field::Body, "My text"), (Field::Title, "Mine")]);
    world.call("todo_update", json!({"id": "T-1", "body": "Their text", "priority": "low"}));
    world.call("todo_claim", json!({}));
    world.run(TodoCommand::Save(retitle)).unwrap();
    let todo = world.detail("T-1").todo;
    assert_eq!((&*todo.title, todo.body()), ("Mine", "Their text"));

    let refusal = world.run(TodoCommand::Save(rewrite.clone())).unwrap_err();
    assert_eq!(
        (refusal.code, &*refusal.message),
        (Code::VersionConflict, "Someone else changed T-1 meanwhile: Details")
    );
    let (again, clashes) = rewrite.rebased(&world.client, "shop").unwrap();
    assert_eq!((clashes[0].field, &*clashes[0].theirs), (Field::Body, "Their text"));
    world.run(TodoCommand::Save(again.into())).unwrap();
    let saved = Draft::of(&world.detail("T-1").todo);
    assert_eq!(
        [Field::Body, Field::Priority, Field::Due].map(|it| saved.get(it)),
        ["My text", "low", "2026-03-06"]
    );
}

#[test]
fn lists_are_saved_as_additions_and_removals() {
    let world = World::new();
    (0..4).for_each(|_| world.add("Other", json!({})));
    let links =
        json!({"depends_on": "T-1,T-2", "related": "T-1,T-2", "labels": ["needs: a, b", "x"]});
    world.add("Mine", links);
    world.call("todo_delete", json!({"id": "T-1"}));
    let labels = edit(&world, "T-5", &[]).base.get(Field::Labels).replace(", x", ", y");
    let typed = [(Field::DependsOn, "t-2 T-3"), (Field::Related, ""), (Field::Labels, &labels)];
    let mine = edit(&world, "T-5", &typed);
    world.call("todo_update", json!({"id": "T-5", "add_labels": "z", "add_depends_on": "T-4"}));
    let saved = world.run(TodoCommand::Save(mine)).unwrap();
    world.call("todo_restore", json!({"id": "T-1"}));
    let lists = || {
        let draft = Draft::of(&world.detail("T-5").todo);
        [Field::DependsOn, Field::Related, Field::Labels].map(|it| draft.get(it).to_owned())
    };
    assert_eq!(lists(), ["T-1, T-2, T-3, T-4", "T-1", "\"needs: a, b\", z, y"]);
    world.run(saved.undo.unwrap()).unwrap();
    assert_eq!(lists(), ["T-1, T-2, T-4", "T-1, T-2", "\"needs: a, b\", x, z"]);
}

#[test]
fn the_due_phrase_is_read_as_it_is_typed() {
    let world = World::new();
    for (typed, start, tone) in [
        (" ", "No due date", Tone::Quiet),
        ("in 3 business days", "Monday 9 March 2026 (UTC)", Tone::Good),
        ("yesterday 9am", "Tuesday 3 March 2026 09:00 (UTC). That is in the past", Tone::Warning),
        ("soonish", "", Tone::Bad),
    ] {
        let reading = read_due(&world.client, &world.scope(), typed);
        assert!(reading.text.starts_with(start) && reading.tone == tone, "{reading:?}");
    }
}

#[test]
fn a_file_reads_back_the_same_however_an_editor_saves_it() {
    let mut draft = Draft::default();
    draft.set(Field::Title, "Café: #1");
    draft.set(Field::DependsOn, "T-1, T-2");
    draft.set(Field::Body, "    code\n---\n# Title: not a field");
    let file = draft.to_file(&[]);
    let wide = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{file}").encode_utf16().flat_map(unit).collect()
    };
    let saved: [Vec<u8>; 8] = [
        file.clone().into(),
        file.trim_end().into(),
        format!("\u{feff}{}", file.replace('\n', "\r\n")).into(),
        file.replace('\n', "\r").into(),
        file.replacen("---\n", "\n", 1).into(),
        file.replace("Depends on:", "  depends_ON :").replace("Due: \n", "").into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ];
    for saved in saved {
        assert_eq!(Draft::default().with_file(&saved).unwrap(), draft, "{saved:?}");
    }
    assert_eq!(draft.with_file(b"Due: friday\n---").unwrap().get(Field::Title), "Café: #1");
}

#[test]
fn a_file_that_cannot_be_read_says_where() {
    for (file, message) in [
        (&b"Title: caf\xe9\n---\n"[..], "The file is not UTF-8 text"),
        (b"\xff\xfea", "The file is not UTF-8 text"),
        (b"---\nTitle: a\nColour: red\n---\n", "Line 3 names no field"),
        (b"Title: a\ntitle: b\n---\n", "Line 2 gives Title again"),
        (b"---\nTitle: a\n", "No line of --- ends the fields"),
    ] {
        assert_eq!(Draft::default().with_file(file).unwrap_err().message, message);
    }
}
