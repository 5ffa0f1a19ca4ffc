//! Moving, merging, splitting and dismissing.

use std::collections::{BTreeMap, BTreeSet};

use dayshift_api::triage::{
    Decided, GroupStatus, Grouped, TriageDismiss, TriageGroup, TriageMerge, TriageMove, TriageSplit,
};
use dayshift_api::work::{EventKind, Status};
use dayshift_api::{Code, DecisionId, Error, GroupId, ReportId, Result};
use dayshift_store::{Columns, Named, number_list, params, record};

use super::decision::{Decision, Move};
use super::group::{Group, GroupState};
use super::report::{self, Report};
use super::todos::{self, News};
use super::{counted_reports, trimmed, versions};
use crate::call::{Call, Run};
use crate::todo::record::Record;
use crate::transaction::Work;

const MAX_MOVED: usize = 2000;

impl Run for TriageMove {
    fn run(self, call: &mut Call<'_>) -> Result<Grouped> {
        let Self { reports, into, dry_run, workspace } = self;
        TriageGroup { reports, into: Some(into), dry_run, workspace, ..TriageGroup::default() }
            .run(call)
    }
}

impl Run for TriageMerge {
    fn run(self, call: &mut Call<'_>) -> Result<Grouped> {
        let Self { groups, into, dry_run, workspace } = self;
        let into = into.or_else(|| groups.first().cloned());
        TriageGroup { groups, into, dry_run, workspace, ..TriageGroup::default() }.run(call)
    }
}

impl Run for TriageSplit {
    fn run(self, call: &mut Call<'_>) -> Result<Grouped> {
        let Self { reports, mut title, dry_run, workspace } = self;
        if title.is_none()
            && let Some(id) = reports.first()
        {
            let first =
                call.read(workspace.as_deref(), |work, _| Report::load(work, id, "reports"))?;
            title = Some(first.ok_or_else(|| ReportId::not_found(id, "reports"))?.title);
        }
        TriageGroup { reports, title, dry_run, workspace, ..TriageGroup::default() }.run(call)
    }
}

impl Run for TriageGroup {
    fn run(self, call: &mut Call<'_>) -> Result<Grouped> {
        let missing = match (self.reports.first(), self.groups.first()) {
            (Some(id), _) => ReportId::not_found(id, "reports"),
            (None, Some(id)) => GroupId::not_found(id, "groups"),
            (None, None) => {
                return Err(Error::invalid("reports", "Name the reports or groups to move"));
            }
        };
        if self.into.is_some() == self.title.is_some() {
            return Err(Error::invalid(
                "into",
                "Give either into, for a group that exists, or title, for a new one",
            ));
        }
        let done = change_or_try(call, self.workspace.as_deref(), self.dry_run, |work, call| {
            regroup(work, call, &self)
        })?;
        let mut grouped = done.ok_or(missing)?;
        if self.dry_run {
            grouped.group.decision = None;
        }
        Ok(grouped)
    }
}

/// Makes a change, and in a dry run takes it back before anyone sees it.
fn change_or_try<T>(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    dry_run: bool,
    change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
) -> Result<Option<T>> {
    let mut tried = None;
    let done = call.change(workspace, |work, call| {
        let answer = change(work, call)?;
        if !dry_run {
            return Ok(answer);
        }
        tried = Some(answer);
        // Any error rolls the transaction back.
        Err(Error::invalid("dry_run", "It is a dry run"))
    });
    if tried.is_some() { Ok(tried) } else { done }
}

record! {
    /// A report's row of `triage_members`.
    struct Member {
        report: i64,
        #[column(Named("grp"))]
        group: i64,
        /// The decision that put it there.
        decision: Option<i64>,
    }
}

static MEMBER: Columns = Columns::of::<Member>();

fn regroup(work: &mut Work<'_>, call: &mut Call<'_>, input: &TriageGroup) -> Result<Grouped> {
    versions::check(work, &input.expected)?;
    let before = match &input.into {
        Some(id) => Group::load_following_merges(work, &mut call.warnings, id, "into")?,
        None => Group::create(work, super::title(input.title.as_deref().unwrap_or_default())?)?,
    };
    let members = named_members(work, call, input, before.number)?;
    let mut target = before.clone();
    if members.is_empty() {
        call.warnings.add(format!("They are already in {}: nothing changed", target.id()));
    } else {
        move_reports(work, call, &members, &before, &mut target)?;
    }
    Ok(Grouped {
        group: target.view(work)?,
        moved: members.len() as u64,
        dry_run: input.dry_run,
        warnings: call.take_warnings(),
    })
}

/// The reports that `input` names, less those that are in `target` already.
fn named_members(
    work: &Work<'_>,
    call: &mut Call<'_>,
    input: &TriageGroup,
    target: i64,
) -> Result<Vec<Member>> {
    let mut numbers = BTreeSet::new();
    for id in &input.reports {
        numbers.insert(Report::load(work, id, "reports")?.number);
    }
    for id in &input.groups {
        // Following a merge here would move reports that the person has not seen.
        let group = Group::load(work, id, "groups")?;
        match group.state.merged_into {
            _ if group.number == target => {}
            Some(into) if into == target => {
                call.warnings.add(format!("{} was merged before", group.id()))
            }
            Some(into) => return Err(merged_away(&group, into)),
            None => {
                numbers.extend(report::members(work, group.number, "ASC", MAX_MOVED as i64 + 1)?)
            }
        }
        if numbers.len() > MAX_MOVED {
            let message = format!("At most {MAX_MOVED} reports move at once");
            return Err(Error::new(Code::LimitExceeded, message)
                .with_field("groups")
                .with_hint("Merge the smaller groups into the largest"));
        }
    }
    let sql = format!(
        "SELECT {MEMBER} FROM triage_members
         WHERE workspace = ?1 AND report IN ({}) AND grp <> ?2 ORDER BY report",
        number_list(&Vec::from_iter(numbers))
    );
    work.tx.all(&sql, &params![work.id(), target])
}

