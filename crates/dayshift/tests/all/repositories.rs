//! Which queue a repository gets, on one machine and on a server: with real git.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Sandbox, StdioServer, on_both_databases, request, tool_call};

on_both_databases!(
    clones_share_a_queue_and_other_repositories_do_not,
    a_moved_repository_finds_its_queue,
    clones_of_a_template_part_once_they_have_origins_of_their_own,
    a_folder_that_is_used_again_keeps_its_queue_only_for_the_same_repository,
    a_released_workspace_is_found_by_its_folder_and_then_by_clones,
    a_server_tells_repositories_with_one_name_apart,
    a_servers_existing_workspace_goes_to_the_first_repository_that_writes,
);

const ACME: &str = "git@git.example:acme/shop.git";
const OTHER: &str = "https://git.example/other/shop";

/// A repository whose first commit is its own.
fn repository(sandbox: &Sandbox, folder: &str, origin: Option<&str>) {
    let time = jiff::Timestamp::now().as_nanosecond();
    sandbox.git(&format!("init {folder}"));
    sandbox.git(&format!("-C {folder} commit --allow-empty -m {time}"));
    if let Some(origin) = origin {
        sandbox.git(&format!("-C {folder} remote add origin {origin}"));
    }
}

fn shell(sandbox: &Sandbox, line: &str) {
    assert!(sandbox.program("sh").args(["-c", line]).status().unwrap().success(), "{line}");
}

/// Someone's commands, on this machine's store or through a server.
struct Person<'a> {
    sandbox: &'a Sandbox,
    server: &'a str,
}

impl Person<'_> {
    fn run(&self, folder: &str, line: &str) -> Value {
        let mut command = self.sandbox.command(&["--json", "--server", self.server]);
        let output = command.args(line.split(' ')).current_dir(self.sandbox.home().join(folder));
        serde_json::from_slice(&output.output().unwrap().stdout).unwrap()
    }

    /// The workspace that a new TODO goes to.
    fn writes(&self, folder: &str) -> String {
        let todo = self.run(folder, "todo create Task");
        todo["workspace"].as_str().unwrap_or_else(|| panic!("{todo}")).to_owned()
    }

    fn sees(&self, folder: &str) -> u64 {
        self.run(folder, "todo list")["total"].as_u64().unwrap()
    }
}

fn local(sandbox: &Sandbox) -> Person<'_> {
    Person { sandbox, server: "off" }
}

fn clones_share_a_queue_and_other_repositories_do_not(sandbox: &Sandbox) {
    let me = local(sandbox);
    repository(sandbox, "a/shop", Some(ACME));
    repository(sandbox, "b/shop", Some(OTHER));
    repository(sandbox, "copy", Some("https://ada:secret@Git.Example/Acme/Shop/"));
    sandbox.git("clone a/shop of-a-clone");
    assert_eq!(me.writes("a/shop"), "shop");
    assert_eq!((me.sees("copy"), me.sees("b/shop")), (1, 0));
    assert_eq!(
        ["b/shop", "copy", "of-a-clone"].map(|it| me.writes(it)),
        ["shop-2", "shop", "shop"]
    );
    assert!(!sandbox.ok(&["export"]).contains("secret"));

    // With no origin, a clone still shares, and a copy that became another project does not.
    repository(sandbox, "notes", None);
    sandbox.git("clone notes notes-ada");
    sandbox.git("clone notes-ada/.git notes-bo");
    shell(sandbox, "cp -r notes diary");
    let folders = ["notes-ada", "notes", "notes-bo", "diary"];
    assert_eq!(folders.map(|it| me.writes(it)), ["notes-ada", "notes-ada", "notes-ada", "diary"]);

    // A link parts one clone from the others.
    me.run("copy", "workspace link diary");
    assert_eq!((me.writes("copy"), me.writes("a/shop")), ("diary".into(), "shop".into()));
}

fn clones_of_a_template_part_once_they_have_origins_of_their_own(sandbox: &Sandbox) {
    let me = local(sandbox);
    let set_origin = |folder: &str, path: &str| {
        sandbox.git(&format!("-C {folder} remote set-url origin git@git.example:{path}"));
    };
    for folder in ["blog", "store", "blog-ada", "fork"] {
        repository(sandbox, folder, Some("git@git.example:vendor/starter"));
        assert_eq!(me.writes(folder), "blog");
    }
    set_origin("store", "me/store");
    set_origin("blog", "me/blog");
    set_origin("blog-ada", "me/blog");
    set_origin("fork", "me/starter");
    let folders = ["store", "blog", "blog-ada", "fork", "store"];
    assert_eq!(folders.map(|it| me.writes(it)), ["store", "blog", "blog", "blog", "store"]);
}

