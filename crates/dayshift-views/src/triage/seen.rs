//! Reports and groups as a person saw them.

use std::collections::BTreeMap;
use std::fmt;

use dayshift_api::triage::{Group, TriageDetail, TriageGet};
use dayshift_api::{Client, Code, Error, GroupId, Result};

use crate::label::words;

/// The most rows that one decision takes.
const MAX_TICKED: usize = 150;

/// A report or a group, written `ID@VERSION`. A decision about it is refused if it has changed since.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seen {
    /// Its id.
    pub id: String,
    /// Its group's version. An id that was typed has none.
    pub version: Option<String>,
}

impl Seen {
    /// `id`, which is `group` or one of its reports, as it is there.
    pub fn in_group(id: impl ToString, group: &Group) -> Self {
        let version = Some(group.version.clone()).filter(|version| !version.is_empty());
        Self { id: id.to_string(), version }
    }

    pub(super) fn is_group(&self) -> bool {
        self.id.parse::<GroupId>().is_ok()
    }
}

impl From<&str> for Seen {
    fn from(text: &str) -> Self {
        match text.split_once('@') {
            Some((id, version)) => Self { id: id.to_owned(), version: Some(version.to_owned()) },
            None => Self { id: text.trim().to_owned(), version: None },
        }
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(f, "{}@{version}", self.id),
            None => f.write_str(&self.id),
        }
    }
}

pub(super) fn get(client: &dyn Client, workspace: &str, id: &str) -> Result<TriageDetail> {
    client.run(&TriageGet { id: id.to_owned(), workspace: Some(workspace.to_owned()) })
}

/// The argument `expected` for a decision about `rows`.
pub(super) fn expected<'a>(rows: impl IntoIterator<Item = &'a Seen>) -> Vec<String> {
    rows.into_iter().filter(|row| row.version.is_some()).map(Seen::to_string).collect()
}

pub(super) fn check_count(rows: &[Seen]) -> Result<()> {
    let message = match rows.len() {
        0 => "Tick some reports or groups first".to_owned(),
        1..=MAX_TICKED => return Ok(()),
        _ => format!("Tick at most {MAX_TICKED} rows at once"),
    };
    Err(Error::invalid("reports", message))
}

/// The rows, each with a version: the one that was seen, or else the present one.
pub(super) fn pinned(client: &dyn Client, workspace: &str, rows: &[Seen]) -> Result<Vec<Seen>> {
    check_count(rows)?;
    let pin = |row: &Seen| match row.version {
        Some(_) => Ok(row.clone()),
        None => Ok(Seen::in_group(&row.id, &get(client, workspace, &row.id)?.group)),
    };
    rows.iter().map(pin).collect()
}

/// The groups that are, or hold, these rows, oldest first, each with the rows that stand for it.
pub(crate) fn groups_of<'a>(
    client: &dyn Client,
    workspace: &str,
    rows: &'a [Seen],
) -> Result<BTreeMap<GroupId, Vec<&'a Seen>>> {
    check_count(rows)?;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        let group = match row.id.parse::<GroupId>() {
            Ok(group) => group,
            Err(_) => present_group(client, workspace, row)?,
        };
        groups.entry(group).or_default().push(row);
    }
    Ok(groups)
}

/// A report stands for its group only while that is as it was seen.
fn present_group(client: &dyn Client, workspace: &str, report: &Seen) -> Result<GroupId> {
    let group = get(client, workspace, &report.id)?.group;
    if report.version.as_ref().is_none_or(|seen| *seen == group.version) {
        return Ok(group.id);
    }
    let status = words(&group.status.to_string());
    let message = format!("{}, in {}, has changed meanwhile: it is {status}", report.id, group.id);
    Err(Error::new(Code::VersionConflict, message)
        .with_hint("Nothing was changed. Look at it again, and then decide"))
}
