//! Requirements on the command line, and their files.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::Sandbox;

const GENERATE: [&str; 2] = ["requirement", "generate"];

fn filled() -> Sandbox {
    let sandbox = Sandbox::new();
    let save = |rest: &[&str]| sandbox.ok(&[&["requirement", "save"], rest].concat());
    save(&["FR-1", "--title=Log in", "--body=Why.", "--acceptance-criteria=Works, always"]);
    save(&["--kind=testing", "--title=Try it", "--link=FR-1"]);
    sandbox
}

fn generate(sandbox: &Sandbox, flags: &[&str]) -> (Option<i32>, String) {
    let ran = sandbox.run(&[&GENERATE, flags].concat());
    let statuses = ran.out.lines().filter_map(|line| line.split(' ').next());
    (ran.code, Vec::from_iter(statuses).join(" "))
}

fn edit(path: &Path, from: &str, to: &str) {
    fs::write(path, fs::read_to_string(path).unwrap().replace(from, to)).unwrap();
}

#[test]
fn answers_are_laid_out_for_people() {
    let sandbox = filled();
    assert_eq!(
        sandbox.ok(&["requirement", "save", "FR-1", "--criterion=1", "--met", "--evidence=a.rs"]),
        "FR-1  Log in\nkind     functional\nlinks    TEST-001\ngaps     none\nversion  2\n\nWhy.\n\n \
         1. [x] Works, always\n        evidence: a.rs\n"
    );
    let list = |flag| sandbox.ok(&["requirement", "list", flag]);
    assert_eq!(
        list("--limit=1"),
        "ID    KIND        GAPS  TITLE\nFR-1  functional  none  Log in\n1 of 2. For more, add --cursor after:FR-1\n"
    );
    assert!(list("--full").contains("Why.") && list("nothing") == "No requirements\n");
    let text = sandbox.json(&["requirement", "generate", "Matrix"])["text"].take();
    assert_eq!(sandbox.ok(&["requirement", "generate", "--document=matrix"]), text);
    assert!(!sandbox.home().join("docs").exists());
}

#[test]
fn check_fails_while_a_file_is_missing_or_stale() {
    let sandbox = filled();
    let folder = sandbox.home().join("docs/requirements");
    assert_eq!(generate(&sandbox, &["matrix", "--check"]), (Some(1), "missing".into()));
    assert_eq!(generate(&sandbox, &[]), (Some(0), ["written"; 6].join(" ")));
    edit(&folder.join("functional.md"), "\n", " \r\n");
    assert_eq!(generate(&sandbox, &["--check"]), (Some(0), ["unchanged"; 6].join(" ")));
    sandbox.ok(&["requirement", "save", "FR-1", "--body=Newer."]);
    let stale = "stale unchanged unchanged unchanged unchanged";
    assert_eq!(generate(&sandbox, &["--check", "--format=markdown"]), (Some(1), stale.into()));
    fs::write(folder.join("matrix.md"), "").unwrap();
    assert_eq!(generate(&sandbox, &[]).1, "written unchanged unchanged unchanged written written");

    let written = sandbox.json(&["requirement", "generate", "mapping", "--format=html", "--out=a"]);
    assert_eq!(written, json!({"files": [{"path": "a/mapping.html", "status": "written"}]}));
    assert!(
        sandbox
            .refused(&["requirement", "generate", "--out=a/mapping.html"])
            .contains("Cannot write")
    );
}

#[test]
fn a_file_that_holds_what_the_store_has_not_seen_is_never_overwritten() {
    let sandbox = filled();
    let folder = sandbox.home().join("docs/requirements");
    for (name, from, to, told) in [
        ("functional.md", "Why.", "Mine.", "FR-1 is edited"),
        (
            "functional.md",
            "always\n",
            "always\n## FR-2: Mine\nLinks: FR-1",
            "FR-2 is new; there are new links",
        ),
        ("technical.md", "There are none.", "Mine", "\"Mine\" is part of no requirement"),
        ("matrix.md", "# Traceability matrix", "# Mine", "is not a requirements document"),
        ("mapping.md", "FR-1", "FR-9", "FR-9 is named"),
        ("index.html", "FR-1", "FR-9", "FR-9 is named"),
    ] {
        generate(&sandbox, &["--force"]);
        edit(&folder.join(name), from, to);
        let refusal = sandbox.refused(&GENERATE);
        assert!(refusal.contains(told), "{refusal}");
        assert!(fs::read_to_string(folder.join(name)).unwrap().contains(to));
    }
    generate(&sandbox, &["--force"]);
    edit(&folder.join("functional.md"), "Why.", "Mine.");
    let import = |flags: &[&str]| sandbox.run(&[&["requirement", "import"], flags].concat());
    assert!(import(&["--dry-run"]).err.contains("nothing has changed"));
    assert_eq!(
        import(&[]).out,
        "created      0\nupdated      1  FR-1\nunchanged    1\nlinks added  0\n"
    );
    assert_eq!(generate(&sandbox, &["functional", "--write"]), (Some(0), "written".into()));
}

