use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;

const PROGRAM: &str = "/opt/dayshift";

fn client(name: &str) -> &'static McpClient {
    CLIENTS.iter().find(|client| client.name == name).unwrap()
}

fn host(os: &'static str, home: &Path, variables: &[(&str, &str)]) -> Host {
    let variables = variables.iter().map(|(name, value)| (name.into(), value.into())).collect();
    Host { os, home: Some(home.into()), folder: home.join("project"), variables }
}

/// A temporary home that holds one client's file.
struct Home {
    folder: TempDir,
    client: &'static McpClient,
    file: std::path::PathBuf,
}

impl Home {
    fn new(name: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let client = client(name);
        let file = client.file(&host("linux", folder.path(), &[]), false).unwrap();
        Self { folder, client, file }
    }

    fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let home = Self::new(name);
        fs::create_dir_all(home.file.parent().unwrap()).unwrap();
        fs::write(&home.file, content).unwrap();
        home
    }

    fn add(&self, project: bool) -> Result<String> {
        add(self.client, &host("linux", self.folder.path(), &[]), project, &plain(PROGRAM))
            .map(|done| done.to_string())
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }
}

#[test]
fn each_client_has_its_documented_file() {
    let moved = [
        ("CLAUDE_CONFIG_DIR", "/c"),
        ("CODEX_HOME", "/x"),
        ("GEMINI_CLI_HOME", "/g"),
        ("XDG_CONFIG_HOME", "/xdg"),
        ("AppData", "/roaming"),
    ];
    for (name, os, variables, expected) in [
        ("claude-code", "linux", &[("CLAUDE_CONFIG_DIR", "")][..], "/h/.claude.json"),
        ("claude-code", "linux", &moved, "/c/.claude.json"),
        ("claude-desktop", "linux", &[], "/h/.config/Claude/claude_desktop_config.json"),
        ("claude-desktop", "windows", &moved, "/roaming/Claude/claude_desktop_config.json"),
        ("cursor", "windows", &moved, "/h/.cursor/mcp.json"),
        ("vscode", "linux", &moved, "/xdg/Code/User/mcp.json"),
        ("vscode", "macos", &moved, "/h/Library/Application Support/Code/User/mcp.json"),
        ("vscode", "windows", &[], "/h/AppData/Roaming/Code/User/mcp.json"),
        ("codex", "macos", &[], "/h/.codex/config.toml"),
        ("codex", "linux", &moved, "/x/config.toml"),
        ("gemini", "linux", &[], "/h/.gemini/settings.json"),
        ("gemini", "linux", &moved, "/g/.gemini/settings.json"),
        ("opencode", "macos", &[], "/h/.config/opencode/opencode.json"),
        ("opencode", "linux", &moved, "/xdg/opencode/opencode.json"),
    ] {
        let file = client(name).file(&host(os, Path::new("/h"), variables), false).unwrap();
        assert_eq!(file, Path::new(expected), "{name} on {os}");
    }
}

#[test]
fn packaged_claude_desktop_has_a_private_folder() {
    let home = TempDir::new().unwrap();
    let packages = home.path().join("AppData/Local/Packages");
    for package in ["Other_1", "Claude_2"] {
        fs::create_dir_all(packages.join(package).join("LocalCache/Roaming/Claude")).unwrap();
    }
    assert_eq!(
        client("claude-desktop").file(&host("windows", home.path(), &[]), false).unwrap(),
        packages.join("Claude_2/LocalCache/Roaming/Claude/claude_desktop_config.json")
    );
}

#[test]
fn no_home_is_an_error() {
    let host = Host { home: None, ..host("linux", Path::new("/h"), &[]) };
    for client in &CLIENTS {
        assert_eq!(client.file(&host, false).unwrap_err().hint.unwrap(), "Set HOME");
    }
}

