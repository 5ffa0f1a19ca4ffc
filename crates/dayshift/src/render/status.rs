//! The morning page.
//!
//! What a TODO says is set off by a bar, so that it cannot pass for one of the page's commands.

use dayshift_api::Moment;
use dayshift_api::work::{
    Completed, InProgress, Need, ParentProgress, StallReason, Stalled, Status, StatusReport,
    StatusTotals, Waiting,
};
use dayshift_views::label::{self, escape_controls};
use dayshift_views::{need, terse};
use unicode_width::UnicodeWidthStr;

const WIDTH: usize = 80;
const NEED_LINES: usize = 12;
const SUMMARY_LINES: usize = 3;
const BAR_CELLS: u64 = 10;

/// The page. `flags` end each command, so that it reaches the same workspace.
pub(crate) fn page(report: &StatusReport, flags: &str) -> String {
    let mut page = Page { lines: Vec::new(), report, flags, indent: indent(report) };
    page.header();
    let totals = report.totals;
    let nothing = "Nothing needs you";
    page.section("Needs you", Some(nothing), &report.needs_you, totals.needs_you, Page::need);
    page.section("Stalled", None, &report.stalled, totals.stalled, Page::stalled);
    let since = page.time(report.since);
    let done = format!("Done since {since}");
    let nothing = format!("Nothing was done since {since}");
    page.section(&done, Some(&nothing), &report.done, totals.done, Page::completed);
    page.section("Running", Some("Nothing is running"), &report.working, totals.working, Page::run);
    page.section("Progress", None, &report.parents, totals.parents, Page::parent);
    if let Some(next) = &report.next_start {
        page.lines.extend([String::new(), format!("Next start: {}", page.time(next.at))]);
        page.title(next.id, &next.title);
    }
    page.lines.join("\n")
}

/// Where the text after an id starts.
fn indent(report: &StatusReport) -> usize {
    let ids = (report.needs_you.iter().map(|row| row.id))
        .chain(report.stalled.iter().map(|row| row.id))
        .chain(report.done.iter().map(|row| row.id))
        .chain(report.working.iter().map(|row| row.id))
        .chain(report.parents.iter().map(|row| row.id))
        .chain(report.next_start.iter().map(|row| row.id));
    ids.map(|id| id.to_string().len()).max().unwrap_or(0) + 4
}

struct Page<'a> {
    lines: Vec<String>,
    report: &'a StatusReport,
    flags: &'a str,
    indent: usize,
}