#[test]
fn files_are_read_as_they_were_saved_or_refused() {
    let sandbox = Sandbox::new();
    let text = "\u{feff}# Testing requirements\r\n## TEST-1: Café\r\n";
    let write = |name: &str, bytes: &[u8]| fs::write(sandbox.home().join(name), bytes).unwrap();
    let refused = |path| sandbox.refused(&["requirement", "import", path]);
    write("README.md", b"# Hello");
    write("._a.md", b"\0");
    assert!(refused(".").contains("There is no requirements document"));
    write("a.md", &Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(sandbox.json(&["requirement", "import", "."])["created"], json!(["TEST-1"]));
    assert_eq!(sandbox.json(&["requirement", "import", "--documents", text])["unchanged"], 1);
    write("b.txt", b"# Testing requirements\n## TEST-1: Caf\xe9");
    assert!(refused("b.txt").contains("Line 2 of b.txt is not UTF-8"));
    assert!(refused("c.md").contains("NOT_FOUND"));
    fs::File::create(sandbox.home().join("c.md")).unwrap().set_len(32_000_001).unwrap();
    assert!(refused("c.md").contains("larger than 32 MB"));
}

#[test]
fn documents_go_into_the_callers_own_worktree() {
    let sandbox = Sandbox::new();
    let home = sandbox.home().canonicalize().unwrap();
    let git = |words: &str| {
        let output = sandbox.program("git").args(words.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    git("init main");
    git("-C main -c user.name=a -c user.email=a@example.com commit --allow-empty -m a");
    git("-C main worktree add ../side");
    fs::create_dir(home.join("side/src")).unwrap();
    sandbox.ok(&["requirement", "save", "FR-1", "--title=Shared", "--workspace=./main"]);
    for (from, workspace) in
        [("side/src", "."), ("side", "../main"), ("side", "main"), (".", "./side")]
    {
        let mut command = sandbox.command(&["requirement", "generate", "--workspace", workspace]);
        let printed =
            String::from_utf8(command.current_dir(home.join(from)).output().unwrap().stdout);
        let path = home.join("side/docs/requirements/functional.md");
        assert!(printed.unwrap().contains(path.to_str().unwrap()), "{from} {workspace}");
        assert!(fs::read_to_string(path).unwrap().contains("Shared"));
    }
    assert!(!home.join("main/docs").exists());
}

#[test]
fn the_general_import_tells_documents_from_todos_and_links_them() {
    let first = filled();
    let second = Sandbox::new();
    generate(&first, &[]);
    fs::write(second.home().join("a.csv"), "Title,Requirements\nBuild it,fr-1\n").unwrap();
    fs::write(second.home().join("b.csv"), "Id,Title,Requirements\n7,Ship it,fr-1\n").unwrap();
    assert!(second.ok(&["import", "a.csv"]).contains("not here yet"));
    let folder = first.home().join("docs/requirements");
    let import = |path: &Path, flags: &[&str]| {
        second.json(&[&["import", path.to_str().unwrap()], flags].concat())["created"].take()
    };
    assert_eq!(import(&folder.join("testing.md"), &["--dry-run"]), json!(["TEST-001"]));
    assert_eq!(import(&folder, &[]), json!(["FR-1", "TEST-001"]));
    assert!(!second.ok(&["import", "b.csv"]).contains("not here yet"));
    assert_eq!(second.json(&["requirement", "get", "FR-1"])["todos"], json!(["T-1", "T-2"]));
    let functional = ["requirement", "generate", "functional"];
    assert_eq!(second.ok(&functional), first.ok(&functional));
}
