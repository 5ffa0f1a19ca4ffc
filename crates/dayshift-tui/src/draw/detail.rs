//! The selected TODO, group or requirement in full.

mod inbox;

use std::ops::Range;

use dayshift_api::Moment;
use dayshift_api::triage::{Report, Run};
use dayshift_api::work::Progress;
use dayshift_views::label::{self, counted};
use dayshift_views::requirement::RequirementDetail;
use dayshift_views::todo::{Action, TodoDetail};
use dayshift_views::triage::GroupDetail;
use dayshift_views::{Detail, Link, Scope, Tone};
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::canvas::{Canvas, row};
use super::markdown;
use super::text::{
    ACCENT, BOLD, DIM, Line, PLAIN, REVERSED, Span, checkbox, dim, dotted, pad, plain, span,
    style_of, toned,
};
use super::wrap::wrap_hanging;
use crate::app::mouse::Hit;
use crate::app::{App, explain};

const LINK: Style = ACCENT.add_modifier(Modifier::UNDERLINED);
const NAME_WIDTH: usize = 13;
const BAR_WIDTH: u64 = 10;
/// Deeper subtasks are indented no further, so that their titles keep some room.
const MAX_DEPTH: usize = 6;

/// Lines that are being laid out.
struct Page<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    width: usize,
    lines: Vec<Line>,
    /// The lines of each of [`App::targets`], in its order.
    targets: Vec<Range<usize>>,
    chosen: Option<usize>,
}

pub(super) fn draw(canvas: &mut Canvas, app: &App, area: Rect) {
    let Some(screen) = app.navigator.screen() else { return };
    let position = &app.position;
    let is_pinned = app.todo_row().is_some_and(|row| row.pinned);
    let note = Line::from_iter(is_pinned.then(|| dim("listed only while selected")));
    let inside = canvas.frame(area, app.selected().unwrap_or_default(), note, position.reading);
    canvas.hit(area, Hit::Detail);
    let Some(detail) = app.detail() else {
        let text = match (&screen.detail, app.selected()) {
            (_, None) => dim("Nothing is selected."),
            (Some(Err(error)), _) if app.navigator.is_current() => {
                span(explain(error), style_of(Tone::Bad))
            }
            _ => dim("Loading…"),
        };
        return canvas.notice(inside, text);
    };
    let chosen = position.target.filter(|_| position.reading);
    let mut page =
        Page { canvas, width: inside.width.into(), lines: Vec::new(), targets: Vec::new(), chosen };
    match detail {
        Detail::Attempt(detail) => return super::crew::attempt(page.canvas, app, detail, area),
        Detail::Inbox(detail) => page.inbox(detail),
        Detail::Todo(detail) => page.todo(detail, &screen.scope),
        Detail::Group(detail) => page.group(detail),
        Detail::Requirement(detail) => page.requirement(detail),
    }
    let Page { lines, targets, .. } = page;
    let height = usize::from(inside.height);
    if position.reveals_target
        && let Some(lines) = chosen.and_then(|index| targets.get(index))
    {
        canvas.scroll = canvas.scroll.max(lines.end.saturating_sub(height)).min(lines.start);
    }
    let first = canvas.scroll.min(lines.len().saturating_sub(height));
    canvas.scroll = first;
    if position.reading {
        canvas.last_frame.page = height;
    }
    canvas.scrollbar(area, first, lines.len());
    canvas.lines(inside, lines.into_iter().skip(first));
    for (index, lines) in targets.into_iter().enumerate() {
        for line in lines.filter_map(|line| line.checked_sub(first)) {
            canvas.hit(row(inside, line), Hit::Target(index));
        }
    }
}

/// A bar, and how many are done.
fn progress(Progress { done, total }: Progress) -> Line {
    let filled = (done * BAR_WIDTH).checked_div(total).unwrap_or(0).min(BAR_WIDTH);
    span("█".repeat(filled as usize), style_of(Tone::Good))
        + dim("░".repeat((BAR_WIDTH - filled) as usize))
        + plain(format!(" {done} of {total} done"))
}

impl Page<'_, '_> {
    fn add(&mut self, line: impl Into<Line>) {
        self.add_after(Line::default(), line);
    }

    fn add_after(&mut self, prefix: impl Into<Line>, line: impl Into<Line>) {
        self.lines.extend(wrap_hanging(prefix, line, self.width));
    }

    fn heading(&mut self, title: &str, note: Span) {
        self.lines.push(Line::default());
        self.add(dotted([span(title, BOLD), note]));
    }

