//! Suggested duplicates, as a user meets them.

#[cfg(feature = "embeddings")]
mod model;

use serde_json::Value;

use crate::support::Sandbox;

fn file(sandbox: &Sandbox, title: &str) -> Value {
    sandbox.json(&["triage", "report", title])
}

#[test]
fn reindexing_counts_the_reports_and_keeps_them_findable() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    assert_eq!(sandbox.ok(&["reindex"]), "Reports indexed: 0\n");
    assert_eq!(sandbox.home().read_dir().unwrap().count(), 0);
    let first = file(&sandbox, "Invoice export hangs");
    assert_eq!(sandbox.json(&["reindex"])["reports"], 1);
    assert_eq!(file(&sandbox, "Exporting invoices")["candidates"][0]["group"], first["group"]);
}

#[cfg(not(feature = "embeddings"))]
#[test]
fn a_build_without_the_model_says_how_to_get_it() {
    assert!(Sandbox::new().refused(&["model", "install"]).contains("--features embeddings"));
}
