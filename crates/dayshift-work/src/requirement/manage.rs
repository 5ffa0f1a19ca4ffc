//! Reading, unlinking, deleting and restoring one requirement.

use dayshift_api::Result;
use dayshift_api::requirement::{
    Gap, Requirement, RequirementDelete, RequirementGet, RequirementRestore, RequirementSave,
    RequirementUnlink,
};

use super::store::{self, Record};
use super::{save, trace};
use crate::call::{Call, Run};
use crate::requirement_id;
use crate::transaction::Work;

impl Run for RequirementGet {
    fn run(self, call: &mut Call<'_>) -> Result<Requirement> {
        let found = call.read(self.workspace.as_deref(), |work, call| {
            trace::whole(work, call, store::load_any(work, &self.id, "id")?)
        })?;
        found.ok_or_else(|| requirement_id::unknown(&self.id, "id", []))
    }
}

impl Run for RequirementUnlink {
    fn run(self, call: &mut Call<'_>) -> Result<Requirement> {
        let input = RequirementSave { remove_links: self.links, ..RequirementSave::default() };
        changing(call, self.workspace.as_deref(), &self.id, |work, call, record| {
            save::relink(work, call, &input, record)?;
            Ok(())
        })
    }
}

impl Run for RequirementDelete {
    fn run(self, call: &mut Call<'_>) -> Result<Requirement> {
        let mut deleted = set_deleted(call, self.workspace.as_deref(), &self.id, true)?;
        if deleted.gaps.contains(&Gap::OpenWork) {
            deleted.warnings.push("Unfinished TODOs still name it".to_owned());
        }
        Ok(deleted)
    }
}

impl Run for RequirementRestore {
    fn run(self, call: &mut Call<'_>) -> Result<Requirement> {
        set_deleted(call, self.workspace.as_deref(), &self.id, false)
    }
}

fn set_deleted(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    id: &str,
    deleted: bool,
) -> Result<Requirement> {
    changing(call, workspace, id, |work, call, record| {
        if record.deleted_at.is_some() == deleted {
            call.warnings.add("Nothing changed");
            return Ok(());
        }
        store::set_deleted(work, record, deleted);
        store::save(work, std::slice::from_ref(record))?;
        store::check_limits(work)
    })
}

/// Deletes the requirements that an import brought, as that import is taken back.
pub(crate) fn withdraw(work: &mut Work<'_>, ids: &[String]) -> Result<()> {
    for id in ids {
        let mut record = store::load(work, id, "import")?;
        store::set_deleted(work, &mut record, true);
        store::save(work, &[record])?;
    }
    Ok(())
}

/// Changes a requirement that exists, and makes no workspace.
fn changing(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    id: &str,
    change: impl FnOnce(&mut Work<'_>, &mut Call<'_>, &mut Record) -> Result<()>,
) -> Result<Requirement> {
    let changed = call.change(workspace, |work, call| {
        let mut record = store::load_any(work, id, "id")?;
        change(work, call, &mut record)?;
        trace::whole(work, call, record)
    })?;
    changed.ok_or_else(|| requirement_id::unknown(id, "id", []))
}