fn merged_away(group: &Group, into: i64) -> Error {
    Error::invalid("groups", format!("{} was merged into {}", group.id(), GroupId::new(into)))
        .with_hint("Name that group, if you mean all its reports")
}

fn move_reports(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    members: &[Member],
    before: &Group,
    target: &mut Group,
) -> Result<()> {
    let mut moves: BTreeMap<(i64, Option<i64>), Vec<i64>> = BTreeMap::new();
    for member in members {
        moves.entry((member.group, member.decision)).or_default().push(member.report);
    }
    let sources: BTreeSet<i64> = moves.keys().map(|(from, _)| *from).collect();
    let sources =
        sources.into_iter().map(|number| Group::get(work, number)).collect::<Result<Vec<_>>>()?;

    let mut decision = Decision::begin(work, sources.iter().chain([before]))?;
    decision.changes.target = Some(target.number);
    decision.changes.moves = moves
        .into_iter()
        .map(|((from, decision), reports)| Move { from, decision, reports })
        .collect();
    let numbers: Vec<i64> = members.iter().map(|member| member.report).collect();
    report::move_to(work, &numbers, target.number, Some(decision.number))?;
    let ids: Vec<String> = sources.iter().map(|source| source.id().to_string()).collect();
    let grouped = EventKind::TriageGrouped {
        decision: Some(decision.id()),
        moved: Some(numbers.len() as u64),
        from: Some(ids.clone()),
    };
    work.emit(grouped, target.id(), &target.title);

    let mut orphans = Vec::new();
    for before in &sources {
        let mut source = before.clone();
        source.recount(work)?;
        if source.reports == 0 {
            orphans.extend(source.todo(work)?);
            source.state = GroupState::merged(target.number);
        }
        decision.save(work, before, &mut source)?;
    }
    keep_one_todo(work, call, target, orphans)?;
    target.recount(work)?;
    let text = format!(
        "{} joined {} from {}.",
        counted_reports(numbers.len() as i64),
        target.id(),
        ids.join(", ")
    );
    todos::follow_up(work, call, before, target, &News { text, is_filed: false })?;
    if let Some(why) = todos::why_none_follows(work, target)? {
        call.warnings.add(format!("No TODO will follow from these reports: {why}"));
    }
    decision.save(work, before, target)?;
    decision.record(work)
}

/// Of the target's TODO and those of the emptied groups, keeps the one that is most actively worked on.
fn keep_one_todo(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    target: &mut Group,
    orphans: Vec<Record>,
) -> Result<()> {
    if target.state.is_closed() {
        let why = format!("its reports went to {}, which is {}", target.id(), target.status());
        for todo in &orphans {
            todos::cancel(work, call, todo, &why)?;
        }
        return Ok(());
    }
    let mut all: Vec<Record> = target.todo(work)?.into_iter().chain(orphans).collect();
    let order = [Status::Claimed, Status::Open, Status::Done, Status::Cancelled];
    all.sort_by_key(|todo| order.iter().position(|status| *status == todo.status));
    let Some((kept, rest)) = all.split_first() else { return Ok(()) };
    target.state = GroupState::triaged(kept.number);
    let why = format!("{} is about the same bug", kept.id());
    for todo in rest {
        todos::cancel(work, call, todo, &why)?;
    }
    Ok(())
}

impl Run for TriageDismiss {
    fn run(self, call: &mut Call<'_>) -> Result<Decided> {
        let done = change_or_try(call, self.workspace.as_deref(), self.dry_run, |work, call| {
            versions::check(work, &self.expected)?;
            let mut named = BTreeMap::new();
            for id in &self.groups {
                let group = Group::load(work, id, "groups")?;
                if let Some(into) = group.state.merged_into {
                    return Err(merged_away(&group, into));
                }
                named.insert(group.number, group);
            }
            let decision = dismiss(work, call, named.values(), trimmed(self.reason.as_deref()))?;
            let groups = named.keys().map(|number| Group::get(work, *number)?.view(work));
            Ok(Decided {
                decision: decision.filter(|_| !self.dry_run),
                groups: groups.collect::<Result<_>>()?,
                moved: 0,
                dry_run: self.dry_run,
                warnings: call.take_warnings(),
            })
        })?;
        done.ok_or_else(|| {
            GroupId::not_found(self.groups.first().map_or("", String::as_str), "groups")
        })
    }
}

/// Gives the decision's id, unless all were dismissed already.
fn dismiss<'g>(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    groups: impl Iterator<Item = &'g Group>,
    reason: Option<String>,
) -> Result<Option<DecisionId>> {
    let groups: Vec<&Group> =
        groups.filter(|group| group.status() != GroupStatus::Dismissed).collect();
    if groups.is_empty() {
        call.warnings.add("There was nothing left to dismiss");
        return Ok(None);
    }
    let mut decision = Decision::begin(work, groups.iter().copied())?;
    for before in groups {
        let dismissed =
            EventKind::TriageDismissed { decision: Some(decision.id()), reason: reason.clone() };
        work.emit(dismissed, before.id(), &before.title);
        if let Some(todo) = before.todo(work)? {
            todos::cancel(work, call, &todo, &format!("{} was dismissed", before.id()))?;
        }
        let mut group = before.clone();
        group.state.status = GroupStatus::Dismissed;
        group.state.reason = reason.clone();
        decision.save(work, before, &mut group)?;
    }
    let id = decision.id();
    decision.record(work)?;
    Ok(Some(id))
}
