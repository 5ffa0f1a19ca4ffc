//! The way in that the other programs share.

use dayshift::connect::{self, Connection};
use dayshift_api::{Cancellation, Code, Error, Result};
use serde_json::json;

use crate::support::Sandbox;

fn open(server: &str, workspace: &str) -> Result<Connection> {
    let command = clap::Command::new("board").args(connect::flags());
    let words = ["board", "--server", server, "--workspace", workspace];
    Connection::open(Some(&command.get_matches_from(words)))
}

#[test]
fn a_folder_is_a_path_here_and_a_name_on_a_server() {
    let sandbox = Sandbox::new();
    let folder = sandbox.home().canonicalize().unwrap().join("shop");
    std::fs::create_dir_all(folder.join(".git")).unwrap();
    let server = sandbox.serve();
    let folder = folder.to_str().unwrap();
    let url = format!("http://{}", server.address);

    let here = open("off", folder).unwrap();
    let there = open(&server.address, folder).unwrap();
    assert_eq!((here.server(), here.workspace()), (None, folder));
    assert_eq!((there.server(), there.workspace()), (Some(&*url), "shop"));
    for connection in [&here, &there] {
        connection.sign_in(|code| panic!("{code}"), &Cancellation::default()).unwrap();
        for _ in 0..101 {
            connection.client().call("echo", json!({"text": "No limit"})).unwrap();
        }
        assert!(format!("{connection:?}").contains("shop"));
    }
    there.client().call("todo_create", json!({"title": "Sent"})).unwrap();
    assert!(
        sandbox.ok(&["todo", "list", "--server", &url, "--workspace", "shop"]).contains("Sent")
    );
}

#[test]
fn a_bad_setting_is_named_in_words_that_a_terminal_does_not_obey() {
    let said = connect::describe(&open("ftp://work.example", "shop").unwrap_err());
    assert!(said.starts_with("error: --server: ") && said.contains("\nhint: "), "{said}");
    let steering = Error::new(Code::NotFound, "\u{1b}[2J");
    assert_eq!(connect::describe(&steering), "error: \\u{1b}[2J [NOT_FOUND]");
}
