//! `dayshift todo plan`: a plan from a file, or from standard input.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::work::TodoPlan;
use dayshift_api::{Client, Code, Error, Operation, Result};
use serde_json::{Deserializer, Map, Value};

use super::text_file;
use crate::config::{self, Config};
use crate::render;

const SHAPE: &str = r#"A plan is JSON such as [{"key": "table", "title": "Add the table"}, {"title": "Show it", "depends_on": ["table"]}]"#;

const EXAMPLES: &str = r#"Examples:
  dayshift todo plan plan.json
  dayshift todo plan --todos '[{"key":"a","title":"Build"},{"title":"Ship","depends_on":["a"]}]'"#;

pub(super) fn define(command: Command) -> Command {
    let file = Arg::new("FILE")
        .value_parser(value_parser!(PathBuf))
        .conflicts_with("todos")
        .help("JSON: a list of TODOs, or an object with `todos` [default: standard input]");
    command.mut_arg("todos", |flag| flag.required(false)).arg(file).after_help(EXAMPLES)
}

pub(super) fn run(config: &Config, mut arguments: Value, flags: &ArgMatches) -> Result<ExitCode> {
    if arguments.get("todos").is_none() {
        let mut plan = read(flags.get_one::<PathBuf>("FILE").map(PathBuf::as_path))?;
        // What the command line says wins over the file.
        if config::flag(flags, "workspace").is_some() {
            plan.shift_remove("workspace");
        }
        plan.extend(arguments.as_object().cloned().unwrap_or_default());
        arguments = plan.into();
    }
    let answer = config.client()?.call(TodoPlan::SPEC.name, arguments)?;
    render::print(TodoPlan::SPEC.name, &answer, flags)?;
    Ok(ExitCode::SUCCESS)
}

/// The arguments that a file gives.
fn read(file: Option<&Path>) -> Result<Map<String, Value>> {
    let refusal = |message: String| Error::new(Code::InvalidArgument, message).with_hint(SHAPE);
    if file.is_none() && io::stdin().is_terminal() {
        return Err(refusal("Name a file that holds the plan, or pipe it in".to_owned()));
    }
    let file = file.filter(|path| *path != Path::new("-"));
    let name = file.unwrap_or(Path::new("standard input"));
    let text = match file {
        Some(path) => text_file::read(path)?,
        None => text_file::read_from(io::stdin(), name)?,
    };
    let name = name.display();
    let values = Deserializer::from_str(&text).into_iter().collect::<Result<Vec<Value>, _>>();
    let values =
        values.map_err(|error| refusal(format!("The plan in {name} is not JSON: {error}")))?;
    let todos = match values.as_slice() {
        [Value::Object(arguments)] if !arguments.contains_key("title") => {
            return Ok(arguments.clone());
        }
        [Value::Array(todos)] => todos.clone(),
        // One TODO on each line, as `jq` prints them.
        _ => values,
    };
    if todos.is_empty() {
        return Err(refusal(format!("There is no TODO in {name}")));
    }
    Ok(Map::from_iter([("todos".to_owned(), todos.into())]))
}