fn a_moved_repository_finds_its_queue(sandbox: &Sandbox) {
    let me = local(sandbox);
    sandbox.git("init empty");
    repository(sandbox, "plain", None);
    repository(sandbox, "cloned", Some(ACME));
    for name in ["empty", "plain", "cloned"] {
        assert_eq!(me.writes(name), name);
        shell(sandbox, &format!("mv {name} {name}-moved"));
        assert_eq!(me.sees(&format!("{name}-moved")), 1, "{name}");
        assert_eq!(me.writes(&format!("{name}-moved")), name);
    }
    // To another disk, a move is a copy. The first commit was made after the first write.
    sandbox.git("-C empty-moved commit --allow-empty -m Later");
    me.writes("empty-moved");
    for name in ["empty", "plain", "cloned"] {
        shell(sandbox, &format!("cp -r {name}-moved {name}-far && rm -r {name}-moved"));
        assert_eq!(me.writes(&format!("{name}-far")), name);
    }
    sandbox.git("-C cloned-far remote set-url origin git@git.example:renamed/store");
    assert_eq!(me.writes("cloned-far"), "cloned");
    repository(sandbox, "fresh", Some("https://git.example/renamed/store"));
    assert_eq!(me.writes("fresh"), "cloned");
}

fn a_folder_that_is_used_again_keeps_its_queue_only_for_the_same_repository(sandbox: &Sandbox) {
    let me = local(sandbox);
    repository(sandbox, "app", None);
    assert_eq!(me.writes("app"), "app");
    shell(sandbox, "cp -r app backup && rm -r app && mv backup app");
    assert_eq!(me.writes("app"), "app");

    shell(sandbox, "mv app old");
    repository(sandbox, "app", Some(ACME));
    assert_eq!(me.sees("app"), 0);
    assert_eq!((me.writes("app"), me.writes("old")), ("app-2".into(), "app".into()));

    for (origin, expected) in [(ACME, "app-2"), (OTHER, "app-3")] {
        shell(sandbox, "rm -r app");
        repository(sandbox, "app", Some(origin));
        assert_eq!(me.writes("app"), expected);
    }
}

/// The first release knew a repository by its path alone, as it still knows a plain folder.
fn a_released_workspace_is_found_by_its_folder_and_then_by_clones(sandbox: &Sandbox) {
    let me = local(sandbox);
    for folder in ["a/shop", "b/shop"] {
        fs::create_dir_all(sandbox.home().join(folder)).unwrap();
        me.writes(folder);
        repository(sandbox, folder, Some(ACME));
    }
    repository(sandbox, "c/shop", Some(ACME));
    // A read is enough for it to be known.
    fs::create_dir(sandbox.home().join("notes")).unwrap();
    me.writes("notes");
    repository(sandbox, "notes", None);
    assert_eq!(me.sees("notes"), 1);
    shell(sandbox, "mv notes diary");
    assert_eq!(me.sees("diary"), 1);
    assert_eq!(["c/shop", "b/shop", "a/shop"].map(|it| me.writes(it)), ["shop", "shop-2", "shop"]);
}

fn a_server_tells_repositories_with_one_name_apart(sandbox: &Sandbox) {
    let server = sandbox.serve();
    let me = Person { sandbox, server: &server.address };
    repository(sandbox, "a/shop", Some(ACME));
    repository(sandbox, "b/shop", Some(OTHER));
    repository(sandbox, "c/shop", Some("https://elsewhere.example/other/shop"));
    repository(sandbox, "d/shop", None);
    repository(sandbox, "e/shop", None);
    assert_eq!(me.writes("a/shop"), "shop");
    let unknown =
        "There is no workspace for repo://git.example/other/shop yet: its first TODO makes it";
    assert_eq!(me.run("b/shop", "todo claim")["reason"], unknown);
    assert_eq!(me.run("b/shop", "whoami")["workspace"], "other-shop");
    assert_eq!(me.run("b/shop", "workspace get")["name"], "other-shop");
    let folders = ["b/shop", "c/shop", "d/shop", "e/shop"];
    assert_eq!(folders.map(|it| me.writes(it)), ["other-shop", "shop-2", "shop-3", "shop-4"]);

    // Clones meet however they spell their origin, and whatever the workspace is renamed to.
    me.run("b/shop", "workspace update --name theirs");
    sandbox.git("config --global url.https://git.example/.insteadOf ex:");
    fs::create_dir(sandbox.home().join(".ssh")).unwrap();
    let ssh = "Host work work.git.example\n  HostName git.example\n\
               Host git.example\n  HostName inner.example\n";
    fs::write(sandbox.home().join(".ssh/config"), ssh).unwrap();
    for (folder, origin) in [
        ("short", "ex:other/shop"),
        ("alias", "git@work:other/shop.git"),
        ("dotted", "git@work.git.example:other/shop"),
        ("plain", "git@git.example:other/shop"),
    ] {
        repository(sandbox, folder, Some(origin));
        assert_eq!(me.writes(folder), "theirs", "{origin}");
    }
    sandbox.git("clone d/shop of-d");
    assert_eq!(me.writes("of-d"), "shop-3");

    // Bare repositories on a shared disk are told apart by their paths.
    for owner in ["acme", "other"] {
        sandbox.git(&format!("init --bare srv/{owner}/site.git"));
        sandbox.git(&format!("clone srv/{owner}/site.git {owner}-1"));
        sandbox.git(&format!("clone srv/{owner}/site.git {owner}-2"));
    }
    let folders = ["acme-1", "other-1", "acme-2", "other-2"];
    assert_eq!(folders.map(|it| me.writes(it)), ["site", "other-site", "site", "other-site"]);

    // A fork joins by a link, which holds for its every clone, or by a setting in one.
    me.run("c/shop", "workspace link shop");
    sandbox.git("-C e/shop config dayshift.workspace Theirs");
    assert_eq!((me.writes("c/shop"), me.writes("e/shop")), ("shop".into(), "theirs".into()));
    sandbox.git("-C e/shop config dayshift.workspace /srv");
    assert_eq!(me.run("e/shop", "todo list")["code"], "INVALID_ARGUMENT");
}

