//! The demo's agent: this program, following a script where a real one would ask a model.

use std::fs;
use std::io::{self, Read};
use std::time::Duration;

use dayshift_api::work::{TodoAsk, TodoComplete, TodoGet, TodoRelease, TodoUpdate};
use dayshift_api::{Client, Result};
use dayshift_crew::{LEASE_VARIABLE, TODO_VARIABLE};

use super::{address_form, sample};
use crate::{environment, terminal};

/// The file that two TODOs change at once, and so conflict in.
pub(super) const SHARED_FILE: &str = "CHANGELOG.md";

/// Works on the TODO that its run has given it. Each step takes `pace`.
pub(super) fn work(client: &dyn Client, pace: Duration) -> Result<()> {
    let mut prompt = String::new();
    io::stdin()
        .read_to_string(&mut prompt)
        .map_err(|error| terminal::failure("Cannot read the prompt", &error))?;
    let id = environment::variable(TODO_VARIABLE).unwrap_or_default();
    let todo = client.run(&TodoGet { id: id.clone(), workspace: None })?;
    let is_about = |label: &str| todo.labels.iter().any(|own| own == label);
    let step = |doing: &str| {
        terminal::note(doing);
        std::thread::sleep(pace);
    };
    step("Reading the code");
    let has_word = prompt.contains("What people decided");
    if is_about("images") && !has_word {
        let comment = Some("The build image has no libwebp, and I may not install packages".into());
        let lease = environment::variable(LEASE_VARIABLE).unwrap_or_default();
        client.run(&TodoRelease { id, lease, comment, ..TodoRelease::default() })?;
        return Ok(());
    }
    if is_about("cleanup") && !has_word {
        let question = "Two shops still send old coupons. Remove the service anyway?".to_owned();
        let options = ["Remove it now", "Warn them, and wait a month"].map(String::from).into();
        client.run(&TodoAsk { id, question, options, ..TodoAsk::default() })?;
        return Ok(());
    }
    if is_about("database") {
        client.run(&sample::report(1, "demo"))?;
    }
    let comment = Some("Reproduced it. Writing the change.".to_owned());
    client.run(&TodoUpdate { id: id.clone(), comment, ..TodoUpdate::default() })?;
    step("Writing the change");
    if is_about("accessibility") {
        address_form::change()?;
        step("Running the tests");
        let summary = Some(address_form::SUMMARY.to_owned());
        client.run(&TodoComplete { id, summary, review: Some(true), ..TodoComplete::default() })?;
        return Ok(());
    }
    // The check refuses a space at the end of a line.
    let slip = if is_about("search") && todo.failures.is_none() { " " } else { "" };
    write(&format!("{id}.md"), &format!("{}{slip}\n", todo.title))?;
    if is_about("payments") || is_about("checkout") {
        let earlier = fs::read_to_string(SHARED_FILE).unwrap_or_default();
        write(SHARED_FILE, &format!("{earlier}- {}\n", todo.title))?;
    }
    step("Running the tests");
    let summary = Some(format!("The change is in {id}.md."));
    client.run(&TodoComplete { id, summary, ..TodoComplete::default() })?;
    Ok(())
}

fn write(name: &str, text: &str) -> Result<()> {
    fs::write(name, text)
        .map_err(|error| terminal::failure(&format!("Cannot write {name}"), &error))
}
