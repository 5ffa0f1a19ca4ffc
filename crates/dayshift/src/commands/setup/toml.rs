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

/// Changes the entry `server` under `key` from `old` to `new`.
///
/// Printing a document again gathers its dotted keys and evens out its line endings, so the text
/// is patched wherever that is possible.
pub(super) fn write(
    text: &str,
    key: &str,
    server: &str,
    old: &Value,
    new: &Value,
) -> Result<String, String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let patched = match old {
        Value::Null => Some(appended(text, &format!("{key}.{server}"), new, newline)),
        _ => patched(text, key, server, old, new, newline),
    };
    let is_right = |text: &String| {
        read(text, key).is_ok_and(|servers| servers.is_some_and(|servers| servers[server] == *new))
    };
    if let Some(text) = patched.filter(is_right) {
        return Ok(text);
    }
    let mut document = parse(text)?.into_mut();
    update(&mut document[key][server], old, new);
    Ok(document.to_string().replace("\r\n", "\n").replace('\n', newline))
}

fn fields(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// `text` with a new table at its end.
fn appended(text: &str, header: &str, table: &Value, newline: &str) -> String {
    let gap = newline.repeat(match text.lines().last() {
        None | Some("") => 0,
        Some(_) if text.ends_with('\n') => 1,
        Some(_) => 2,
    });
    let mut text = format!("{text}{gap}[{header}]{newline}");
    for (name, value) in fields(table) {
        text += &format!("{name} = {}{newline}", to_toml(value));
    }
    text
}

/// `text` with a new command, and each new key on a line after it. It may not be all that differs.
fn patched(
    text: &str,
    key: &str,
    server: &str,
    old: &Value,
    new: &Value,
    newline: &str,
) -> Option<String> {
    let command = parse(text).ok()?.get(key)?.get(server)?.get("command")?.span()?;
    let rest = &text[command.end..];
    let (comment, rest) = rest.split_at(rest.find(newline).unwrap_or(rest.len()));
    let mut text = format!("{}{}{comment}", &text[..command.start], to_toml(&new["command"]));
    for (name, value) in fields(new).filter(|(name, _)| old[name].is_null()) {
        text += &format!("{newline}{name} = {}", to_toml(value));
    }
    Some(text + rest)
}

fn update(table: &mut Item, old: &Value, new: &Value) {
    for (name, _) in fields(old).filter(|(name, _)| new.get(name).is_none()) {
        if let Some(table) = table.as_table_like_mut() {
            table.remove(name);
        }
    }
    for (name, value) in fields(new).filter(|(name, value)| old[name] != **value) {
        let kept = old[name].as_array().map(Vec::as_slice).unwrap_or_default();
        let added = value.as_array().and_then(|items| items.strip_prefix(kept));
        let item = &mut table[name];
        match (item.as_array_mut(), added) {
            // Its items may be of kinds that we do not read.
            (Some(list), Some(added)) => list.extend(added.iter().map(to_toml)),
            _ if value.is_object() => update(item, &old[name], value),
            _ => *item = toml_edit::value(to_toml(value)),
        }
    }
}

fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(table) => table.iter().map(|(name, value)| (name, to_toml(value))).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}