    fn fact(&mut self, name: &str, value: Option<impl AsRef<str>>) {
        if let Some(value) = value.filter(|value| !value.as_ref().is_empty()) {
            self.add_after(pad(dim(name), NAME_WIDTH), plain(value));
        }
    }

    fn markdown(&mut self, text: &str) {
        self.lines.extend(markdown::lines(text, self.width));
    }

    fn body(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.lines.push(Line::default());
            self.markdown(text);
        }
    }

    /// Text whose lines and spaces count, such as a program's output.
    fn verbatim(&mut self, title: &str, text: Option<&String>) {
        if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
            self.heading(title, Span::default());
            for line in text.lines() {
                self.add(plain(line));
            }
        }
    }

    /// Something that Enter acts on. `mark` is the part that shows the choice.
    fn target(&mut self, prefix: Span, mut mark: Span, rest: impl Into<Line>) {
        if self.chosen == Some(self.targets.len()) {
            mark.style = REVERSED;
        }
        let start = self.lines.len();
        self.add_after(prefix + mark + plain(" "), rest);
        self.targets.push(start..self.lines.len());
    }

    fn link(&mut self, name: &str, id: impl ToString, about: impl IntoIterator<Item = Span>) {
        self.target(pad(dim(name), NAME_WIDTH), span(id.to_string(), LINK), dotted(about));
    }

    fn links(&mut self, kinds: &[(&str, Vec<Link>)]) {
        for (name, links) in kinds {
            for (index, link) in links.iter().enumerate() {
                let about =
                    link.about.iter().flat_map(|(title, state)| [plain(title), toned(state)]);
                self.link(if index == 0 { name } else { "" }, &link.id, about);
            }
        }
    }

    /// Says how to reach what is left out.
    fn more(&mut self, text: &str) {
        self.add(dim(text));
    }

    /// Those above it, and the tree below it.
    fn family(&mut self, detail: &TodoDetail) {
        self.links(&[("Subtask of", detail.ancestors.clone())]);
        if !detail.tree.is_empty() {
            let bar = detail.progress.map(progress).unwrap_or_default();
            self.add_after(pad(dim("Subtasks"), NAME_WIDTH), bar);
        }
        for branch in &detail.tree {
            let (title, state) = branch.link.about.clone().unwrap_or_default();
            let holder = branch.holder.iter().map(|holder| span(holder, ACCENT));
            let done = branch.progress.map(|it| dim(format!("{} of {} done", it.done, it.total)));
            let about = dotted([plain(title), toned(&state)].into_iter().chain(holder).chain(done));
            let indent = dim(format!("  {}", "│ ".repeat(branch.depth.min(MAX_DEPTH))));
            self.target(indent, span(&branch.link.id, LINK), about);
        }
        if detail.more_subtasks {
            self.more("  There are more. Press : and choose List its subtasks.");
        }
    }

    fn ago(&mut self, moment: Moment) -> Span {
        self.canvas.ago(moment.timestamp())
    }

    fn todo(&mut self, detail: &TodoDetail, scope: &Scope) {
        let TodoDetail { todo, row, .. } = detail;
        self.add(span(&todo.title, BOLD));
        let state = match &row.holder {
            Some(holder) => span(label::claimed_by(holder), ACCENT),
            None => toned(&row.state),
        };
        let lease = self.canvas.lease(row);
        let due = self.canvas.due(row, scope);
        let lease = span(lease.content.trim_start(), lease.style);
        let priority = toned(&label::priority(row.priority));
        self.add(dotted([state, lease, priority, due, dim(row.labels.join(", "))]));
        self.body(todo.body());
        self.lines.push(Line::default());
        if let Some(waits) = &detail.waits {
            self.add(span(waits, style_of(row.state.tone)));
        }
        if let Some(waits) = &detail.work.waits {
            self.add(toned(waits));
        }
        self.family(detail);
        self.links(&detail.links);
        for (attempt, place) in detail.work.attempts.iter().zip(0..) {
            let about = [toned(&attempt.state)].into_iter().chain(attempt.facts().map(dim));
            self.link(if place == 0 { "Attempts" } else { "" }, &attempt.id, about);
        }
        for (name, value) in &detail.facts {
            self.fact(name, Some(value));
        }
        if !todo.checklist.is_empty() {
            let done = todo.checklist.iter().filter(|step| step.done).count();
            self.heading("Steps", dim(format!("{done} of {}", todo.checklist.len())));
        }
        let may_tick = row.allows(Action::Edit);
        for step in &todo.checklist {
            let mark = checkbox(step.done);
            let text = span(&step.text, if step.done { DIM } else { PLAIN });
            if may_tick {
                self.target(Span::default(), mark, text);
            } else {
                self.add_after(mark + plain(" "), text);
            }
        }
        if let Some(summary) = &todo.summary {
            self.heading("Summary", Span::default());
            self.markdown(summary);
        }
        if detail.earlier_comments > 0 {
            self.heading(&counted(detail.earlier_comments, "earlier comment"), Span::default());
            self.more("Press : and choose Read all its comments.");
        }
        for comment in todo.comments() {
            let ago = self.ago(comment.at);
            self.heading(&format!("{} {}", comment.author, label::commented(comment.kind)), ago);
            self.markdown(&comment.text);
        }
        self.heading("History", Span::default());
        for entry in &detail.history {
            let ago = pad(self.canvas.ago(entry.event.at), NAME_WIDTH);
            self.add_after(ago, span(&entry.event.text, style_of(entry.event.tone)));
            for change in &entry.changes {
                self.add_after(pad(Span::default(), NAME_WIDTH), dim(change));
            }
        }
        if detail.earlier_events > 0 {
            self.more(&format!("Press U for {}.", counted(detail.earlier_events, "earlier event")));
        }
    }

    fn group(&mut self, detail: &GroupDetail) {
        let group = &detail.group;
        self.add(span(&group.title, BOLD));
        let severity = toned(&label::severity(group.severity));
        let count = plain(format!("{} in {}", counted(group.report_count, "report"), group.id));
        self.add(dotted([toned(&detail.state), severity, count]));
        let has_facts =
            group.todo.is_some() || group.merged_into.is_some() || group.reason.is_some();
        if has_facts || !detail.lookalikes.is_empty() {
            self.lines.push(Line::default());
        }
        if let Some(todo) = &detail.todo {
            let (id, state) = todo.label.text.split_once(' ').unwrap_or_default();
            let state = span(state, style_of(todo.label.tone));
            self.link("TODO", id, [state].into_iter().chain(group.claimed_by.iter().map(plain)));
        }
        if let Some(id) = &group.merged_into {
            self.link("Merged into", id, []);
        }
        for (index, it) in detail.lookalikes.iter().enumerate() {
            let about = [plain(&it.candidate.title), toned(&it.state), dim(&it.candidate.reason)];
            self.link(if index == 0 { "Looks like" } else { "" }, it.candidate.group, about);
        }
        self.fact("Reason", group.reason.as_ref());
        if let Some(run) = &detail.run {
            self.run(run);
        }
        for report in &detail.reports {
            self.report(report, &group.title);
        }
        if detail.has_more_reports || detail.reports.iter().any(|report| detail.is_cut(report)) {
            self.lines.push(Line::default());
            self.more("Press a to list all its reports, and read any in full.");
        }
    }

    fn run(&mut self, run: &Run) {
        let ago = self.ago(run.started_at);
        self.heading(&format!("{} {}", run.id, run.status), ago);
        self.fact("Took", run.duration_ms.map(|ms| format!("{} ms", label::number(ms))));
        self.fact("Reason", run.reason.as_ref());
        self.verbatim("Output", run.output.as_ref());
        self.verbatim("Input", run.input.as_ref());
    }

    fn report(&mut self, report: &Report, group_title: &str) {
        let ago = self.ago(report.created_at);
        self.heading(&format!("{} by {}", report.id, report.reporter), ago);
        self.fact("Title", Some(&report.title).filter(|title| *title != group_title));
        self.fact("Component", report.component.as_ref());
        self.fact("Paths", Some(report.paths.join(", ")));
        self.fact("Error", report.error_signature.as_ref());
        self.fact("Grouped", report.reason.as_ref());
        self.markdown(&report.body);
        self.verbatim("Steps", report.steps.as_ref());
    }

    fn requirement(&mut self, detail: &RequirementDetail) {
        let it = &detail.requirement;
        self.add(span(&it.title, BOLD));
        let about = [dim(it.kind.to_string())].into_iter().chain(it.scope.iter().map(dim));
        self.add(dotted(detail.standing.iter().map(toned).chain(about)));
        self.body(&it.body);
        if !detail.links.is_empty() {
            self.lines.push(Line::default());
            self.links(&detail.links);
        }
        if let (done, total @ 1..) = detail.todos_done {
            self.add_after(pad(dim("Progress"), NAME_WIDTH), progress(Progress { done, total }));
        }
        if !it.acceptance_criteria.is_empty() {
            self.heading("Acceptance criteria", Span::default());
        }
        for criterion in &it.acceptance_criteria {
            let text =
                [plain(&criterion.text)].into_iter().chain(criterion.evidence.iter().map(dim));
            self.add_after(checkbox(criterion.met) + plain(" "), dotted(text));
        }
    }
}
