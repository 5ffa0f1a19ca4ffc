//! Making a requirement, or changing one field by field.

use std::collections::BTreeMap;

use dayshift_api::requirement::{Clearable, Criterion, Requirement, RequirementSave};
use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

use super::content::{self, Content};
use super::store::{self, Record};
use super::{links, todos, trace};
use crate::call::{Call, Run};
use crate::transaction::Work;
use crate::{requirement_id, todo};

impl Run for RequirementSave {
    fn run(self, call: &mut Call<'_>) -> Result<Requirement> {
        call.write(self.workspace.as_deref(), |work, call| {
            let key = self.idempotency_key.as_deref();
            let id = work.once(&self, key, |work| save(work, call, &self))?;
            trace::whole(work, call, store::load_any(work, &id, "id")?)
        })
    }
}

/// Gives the id of what was saved.
fn save(work: &mut Work<'_>, call: &mut Call<'_>, input: &RequirementSave) -> Result<String> {
    let id = input.id.as_deref().map(str::trim).filter(|id| !id.is_empty());
    let found = id.map(|id| store::find(work, id)).transpose()?.flatten();
    let found = found.map(|record| store::present(record, "id")).transpose()?;
    check_version(found.as_ref(), input.expected_version)?;
    let (record, changed) = match found {
        Some(mut record) => {
            let content = apply(call, input, record.content.clone())?;
            let changed = content != record.content;
            if changed {
                store::change(work, &mut record, content);
                store::save(work, std::slice::from_ref(&record))?;
            }
            (record, changed)
        }
        None => (create(work, call, input, id)?, true),
    };
    if !(relink(work, call, input, &record)? || changed) {
        call.warnings.add("Nothing changed. To empty a field, name it in clear");
    }
    store::check_limits(work)?;
    Ok(record.id)
}

fn check_version(record: Option<&Record>, expected: Option<u64>) -> Result<()> {
    let version = record.map_or(0, |record| record.version.unsigned_abs());
    let Some(expected) = expected.filter(|expected| *expected != version) else { return Ok(()) };
    let message = match record {
        Some(record) => format!("{} is at version {version}, not {expected}", record.id),
        None => format!("There is no such requirement to be at version {expected}"),
    };
    Err(Error::new(Code::VersionConflict, message)
        .with_field("expected_version")
        .with_hint("Read it again, then repeat the change if it still applies"))
}

fn create(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    input: &RequirementSave,
    id: Option<&str>,
) -> Result<Record> {
    if let Some(id) = id {
        // With no title, it is a change to a requirement whose id is mistyped.
        if input.title.is_none() {
            return Err(requirement_id::not_found(work, id, "id")?);
        }
        requirement_id::check(id)?;
    }
    // Checked before it is stored, or a refusal could suggest the very requirement that it undoes.
    for link in
        input.links.iter().filter(|link| !link.trim().is_empty() && !requirement_id::is_todo(link))
    {
        store::load(work, link, "links")?;
    }
    let kind = input.kind.or_else(|| requirement_id::kind(id?)).unwrap_or_else(|| {
        call.warnings.add("No kind was given, so it is functional");
        Default::default()
    });
    let content = apply(call, input, Content { kind, ..Content::default() })?;
    let id = match id {
        Some(id) => id.to_owned(),
        None => store::free_id(work, kind)?,
    };
    Ok(store::create(work, vec![(id, content)])?.pop().unwrap_or_default())
}

/// Blank values are left out like absent ones, so that none empties a field by accident.
fn apply(call: &mut Call<'_>, input: &RequirementSave, mut content: Content) -> Result<Content> {
    let clears = |field| input.clear.contains(&field);
    let kept = |field, old: Option<String>| old.filter(|_| !clears(field));
    content.kind = input.kind.unwrap_or(content.kind);
    content.title = input.title.as_deref().and_then(content::line).unwrap_or(content.title);
    content.scope =
        input.scope.as_deref().and_then(content::line).or(kept(Clearable::Scope, content.scope));
    let body = input.body.as_deref().and_then(content::markdown);
    content.body = body.or(kept(Clearable::Body, Some(content.body))).unwrap_or_default();
    if clears(Clearable::AcceptanceCriteria) {
        content.criteria.clear();
    }
    replace_criteria(call, input, &mut content.criteria);
    mark_criterion(input, &mut content.criteria)?;
    content.check()?;
    Ok(content)
}

