//! What a person can do to requirements.

use dayshift_api::requirement::{
    Requirement, RequirementDelete, RequirementRestore, RequirementSave, RequirementUnlink,
};
use dayshift_api::{Error, Result};

use super::{Outcome, Target};
use crate::requirement::{RequirementDraft, RequirementEdit};
use crate::scope::non_blank;

/// A change to a requirement. Texts without a name are ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RequirementCommand {
    /// Writes a new one.
    Create {
        /// Its id, or nothing for the next of its kind.
        id: String,
        /// Its fields.
        draft: Box<RequirementDraft>,
        /// Something unique to the form, so that sending it twice makes one.
        key: Option<String>,
    },
    /// Saves an edit. It fails with `VERSION_CONFLICT` if that would undo another's.
    Save(Box<RequirementEdit>),
    /// Deletes one.
    Delete(String),
    /// Brings a deleted one back.
    Restore(String),
    /// Links one to TODOs and other requirements.
    Link {
        /// The requirement.
        id: String,
        /// Their ids, set apart by commas or spaces.
        others: String,
    },
    /// Removes one link.
    Unlink {
        /// The requirement.
        id: String,
        /// The link's other end.
        other: String,
    },
}

impl RequirementCommand {
    pub(super) fn run(&self, target: &Target<'_>) -> Result<Outcome> {
        let client = target.client;
        let workspace = target.argument();
        Ok(match self {
            Self::Create { id, draft, key } => {
                done("Added", draft.create(client, target.workspace, id, key.as_deref())?)
            }
            Self::Save(edit) => done("Saved", edit.save(client, target.workspace)?),
            Self::Delete(id) => {
                let deleted = client.run(&RequirementDelete { id: id.clone(), workspace })?;
                Outcome { undo: Some(Self::Restore(id.clone()).into()), ..done("Deleted", deleted) }
            }
            Self::Restore(id) => {
                done("Restored", client.run(&RequirementRestore { id: id.clone(), workspace })?)
            }
            Self::Link { id, others } => link(target, id, others)?,
            Self::Unlink { id, other } => {
                let input =
                    RequirementUnlink { id: id.clone(), links: vec![other.clone()], workspace };
                let undo = Self::Link { id: id.clone(), others: other.clone() };
                let outcome = done(&format!("Unlinked {other} from"), client.run(&input)?);
                Outcome { undo: Some(undo.into()), ..outcome }
            }
        })
    }
}

fn link(target: &Target<'_>, id: &str, others: &str) -> Result<Outcome> {
    let links = Vec::from_iter(others.split([',', ' ']).filter_map(non_blank));
    if links.is_empty() {
        return Err(Error::invalid("links", "Name a TODO or a requirement to link"));
    }
    let verb = format!("Linked {} to", links.join(", "));
    let input = RequirementSave {
        id: Some(id.to_owned()),
        links,
        workspace: target.argument(),
        ..RequirementSave::default()
    };
    // The only warning would be that they were linked already, in words meant for agents.
    Ok(Outcome { warnings: Vec::new(), ..done(&verb, target.client.run(&input)?) })
}

/// Such as "Saved FR-1".
fn done(verb: &str, requirement: Requirement) -> Outcome {
    Outcome {
        message: format!("{verb} {}", requirement.id),
        subject: Some(requirement.id.to_string()),
        warnings: requirement.warnings,
        ..Outcome::default()
    }
}