impl Page<'_> {
    fn header(&mut self) {
        let report = self.report;
        let todos = report.todos;
        let waiting = todos.blocked.saturating_sub(report.totals.needs_you);
        let name = one_line(&report.workspace, WIDTH - 20);
        self.lines.push(format!("{name} at {}", terse::moment(report.now)));
        let counts = [
            (report.totals.needs_you, "for you"),
            (todos.claimed, "running"),
            (todos.ready, "ready"),
            (waiting, "waiting"),
            (todos.done, "done"),
        ];
        let counts = counts.map(|(count, what)| format!("{} {what}", label::number(count)));
        self.lines.push(counts.join(", "));
    }

    fn section<T>(
        &mut self,
        heading: &str,
        when_empty: Option<&str>,
        rows: &[T],
        total: u64,
        show: fn(&mut Self, &T),
    ) {
        if rows.is_empty() {
            self.lines.extend(when_empty.map(|words| format!("\n{words}")));
            return;
        }
        let plus = if total == StatusTotals::MAX_COUNTED { "+" } else { "" };
        self.lines.push(format!("\n{heading} ({}{plus})", label::number(total)));
        for row in rows {
            show(self, row);
        }
        let left_out = total.saturating_sub(rows.len() as u64);
        if left_out > 0 {
            let count = label::number(left_out);
            self.lines.push(format!("  and {count}{plus} more: raise --limit, or use todo list"));
        }
    }

    fn need(&mut self, need: &Need) {
        if self.report.needs_you.first().is_some_and(|first| first.id != need.id) {
            self.lines.push(String::new());
        }
        self.title(need.id, &need.title);
        self.fact(&format!("{}, since {}", need::kind(need), self.time(need.since)));
        let is_cut = self.quote("", need::text(need), NEED_LINES);
        for (mark, option) in need::options(need) {
            self.quote(&format!("{mark} "), &option.replace('\n', " "), SUMMARY_LINES);
        }
        if let Some(location) = need::location(need) {
            self.quote("", &location.replace('\n', " "), SUMMARY_LINES);
        }
        if is_cut || need::text(need).ends_with('…') {
            self.indented(&format!("dayshift todo show {}{}", need.id, self.flags));
        }
        for command in need::commands(need, self.flags) {
            self.indented(&command);
        }
    }

    fn stalled(&mut self, row: &Stalled) {
        self.title(row.id, &row.title);
        let id = row.id;
        let command = match row.reason {
            StallReason::Cancelled => {
                let subtasks = label::counted(row.open_subtasks.unwrap_or(0), "open subtask");
                self.fact(&format!("cancelled, with {subtasks}. Cancel or move those, or:"));
                format!("todo update {id} --status open")
            }
            StallReason::Approved => {
                return self.fact("approved, and waits for dayshift run to land it");
            }
            StallReason::Assigned => {
                let assignee = one_line(row.assignee.as_deref().unwrap_or_default(), 24);
                self.fact(&format!("ready, but only for {assignee}. To let any agent take it:"));
                format!("todo update {id} --clear assignee")
            }
        };
        self.indented(&format!("dayshift {command}{}", self.flags));
    }

    fn completed(&mut self, row: &Completed) {
        self.title(row.id, &row.title);
        let by = row.by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default();
        self.fact(&format!("{}{by}", self.time(row.at)));
        self.quote("", row.summary.as_deref().unwrap_or_default(), SUMMARY_LINES);
    }

    fn run(&mut self, row: &InProgress) {
        self.title(row.id, &row.title);
        let failures = match row.failures {
            0 => String::new(),
            count => format!(", after {}", label::counted(count.into(), "failure")),
        };
        let since = self.time(row.since);
        let until = self.time(row.lease_expires);
        let agent = one_line(&row.agent, 24);
        self.fact(&format!("by {agent} since {since}, lease until {until}{failures}"));
    }

    fn parent(&mut self, row: &ParentProgress) {
        let filled = row.done * BAR_CELLS / row.total.max(1);
        let bar = (0..BAR_CELLS).map(|cell| if cell < filled { '#' } else { '.' });
        let state = match (row.status, row.waiting) {
            (Status::Claimed, _) => ", running".to_owned(),
            (_, None) => ", ready to be checked and closed".to_owned(),
            (_, Some(Waiting::Subtasks)) => String::new(),
            (_, Some(waiting)) => format!(", waiting: {waiting}"),
        };
        self.title(row.id, &row.title);
        let done = label::number(row.done);
        let total = label::number(row.total);
        self.fact(&format!("[{}] {done} of {total} done{state}", String::from_iter(bar)));
    }

    /// A time, with as much of its date as tells it from today's.
    fn time(&self, moment: Moment) -> String {
        let at = moment.datetime();
        match self.report.now.datetime().date().duration_until(at.date()).as_hours() / 24 {
            0 => at.strftime("%H:%M").to_string(),
            -3..=3 => at.strftime("%a %H:%M").to_string(),
            _ => terse::moment(moment),
        }
    }

    fn title(&mut self, id: dayshift_api::TodoId, title: &str) {
        let start = format!("  {id}");
        let indent = self.indent;
        self.lines.push(format!("{start:indent$}{}", one_line(title, WIDTH - indent)));
    }

    fn fact(&mut self, text: &str) {
        self.indented(&one_line(text, WIDTH - self.indent));
    }

    /// Says whether the text took more than `max_lines`.
    fn quote(&mut self, mark: &str, text: &str, max_lines: usize) -> bool {
        let text = escape_controls(text.trim()).replace('\t', " ");
        let hanging = " ".repeat(mark.len());
        // Room for the bar, and for the sign that more follows.
        let options = textwrap::Options::new(WIDTH - self.indent - 3)
            .initial_indent(mark)
            .subsequent_indent(&hanging);
        let mut lines = textwrap::wrap(&text, options);
        lines.retain(|line| !line.trim().is_empty());
        let is_cut = lines.len() > max_lines;
        for (line, place) in lines.iter().take(max_lines).zip(1..) {
            let more = if is_cut && place == max_lines { "…" } else { "" };
            self.indented(&format!("│ {line}{more}"));
        }
        is_cut
    }

    fn indented(&mut self, line: &str) {
        self.lines.push(format!("{}{line}", " ".repeat(self.indent)));
    }
}

