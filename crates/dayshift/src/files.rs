//! Imports and exports for Director. They work as the commands do, and print nothing.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use dayshift_api::requirement::RequirementImport;
use dayshift_api::{Client, Error, Result};
use dayshift_formats::{Layout, Options};
use dayshift_views::import::{Account, FileImport};
use dayshift_work::Import;

use crate::commands::{export, import, requirement};
use crate::config::Config;
use crate::draft::{Draft, Readers};
use crate::environment::expand_home;
use crate::team::User;
use crate::terminal;

/// The field that a refusal of the file's name is about.
const PATH: &str = "path";

/// This machine's files, and the store or server that was chosen.
#[derive(Debug)]
pub struct Files(Config);

impl Files {
    /// Reads the same flags as [`crate::connect::Connection::open`].
    pub fn open(flags: Option<&ArgMatches>) -> Result<Self> {
        Ok(Self(Config::read(flags)?))
    }
}

impl dayshift_tui::Files for Files {
    fn import(&self, workspace: &str, request: &FileImport) -> Result<Account> {
        let Self(config) = self;
        let FileImport { path, source, date_order, columns, encoding, dry_run } = request.clone();
        let path = named(&path)?;
        // A pipe or a device could be read only once, or would take the keyboard.
        if !path.is_file() && !path.is_dir() {
            return Err(Error::invalid(PATH, format!("There is no file or folder {path:?}")));
        }
        if requirement::import::leads_to_documents(&path) {
            let client: &dyn Client = &config.client_of(config.service()?, User::Screen);
            let imported = client.run(&RequirementImport {
                documents: requirement::import::documents(&path, |_| {})?,
                dry_run: Some(dry_run),
                force: None,
                workspace: Some(workspace.to_owned()),
            })?;
            return Ok(Account::of_documents(&imported, dry_run));
        }
        let reading = Options { date_order, encoding, columns };
        let how = Import { reading, source, name: Some(import::name_of(&path)), dry_run };
        Ok(Account::of(&import::import(config, workspace, Some(&path), &how, User::Screen)?))
    }

    fn export(&self, workspace: &str, path: &str) -> Result<u64> {
        let path = named(path)?;
        let layout = layout_of(&path)?;
        if path.symlink_metadata().is_ok() {
            return Err(Error::invalid(PATH, format!("{path:?} exists already"))
                .with_hint("Choose another name"));
        }
        let failed =
            |error: io::Error| terminal::failure(&format!("Cannot write {path:?}"), &error);
        let draft = Draft::new(&path, Readers::Owner).map_err(failed)?;
        let count = export::write(
            &self.0,
            workspace,
            layout,
            &mut BufWriter::new(draft.file()),
            User::Screen,
        )?;
        let is_still_new = || match path.symlink_metadata() {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => Ok(()),
        };
        draft.commit_if(is_still_new).map_err(failed)?;
        Ok(count)
    }
}

fn named(path: &str) -> Result<PathBuf> {
    match path {
        "" => Err(Error::invalid(PATH, "Name a file first")),
        _ => Ok(expand_home(path)),
    }
}

/// With none, it is the whole store, which only the ending `.jsonl` asks for.
fn layout_of(path: &Path) -> Result<Option<Layout>> {
    let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
    match Layout::named(ending) {
        None if !ending.eq_ignore_ascii_case("jsonl") => {
            Err(Error::invalid(PATH, "End the name in .csv, .md, .ics or .jsonl"))
        }
        layout => Ok(layout),
    }
}
