//! Whether notifications are set, and arrive.

use dayshift_api::Result;
use dayshift_runner::Destination;
use dayshift_work::Notifications;

use super::{Finding, Status};
use crate::config::Config;
use crate::notify::{self, Target};

const CHECK: &str = "notifications";

pub(super) fn check(config: &Config) -> Vec<Finding> {
    let targets = match notify::read() {
        Ok(targets) => targets,
        Err(error) => return vec![Finding::failed(CHECK, &error)],
    };
    let finding = |target| examine(config, target).unwrap_or_else(|it| Finding::failed(CHECK, &it));
    targets.iter().map(finding).collect()
}

fn examine(config: &Config, target: &Target) -> Result<Finding> {
    let finding = |status, state: &str| Finding::new(status, CHECK, format!("{target}: {state}"));
    if config.team.is_some() {
        let state = "not for the server's work, which the server's own settings cover";
        return Ok(finding(Status::Warning, state));
    }
    let service = config.service()?;
    let health = Notifications::new(&service, target.subscription()).health()?;
    Ok(match (health.failing, health.last_sent) {
        (Some((tries, error)), _) => {
            finding(Status::Problem, &format!("{error}. Failed tries in a row: {tries}"))
        }
        _ if target.is_exposed() => {
            finding(Status::Warning, "others on the network can read plain HTTP")
        }
        (None, Some(at)) => finding(Status::Ok, &format!("last sent at {at:.0}")),
        (None, None) => finding(Status::Ok, "nothing sent yet. Try `dayshift notify test`"),
    })
}
