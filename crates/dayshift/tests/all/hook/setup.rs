use super::*;

const FILES: [(&str, &str); 5] = [
    ("claude-code", ".claude/settings.json"),
    ("codex", ".codex/hooks.json"),
    ("gemini", ".gemini/settings.json"),
    ("cursor", ".cursor/hooks.json"),
    ("opencode", ".config/opencode/plugins/dayshift.js"),
];

/// The doctor's findings on hooks, each as `status: detail`.
fn doctor(sandbox: &Sandbox) -> String {
    let report: Value = serde_json::from_str(&sandbox.run(&["doctor", "--json"]).out).unwrap();
    let found = report["checks"].as_array().unwrap().iter().filter(|one| one["check"] == "hook");
    let line =
        |one: &Value| [&one["status"], &one["detail"]].map(|it| it.as_str().unwrap()).join(": ");
    Vec::from_iter(found.map(line)).join("\n")
}

fn read(sandbox: &Sandbox, file: &str) -> String {
    fs::read_to_string(sandbox.home().join(file)).unwrap_or_default()
}

fn has_hook(text: &str) -> bool {
    text.contains(" hook ") || text.contains("\"hook")
}

#[test]
fn the_hook_is_added_once_and_can_be_left_out_or_removed() {
    for (client, file) in FILES {
        let sandbox = Sandbox::new();
        assert!(!sandbox.ok(&["setup", client, "--no-hook"]).contains("hook"));
        assert_says(&doctor(&sandbox), &["ok: ", "has none"]);
        let shown = sandbox.json(&["setup", client, "--print"]);
        assert!(shown["hook"]["file"].as_str().unwrap().ends_with(file));
        assert!(!has_hook(&read(&sandbox, file)));

        let said = sandbox.ok(&["setup", client]);
        assert_says(&said, &["Added a hook", file, "--remove-hook", "Restart"]);
        assert_eq!(said.contains("until you trust it"), client == "codex");
        let written = read(&sandbox, file);
        assert!(has_hook(&written));
        assert_eq!(sandbox.json(&["setup", client])["hook"]["changed"], false);
        assert_eq!(read(&sandbox, file), written);
        let expected = if client == "codex" { "until you trust it" } else { "is installed" };
        assert_says(&doctor(&sandbox), &[expected]);

        assert!(sandbox.ok(&["setup", client, "--remove-hook"]).starts_with("Removed"));
        assert!(!has_hook(&read(&sandbox, file)));
        assert!(sandbox.ok(&["setup", client, "--remove-hook"]).contains("has no hook"));
        assert_eq!(sandbox.json(&["setup", client, "--no-hook"])["changed"], false);
    }
    let sandbox = Sandbox::new();
    assert!(!sandbox.ok(&["setup", "vscode"]).contains("hook"));
    assert!(sandbox.refused(&["setup", "vscode", "--remove-hook"]).contains("no hook for VS Code"));
}

#[test]
fn the_installed_line_reaches_the_shells_queue_from_an_editor() {
    let sandbox = Sandbox::new();
    let data = sandbox.home().join("it's $my data");
    let shop = Shop(sandbox.with("DAYSHIFT_HOME", data.to_str().unwrap()));
    shop.0.git("init -q shop");
    shop.todo("create Form");
    shop.todo("claim");
    shop.0.ok(&["setup", "cursor"]);
    let hooks: Value = serde_json::from_str(&read(&shop.0, ".cursor/hooks.json")).unwrap();
    let line = hooks["hooks"]["sessionStart"][0]["command"].as_str().unwrap();
    let run = |line: &str| {
        let mut shell = shop.0.program("sh");
        shell.args(["-c", line]).env_remove("DAYSHIFT_HOME");
        shell
    };
    let event = shop.session("a").event("sessionStart", json!({}));
    let (reply, _) = answer(run(&line.replace(" hook ", " hook --timeout 120 ")), &event);
    assert_says(&reply.to_string(), &["# T-1 Form"]);
    assert!(run(&line.replace("dayshift hook", "gone hook")).output().unwrap().status.success());
}

#[test]
fn a_file_that_cannot_take_the_hook_is_left_alone() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.home().join(".codex")).unwrap();
    fs::write(sandbox.home().join(".codex/hooks.json"), "{").unwrap();
    let said = sandbox.refused(&["setup", "codex"]);
    assert_says(&said, &["has Dayshift's tools, but not its hook", "not valid JSON", "--no-hook"]);
    assert_says(&sandbox.refused(&["setup", "codex", "--remove-hook"]), &["not valid JSON"]);
    assert_says(&doctor(&sandbox), &["warning: ", "not checked"]);
    assert_eq!(read(&sandbox, ".codex/hooks.json"), "{");
}

#[test]
fn the_doctor_finds_a_hook_that_would_not_work_and_setup_mends_it() {
    let program = env!("CARGO_BIN_EXE_dayshift");
    let file = ".claude/settings.json";
    for (from, to, expected) in [
        (program, "/gone/dayshift", "problem: /gone/dayshift is missing"),
        ("\"Stop\"", "\"Later\"", "warning: does not run on Stop"),
        (" hook ", " hook --server off ", "warning: not those of the server's entry"),
        (" hook ", " hook --timeout 5 ", "ok: is installed"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&["setup", "claude-code"]);
        fs::write(sandbox.home().join(file), read(&sandbox, file).replace(from, to)).unwrap();
        let (status, words) = expected.split_once(' ').unwrap();
        assert_says(&doctor(&sandbox), &[status, words]);
        sandbox.ok(&["setup", "claude-code"]);
        assert!(doctor(&sandbox).starts_with("ok: "));
    }
    let sandbox = Sandbox::new();
    sandbox.ok(&["setup", "claude-code"]);
    let disabled = read(&sandbox, file).replacen('{', r#"{"disableAllHooks": true,"#, 1);
    fs::write(sandbox.home().join(file), disabled).unwrap();
    assert_says(&doctor(&sandbox), &["warning: ", "turns all hooks off"]);
}

#[test]
fn the_doctor_reads_whether_codex_trusts_the_hook() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["setup", "codex"]);
    let settings = read(&sandbox, ".codex/config.toml");
    for (file, status) in [("other/hooks.json", "warning"), (".codex/hooks.json", "ok")] {
        let key = format!("{}:stop:0:0", sandbox.home().join(file).display());
        let trusted = format!("{settings}\n[hooks.state.{key:?}]\ntrusted_hash = \"sha256:0\"\n");
        fs::write(sandbox.home().join(".codex/config.toml"), trusted).unwrap();
        assert!(doctor(&sandbox).starts_with(status));
    }
}
