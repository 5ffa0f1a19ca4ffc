//! Any result, as aligned names and values with a table for each list of objects.

use serde_json::Value;

use super::table;

/// Lays out an object. Whatever is null or empty is left out.
pub(crate) fn fields(object: &Value) -> String {
    let present = || object.as_object().into_iter().flatten().filter(|(_, value)| !is_empty(value));
    let width = present()
        .filter(|(_, value)| !is_block(value))
        .map(|(name, _)| name.len())
        .max()
        .unwrap_or(0);
    let mut lines = Vec::new();
    for (name, value) in present() {
        let name = name.replace('_', " ");
        if is_block(value) {
            lines.push(name);
            lines.extend(block(value).lines().map(|line| format!("  {line}")));
        } else {
            lines.push(format!("{name:width$}  {}", inline(value)));
        }
    }
    lines.join("\n")
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn is_block(value: &Value) -> bool {
    match value {
        Value::Object(_) => true,
        Value::Array(items) => items.iter().any(Value::is_object) || inline(value).len() > 60,
        _ => inline(value).contains('\n'),
    }
}

fn block(value: &Value) -> String {
    match value {
        Value::Array(items) if items.iter().all(Value::is_object) => objects(items),
        Value::Array(items) => items.iter().map(inline).collect::<Vec<_>>().join("\n"),
        Value::Object(_) => fields(value),
        _ => inline(value),
    }
}

fn objects(rows: &[Value]) -> String {
    let mut columns: Vec<&String> = Vec::new();
    for (name, value) in rows.iter().filter_map(Value::as_object).flatten() {
        if !is_empty(value) && !columns.contains(&name) {
            columns.push(name);
        }
    }
    let heading = columns.iter().map(|name| name.replace('_', " ").to_uppercase()).collect();
    let cells = |row: &Value| columns.iter().map(|name| inline(&row[name])).collect();
    table([heading].into_iter().chain(rows.iter().map(cells)))
}

fn inline(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(inline).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => fields.values().map(inline).collect::<Vec<_>>().join(" "),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn lays_out_every_kind_of_value() {
        let long = "x".repeat(40);
        let result = json!({
            "is_dst": false, "days": [1, 2], "none": null, "blank": "", "empty": [],
            "body": "a\nb", "long": [long, long], "inner": {"ok": true},
            "rows": [{"city": "東京", "at": {"h": 9, "m": 5}, "never": null}, {"city": "a\nb", "more": 1}],
        });
        let expected = format!(
            "is dst  no\ndays    1, 2\nbody\n  a\n  b\nlong\n  {long}\n  {long}\ninner\n  ok  yes\n\
             rows\n  CITY  AT   MORE\n  東京  9 5\n  a b        1"
        );
        assert_eq!(super::fields(&result), expected);
    }
}
