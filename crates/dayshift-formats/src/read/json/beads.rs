//! Beads' issues, as `bd export` and `bd list --json` write them.

use std::collections::{HashMap, HashSet};

use dayshift_api::{Code, Error, Result};
use serde_json::Value;

use super::{Object, entries, take};
use crate::read::budget::{Budget, list_weight, weight};
use crate::read::draft::{Draft, Drafts, named, text};
use crate::read::field::Field;
use crate::read::text::keyword;
use crate::read::words::{self, Stage};
use crate::read::{links, waits};

/// Types that record how agents are organised or what they said.
const RECORDS: [&str; 5] = ["message", "agent", "role", "rig", "event"];

/// How many dependencies all `waits-for` links together may stand for.
const MAX_AWAITED: usize = 1_000_000;

/// What links need to know of issues that may come later in the file.
#[derive(Default)]
pub(super) struct Beads {
    budget: Budget,
    links: Vec<Link>,
    children: HashMap<String, Vec<String>>,
    closed: HashSet<String>,
    /// Those with the status `pinned`, which stay open for ever and so block nothing.
    pinned: HashSet<String>,
    /// Each with the index of its draft.
    molecules: Vec<(usize, String)>,
}

struct Link {
    /// The index of the draft that waits.
    from: usize,
    target: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blocks,
    AllChildren,
    AnyChild,
}

/// Why a line of an export is no issue.
pub(super) fn no_issue(record: &Object) -> Option<&'static str> {
    (record.get("_type")? == "memory").then_some("Beads' memories")
}

/// Whether a record has a field by which only Beads withholds work. It may lack `issue_type`.
pub(super) fn has_own_flags(record: &Object) -> bool {
    ["is_template", "ephemeral", "wisp"].iter().any(|key| record.contains_key(*key))
}

impl Beads {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { budget: budget.part(), ..Self::default() }
    }

    /// Takes the links out of the record of the draft at `index`. Every kind is in `dependencies`.
    pub(super) fn take_links(
        &mut self,
        record: &mut Object,
        draft: &mut Draft,
        index: usize,
    ) -> Result<()> {
        let id = record.get("id").map(text).unwrap_or_default();
        let Some(Value::Array(links)) = record.get_mut("dependencies") else { return Ok(()) };
        let id = links::key(&id);
        let mut size = 0;
        let mut has_parent = false;
        links.retain(|link| {
            let target = named(link, &["depends_on_id", "id"]);
            if target.is_empty() {
                return true;
            }
            size += size_of::<Link>() + weight(&target);
            match keyword(&named(link, &["type", "dependency_type"])).as_str() {
                "" | "blocks" | "conditionalblocks" => {
                    self.links.push(Link { from: index, target, kind: Kind::Blocks });
                }
                "waitsfor" => {
                    let is_any = text(&link["metadata"]).contains("any-children");
                    let kind = if is_any { Kind::AnyChild } else { Kind::AllChildren };
                    self.links.push(Link { from: index, target, kind });
                }
                "parentchild" => {
                    let field = if has_parent { Field::Related } else { Field::Parent };
                    has_parent = true;
                    size += weight(&id);
                    draft.add(field, vec![target.clone()]);
                    self.children.entry(target).or_default().push(id.clone());
                }
                _ => draft.add(Field::Related, vec![target]),
            }
            false
        });
        self.budget.spend(size)
    }

    /// Takes the fields that only Beads has, and withholds what `bd ready` does.
    pub(super) fn issue(&mut self, record: &mut Object, draft: &mut Draft, drafts: &mut Drafts) {
        let word = |key: &str| record.get(key).map(text).unwrap_or_default();
        let id = links::key(&word("id"));
        let status = word("status");
        let kind = word("issue_type");
        let stage = words::stage(&status);
        let is_template =
            entries(record.get("labels").unwrap_or(&Value::Null)).iter().any(|it| it == "template");
        // The owner is who gets the credit for an issue, and not who is to do it.
        let owner = take(record, "owner");
        if !record.contains_key("created_by") {
            draft.add(Field::Author, owner);
        } else if !owner.is_null() {
            drafts.report.unused("owner");
        }
        for key in ["_type", "dependency_count", "dependent_count", "comment_count"] {
            take(record, key);
        }
        let mut flag = |key| take(record, key) == true;
        let reasons = [
            (flag("is_template") || is_template, "It is a template in Beads"),
            (
                flag("pinned") || status == "pinned",
                "It is pinned in Beads, as context and not as work",
            ),
            (flag("ephemeral") || flag("wisp"), "It is ephemeral in Beads"),
            (kind == "gate", "It is a gate in Beads: complete it once its condition is met"),
            (kind == "merge-request", "It is a merge request in Beads"),
            (waits::is_unknown(&status), "Beads does not hand out issues of its status"),
        ];
        if let Some((_, reason)) = reasons.iter().find(|(applies, _)| *applies) {
            draft.park(reason);
        }
        if matches!(stage, Some(Stage::Done | Stage::Cancelled | Stage::Deleted)) {
            self.closed.insert(id);
        } else if RECORDS.contains(&kind.as_str()) {
            let reason =
                "Beads' messages, agents, roles and events are no work, so became cancelled";
            drafts.report.assume(reason, &draft.location);
            draft.stage = Some(Stage::Cancelled);
        } else if status == "pinned" {
            self.pinned.insert(id);
        } else if kind == "molecule" {
            self.molecules.push((drafts.list.len(), id));
        }
    }

    /// Adds the links that block, once every issue is known.
    pub(super) fn add_links(self, drafts: &mut Drafts) -> Result<()> {
        let children = |id: &String| self.children.get(id).map_or(&[][..], Vec::as_slice);
        let mut awaited = 0;
        for links in self.links.chunk_by(|one, other| one.from == other.from) {
            drafts.list[links[0].from].values.reserve(links.len());
        }
        for Link { from, target, kind } in &self.links {
            let draft = &mut drafts.list[*from];
            drafts.budget.spend(weight(target) + 32)?;
            if target.starts_with("external:") {
                draft.required.push(target.clone());
            }
            let blocks = *kind == Kind::Blocks && !self.pinned.contains(target);
            draft.add_list(if blocks { Field::DependsOn } else { Field::Related }, [target]);
            if *kind == Kind::Blocks {
                continue;
            }
            awaited += children(target).len();
            if awaited > MAX_AWAITED {
                let message =
                    format!("The waits-for links stand for over {MAX_AWAITED} dependencies");
                return Err(Error::new(Code::LimitExceeded, message));
            }
            if *kind == Kind::AnyChild {
                if children(target).iter().any(|child| self.closed.contains(child)) {
                    continue;
                }
                let reason = "An issue that waited for any child of another now waits for all";
                drafts.report.assume(reason, &draft.location);
            }
            let waiting = children(target).iter().filter(|child| !self.pinned.contains(*child));
            drafts.budget.spend(list_weight(children(target)))?;
            draft.add_list(Field::DependsOn, waiting);
        }
        // One with steps left waits for them as any parent does. Parking it would hold them too.
        for (index, id) in &self.molecules {
            if children(id).iter().all(|child| self.closed.contains(child)) {
                drafts.list[*index].park("It is a molecule in Beads, with no steps left");
            }
        }
        Ok(())
    }
}