fn a_servers_existing_workspace_goes_to_the_first_repository_that_writes(sandbox: &Sandbox) {
    let server = sandbox.serve();
    let me = Person { sandbox, server: &server.address };
    repository(sandbox, "a/shop", Some(ACME));
    repository(sandbox, "b/shop", Some(OTHER));
    me.run("", "todo create Old --workspace shop");
    assert_eq!((me.sees("b/shop"), me.sees("a/shop")), (1, 1));
    assert_eq!(me.run("a/shop", "todo claim")["todo"]["title"], "Old");
    assert_eq!((me.sees("b/shop"), me.sees("a/shop")), (0, 1));

    // One that is given an origin keeps its workspace, and so does a laptop's that was moved here.
    repository(sandbox, "notes", None);
    assert_eq!(me.writes("notes"), "notes");
    repository(sandbox, "unrelated", Some("git@git.example:other/notes"));
    assert_eq!(me.writes("unrelated"), "other-notes");
    shell(sandbox, "mv notes jottings");
    assert_eq!(me.writes("jottings"), "notes");
    sandbox.git("-C jottings remote add origin git@git.example:acme/memos");
    assert_eq!(me.writes("jottings"), "notes");
    repository(sandbox, "mine", Some("git@git.example:acme/site"));
    repository(sandbox, "diary", None);
    for folder in ["mine", "diary"] {
        assert_eq!(
            (local(sandbox).writes(folder), me.writes(folder)),
            (folder.into(), folder.into())
        );
    }
}

#[test]
fn a_token_makes_no_other_repository_its_own() {
    let sandbox = Sandbox::new().with("DAYSHIFT_TOKEN", "the-servers-own-token-0123456789abcdef");
    let server = sandbox.serve();
    repository(&sandbox, "a/shop", Some(ACME));
    repository(&sandbox, "b/shop", Some(OTHER));
    let admin = Person { sandbox: &sandbox, server: &server.address };
    let token = admin.run("", "token create ci --role member --workspace shop");
    let sandbox = sandbox.with("DAYSHIFT_TOKEN", token["secret"].as_str().unwrap());
    let agent = Person { sandbox: &sandbox, server: &server.address };
    assert_eq!(agent.writes("a/shop"), "shop");
    let refusal = agent.run("b/shop", "todo create Task");
    assert_eq!(refusal["code"], "FORBIDDEN");
    assert!(refusal["message"].as_str().unwrap().contains("other-shop"), "{refusal}");
}

#[test]
fn a_token_goes_to_its_own_server_alone() {
    const TOKEN: &str = "the-servers-own-token-0123456789abcdef";
    // The other server would take it, so a refusal shows that it was not sent.
    let hosts = [Sandbox::new(), Sandbox::new()].map(|host| host.with("DAYSHIFT_TOKEN", TOKEN));
    let [own, other] = [hosts[0].serve(), hosts[1].serve()];
    let laptop = Sandbox::new().with("DAYSHIFT_TOKEN", TOKEN);
    laptop.ok(&["todo", "list", "--server", &other.address]);

    let laptop = laptop.with("DAYSHIFT_SERVER", &own.address);
    laptop.ok(&["todo", "list"]);
    laptop.ok(&["todo", "list", "--server", &own.address.replace("127.0.0.1", "localhost")]);
    let refusal = laptop.refused(&["todo", "list", "--server", &other.address]);
    assert!(refusal.contains("DAYSHIFT_TOKEN was not sent"), "{refusal}");
    laptop.refused(&["export", "--server", &other.address]);
    let mut agent = laptop.stdio(&["--server", &other.address, "--workspace", "shop"]);
    assert_eq!(agent.call("todo_list", json!({})).unwrap_err()["code"], "UNAUTHORIZED");
}

