//! From drafts to items.

use std::borrow::Cow;
use std::collections::HashSet;

use dayshift_api::Result;
use dayshift_api::work::{Priority, Status, Step};
use dayshift_time::Warnings;
use dayshift_time::phrase::Reader;
use dayshift_time::text::quoted;
use jiff::Timestamp;

use super::dates::Dates;
use super::draft::{Draft, DraftComment, Drafts};
use super::field::Field;
use super::links::Linker;
use super::memo::Memo;
use super::source::draining;
use super::text::{cut, keyword, one_line, slug};
use super::waits::Hold;
use super::words::{self, Stage};
use super::{Options, refusal, waits};
use crate::{Batch, Comment, Format, Item, Report};

// What the TODO tools accept, so that an imported TODO can be edited.
pub(super) const MAX_TITLE: usize = 500;
const MAX_BODY: usize = 100_000;
pub(super) const MAX_COMMENT: usize = 20_000;
pub(super) const MAX_NAME: usize = 100;
const MAX_LABELS: usize = 50;
const MAX_REQUIREMENTS: usize = 100;
const MAX_STEPS: usize = 200;
const MAX_STEP: usize = 1000;

pub(super) fn batch(
    format: Format,
    drafts: Drafts,
    reader: &Reader,
    options: &Options,
) -> Result<Batch> {
    let Drafts { list, requirements, mut report, mut budget, .. } = drafts;
    let mut dates = Dates::new(reader, format, options.date_order, &list);
    let now = reader.read("now", &mut Warnings::new());
    let now = now.map_err(|error| refusal(error.to_string()))?.moment.timestamp();
    let mut known = KnownWords::default();
    let mut linker = Linker::new(format, list.len(), &budget);
    for mut draft in draining(list) {
        budget.check_values(&draft.values, &draft.location)?;
        budget.refund(draft.weight());
        let steps = std::mem::take(&mut draft.steps);
        let comments = std::mem::take(&mut draft.comments);
        let mut finisher = Finisher {
            format,
            draft: &draft,
            dates: &mut dates,
            known: &mut known,
            now,
            report: &mut report,
        };
        if let Some(item) = finisher.item(steps, comments)? {
            linker.push(item, draft, &mut report)?;
        }
    }
    let items = linker.resolve(&mut report)?;
    Ok(Batch { format, items, requirements, report })
}

/// All that the word for a status says.
#[derive(Clone, Copy, Debug, Default)]
struct StatusWord {
    /// As it stands, and then without its remarks.
    exact_stage: Option<Stage>,
    stage: Option<Stage>,
    tick: Option<bool>,
    hold: Hold,
}

impl StatusWord {
    fn of(word: &str) -> Self {
        Self {
            exact_stage: words::stage(word),
            stage: words::status(word),
            tick: words::tick(word),
            hold: Hold::of(word),
        }
    }

    /// Whether it says more than `status`, and so is worth a label.
    fn says_more(self, status: Status) -> bool {
        match self.exact_stage {
            None => self.tick.is_none(),
            Some(Stage::Marked) => true,
            Some(Stage::Done) => !status.is_finished(),
            Some(_) => false,
        }
    }
}

/// The words that earlier items had.
#[derive(Default)]
struct KnownWords {
    statuses: Memo<StatusWord>,
    priorities: Memo<Option<Priority>>,
}

struct Finisher<'a, 'r> {
    format: Format,
    draft: &'a Draft,
    dates: &'a mut Dates<'r>,
    known: &'a mut KnownWords,
    now: Timestamp,
    report: &'a mut Report,
}

impl Finisher<'_, '_> {
    fn item(&mut self, checklist: Vec<Step>, comments: Vec<DraftComment>) -> Result<Option<Item>> {
        let draft = self.draft;
        let word = draft.word(Field::Status);
        let word = word.map(|word| self.known.statuses.get_or(&word, StatusWord::of));
        let word = word.unwrap_or_default();
        let stage = draft.stage.or(word.stage);
        if stage == Some(Stage::Deleted) || self.is_set(Field::Deleted) {
            let name = draft.word(Field::Id).unwrap_or_else(|| Cow::from(&draft.location));
            self.report.leave_out("Deleted items", &name);
            return Ok(None);
        }
        let Some(title) = draft.text(Field::Title) else {
            self.report.leave_out("Items with no title", &draft.location);
            return Ok(None);
        };
        let name = |field| draft.word(field).map(|name| cut(&name, MAX_NAME).0.to_owned());
        let assignees = draft.list(Field::Assignee).join(", ");
        let mut item = Item {
            title: one_line(&title),
            body: self.body(),
            assignee: Some(cut(&assignees, MAX_NAME).0.to_owned()).filter(|name| !name.is_empty()),
            repeat: draft.word(Field::Repeat).map(String::from),
            checklist,
            summary: draft.text(Field::Summary).map(String::from),
            created_by: name(Field::Author),
            created_at: self.instant(Field::Created)?,
            updated_at: self.instant(Field::Updated)?,
            not_before: self.instant(Field::NotBefore)?,
            paths: waits::paths(draft, self.report),
            ..Item::default()
        };
        if let Some(text) = draft.word(Field::Due) {
            match self.dates.read(Field::Due, &text, &draft.location, self.report)? {
                Some(moment) => item.due = Some(moment.as_due),
                None => append(&mut item.body, "due", &text),
            }
        }
        self.comments(&mut item, comments)?;
        self.labels(&mut item);
        self.status(&mut item, stage, word)?;
        waits::holds(draft, word.hold, self.now, &mut item, self.report);
        item.priority = self.priority(&item);
        self.requirements(&mut item);
        self.move_overflow(&mut item);
        Ok(Some(item))
    }

