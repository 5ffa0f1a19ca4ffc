use super::*;

fn edit(agent: &Session<'_>, file: &str) -> String {
    agent.context("PreToolUse", json!({"tool_name": "Edit", "tool_input": {"file_path": file}}))
}

/// `bob` holds T-1, on `src/api` and `**/*.md`.
fn shop() -> Shop {
    let shop = Shop::new();
    shop.printed(&["todo", "create", "Api\u{202e} \"v2\"", "--paths", "src/api,**/*.md"]);
    shop.todo("claim --agent bob");
    shop
}

#[test]
fn an_edit_in_anothers_paths_is_warned_of_once_in_each_context() {
    let shop = shop();
    let agent = shop.session("a");
    let expected = r#""src/api/a.rs" is in the paths of T-1 "Api\u{202e} \"v2\"", which "bob" has"#;
    assert_says(&edit(&agent, "src/api/a.rs"), &[expected]);
    assert_eq!(edit(&agent, "src/api/a.rs"), "");
    assert_says(&edit(&agent, "README.md"), &["T-1"]);
    agent.start("compact");
    assert_says(&edit(&agent, "src/api/a.rs"), &["T-1"]);
    assert_says(&shop.printed(&["todo", "claims"]), &["T-1  bob ", "src/api, **/*.md"]);
    shop.todo("revoke T-1");
    assert_eq!(shop.printed(&["todo", "claims"]), "Nothing is claimed\n");
    assert_eq!(edit(&agent, "src/api/b.rs"), "");
}

#[test]
fn a_file_is_known_however_its_path_is_written() {
    let shop = shop();
    shop.0.git("-C shop commit -q --allow-empty -m first");
    shop.0.git("-C shop worktree add -q .trees/two");
    shop.0.git("init -q other");
    shop.0.git("init -q shop/src/api/vendored");
    let home = shop.0.home().display();
    std::os::unix::fs::symlink("shop", shop.0.home().join("link")).unwrap();
    let agent = Session { folder: shop.folder().join("src"), ..shop.session("a") };
    for (file, known_as) in [
        ("api/a.rs".to_owned(), "src/api/a.rs"),
        ("new/../api/./b.rs".to_owned(), "src/api/b.rs"),
        (format!("{home}/link/src/api/c.rs"), "src/api/c.rs"),
        (format!("{home}/shop/.trees/two/src/api/d.rs"), "src/api/d.rs"),
        ("api/vendored/e.rs".to_owned(), "src/api/vendored/e.rs"),
    ] {
        assert_says(&edit(&agent, &file), &[&format!("Dayshift: {known_as:?} is")]);
    }
    for file in ["../Makefile", "api2/a.rs", "../../other/src/api/a.rs", "../../a.md", "a\0"] {
        assert_eq!(edit(&agent, file), "", "{file}");
    }
}

#[test]
fn its_own_paths_are_not_warned_of_but_a_neighbours_are() {
    let shop = shop();
    shop.todo("create Form --paths web");
    shop.todo("create Tests --paths tests");
    let agent = shop.session("a");
    agent.claim("T-2");
    // No session was seen to claim this one, and it has the worktree's name.
    shop.todo("claim T-3");
    assert_eq!(edit(&agent, "web/a.js") + &edit(&agent, "tests/a.js"), "");
    assert_says(&edit(&shop.session("b"), "web/a.js"), &["T-2"]);
}

#[test]
fn a_patch_gets_one_warning_for_each_claim() {
    let shop = shop();
    fs::create_dir(shop.folder().join("src")).unwrap();
    let patch = "*** Begin Patch\n*** Add File: api/a.rs\n+a\n*** Update File: main.rs\n\
                 *** Move to: api/b.rs\n*** End Patch";
    let call = json!({
        "tool_name": "apply_patch",
        "tool_input": {"command": patch},
        "cwd": shop.folder().join("src"),
        "workspace_cwd": shop.folder(),
    });
    let text = shop.session("a").context("PreToolUse", call);
    assert!(
        text.starts_with("Dayshift: \"src/api/a.rs\" and 1 more of these files are in"),
        "{text}"
    );
    assert_eq!(text.lines().count(), 1);
}
