//! The arguments that name a workspace, for a client that knows the caller's folders.

use dayshift_api::Result;
use serde_json::{Value, json};

use super::fit::{is_absent, parse_json_text};
use crate::Entry;

impl Entry {
    /// Gives `arguments` the workspace `default` if they name none, and passes each workspace that
    /// they name through `resolve`. What is malformed is left for the call to refuse.
    pub fn resolve_workspaces(
        &self,
        arguments: &mut Value,
        default: &str,
        resolve: impl Fn(&str) -> Result<String>,
    ) -> Result<()> {
        if self.spec.is_time() {
            return Ok(());
        }
        if is_absent(arguments) {
            *arguments = json!({});
        }
        let (Ok(()), Value::Object(given)) = (parse_json_text(arguments, &['{']), arguments) else {
            return Ok(());
        };
        let is_blank = |value: &Value| value.as_str().is_some_and(|text| text.trim().is_empty());
        if given.get("workspace").is_none_or(|value| is_absent(value) || is_blank(value)) {
            given.insert("workspace".to_owned(), default.into());
        }
        for field in ["workspace"].into_iter().chain(self.spec.other_workspace) {
            if let Some(Value::String(text)) = given.get_mut(field) {
                *text = resolve(text).map_err(|error| error.with_field(field))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use dayshift_api::Error;

    use super::*;

    fn resolved(name: &str, mut arguments: Value) -> Result<Value> {
        let resolve = |text: &str| match text {
            "gone" => Err(Error::invalid("workspace", "Gone")),
            text => Ok(format!("/{text}")),
        };
        Entry::named(name).unwrap().resolve_workspaces(&mut arguments, "here", resolve)?;
        Ok(arguments)
    }

    #[test]
    fn workspaces_are_found_however_the_arguments_were_sent() {
        let here = || json!({"workspace": "/here"});
        for (name, sent, expected) in [
            ("echo", json!(null), json!(null)),
            ("todo_list", json!(null), here()),
            ("todo_list", json!({"workspace": "null"}), here()),
            ("todo_list", json!({"workspace": " "}), here()),
            ("todo_list", json!(r#" {"workspace":"a"}"#), json!({"workspace": "/a"})),
            ("todo_list", json!({"workspace": 7}), json!({"workspace": 7})),
            ("todo_list", json!("{broken"), json!("{broken")),
            ("todo_list", json!([1]), json!([1])),
            ("todo_move", json!({"to": "a"}), json!({"to": "/a", "workspace": "/here"})),
            ("workspace_link", json!({"to": "a"}), json!({"to": "a", "workspace": "/here"})),
        ] {
            assert_eq!(resolved(name, sent.clone()).unwrap(), expected, "{name} {sent}");
        }
        assert_eq!(resolved("todo_move", json!({"to": "gone"})).unwrap_err().field.unwrap(), "to");
    }
}
