//! Waiting for a person: questions, reviews and parking.

use dayshift_api::work::{
    CommentKind, Completion, EventKind, Outcome, Question, Status, Todo, TodoAnswer, TodoApprove,
    TodoAsk, TodoPark, TodoReject, TodoResume,
};
use dayshift_api::{Code, Error, Result};

use super::attempts::{self, Ending};
use super::record::Record;
use super::{comments, fields, lease, seen, status, store, view};
use crate::call::{Call, Run};
use crate::transaction::{Work, page};

/// Refuses an agent that would `verb` a TODO, and so end its wait for a person.
pub(super) fn refuse_agent(
    work: &Work<'_>,
    call: &Call<'_>,
    record: &Record,
    verb: &str,
) -> Result<()> {
    if call.connection().is_none() || !record.needs_a_person() {
        return Ok(());
    }
    let message =
        format!("{}, so only a person may {verb} it", view::not_ready(work, record).message);
    Err(Error::new(Code::Forbidden, message)
        .with_field("id")
        .with_hint("Say what you know in a comment, with todo_update, and take other work"))
}

impl Run for TodoAsk {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        let text = fields::text_in(Some(&self.question))
            .ok_or_else(|| Error::invalid("question", "The question is blank"))?;
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            if before.question.as_ref().is_some_and(|asked| asked.text == text) {
                call.warnings.add("That was already asked: nothing changed");
                return view::after_change(work, call, before);
            }
            seen::check(work, &before, self.unchanged_since.as_deref())?;
            let mut record = before.clone();
            if let Some(lease) = &self.lease {
                lease::held(work, &self.id, lease)?;
                lease::take_up(work, &mut record)?;
                let ending = Ending::now(work, Outcome::Asked, Some(&text)).with(&self.facts);
                attempts::end(work, &record, &ending)?;
            } else if !before.is_pending() || before.in_review || before.question.is_some() {
                return Err(view::not_ready(work, &before));
            } else {
                lease::take_over(work, &mut record, "ask about")?;
            }
            let agent = record.holder.clone();
            let options = fields::names(&self.options);
            let numbered =
                options.iter().zip(1..).map(|(option, place)| format!("\n{place}. {option}"));
            let in_full = format!("{text}{}", String::from_iter(numbered));
            let asked_by = comments::author(work, agent.as_ref());
            comments::insert(work, &record, &asked_by, &in_full, Some(CommentKind::Question))?;
            let asked = EventKind::TodoAsked { question: Some(page::shortened(&text, 500)) };
            work.emit(asked, record.id(), &record.title).by(agent.as_ref());
            lease::end(&mut record);
            record.question = Some(Box::new(Question { text, options, asked_by }));
            status::touch(work, &before, &mut record)?;
            view::after_change(work, call, record)
        })
    }
}

impl Run for TodoAnswer {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        let given = fields::text_in(Some(&self.text))
            .ok_or_else(|| Error::invalid("text", "The answer is blank"))?;
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            seen::check(work, &before, self.unchanged_since.as_deref())?;
            let mut record = before.clone();
            let question =
                record.question.take().ok_or_else(|| refusal(&before, "has no question"))?;
            let text = chosen(&question.options, &given)?.unwrap_or(&given);
            let answer = say(work, &before, Some(text), CommentKind::Answer)?;
            work.emit(EventKind::TodoAnswered { answer }, record.id(), &record.title);
            status::touch(work, &before, &mut record)?;
            view::after_change(work, call, record)
        })
    }
}

/// The option that `answer` is the number of.
fn chosen<'a>(options: &'a [String], answer: &str) -> Result<Option<&'a String>> {
    // An option such as "+1" would read as a number too.
    if options.iter().any(|option| option == answer) {
        return Ok(None);
    }
    let number = answer.parse::<usize>().ok().filter(|_| Question::is_answered_by_number(options));
    let Some(number) = number else { return Ok(None) };
    let option = number.checked_sub(1).and_then(|place| options.get(place));
    option.map(Some).ok_or_else(|| {
        let message = format!("There is no option {number}: the last is {}", options.len());
        Error::invalid("text", message).with_hint("To answer with that number, add a word to it")
    })
}

