//! A group, a report or a run in full.

use dayshift_api::triage::{TriageDetail, TriageGet};
use dayshift_api::{GroupId, ReportId, Result, RunId, TriageId};
use dayshift_store::params;

use super::filing;
use super::group::Group;
use super::report::Report;
use super::run::{self, RunRecord};
use crate::call::{Call, Run};
use crate::transaction::Work;

/// How much of each text is shown of the reports in a group.
const TEXT_BYTES: usize = 1000;

impl Run for TriageGet {
    fn run(self, call: &mut Call<'_>) -> Result<TriageDetail> {
        let id = self.id.parse::<TriageId>();
        let workspace = self.workspace.as_deref();
        run::catch_up(call, workspace)?;
        let found = call.read(workspace, |work, _| match id {
            Ok(TriageId::Run(id)) => {
                let run = RunRecord::get(work, id.number())?;
                let sql =
                    "SELECT input, output FROM triage_runs WHERE workspace = ?1 AND number = ?2";
                let (input, output) = work.tx.one(sql, &params![work.id(), run.number])?;
                let group = Group::get(work, run.group)?;
                let mut run = run.view(work);
                run.input = input;
                run.output = output;
                Ok(TriageDetail { run: Some(run), ..detail(work, &group, Vec::new(), 0)? })
            }
            Ok(TriageId::Report(_)) => {
                let report = Report::load(work, &self.id, "id")?;
                detail(work, &Group::get(work, report.group)?, vec![report], usize::MAX)
            }
            _ => {
                let group = Group::load(work, &self.id, "id")?;
                detail(work, &group, Report::sample(work, group.number)?, TEXT_BYTES)
            }
        })?;
        found.ok_or_else(|| match id {
            Ok(TriageId::Run(_)) => RunId::not_found(&self.id, "id"),
            Ok(TriageId::Report(_)) => ReportId::not_found(&self.id, "id"),
            _ => GroupId::not_found(&self.id, "id"),
        })
    }
}

fn detail(
    work: &Work<'_>,
    group: &Group,
    reports: Vec<Report>,
    bytes: usize,
) -> Result<TriageDetail> {
    let mut alike: Vec<_> = reports.iter().flat_map(|report| report.alike.clone()).collect();
    alike.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut candidates = filing::candidates(work, alike)?;
    candidates.retain(|candidate| candidate.group != group.id());
    let reports = reports.into_iter().map(|report| report.view(work, bytes)).collect();
    Ok(TriageDetail { group: group.view(work)?, reports, candidates, run: None })
}
