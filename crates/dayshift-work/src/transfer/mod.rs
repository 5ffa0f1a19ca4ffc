//! Moving work in and out in bulk.
//!
//! Imports and exports are not operations: they stream files, may take seconds, and may reach every workspace.

mod export;
mod import;
mod ledger;
mod links;
mod listing;
mod restore;
mod tables;
#[cfg(test)]
mod tests;
mod undo;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use dayshift_api::work::Imported;
use dayshift_api::{Cancellation, Code, Error, Result, Role};
use dayshift_formats::{Layout, MAX_BYTES, Options};

use crate::call::Call;
use crate::caller::Caller;
use crate::service::Service;

/// How to import.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// Answers to what the file leaves open.
    pub reading: Options,
    /// The name under which its ids are remembered. The default is the format's.
    pub source: Option<String>,
    /// What the list of imports calls it, such as its file's name. The default is the format's.
    pub name: Option<String>,
    /// Whether only to tell what would happen.
    pub dry_run: bool,
}

/// Is told how much is done, and of how much. A total of 0 is unknown.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

/// Imports and exports.
///
/// The whole store is exported or restored by an admin of every workspace. One workspace is
/// imported into by its admin, and listed by anyone who may read it.
#[derive(Debug)]
pub struct Transfer<'a> {
    service: &'a Service,
    caller: Caller,
    workspace: Option<String>,
    cancellation: Cancellation,
}

impl<'a> Transfer<'a> {
    /// As the owner of `service`'s data, in its default workspace.
    pub fn new(service: &'a Service) -> Self {
        Self::by(service, Caller::local().named(&service.settings.owner), None)
    }

    /// As `caller`, in `workspace` or else the default one.
    pub fn by(service: &'a Service, caller: Caller, workspace: Option<String>) -> Self {
        Self { service, caller, workspace, cancellation: Cancellation::default() }
    }

    /// Refuses a caller who may import nothing here, so that their file need not be received.
    pub fn may_import(&self) -> Result<()> {
        self.call().read(self.workspace.as_deref(), |_, _| Ok(()))?;
        Ok(())
    }

    /// Imports a file or a folder, whole or not at all. An export is restored.
    pub fn import(&self, path: &Path, how: &Import, progress: Progress) -> Result<Imported> {
        if let Ok(file) = File::open(path)
            && !dayshift_formats::needs_packing(path)
        {
            let size = file.metadata().map_err(|error| unreadable(&error))?.len();
            return self.import_sized(file, size, how, progress);
        }
        import::run(&mut self.call(), self.workspace.as_deref(), how, progress, |dates| {
            dayshift_formats::read_path(path, dates, &how.reading)
        })
    }

    /// Like [`Self::import`], for a file's content.
    pub fn import_from(
        &self,
        input: impl Read,
        how: &Import,
        progress: Progress,
    ) -> Result<Imported> {
        self.import_sized(input, 0, how, progress)
    }

    /// Writes one snapshot of the whole store as JSON Lines, and says how many TODOs it holds.
    pub fn export(&self, out: &mut dyn Write) -> Result<u64> {
        self.call().may_transfer_all()?;
        export::write(self.service, out)
    }

    /// Writes the workspace's TODOs, except deleted ones, and says how many they are.
    pub fn export_as(&self, layout: Layout, out: &mut dyn Write) -> Result<u64> {
        let call = &mut Call { needs: Role::Viewer, ..self.call() };
        listing::write(call, self.workspace.as_deref(), layout, out)
    }

    /// Whether `input` is an export that holds nothing which this store has not seen.
    pub fn has_seen(&self, mut input: impl Read) -> Result<bool> {
        self.call().may_transfer_all()?;
        let head = head(&mut input)?;
        if !export::starts(&head) {
            return Ok(false);
        }
        let contents =
            restore::Contents::read(&mut restore::ExportReader::new(head.chain(input))?)?;
        match self.service.database.read()? {
            Some(tx) => contents.are_in(&tx),
            None => Ok(contents.is_empty()),
        }
    }

    fn import_sized(
        &self,
        mut input: impl Read,
        size: u64,
        how: &Import,
        progress: Progress,
    ) -> Result<Imported> {
        let mut bytes = head(&mut input)?;
        if export::starts(&bytes) {
            self.call().may_transfer_all()?;
            let lines = restore::ExportReader::new(bytes.chain(input))?;
            return restore::run(&self.call(), lines, how.dry_run, &mut |done| {
                progress(done, size)
            });
        }
        dayshift_formats::check_size(size)?;
        input.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
        self.import_bytes(bytes, how, progress)
    }

    /// Like [`Self::import_from`], for content that is in memory. That is freed as it is read.
    pub fn import_bytes(
        &self,
        bytes: Vec<u8>,
        how: &Import,
        progress: Progress,
    ) -> Result<Imported> {
        if export::starts(&head(&mut bytes.as_slice())?) {
            return self.import_from(bytes.as_slice(), how, progress);
        }
        import::run(&mut self.call(), self.workspace.as_deref(), how, progress, move |dates| {
            dayshift_formats::read_bytes(bytes, dates, &how.reading)
        })
    }

    fn call(&self) -> Call<'_> {
        Call::new(self.service, &self.caller, &self.cancellation)
    }
}

/// Enough of a file to tell an export by.
fn head(input: &mut impl Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(200).read_to_end(&mut head).map_err(|error| unreadable(&error))?;
    Ok(head)
}

fn unreadable(error: &io::Error) -> Error {
    Error::new(Code::InvalidArgument, format!("Cannot read the file: {error}"))
}

fn unwritable(error: io::Error) -> Error {
    Error::new(Code::Unavailable, format!("Cannot write the export: {error}"))
}
