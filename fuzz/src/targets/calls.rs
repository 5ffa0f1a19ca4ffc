//! Operations and their arguments.

use std::sync::LazyLock;

use dayshift_api::voice::MAX_STATE;
use dayshift_api::{Entry, OPERATIONS};
use serde_json::{Map, Value, json};

use super::store::Store;
use super::{choose, lines};

struct Form {
    name: &'static str,
    example: Map<String, Value>,
    fields: Vec<String>,
}

fn forms(is_time: bool) -> Vec<Form> {
    let form = |entry: &Entry| Form {
        name: entry.spec.name,
        example: serde_json::from_str(entry.spec.examples.first().unwrap_or(&"{}")).unwrap(),
        fields: entry.input_schema()["properties"].as_object().unwrap().keys().cloned().collect(),
    };
    OPERATIONS.iter().filter(|entry| entry.is_time() == is_time).map(form).collect()
}

/// Calls an operation's example, changed by lines of `argument=value` below the operation's name.
///
/// An unknown name stands for some known one, so that few mutations are wasted.
fn call(store: &Store, forms: &[Form], text: &str) {
    let mut lines = text.lines();
    let name = lines.next().unwrap_or_default();
    let form = forms.iter().find(|form| form.name == name).unwrap_or_else(|| choose(name, forms));
    let mut arguments = form.example.clone();
    for line in lines.filter(|_| !form.fields.is_empty()) {
        let (name, value) = line.split_once('=').unwrap_or((line, ""));
        let known = form.fields.iter().find(|field| *field == name);
        let field = known.unwrap_or_else(|| choose(name, &form.fields));
        arguments.insert(field.clone(), value.replace("\\n", "\n").into());
    }
    if let Ok(answer) = store.json(form.name, arguments.into()) {
        assert!(answer.is_object(), "{answer}");
    }
}

pub(super) fn time_call(input: &[u8]) {
    static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| forms(true));
    thread_local!(static STORE: Store = Store::new());
    STORE.with(|store| call(store, &FORMS, &String::from_utf8_lossy(input)));
}

/// Up to four calls, with blank lines between them.
pub(super) fn work_calls(input: &[u8]) {
    static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| forms(false));
    let [text] = lines(input);
    let (store, _) = Store::shared();
    text.splitn(4, "\n\n").for_each(|text| call(&store, &FORMS, text));
}

/// A conversation of up to five sentences, one on each line.
pub(super) fn voice(input: &[u8]) {
    let [text] = lines(input);
    let (store, _) = Store::shared();
    let mut last = Value::Null;
    for sentence in text.splitn(5, '\n') {
        let turn = json!({"text": sentence, "state": last["state"]});
        let Ok(reply) = store.json("voice_turn", turn) else { return };
        assert!(reply["reply"] != "" && reply["state"].as_str().unwrap().len() <= MAX_STATE);
        // Nothing changes until it has been read back.
        assert!(reply["done"].is_null() || !last.is_null(), "{reply}");
        last = reply;
    }
}
