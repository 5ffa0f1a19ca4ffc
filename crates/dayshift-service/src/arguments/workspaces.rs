//! The arguments that name a workspace, for a client that knows the caller's folders.

use dayshift_api::Result;
use serde_json::{Map, Value, json};

use super::coerce::{is_absent, parse_json_text};
use crate::Entry;

impl Entry {
    /// `arguments` as an object, however they were sent, unless they are malformed.
    pub fn argument_object(arguments: &mut Value) -> Option<&mut Map<String, Value>> {
        if is_absent(arguments) {
            *arguments = json!({});
        }
        parse_json_text(arguments, &['{']).ok()?;
        arguments.as_object_mut()
    }

    /// Whether an argument was left out, in any of the ways in which models do that.
    pub fn is_left_out(argument: Option<&Value>) -> bool {
        let is_blank = |value: &Value| value.as_str().is_some_and(|text| text.trim().is_empty());
        argument.is_none_or(|value| is_absent(value) || is_blank(value))
    }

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
        let Some(given) = Self::argument_object(arguments) else { return Ok(()) };
        if Self::is_left_out(given.get("workspace")) {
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