fn agent_in(sandbox: &Sandbox, folder: &Path, variables: &[(&str, &str)]) -> StdioServer {
    let mut command = sandbox.command(&["--toolsets", "all"]);
    command.current_dir(folder).envs(variables.iter().copied());
    StdioServer::start(command)
}

#[test]
fn an_mcp_server_outside_any_project_refuses_work_that_names_no_workspace() {
    let sandbox = Sandbox::new();
    let home = sandbox.home();
    let shop = sandbox.home().join("shop");
    let refusal = agent_in(&sandbox, home, &[]).call("todo_claim", json!({})).unwrap_err();
    assert!(refusal["hint"].as_str().unwrap().contains("no workspace yet"), "{refusal}");
    repository(&sandbox, "shop", None);
    local(&sandbox).writes("shop");

    for (folder, variables) in [
        (home, &[][..]),
        (Path::new("/"), &[]),
        (home, &[("DAYSHIFT_FOLDER", "${workspaceFolder}")]),
        (&shop, &[("DAYSHIFT_FOLDER", "~")]),
        (&shop, &[("DAYSHIFT_FOLDER", "/gone")]),
        (&shop, &[("DAYSHIFT_WORKSPACE", "${workspaceFolder}")]),
    ] {
        let mut agent = agent_in(&sandbox, folder, variables);
        for arguments in [json!(null), json!({"workspace": "."}), json!(r#"{"workspace":""}"#)] {
            let refusal = agent.call("todo_claim", arguments).unwrap_err();
            assert_eq!(refusal["field"], "workspace");
            assert!(refusal["hint"].as_str().unwrap().contains("shop (/"), "{refusal}");
        }
        let read = agent.ask(&request(1, "resources/read", json!({"uri": "dayshift://ready"})));
        assert!(read["error"]["message"].as_str().unwrap().contains("must name"), "{read}");
        for workspace in ["shop", shop.to_str().unwrap()] {
            assert_eq!(
                agent.call("todo_list", json!({"workspace": workspace})).unwrap()["total"],
                1
            );
        }
        assert_eq!(agent.call("workspace_list", json!({})).unwrap()["total"], 1);
        agent.call("time", json!({})).unwrap();
    }

    let server = sandbox.serve();
    let answer = server.post("/mcp", &[], &tool_call(1, "todo_list", json!({}))).json();
    assert!(answer["result"]["content"][0]["text"].as_str().unwrap().contains("these names: shop"));
    let claim = server.post("/api/v1/todo_claim", &[], &json!({"workspace": "/a/worktree"})).json();
    assert!(claim["reason"].as_str().unwrap().contains("no workspace for /a/worktree"), "{claim}");
}

#[test]
fn an_editors_server_works_in_the_open_folder() {
    let sandbox = Sandbox::new();
    repository(&sandbox, "shop", None);
    local(&sandbox).writes("shop");
    let shop = sandbox.home().join("shop");
    for (started_in, folder) in [(sandbox.home(), "~/shop"), (&shop, "${workspaceFolder}")] {
        let mut agent = agent_in(&sandbox, started_in, &[("DAYSHIFT_FOLDER", folder)]);
        for arguments in [json!({}), json!({"workspace": "."})] {
            assert_eq!(agent.call("todo_list", arguments).unwrap()["total"], 1);
        }
    }
}

#[test]
fn an_unexpanded_variable_is_never_a_name_or_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["todo", "create", "Task", "--workspace", "shop"]);
    for line in [
        "todo create Task --workspace ${PROJECT}",
        "todo list --workspace ${workspaceFolder}",
        "todo move T-1 ${OTHER} --workspace shop",
        "workspace update --name a-${B} --workspace shop",
    ] {
        let refusal = sandbox.refused(&Vec::from_iter(line.split(' ')));
        assert!(refusal.contains("not expanded"), "{line}: {refusal}");
    }
    let sandbox = sandbox.with("DAYSHIFT_HOME", "${DAYSHIFT_HOME}");
    assert_eq!(sandbox.json(&["workspace", "list"])["total"], 1);
    let sandbox = sandbox.with("DAYSHIFT_HOME", "${HOME}/data");
    assert!(sandbox.refused(&["todo", "list"]).contains("not expanded"));
}