impl Run for TodoApprove {
    fn run(self, call: &mut Call<'_>) -> Result<Completion> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = in_review(work, &self.id, self.unchanged_since.as_deref())?;
            say(work, &before, self.text.as_deref(), CommentKind::Approval)?;
            work.emit(EventKind::TodoApproved, before.id(), &before.title);
            let mut record = before.clone();
            if before.unlanded {
                attempts::judge(work, &before, Outcome::Approved)?;
                record.in_review = false;
                lease::end(&mut record);
                status::touch(work, &before, &mut record)?;
                call.warnings
                    .add(format!("{} is done once `dayshift run` has landed it", record.id()));
                return view::completion(work, call, record, Vec::new());
            }
            attempts::judge(work, &before, Outcome::Done)?;
            let unblocked = status::set(work, call, &before, &mut record, Status::Done)?;
            view::completion(work, call, record, unblocked)
        })
    }
}

impl Run for TodoReject {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = in_review(work, &self.id, self.unchanged_since.as_deref())?;
            let text = fields::text_in(self.text.as_deref());
            let text = text.as_deref().unwrap_or(NO_REASON);
            let reason = say(work, &before, Some(text), CommentKind::Rejection)?;
            work.emit(EventKind::TodoRejected { reason }, before.id(), &before.title);
            attempts::judge(work, &before, Outcome::Rejected)?;
            let mut record =
                Record { in_review: false, unlanded: false, summary: None, ..before.clone() };
            lease::end(&mut record);
            status::touch(work, &before, &mut record)?;
            view::after_change(work, call, record)
        })
    }
}

const NO_REASON: &str = "No reason was given";

fn in_review(work: &Work<'_>, id: &str, unchanged_since: Option<&str>) -> Result<Record> {
    let record = store::load(work, id, "id")?;
    seen::check(work, &record, unchanged_since)?;
    if record.in_review { Ok(record) } else { Err(refusal(&record, "does not wait for review")) }
}

impl Run for TodoPark {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            seen::check(work, &before, self.unchanged_since.as_deref())?;
            if !before.is_pending() {
                return Err(view::not_ready(work, &before));
            }
            lease::check_may_end(work, call, &before)?;
            let text = fields::text_in(self.text.as_deref());
            let reason = say(work, &before, text.as_deref(), CommentKind::Parking)?;
            work.emit(EventKind::TodoParked { reason, failures: None }, before.id(), &before.title);
            if before.status == Status::Claimed {
                attempts::end(work, &before, &Ending::now(work, Outcome::Parked, None))?;
            }
            let parked = text.or(before.parked.clone()).or(Some(NO_REASON.to_owned()));
            let mut record = Record { parked, ..before.clone() };
            if !record.in_review {
                lease::end(&mut record);
            }
            status::touch(work, &before, &mut record)?;
            view::after_change(work, call, record)
        })
    }
}

impl Run for TodoResume {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            seen::check(work, &before, self.unchanged_since.as_deref())?;
            let record = resume(work, &before, self.text.as_deref())?;
            view::after_change(work, call, record)
        })
    }
}

pub(super) fn resume(work: &mut Work<'_>, before: &Record, text: Option<&str>) -> Result<Record> {
    if before.parked.is_none() {
        return Err(refusal(before, "is not parked"));
    }
    say(work, before, text, CommentKind::Resumption)?;
    work.emit(EventKind::TodoResumed, before.id(), &before.title);
    let mut record = Record { parked: None, failures: 0, failed_at: None, ..before.clone() };
    status::touch(work, before, &mut record)?;
    Ok(record)
}

/// Keeps a person's words as a comment, if there are any, and gives their start for the event.
fn say(
    work: &Work<'_>,
    record: &Record,
    text: Option<&str>,
    kind: CommentKind,
) -> Result<Option<String>> {
    let Some(text) = fields::text_in(text) else { return Ok(None) };
    comments::insert(work, record, &comments::author(work, None), &text, Some(kind))?;
    Ok(Some(page::shortened(&text, 160)))
}

fn refusal(record: &Record, what: &str) -> Error {
    let state = match record.waiting() {
        Some(waiting) => format!("it is waiting: {waiting}"),
        None => format!("it is {}", record.status),
    };
    Error::invalid("id", format!("{} {what}; {state}", record.id()))
        .with_hint("`dayshift status` lists what needs you")
}