fn replace_criteria(call: &mut Call<'_>, input: &RequirementSave, criteria: &mut Vec<Criterion>) {
    let mut unused = criteria.clone();
    let given = input.acceptance_criteria.iter().filter_map(|given| {
        let text = content::lines(&given.text)?;
        let old = unused.iter().position(|old| old.text == text).map(|at| unused.remove(at));
        let Criterion { evidence, met, .. } = old.unwrap_or_default();
        let evidence = given.evidence.as_deref().and_then(content::lines).or(evidence);
        Some(Criterion { text, evidence, met: given.met.unwrap_or(met) })
    });
    let given = Vec::from_iter(given);
    if given.is_empty() {
        return;
    }
    *criteria = given;
    if !unused.is_empty() {
        let dropped = Vec::from_iter(unused.iter().map(|old| quoted(&old.text))).join(", ");
        call.warnings
            .add(format!("acceptance_criteria replaces them all, so these went: {dropped}"));
    }
}

fn mark_criterion(input: &RequirementSave, criteria: &mut [Criterion]) -> Result<()> {
    let evidence = input.evidence.as_deref().and_then(content::lines);
    let clears = input.clear.contains(&Clearable::Evidence);
    let count = criteria.len();
    let refuse =
        |message| Error::invalid("criterion", message).with_hint("They are counted from 1");
    let Some(number) = input.criterion else {
        // Some models fill in every boolean, so a lone false asks for nothing.
        return if evidence.is_some() || clears || input.met == Some(true) {
            Err(refuse(format!("Say which criterion this is about: there are {count}")))
        } else {
            Ok(())
        };
    };
    let criterion = criteria.get_mut((number as usize).wrapping_sub(1));
    let criterion = criterion
        .ok_or_else(|| refuse(format!("There is no criterion {number}: there are {count}")))?;
    criterion.evidence = evidence.or(criterion.evidence.take().filter(|_| !clears));
    criterion.met = input.met.unwrap_or(criterion.met);
    Ok(())
}

/// Makes and removes the links that `input` names, and says whether that changed anything.
pub(super) fn relink(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    input: &RequirementSave,
    record: &Record,
) -> Result<bool> {
    let ends = links::from(work, &[record.number])?.into_iter();
    let before = BTreeMap::from_iter(ends.map(|(_, end)| (end.number, end.id)));
    let mut after = before.clone();
    let mut changed = false;
    if input.clear.contains(&Clearable::Links) {
        after.clear();
    }
    for (ids, field, linked) in
        [(&input.remove_links, "remove_links", false), (&input.links, "links", true)]
    {
        for id in ids.iter().map(|id| id.trim()).filter(|id| !id.is_empty()) {
            let took_effect = if requirement_id::is_todo(id) {
                let todo = todo::store::load(work, id, field)?;
                let took_effect = todos::set(work, &todo, &record.id, linked)?;
                changed |= took_effect;
                took_effect
            } else if linked {
                let other = store::load(work, id, field)?;
                if other.number == record.number {
                    return Err(Error::invalid(
                        field,
                        format!("{} cannot link to itself", other.id),
                    ));
                }
                after.insert(other.number, other.id).is_none()
            } else {
                after.remove(&store::load_any(work, id, field)?.number).is_some()
            };
            if !linked && !took_effect {
                call.warnings.add(format!("{id} was not linked to {}", record.id));
            }
        }
    }
    for (these, those, linked) in [(&before, &after, false), (&after, &before, true)] {
        let differing = these.iter().filter(|(number, _)| !those.contains_key(number));
        let (pairs, ids): (Vec<_>, Vec<_>) =
            differing.map(|(number, id)| (links::pair(record.number, *number), &**id)).unzip();
        links::set(work, &pairs, linked)?;
        links::announce(work, record, ids, linked);
    }
    Ok(changed || before != after)
}