    /// Whether a field holds a tick or a date.
    fn is_set(&self, field: Field) -> bool {
        let mut texts = self.draft.texts(field).filter(|(_, text)| !words::is_nothing(text));
        texts.any(|(_, text)| words::tick(&text).unwrap_or_else(|| is_like_a_date(&text)))
    }

    fn instant(&mut self, field: Field) -> Result<Option<Timestamp>> {
        let Some(text) = self.draft.word(field).filter(|text| words::tick(text).is_none()) else {
            return Ok(None);
        };
        let moment = self.dates.read(field, &text, &self.draft.location, self.report)?;
        Ok(moment.map(|moment| moment.at))
    }

    fn body(&self) -> String {
        let mut texts = self.draft.texts(Field::Body);
        let mut body = texts.next().map(|(_, text)| text.into_owned()).unwrap_or_default();
        let rest = self.draft.texts(Field::Title).skip(1).chain(texts);
        let appendices = self.draft.texts(Field::Appendix);
        let url = self.draft.texts(Field::Url).take(1).map(|(_, url)| ("", url));
        for (name, text) in
            rest.chain(self.draft.texts(Field::Section)).chain(appendices).chain(url)
        {
            append(&mut body, name, &text);
        }
        body
    }

    fn comments(&mut self, item: &mut Item, remarks: Vec<DraftComment>) -> Result<()> {
        for remark in remarks {
            let at = match remark.at.as_str() {
                "" => None,
                at => self.dates.read(Field::Comments, at, &self.draft.location, self.report)?,
            };
            let author = cut(&one_line(&remark.author), MAX_NAME).0.to_owned();
            item.comments.push(Comment {
                at: at.map(|moment| moment.at),
                author: Some(author).filter(|author| !author.is_empty()),
                text: remark.text,
            });
        }
        Ok(())
    }

    fn labels(&self, item: &mut Item) {
        item.labels = self.draft.list(Field::Labels);
        let kinds = self.draft.texts(Field::Kind).map(|(_, kind)| one_line(&kind).to_lowercase());
        let is_plain = |kind: &str| matches!(keyword(kind).as_str(), "task" | "subtask" | "issue");
        item.labels.extend(kinds.filter(|kind| !is_plain(kind)));
        let groups = self.draft.texts(Field::Group).filter(|(_, group)| !words::is_nothing(group));
        item.labels.extend(groups.map(|(name, group)| format!("{name}:{}", one_line(&group))));
    }

    fn status(&mut self, item: &mut Item, stage: Option<Stage>, word: StatusWord) -> Result<()> {
        let draft = self.draft;
        let status = draft.word(Field::Status);
        let resolution = draft.word(Field::Resolution);
        let done_box = draft.texts(Field::Done).find_map(|(_, text)| words::tick(&text));
        let done_word = || draft.word(Field::Done).and_then(|text| words::stage(&text));
        let category = || draft.word(Field::StatusCategory).and_then(|text| words::stage(&text));
        let known = stage
            .or(word.tick.or(done_box).map(|done| if done { Stage::Done } else { Stage::Open }))
            .or_else(category)
            .or_else(done_word)
            .or_else(|| self.is_set(Field::Cancelled).then_some(Stage::Cancelled))
            .or_else(|| self.is_set(Field::Done).then_some(Stage::Done));
        let abandoned = resolution.as_deref().filter(|word| words::is_abandoned(word));
        item.status = match (known, abandoned) {
            (Some(Stage::Cancelled), _) | (Some(Stage::Done) | None, Some(_)) => Status::Cancelled,
            (Some(Stage::Done), None) => Status::Done,
            _ => Status::Open,
        };
        let is_archived = stage == Some(Stage::Archived) || self.is_set(Field::Archived);
        if is_archived && !item.status.is_finished() {
            let reason = "Archived items are no work to hand out, so became cancelled";
            self.report.assume(reason, &draft.location);
            item.status = Status::Cancelled;
        }
        if let Some(status) = status.filter(|_| word.says_more(item.status)) {
            let reason =
                format!("The status {} became {} with a label", quoted(&status), item.status);
            // One that makes it wait is reported as that.
            if item.status.is_finished() || !word.hold.is_any() {
                self.report.assume(&reason, &draft.location);
            }
            item.labels.push(slug(&status));
        }
        item.labels.extend(abandoned.filter(|_| item.status.is_finished()).map(slug));
        if is_archived {
            item.labels.push("archived".to_owned());
        }
        if item.status.is_finished() && done_word().is_none() {
            item.finished_at = self.instant(Field::Cancelled)?.or(self.instant(Field::Done)?);
        }
        Ok(())
    }

