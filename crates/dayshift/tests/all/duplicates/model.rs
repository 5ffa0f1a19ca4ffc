//! The real embedding model, which the first test downloads.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use dayshift_match::Meaning;
use serde_json::{Value, json};

use super::file;
use crate::support::Sandbox;

/// One bug, told twice with no word in common.
const KNOWN: &str = "Cannot sign in with a valid password";
const PARAPHRASE: &str = "Login rejects correct credentials";

fn sandbox() -> Sandbox {
    in_shop(Sandbox::new())
}

fn in_shop(sandbox: Sandbox) -> Sandbox {
    sandbox.with("DAYSHIFT_HOME", "data").with("DAYSHIFT_WORKSPACE", "shop")
}

fn groups(filed: &Value) -> Vec<&Value> {
    filed["candidates"].as_array().unwrap().iter().map(|candidate| &candidate["group"]).collect()
}

#[test]
fn the_model_comes_by_name_or_from_a_folder_and_never_loses_a_report() {
    let passed_on = ["HF_ENDPOINT", "HTTPS_PROXY", "SSL_CERT_DIR", "SSL_CERT_FILE"];
    let settings = std::env::vars().filter(|(name, _)| passed_on.contains(&name.as_str()));
    let online = settings.fold(sandbox(), |sandbox, (name, value)| sandbox.with(&name, &value));
    let installed = online.ok(&["model", "install"]);
    assert!(installed.starts_with("sentence-transformers/all-MiniLM-L6-v2 is installed"));
    let folder = online.home().join("data/model");

    finds_a_paraphrase(&sandbox(), &folder);
    finds_a_paraphrase(&in_shop(Sandbox::on_postgres()), &folder);
    keeps_the_model_when_another_does_not_work(&online, &folder);
    files_with_a_damaged_model(&online, &folder);
}

fn finds_a_paraphrase(sandbox: &Sandbox, folder: &Path) {
    let mut server = sandbox.stdio(&[]);
    let mut file = |title| server.call("triage_report", json!({"title": title})).unwrap();
    let known = file(KNOWN);
    file("Invoice totals round down");
    assert_eq!(sandbox.json(&["model", "status"]), json!({"model": null}));
    let status = sandbox.json(&["model", "install", folder.to_str().unwrap()]);
    assert_eq!([&status["model"]["reports"], &status["model"]["embedded"]], [2, 2]);
    let filed = file(PARAPHRASE);
    assert_eq!((groups(&filed), &filed["merged"]), (vec![&known["group"]], &json!(false)));
    assert!(filed.to_string().contains("close in meaning"), "{filed}");
    assert_eq!(groups(&file("Password is refused at sign in")), [&known["group"], &filed["group"]]);
    assert!(sandbox.ok(&["model"]).ends_with("It has read 4 of 4 reports.\n"));
    assert_eq!(sandbox.ok(&["model", "remove"]), "Removed the model.\n");
    assert!(sandbox.ok(&["model", "remove"]).starts_with("No model is installed"));
    assert_eq!(file("Authentication denies everyone")["candidates"], json!([]));
}

fn keeps_the_model_when_another_does_not_work(sandbox: &Sandbox, folder: &Path) {
    let other = sandbox.home().join("other");
    fs::create_dir(&other).unwrap();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        assert!(sandbox.refused(&["model", "install", "other"]).contains(&format!("other/{name}")));
        fs::copy(folder.join(name), other.join(name)).unwrap();
    }
    let config = fs::read_to_string(other.join("config.json")).unwrap();
    let headless = config.replace(r#"heads": 12"#, r#"heads": 0"#);
    for (name, content, cause) in [
        ("config.json", headless.as_str(), "its files do not fit together"),
        ("model.safetensors", "", "model.safetensors: "),
        ("tokenizer.json", "<html>", "tokenizer.json: "),
        ("config.json", "{}", "config.json: "),
    ] {
        fs::write(other.join(name), content).unwrap();
        let refusal = sandbox.refused(&["model", "install", "other"]);
        assert!(refusal.contains(&format!("cannot be used: {cause}")), "{refusal}");
    }
    assert!(sandbox.ok(&["model", "status"]).contains("all-MiniLM-L6-v2 is installed"));
}

fn files_with_a_damaged_model(sandbox: &Sandbox, folder: &Path) {
    let weights = folder.join("model.safetensors");
    let mut bytes = fs::read(&weights).unwrap();
    bytes[50_000_000] ^= 1;
    let filed_with_warning = |cause: &str| {
        let filed = file(sandbox, KNOWN);
        assert!(filed["warnings"][0].as_str().unwrap().contains(cause), "{filed}");
        assert!(sandbox.refused(&["model", "status"]).contains(cause));
    };
    fs::write(&weights, bytes).unwrap();
    filed_with_warning("its files have changed");
    fs::remove_file(&weights).unwrap();
    filed_with_warning("model.safetensors");
    fs::write(folder.join("installed.json"), "").unwrap();
    filed_with_warning("installed.json");
    assert_eq!(sandbox.ok(&["model", "remove"]), "Removed the model.\n");
    assert_eq!(sandbox.json(&["reindex"])["reports"], 3);
}

#[test]
fn a_download_that_fails_says_why_and_leaves_nothing() {
    for (reply, cause) in [
        (
            "404 Not Found\r\nContent-Length: 0\r\n\r\n",
            "no public config.json for sentence-transformers/nil",
        ),
        ("503 Busy\r\nContent-Length: 0\r\n\r\n", "503"),
        ("200 OK\r\nContent-Length: 99\r\n\r\n{", "Cannot download config.json"),
    ] {
        let hub = TcpListener::bind("127.0.0.1:0").unwrap();
        let sandbox =
            sandbox().with("HF_ENDPOINT", &format!("http://{}/", hub.local_addr().unwrap()));
        std::thread::spawn(move || {
            let (mut stream, _) = hub.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 {reply}").unwrap();
        });
        let refusal = sandbox.refused(&["model", "install", "nil"]);
        assert!(refusal.contains(cause), "{refusal}");
        for name in ["./missing", "a/b/c", "a b", ""] {
            assert!(sandbox.refused(&["model", "install", name]).contains("neither a folder nor"));
        }
        assert_eq!(sandbox.home().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_meaning_reads_back_and_compares_by_angle() {
    let meaning = Meaning::decode("03fc");
    assert_eq!(meaning.encode(), "03fc");
    for (stored, expected) in [("06f8", 1.0), ("0500", 0.6), ("fd04", 0.0), ("zz", 0.0)] {
        assert_eq!(meaning.closeness(&Meaning::decode(stored)), expected, "{stored}");
    }
}
