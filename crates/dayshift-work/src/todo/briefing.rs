//! What a newcomer to a TODO needs, in Markdown of bounded size.

use dayshift_api::requirement::Criterion;
use dayshift_api::work::{Attempt, Briefing, CommentKind, Status, TodoBriefing};
use dayshift_api::{Result, TodoId};
use dayshift_store::{Json, lookup, params};

use super::record::Record;
use super::{attempts, comments, links, store};
use crate::call::{Call, Run};
use crate::requirement_id;
use crate::transaction::{Work, page};

/// Counted as JSON has it, which is no less than the text itself.
const MAX_BYTES: usize = 4000;
/// The most entries of one section.
const MAX_ENTRIES: usize = 8;
/// The least that an entry is cut to. With less room, entries are left out.
const MIN_ENTRY_BYTES: usize = 100;
/// Every subtask is told its parent's goal, so each is told only how that starts.
const MAX_GOAL_BYTES: usize = 700;

impl Run for TodoBriefing {
    fn run(self, call: &mut Call<'_>) -> Result<Briefing> {
        let found = call.read(self.workspace.as_deref(), |work, _| {
            let record = store::load(work, &self.id, "id")?;
            Ok(Briefing { id: record.id(), briefing: write(work, &record)? })
        })?;
        found.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}

struct Section {
    heading: &'static str,
    /// Those that matter most come first.
    entries: Vec<String>,
    /// Whether there are more than those.
    has_more: bool,
    /// How much of the room each entry gets, beside the other sections'.
    weight: usize,
}

impl Section {
    fn new(heading: &'static str, weight: usize, mut entries: Vec<String>) -> Self {
        let has_more = entries.len() > MAX_ENTRIES;
        entries.truncate(MAX_ENTRIES);
        Self { heading, entries, has_more, weight }
    }
}

/// The briefing of `record`.
pub(super) fn write(work: &Work<'_>, record: &Record) -> Result<String> {
    let above = match record.parent {
        Some(parent) => links::ancestry(work, parent)?,
        None => Vec::new(),
    };
    let above = &above[..above.len().min(MAX_ENTRIES + 1)];
    // All are sent before any is read, so that they take one round trip.
    let line = || [&record.number].into_iter().chain(above);
    let said = line().map(|number| comments::select(work, *number, 0, "DESC LIMIT 50"));
    let said = said.collect::<Result<Vec<_>>>()?;
    let needed = line().map(|number| linked(work, *number, Linked::Dependencies));
    let needed = needed.collect::<Result<Vec<_>>>()?;
    let goals = above.iter().map(|number| linked(work, *number, Linked::Itself));
    let goals = goals.collect::<Result<Vec<_>>>()?;

    let mut decisions = Vec::new();
    let mut remarks = Vec::new();
    for (number, said) in line().zip(said) {
        let said = said.all()?.into_iter().map(|row| comments::shown(work, row).1);
        let about = (*number != record.number).then(|| TodoId::new(*number));
        sort_comments(said.collect(), about, &mut decisions, &mut remarks);
    }
    let mut dependencies = read_all(needed)?;
    dependencies.retain(|other| other.0 != record.number && !above.contains(&other.0));
    let mut subtasks = Vec::new();
    if record.derived.subtasks > 0 {
        subtasks = linked(work, record.number, Linked::Subtasks)?.all()?;
    }
    let goal = |(number, _, title, body): Other| {
        page::shortened(
            &entry(&format!("{} {title}", TodoId::new(number)), body.as_deref()),
            MAX_GOAL_BYTES,
        )
    };
    let mut seen = std::collections::HashSet::new();
    dependencies.retain(|other| seen.insert(other.0));
    let sections = [
        Section::new("What people decided", 4, decisions),
        Section::new("Earlier attempts", 2, earlier_attempts(work, record)?),
        Section::new("Part of", 1, read_all(goals)?.into_iter().map(goal).collect()),
        Section::new("Builds on", 1, dependencies.into_iter().map(outcome).collect()),
        Section::new(
            "Subtasks to check before you complete it",
            1,
            subtasks.into_iter().map(outcome).collect(),
        ),
        Section::new("Must meet", 2, criteria(work, record)?),
        Section::new("Comments, latest first", 1, remarks),
    ];
    let title = page::shortened(&record.title.replace(char::is_control, " "), 200);
    Ok(fit(&format!("# {} {title}", record.id()), sections.into()))
}

/// Another TODO's number, status and title, and its summary or the start of its body.
type Other = (i64, Status, String, Option<String>);

#[derive(Clone, Copy)]
enum Linked {
    Itself,
    /// Less those that loop back to its subtasks.
    Dependencies,
    Subtasks,
}

fn linked<'w>(
    work: &'w Work<'_>,
    number: i64,
    which: Linked,
) -> Result<dayshift_store::Pipelined<'w, Other>> {
    let (text, source) = match which {
        Linked::Itself => ("body", "todos AS found WHERE workspace = ?1 AND number = ?2".to_owned()),
        Linked::Dependencies => (
            "summary",
            format!(
                "todo_links AS link {} AND link.workspace = ?1 AND link.todo = ?2
                 AND link.kind = 'depends_on' AND found.finished_at IS NOT NULL",
                lookup("todos", "found.number = link.target")
            ),
        ),
        Linked::Subtasks => (
            "summary",
            "todos AS found /*sqlite INDEXED BY todos_by_parent*/ WHERE parent = ?2 AND workspace = ?1".to_owned(),
        ),
    };
    let sql = format!(
        "SELECT found.number, found.status, found.title, substr(found.{text}, 1, {MAX_BYTES})
         FROM {source} AND found.deleted_at IS NULL ORDER BY found.number LIMIT {MAX_ENTRIES} + 1"
    );
    work.tx.pipeline(&sql, &params![work.id(), number])
}