#[test]
fn a_project_gets_its_own_file() {
    for (name, file) in [
        ("claude-code", ".mcp.json"),
        ("cursor", ".cursor/mcp.json"),
        ("vscode", ".vscode/mcp.json"),
        ("codex", ".codex/config.toml"),
        ("gemini", ".gemini/settings.json"),
    ] {
        let home = Home::new(name);
        home.add(true).unwrap();
        let text = fs::read_to_string(home.folder.path().join("project").join(file)).unwrap();
        assert!(text.contains(PROGRAM) && !home.file.exists(), "{name}");
    }
    let refusal = Home::new("claude-desktop").add(true).unwrap_err();
    assert_eq!(refusal.hint.unwrap(), "Leave out --project");
}

#[test]
fn everything_else_in_the_file_is_kept() {
    for (name, before, after) in [
        (
            "vscode",
            "",
            "{\n  \"servers\": {\n    \"dayshift\": {\n      \"type\": \"stdio\",\n      \"command\": \"/opt/dayshift\"\n    }\n  }\n}\n",
        ),
        (
            "gemini",
            "\u{feff}// é\r\n{\r\n\t\"z\": 1.50, /* b */\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {}, // c\r\n\t},\r\n}",
            "\u{feff}// é\r\n{\r\n\t\"z\": 1.50, /* b */\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {}, // c\r\n\t\t\"dayshift\": {\r\n\t\t\t\"command\": \"/opt/dayshift\",\r\n\t\t},\r\n\t},\r\n}",
        ),
        (
            "claude-code",
            r#"{"cut":"\\udo \ud83d","mcpServers":{},"mcpServers":{"dayshift":{"env":{"A":"1"},"command":"C:\\dayshift.exe","args":["-x"]}}}"#,
            r#"{"cut":"\\udo \ud83d","mcpServers":{},"mcpServers":{"dayshift":{"env":{"A":"1"},"command":"/opt/dayshift","args":["-x"]}}}"#,
        ),
        (
            "cursor",
            "{\n \"mcpServers\": {\n  \"dayshift\": {\n   \"type\": \"stdio\"\n  }\n }\n}",
            "{\n \"mcpServers\": {\n  \"dayshift\": {\n   \"type\": \"stdio\",\n   \"command\": \"/opt/dayshift\"\n  }\n }\n}",
        ),
        (
            "claude-desktop",
            "{\n    \"mcpServers\": null\n}\n",
            "{\n    \"mcpServers\": {\n        \"dayshift\": {\n            \"command\": \"/opt/dayshift\"\n        }\n    }\n}\n",
        ),
        (
            "cursor",
            "{\"\u{fdd0}\":1,\"mcpServers\":{\"dayshift\":{\"command\":\"old\"}}}",
            "{\"\u{fdd0}\":1,\"mcpServers\":{\"dayshift\":{\"command\":\"/opt/dayshift\"}}}",
        ),
        ("codex", "", "[mcp_servers.dayshift]\ncommand = \"/opt/dayshift\"\n"),
        (
            "codex",
            "\u{feff}a.x = 1 # é\r\nb = 2\r\na.y = 3",
            "\u{feff}a.x = 1 # é\r\nb = 2\r\na.y = 3\r\n\r\n[mcp_servers.dayshift]\r\ncommand = \"/opt/dayshift\"\r\n",
        ),
        (
            "codex",
            "[mcp_servers.dayshift]\n  command  = 'old' # mine\nargs = []\nenv.A = '1'\n",
            "[mcp_servers.dayshift]\n  command  = \"/opt/dayshift\" # mine\nargs = []\nenv.A = '1'\n",
        ),
        (
            "codex",
            "# a\r\n[mcp_servers.dayshift]\r\nenabled = true\r\n[b]\r\n",
            "# a\r\n[mcp_servers.dayshift]\r\nenabled = true\r\ncommand = \"/opt/dayshift\"\r\n[b]\r\n",
        ),
        (
            "codex",
            "mcp_servers = {}\n",
            "mcp_servers = { dayshift = { command = \"/opt/dayshift\" } }\n",
        ),
    ] {
        let home = Home::with(name, before);
        home.add(false).unwrap();
        assert_eq!(home.text(), after);
        assert!(home.add(false).unwrap().contains("already"));
        assert_eq!(home.text(), after);
    }
}

