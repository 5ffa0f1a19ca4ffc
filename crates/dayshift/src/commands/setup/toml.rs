//! Settings in TOML.

use serde_json::Value;
use toml_edit::{Document, Item};

fn parse(text: &str) -> Result<Document<&str>, String> {
    Document::parse(text).map_err(|error| {
        // The error's own text quotes the line, which may hold a secret.
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = before.filter(|byte| *byte == b'\n').count() + 1;
        format!("it is not valid TOML ({} on line {line})", error.message())
    })
}

/// Tables, text and lists of text. Nothing that we read is of another kind.
fn to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        table.iter().map(|(key, item)| (key, to_json(item))).collect()
    } else if let Some(list) = item.as_array() {
        list.iter().map(toml_edit::Value::as_str).collect()
    } else {
        item.as_str().unwrap_or_default().into()
    }
}

/// The value of the top-level `key`.
pub(super) fn read(text: &str, key: &str) -> Result<Option<Value>, String> {
    Ok(parse(text)?.get(key).map(to_json))
}

/// Makes the entry `server` under `key` run `command`.
///
/// Printing a document again gathers its dotted keys and evens out its line endings, so the text
/// is patched wherever that is possible.
pub(super) fn write(text: &str, [key, server]: [&str; 2], command: &str) -> Result<String, String> {
    let document = parse(text)?;
    let value = toml_edit::value(command);
    let old = document.get(key).and_then(|servers| servers.get(server)?.get("command")?.span());
    if let Some(span) = old {
        return Ok(format!("{}{value}{}", &text[..span.start], &text[span.end..]));
    }

    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = newline.repeat(match text.lines().last() {
        None | Some("") => 0,
        Some(_) if text.ends_with('\n') => 1,
        Some(_) => 2,
    });
    let appended = format!("{text}{gap}[{key}.{server}]{newline}command = {value}{newline}");
    if parse(&appended).is_ok() {
        return Ok(appended);
    }

    // The servers are an inline table, or our table is there without a command.
    let mut document = document.into_mut();
    document[key][server]["command"] = value;
    Ok(document.to_string().replace("\r\n", "\n").replace('\n', newline))
}

/// Sets variables in our entry, which is there.
pub(super) fn write_env(
    text: String,
    [key, server]: [&str; 2],
    env: &[(&str, String)],
) -> Result<String, String> {
    if env.is_empty() {
        return Ok(text);
    }
    let mut document = parse(&text)?.into_mut();
    let table = &mut document[key][server]["env"];
    if !table.is_none() && !table.is_table_like() {
        return Err(format!("the env of its {server:?} entry is not a table"));
    }
    for (name, value) in env {
        table[name] = toml_edit::value(value);
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(document.to_string().replace("\r\n", "\n").replace('\n', newline))
}
