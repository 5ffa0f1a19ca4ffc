//! What `dayshift model` does in a build that can run one.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::ArgMatches;
use dayshift_api::Result;
use dayshift_work::Service;
use serde_json::json;

use crate::config::Config;
use crate::model_download::{ModelKind, Source};
use crate::terminal;

const EMBEDDINGS: ModelKind = ModelKind {
    owner: "sentence-transformers",
    example: "all-MiniLM-L6-v2",
    program: "dayshift",
    // A larger model would be too slow to run on each report.
    largest_megabytes: 500,
};

pub(crate) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let service = Config::read(Some(flags))?.service()?;
    let mut without_model = "No model is installed. To get one, run `dayshift model install`.";
    match flags.subcommand() {
        Some(("install", flags)) => {
            install(&service, flags.get_one::<String>("model").map_or("", |name| name))?
        }
        Some(("remove", _)) if service.remove_model()? => without_model = "Removed the model.",
        _ => {}
    }
    let text = match service.model_status()? {
        status if flags.get_flag("json") => json!({"model": status}).to_string(),
        Some(status) => {
            let name = terminal::escape_controls(&status.name);
            let folder = terminal::escape_controls(&status.folder);
            let embedded = status.embedded;
            let reports = status.reports;
            let rest =
                if embedded < reports { " For the rest, run `dayshift reindex`." } else { "" };
            format!(
                "{name} is installed in {folder}.\nIt has read {embedded} of {reports} reports.{rest}"
            )
        }
        None => without_model.to_owned(),
    };
    terminal::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

fn install(service: &Service, given: &str) -> Result<()> {
    let source = Source::parse(given, &EMBEDDINGS)?;
    service.install_model(&source.name(), |file| source.read(file))?;
    embed_reports(service)
}

/// Has the model read the reports that it has not, saying now and then how far it is.
pub(crate) fn embed_reports(service: &Service) -> Result<()> {
    let mut last_note = Instant::now();
    service.embed_reports(|done| {
        if last_note.elapsed() > Duration::from_secs(5) {
            terminal::note(&format!("The model has read {done} reports. To stop, press Ctrl+C; `dayshift reindex` goes on."));
            last_note = Instant::now();
        }
    })
}