fn read_all(queries: Vec<dayshift_store::Pipelined<'_, Other>>) -> Result<Vec<Other>> {
    let mut all = Vec::new();
    for query in queries {
        all.extend(query.all()?);
    }
    Ok(all)
}

fn outcome((number, status, title, summary): Other) -> String {
    let id = TodoId::new(number);
    let head = match status {
        Status::Done => format!("{id} {title}"),
        Status::Cancelled => format!("{id} was cancelled, and not done: {title}"),
        Status::Open | Status::Claimed => format!("{id} is not finished: {title}"),
    };
    entry(&head, summary.as_deref())
}

/// Sorts comments, the latest first, into what people decided and the rest. `about` is the parent
/// that they are on, of which only the decisions concern its subtasks.
fn sort_comments(
    said: Vec<dayshift_api::work::Comment>,
    about: Option<TodoId>,
    decisions: &mut Vec<String>,
    remarks: &mut Vec<String>,
) {
    let about_it = about.map(|id| format!(" on {id}")).unwrap_or_default();
    for (place, comment) in said.iter().enumerate() {
        let told = |verb: &str| {
            entry(&format!("{} {verb}{about_it}", comment.author), Some(&comment.text))
        };
        match comment.kind {
            Some(CommentKind::Answer) => {
                let asked = said[place..].iter().find(|it| it.kind == Some(CommentKind::Question));
                // The question is cut first, so that its answer always has room.
                let asked = asked.map(|asked| page::shortened(&asked.text, 300));
                decisions.push(format!(
                    "{}\n{}",
                    entry("Asked", asked.as_deref()),
                    told("answered")
                ));
            }
            Some(CommentKind::Rejection) => decisions.push(told("rejected the work")),
            Some(CommentKind::Resumption) => decisions.push(told("resumed it")),
            None if about.is_none() => remarks.push(entry(&comment.author, Some(&comment.text))),
            _ => {}
        }
    }
}

/// The latest first.
fn earlier_attempts(work: &Work<'_>, record: &Record) -> Result<Vec<String>> {
    let ended = record.attempts.saturating_sub(u32::from(record.status == Status::Claimed));
    if ended == 0 {
        return Ok(Vec::new());
    }
    let shown = ended.min(MAX_ENTRIES as u32 + 1);
    let rows =
        attempts::select(work, record.number, (ended - shown).into(), shown as usize)?.all()?;
    let line = |Attempt { agent, outcome, note, facts, .. }: Attempt| {
        let outcome = outcome.map(|outcome| outcome.to_string());
        // A question stands with its answer.
        let note = note.filter(|_| outcome.as_deref() != Some("asked"));
        let branch = facts.branch.map(|branch| format!("branch {branch}"));
        let commit = facts.commit.map(|commit| format!("commit {commit}"));
        let known = Vec::from_iter([outcome, branch, commit].into_iter().flatten());
        entry(&format!("{agent} ({})", known.join(", ")), note.as_deref())
    };
    Ok(rows.into_iter().rev().map(|row| line(row.shown(work))).collect())
}

fn criteria(work: &Work<'_>, record: &Record) -> Result<Vec<String>> {
    let sql = "SELECT id, title, criteria FROM requirements
               WHERE id_key = ?2 AND workspace = ?1 AND deleted_at IS NULL";
    let mut entries = Vec::new();
    for id in record.requirements.iter().take(MAX_ENTRIES + 1) {
        let found: Option<(String, String, Json<Vec<Criterion>>)> =
            work.tx.first(sql, &params![work.id(), requirement_id::key(id)])?;
        let Some((id, title, Json(criteria))) = found else { continue };
        let line = |it: &Criterion| format!("\n- [{}] {}", if it.met { 'x' } else { ' ' }, it.text);
        entries.push(format!("{id} {title}{}", String::from_iter(criteria.iter().map(line))));
    }
    Ok(entries)
}

fn entry(head: &str, text: Option<&str>) -> String {
    match text.map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) => format!("{head}: {text}"),
        None => head.to_owned(),
    }
}

/// The whole, with the longest entries cut until it fits.
fn fit(title: &str, mut sections: Vec<Section>) -> String {
    // Every line of an entry is indented, so that no text can pass for a heading of the briefing.
    for entry in sections.iter_mut().flat_map(|section| &mut section.entries) {
        let lines = entry.split(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty());
        *entry = Vec::from_iter(lines).join("\n  ");
    }
    let mut share = MAX_BYTES;
    loop {
        let text = render(title, &sections, share);
        if page::json_size(&text) <= MAX_BYTES {
            return text;
        }
        if share > MIN_ENTRY_BYTES {
            share = share * 9 / 10;
        } else if let Some(longest) = sections.iter_mut().max_by_key(|it| it.entries.len()) {
            longest.entries.pop();
            longest.has_more = true;
        }
    }
}

fn render(title: &str, sections: &[Section], share: usize) -> String {
    let mut text = title.to_owned();
    for section in sections.iter().filter(|section| !section.entries.is_empty()) {
        text += &format!("\n\n## {}", section.heading);
        for entry in &section.entries {
            text += &format!("\n- {}", page::shortened(entry, share * section.weight));
        }
        if section.has_more {
            text += "\n- More is left out. See todo_get.";
        }
    }
    text
}