fn plain(program: &str) -> Launch {
    Launch { program: program.to_owned(), ..Launch::default() }
}

/// The entry after setting up, from a shell that has `variables`.
fn set_up(home: &Home, server: Option<&str>, variables: &[(&str, &str)]) -> serde_json::Value {
    let host = host("linux", home.folder.path(), variables);
    let shell = |name: &str| host.setting(name);
    let launch = Launch::new(home.client, PROGRAM.into(), server.map(Into::into), &shell).unwrap();
    add(home.client, &host, false, &launch).unwrap();
    assert!(!add(home.client, &host, false, &launch).unwrap().changed, "{}", home.text());
    ServerList::read(home.client, &home.file).unwrap().dayshift().unwrap().value.clone()
}

#[test]
fn the_server_is_a_flag_in_place_of_any_that_the_entry_had() {
    const NEW: &str = "https://new.example";
    let json = |entry: &str| {
        format!(r#"{{"mcpServers":{{"dayshift":{{"command":"dayshift",{entry}}}}}}}"#)
    };
    let toml = |entry: &str| format!("[mcp_servers.dayshift]\r\ncommand = 'dayshift'\r\n{entry}");
    for (name, old, expected) in [
        ("claude-code", String::new(), json!(["--server", NEW])),
        ("gemini", json(r#""env":{"TZ":"UTC","DAYSHIFT_SERVER":"old"}"#), json!(["--server", NEW])),
        ("cursor", json(r#""args":["--server","old","-x"]"#), json!(["--server", NEW, "-x"])),
        ("cursor", json(r#""args":["--server=old"]"#), json!([format!("--server={NEW}")])),
        ("codex", String::new(), json!(["--server", NEW])),
        ("codex", toml("env = { TZ = 'UTC', DAYSHIFT_SERVER = 'old' }"), json!(["--server", NEW])),
        ("codex", toml("args = ['--server', 'old']"), json!(["--server", NEW])),
        (
            "codex",
            toml("args = ['-x']\r\nenv_vars = [{ name = 'UTC' }]"),
            json!(["-x", "--server", NEW]),
        ),
    ] {
        let home = Home::with(name, &old);
        assert_eq!(set_up(&home, None, &[("DAYSHIFT_SERVER", NEW)])["args"], expected, "{old}");
        let new = home.text();
        assert!(
            new.contains("UTC") == old.contains("UTC")
                && !new.replace("Folder", "").contains("old"),
            "{new}"
        );
    }
}

#[test]
fn a_server_in_the_entrys_variables_stays_there_only_beside_a_token() {
    let entry = |env: &str| {
        let text = format!(r#"{{"mcpServers":{{"dayshift":{{"env":{{{env}}}}}}}}}"#);
        set_up(&Home::with("claude-code", text), None, &[])
    };
    let alone = entry(r#""DAYSHIFT_SERVER":"https://a.example""#);
    assert_eq!(alone["args"], json!(["--server", "https://a.example"]));
    assert_eq!(alone["env"], json!({}));
    let with_token = entry(r#""DAYSHIFT_SERVER":"https://a.example","DAYSHIFT_TOKEN":"t""#);
    assert_eq!(with_token["env"]["DAYSHIFT_SERVER"], "https://a.example");
    assert_eq!(with_token["args"], json!(null));

    let old = r#"{"mcpServers":{"dayshift":{"args":["--server=a.example"],"env":{"DAYSHIFT_TOKEN":"t"}}}}"#;
    let moved = set_up(&Home::with("claude-code", old), Some("b.example"), &[]);
    assert_eq!(moved["env"]["DAYSHIFT_SERVER"], "a.example");
}

#[test]
fn each_client_is_given_the_shells_queue_and_no_secret() {
    let shell = [
        ("DAYSHIFT_HOME", "/data"),
        ("DAYSHIFT_DATABASE_URL", "postgres://me:s3cret@db.example/work"),
        ("DAYSHIFT_TOKEN", "s3cret"),
    ];
    for (name, pointer, expected) in [
        ("codex", "/env_vars/0", "DAYSHIFT_HOME"),
        ("gemini", "/env/DAYSHIFT_TOKEN", "${DAYSHIFT_TOKEN}"),
        ("opencode", "/command/2", "https://work.example"),
        ("opencode", "/type", "local"),
        ("cursor", "/env/DAYSHIFT_FOLDER", "${workspaceFolder}"),
        ("cursor", "/env/DAYSHIFT_TOKEN", "${env:DAYSHIFT_TOKEN}"),
        ("vscode", "/env/DAYSHIFT_FOLDER", "${workspaceFolder}"),
        ("vscode", "/env/DAYSHIFT_HOME", "/data"),
        ("vscode", "/env/DAYSHIFT_DATABASE_URL", "${env:DAYSHIFT_DATABASE_URL}"),
        ("claude-desktop", "/env/DAYSHIFT_HOME", "/data"),
        ("claude-desktop", "/env/DAYSHIFT_DATABASE_URL", "postgres://me:PASSWORD@db.example/work"),
    ] {
        let home = Home::new(name);
        let entry = set_up(&home, Some("work.example"), &shell);
        assert_eq!(entry.pointer(pointer), Some(&json!(expected)), "{name}: {entry}");
        let text = home.text();
        assert!(!text.contains("s3cret") && !text.contains("trust") && !text.contains("approve"));
    }
}

#[test]
fn claude_desktop_is_given_a_whole_path_and_gemini_in_actions_every_variable() {
    let entry = set_up(&Home::new("claude-desktop"), None, &[("DAYSHIFT_HOME", "near")]);
    assert!(Path::new(entry["env"]["DAYSHIFT_HOME"].as_str().unwrap()).is_absolute());
    let entry = set_up(&Home::new("gemini"), None, &[("GITHUB_SHA", "1")]);
    assert_eq!(entry["env"]["DAYSHIFT_HOME"], "${DAYSHIFT_HOME}");
}

#[test]
fn an_earlier_codex_entry_gains_one_line() {
    let before = "a.x = 1\nb = 2\na.y = 3\n[mcp_servers.dayshift]\ncommand = \"/opt/dayshift\" # mine\n[c]\n";
    let home = Home::with("codex", before);
    set_up(&home, None, &[]);
    let text = home.text();
    let kept = text.split_inclusive('\n').filter(|line| !line.starts_with("env_vars = ["));
    assert_eq!(kept.collect::<String>(), before);
}

#[test]
fn opencode_has_one_list_and_may_have_comments() {
    let home = Home::with("opencode", "{}");
    let commented = home.file.with_extension("jsonc");
    let before = "// mine\n{\"mcp\":{\"dayshift\":{\"command\":[\"dayshift\", \"-x\"]}}}";
    fs::write(&commented, before).unwrap();
    home.add(false).unwrap();
    let after = before.replace("[\"dayshift", "[\"/opt/dayshift");
    assert_eq!((fs::read_to_string(commented).unwrap(), home.text()), (after, "{}".to_owned()));
}

#[test]
fn any_path_reads_back_as_it_was_given() {
    let program = r#"C:\Users\Zoë O'Neil\"new"\dayshift.exe"#;
    for name in ["cursor", "codex"] {
        let home = Home::new(name);
        let list = || ServerList::read(home.client, &home.file).unwrap();
        list().save(&plain(program), true).unwrap();
        assert_eq!(list().dayshift().unwrap().command(), Some(program));
    }
}

#[test]
fn a_file_that_we_do_not_understand_is_left_alone() {
    let deep = "[".repeat(100_000);
    for (name, content, reason) in [
        ("cursor", &b"{\n\"a\": 1\n\"secret\": 2}"[..], "not valid JSON"),
        ("cursor", deep.as_bytes(), "not valid JSON"),
        ("cursor", b"[]", "does not hold a JSON object"),
        ("cursor", br#"{"mcpServers": []}"#, "servers by name"),
        ("cursor", br#"{"mcpServers": {"dayshift": 1}}"#, "does not describe a server"),
        ("cursor", br#"{"mcpServers": {"dayshift": {"url": "secret"}}}"#, "for a URL"),
        ("cursor", b"\xff\xfe{\0}\0", "UTF-8"),
        ("cursor", b"{\0}\0", "UTF-8"),
        ("codex", b"a = 1\ntoken = secret\n", "on line 2"),
        ("codex", b"[mcp_servers.dayshift]\nenv = 3", "wrong kind"),
        ("codex", b"mcp_servers = 1", "servers by name"),
        ("codex", b"[mcp_servers.dayshift]\ncommand='docker'\nargs=['run']", "another program"),
    ] {
        let home = Home::with(name, content);
        let error = home.add(false).unwrap_err().to_string();
        assert!(error.contains(reason) && error.contains("--print"), "{error}");
        assert!(!error.contains("secret"), "{error}");
        assert_eq!(fs::read(&home.file).unwrap(), content);
    }
}

#[test]
fn a_file_that_cannot_be_replaced_says_why() {
    let refusal = |home: &Home| home.add(false).unwrap_err().message;
    let folder = Home::new("cursor");
    fs::create_dir_all(&folder.file).unwrap();
    assert!(refusal(&folder).contains("not a file"));

    let huge = Home::with("cursor", "");
    fs::File::create(&huge.file).unwrap().set_len(65 << 20).unwrap();
    assert!(refusal(&huge).contains("64 MiB"));

    let locked = Home::with("cursor", "{}");
    let mut permissions = fs::metadata(&locked.file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked.file, permissions).unwrap();
    assert!(refusal(&locked).contains("read-only"));
}

#[test]
fn a_change_made_meanwhile_is_not_lost() {
    let home = Home::with("cursor", "{}");
    let list = ServerList::read(home.client, &home.file).unwrap();
    fs::write(&home.file, r#"{"new":1}"#).unwrap();
    assert!(list.save(&plain(PROGRAM), true).unwrap_err().contains("just changed"));
    assert_eq!(home.text(), r#"{"new":1}"#);
    assert_eq!(fs::read_dir(home.file.parent().unwrap()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let home = Home::new("claude-code");
    let real = home.folder.path().join("dotfiles/claude.json");
    let mode = || fs::metadata(&real).unwrap().permissions().mode() & 0o777;
    symlink("dotfiles/claude.json", &home.file).unwrap();
    home.add(false).unwrap();
    assert_eq!(mode(), 0o600);

    fs::write(&real, "{}").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    home.add(false).unwrap();
    assert!(home.file.is_symlink() && home.text().contains(PROGRAM));
    assert_eq!(mode(), 0o640);

    let circle = Home::new("claude-code");
    symlink(".claude.json", &circle.file).unwrap();
    assert!(circle.add(false).is_err() && circle.file.is_symlink());
}

#[test]
fn an_old_time_server_is_pointed_out() {
    let old =
        r#"{"mcpServers": {"time": {"command": "uvx", "args": ["mcp-server-time"]}, "b": {}}}"#;
    let said = Home::with("cursor", old).add(false).unwrap();
    assert!(said.contains("\"time\"") && !said.contains("\"b\""), "{said}");
}

#[test]
fn an_entry_under_another_name_is_mended_and_not_doubled() {
    for (client, before) in [
        ("cursor", r#"{"mcpServers":{"time":{"command":"/old/dayshift"}}}"#),
        ("codex", "[mcp_servers.time]\ncommand = \"/old/dayshift\"\n"),
    ] {
        let home = Home::with(client, before);
        home.add(false).unwrap();
        assert_eq!(home.text(), before.replace("/old/dayshift", PROGRAM));
        assert!(home.add(false).unwrap().contains("already has Dayshift"));
    }
}