    fn priority(&mut self, item: &Item) -> Priority {
        let Some(text) = self.draft.word(Field::Priority) else {
            let labelled = item.labels.iter().filter_map(|label| words::priority_label(label));
            return labelled.min().unwrap_or_default();
        };
        let mut named = |text: &str| self.known.priorities.get_or(text, words::priority);
        let priority = match (self.format, words::whole(&text).parse::<u8>()) {
            // Linear counts from 1, and its 0 is no priority.
            (Format::Linear, Ok(0)) => Some(Priority::Medium),
            (Format::Linear, Ok(number)) => named(&(number - 1).to_string()),
            (Format::Beads, _) | (_, Err(_)) => named(&text),
            (_, Ok(_)) => {
                let reason = "Priority 0 is critical, 1 high, 2 medium and 3 to 5 low";
                self.report.assume(reason, &self.draft.location);
                named(&text)
            }
        };
        priority.unwrap_or_else(|| {
            let reason = format!("The priority {} became medium", quoted(&text));
            self.report.assume(&reason, &self.draft.location);
            Priority::Medium
        })
    }

    /// Ids are links to requirements, and sentences go into the body.
    fn requirements(&self, item: &mut Item) {
        let entries = self.draft.list(Field::Requirements);
        let is_id = |entry: &String| entry.len() <= MAX_NAME && !entry.contains(' ');
        if entries.len() <= MAX_REQUIREMENTS && entries.iter().all(is_id) {
            item.requirements = entries;
        } else {
            for (name, text) in self.draft.texts(Field::Requirements) {
                append(&mut item.body, name, &text);
            }
        }
    }

    /// Moves what is too long for its field to one that can hold it.
    fn move_overflow(&mut self, item: &mut Item) {
        let location = &self.draft.location;
        let report = &mut *self.report;
        if !cut(&item.title, MAX_TITLE).1.is_empty() {
            report.assume("A long title was cut, and is whole in the body", location);
            append(&mut item.body, "title", &item.title);
            item.title = format!("{}…", cut(&item.title, MAX_TITLE - 1).0);
        }
        let is_long = |text: &str, limit| !cut(text, limit).1.is_empty();
        let steps = &mut item.checklist;
        if steps.len() > MAX_STEPS || steps.iter().any(|step| is_long(&step.text, MAX_STEP)) {
            report.assume("A long checklist went into the body", location);
            append(&mut item.body, "checklist", &crate::write::checklist(&std::mem::take(steps)));
        }
        if let Some(summary) = item.summary.take_if(|summary| is_long(summary, MAX_COMMENT)) {
            append(&mut item.body, "summary", &summary);
        }
        let kept = cut(&item.body, MAX_BODY).0.len();
        if kept < item.body.len() {
            report.assume("A long body goes on in the first comments", location);
            item.comments
                .insert(0, Comment { text: item.body.split_off(kept), ..Comment::default() });
        }
        if item.comments.iter().any(|it| it.text.is_empty() || is_long(&it.text, MAX_COMMENT)) {
            item.comments = item.comments.iter().flat_map(pieces).collect();
        }
        let is_alone = item.labels.len() == 1;
        let mut seen = HashSet::new();
        let mut kept = 0;
        item.labels.retain(|label| {
            if !is_alone && !seen.insert(label.to_lowercase()) {
                return false;
            }
            let fits = kept < MAX_LABELS && !is_long(label, MAX_NAME);
            kept += usize::from(fits);
            if !fits {
                let reason = "Labels past the 50th, or longer than 100 characters";
                report.leave_out(reason, &format!("{location}: {}", quoted(label)));
            }
            fits
        });
    }
}

/// Whether text has the digits of a date, and is no share such as `50%`.
fn is_like_a_date(text: &str) -> bool {
    text == "100%" || (text.contains(char::is_numeric) && text.len() > 3 && !text.ends_with('%'))
}

/// A comment, in as many parts as its length needs.
fn pieces(comment: &Comment) -> Vec<Comment> {
    let mut pieces = Vec::new();
    let mut rest = comment.text.as_str();
    while !rest.is_empty() {
        let (text, after) = cut(rest, MAX_COMMENT);
        pieces.push(Comment { at: comment.at, author: comment.author.clone(), text: text.into() });
        rest = after;
    }
    pieces
}

/// Adds `text` to a body, under a heading if it has a name.
fn append(body: &mut String, name: &str, text: &str) {
    if !body.is_empty() {
        body.push_str("\n\n");
    }
    if let (initial, rest) = cut(name, 1)
        && !initial.is_empty()
    {
        body.push_str(&format!("## {}{rest}\n\n", initial.to_uppercase()));
    }
    body.push_str(text);
}
