//! Our hook among the others in a JSON settings file.

use dayshift_api::text::strings_in;
use jsonc_parser::cst::{CstArray, CstObject};
use serde_json::{Value, json};

use super::Installed;
use super::command::HookCommand;
use super::support::{Layout, Support};
use crate::commands::setup::json::{self, child, input, property};

const HOOKS: &str = "hooks";
/// When the client gives up. The hook itself does so sooner.
const TIMEOUT_SECONDS: u32 = 10;
/// Codex allows no more at the end of a session.
const END_TIMEOUT_SECONDS: u32 = 3;

/// A hook of ours, and where it stands.
struct Found {
    event: String,
    /// The event's list, and the item of it that is or holds the hook.
    list: CstArray,
    item: CstObject,
    hook: CstObject,
    command: HookCommand,
}

pub(super) fn installed(support: &Support, text: &str) -> Result<Installed, String> {
    json::inspect(text, |top| {
        let found = find(support, top);
        let events = support.events.iter().map(|(event, _)| *event);
        Installed {
            missing: events.filter(|event| found.iter().all(|it| it.event != *event)).collect(),
            commands: found.into_iter().map(|it| it.command).collect(),
            is_disabled: value(top, "disableAllHooks") == true
                || value(top, "hooksConfig")["enabled"] == false,
        }
    })
}

/// A hook that is there keeps its place, since Codex trusts each by its place.
pub(super) fn with_hook(
    support: &Support,
    text: &str,
    command: &HookCommand,
) -> Result<String, String> {
    let line = command.line(support)?;
    json::edit(text, |top| {
        let hooks = value(top, HOOKS);
        if !hooks.is_null() && !hooks.is_object() {
            return Err(format!("its {HOOKS:?} does not hold hooks by event"));
        }
        if support.layout == Layout::Flat && property(top, "version").is_none() {
            top.insert(0, "version", input(&json!(1)));
        }
        let found = find(support, top);
        for Found { hook, .. } in found.iter().filter(|it| value(&it.hook, "command") != line) {
            let old = json!({"command": value(hook, "command"), "args": value(hook, "args")});
            json::update(hook, &old, &json!({"command": line}));
        }
        for (event, matcher) in support.events {
            if !hooks[event].is_null() && !hooks[event].is_array() {
                return Err(format!("its {event:?} hooks are not a list"));
            }
            if found.iter().all(|it| it.event != *event) {
                let events = child(top, HOOKS);
                let list = property(&events, event);
                let list = list.unwrap_or_else(|| events.append(event, input(&json!([]))));
                json::append(&list.array_value_or_set(), &item(support, event, matcher, &line));
            }
        }
        Ok(())
    })
}

/// What held nothing but our hook goes with it.
pub(super) fn without_hook(support: &Support, text: &str) -> Result<String, String> {
    json::edit(text, |top| {
        let events = child(top, HOOKS);
        for Found { event, list, item, hook, .. } in find(support, top) {
            hook.remove();
            if support.layout == Layout::Grouped && value(&item, HOOKS) == json!([]) {
                item.remove();
            }
            if list.elements().is_empty() {
                remove(&events, &event);
            }
        }
        if events.properties().is_empty() {
            remove(top, HOOKS);
        }
        Ok(())
    })
}

fn item(support: &Support, event: &str, matcher: &str, line: &str) -> Value {
    let seconds = if event == "SessionEnd" { END_TIMEOUT_SECONDS } else { TIMEOUT_SECONDS };
    let timeout = seconds * support.second;
    let hooks = json!([{"type": "command", "command": line, "timeout": timeout}]);
    match (support.layout, matcher) {
        (Layout::Flat, _) => json!({"command": line, "timeout": timeout}),
        (_, "") => json!({HOOKS: hooks}),
        _ => json!({"matcher": matcher, HOOKS: hooks}),
    }
}

fn find(support: &Support, top: &CstObject) -> Vec<Found> {
    let objects =
        |list: &CstArray| Vec::from_iter(list.elements().iter().filter_map(|it| it.as_object()));
    let events = property(top, HOOKS).and_then(|events| events.object_value());
    let mut found = Vec::new();
    for named in events.iter().flat_map(CstObject::properties) {
        let Some((event, list)) = named.decoded_name().zip(named.array_value()) else { continue };
        for item in objects(&list) {
            let hooks = match property(&item, HOOKS).and_then(|hooks| hooks.array_value()) {
                Some(hooks) if support.layout == Layout::Grouped => objects(&hooks),
                _ if support.layout == Layout::Flat => vec![item.clone()],
                _ => Vec::new(),
            };
            found.extend(hooks.into_iter().filter_map(|hook| {
                let command = command_of(&hook)?;
                Some(Found {
                    event: event.clone(),
                    list: list.clone(),
                    item: item.clone(),
                    hook,
                    command,
                })
            }));
        }
    }
    found
}

/// With `args`, Claude Code runs the command without a shell.
fn command_of(hook: &CstObject) -> Option<HookCommand> {
    let command = value(hook, "command");
    let words = match value(hook, "args") {
        Value::Null => shlex::split(command.as_str()?)?,
        args => command.as_str().into_iter().chain(strings_in(&args)).map(str::to_owned).collect(),
    };
    HookCommand::parse(&words)
}

fn value(object: &CstObject, name: &str) -> Value {
    property(object, name).and_then(|found| found.to_serde_value()).unwrap_or_default()
}

fn remove(object: &CstObject, name: &str) {
    if let Some(found) = property(object, name) {
        found.remove();
    }
}