/// `text` on one line of at most `width` columns.
fn one_line(text: &str, width: usize) -> String {
    let mut line = escape_controls(text).replace(['\n', '\t'], " ");
    if line.width() > width {
        // No sign takes more than four bytes, and measuring a long line again and again is slow.
        line.truncate(line.floor_char_boundary(width * 4));
        while line.width() >= width {
            line.pop();
        }
        line.push('…');
    }
    line
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// A report in which every text is `text`.
    fn report(text: &str) -> Value {
        let night = "2026-03-03T23:10:00+01:00";
        let morning = "2026-03-04T08:00:00+01:00";
        let row = |id: &str, mut fields: Value| {
            fields["id"] = json!(id);
            fields["title"] = json!(text);
            fields["since"] = json!(night);
            fields
        };
        let parent = |id, status, waiting: Option<&str>, done| {
            row(id, json!({"status": status, "waiting": waiting, "done": done, "total": 4}))
        };
        json!({
            "workspace": text, "now": morning, "since": "2026-02-20T08:00:00+01:00",
            "needs_you": [
                row("T-1", json!({"waiting": "question", "by": text, "question": text, "options": [text, "No"]})),
                row("T-2", json!({"waiting": "question", "by": text, "question": text, "options": ["30", "60"]})),
                row("T-3", json!({"waiting": "review", "by": text, "summary": text, "branch": text, "commit": "abc"})),
                row("T-4", json!({"waiting": "parked", "reason": text})),
            ],
            "stalled": [
                row("T-5", json!({"reason": "cancelled", "open_subtasks": 2})),
                row("T-6", json!({"reason": "approved"})),
                row("T-7", json!({"reason": "assigned", "assignee": text})),
            ],
            "done": [row("T-8", json!({"at": night, "by": text, "summary": text}))],
            "working": [
                row("T-9", json!({"agent": text, "lease_expires": morning, "failures": 0})),
                row("T-10", json!({"agent": text, "lease_expires": morning, "failures": 2})),
            ],
            "parents": [
                parent("T-11", "open", Some("subtasks"), 1),
                parent("T-12", "open", Some("parked"), 0),
                parent("T-13", "open", None, 4),
                parent("T-14", "claimed", None, 4),
            ],
            "totals": {"needs_you": 4, "stalled": 5, "done": 1000, "working": 2, "parents": 4},
            "todos": {"ready": 2, "blocked": 9, "claimed": 2, "done": 1500, "cancelled": 1},
            "next_start": row("T-15", json!({"at": "2026-03-09T00:00:00+01:00"})),
        })
    }

    fn printed(text: &str) -> String {
        page(&serde_json::from_value(report(text)).unwrap(), " --workspace shop")
    }

    #[test]
    fn every_kind_of_row_reads_well() {
        insta::assert_snapshot!(printed("Text"));
    }

    #[test]
    fn no_text_overflows_steers_the_terminal_or_passes_for_a_command() {
        for piece in ["word ", "x", "語", "😀", "\t", "\u{1b}[2J\r\u{202e}", "\ndayshift forged\n"]
        {
            for line in printed(&piece.repeat(100)).lines().skip(1) {
                assert!(line.width() <= WIDTH, "{line}");
                assert!(!line.contains(['\u{1b}', '\r', '\t', '\u{202e}']), "{line}");
                assert!(!line.trim_start().starts_with("dayshift forged"), "{line}");
            }
        }
    }
}
