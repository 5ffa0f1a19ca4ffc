//! Answering, approving, rejecting and resuming. Each holds only for what was read out.

use dayshift_api::voice::VoiceAction;
use dayshift_api::work::{Question, TodoAnswer, TodoApprove, TodoReject, TodoResume};
use dayshift_api::{Code, Operation, Result};
use dayshift_views::inbox::{InboxAction, InboxDetail};
use dayshift_views::{Command, Decision, InboxCommand, spoken};

use super::{Conversation, MaybeReply};
use crate::language::grammar::{self, after, before};
use crate::language::number;
use crate::language::sentence::Sentence;
use crate::language::words::{self, Word};
use crate::state::{Awaiting, Draft, Verb};

const COMMANDS: [(&str, Verb); 4] = [
    ("answer_item", Verb::Answer),
    ("approve_item", Verb::Approve),
    ("reject_item", Verb::Reject),
    ("resume_item", Verb::Resume),
];

const GONE: &str = "That does not need you now, so I changed nothing.";

impl Conversation<'_> {
    pub(super) fn decide(&mut self, said: &Sentence) -> MaybeReply {
        if let Some(reply) = self.choose_option(&said.all)? {
            return Ok(Some(reply));
        }
        let words = said.body.as_slice();
        let reading =
            |(rule, verb)| Some((verb, grammar::matches(rule, words).into_iter().next()?));
        let Some((verb, matched)) = COMMANDS.into_iter().find_map(reading) else { return Ok(None) };
        self.intent = verb.intent();
        let text = Some(words::written(matched.slot("text", words))).filter(|it| !it.is_empty());
        let draft = Draft { text, ..Draft::new(verb) };
        let keys = self.items_named(before("tail", matched.slot("todo", words)))?;
        let [key] = keys.as_slice() else {
            let why = if keys.is_empty() {
                "I don't know which"
            } else {
                "Several fit, so I don't know which"
            };
            return Ok(Some(format!(
                "{why} one you mean. Say read my inbox, and decide as you hear it."
            )));
        };
        if self.heard().is_some_and(|heard| heard.key == *key) {
            return self.read_decision_back(draft).map(Some);
        }
        // Nobody decides about what they have not heard.
        let Some(detail) = self.inbox_item(key)? else { return Ok(Some(GONE.to_owned())) };
        let read = self.read_item(&detail, 0);
        Ok(Some(format!("{read} {}", self.read_back_for(draft, &detail))))
    }

    /// "The second one", or an option's own words, about the question that was just read.
    pub(super) fn choose_option(&mut self, words: &[Word]) -> MaybeReply {
        let Some(heard) = self.heard() else { return Ok(None) };
        let Some(detail) = self.inbox_item(&heard.key)? else { return Ok(None) };
        let options = &detail.row.item.options;
        let bare = before("instead", before("tail", after("lead", words)));
        let named = [words, bare].into_iter().find(|words| option_named(options, words).is_some());
        let Some(named) = named else { return Ok(None) };
        let draft = Draft { text: Some(words::written(named)), ..Draft::new(Verb::Answer) };
        self.intent = draft.verb.intent();
        Ok(Some(self.read_back_for(draft, &detail)))
    }

    /// Asks for what `draft` lacks, which in the end is a yes.
    pub(super) fn read_decision_back(&mut self, draft: Draft) -> Result<String> {
        let heard = self.heard().map(|heard| self.inbox_item(&heard.key)).transpose()?;
        Ok(heard.flatten().map_or(GONE.to_owned(), |detail| self.read_back_for(draft, &detail)))
    }

    fn read_back_for(&mut self, mut draft: Draft, detail: &InboxDetail) -> String {
        let row = &detail.row;
        let title = spoken::brief(&row.item.title);
        if row.item.read_only {
            return row.why_no_actions();
        }
        if !draft.verb.decision().is_some_and(|action| row.actions().contains(&action)) {
            return format!(
                "That is not what {title} waits for. {}",
                spoken::inbox::advice(detail)
            );
        }
        let options = &row.item.options;
        let mut text = draft.text.as_deref().map(spoken::plain);
        let said = words::split(draft.text.as_deref().unwrap_or_default());
        if let Some(number) = option_named(options, &said) {
            let Some(option) = number.checked_sub(1).and_then(|index| options.get(index)) else {
                return format!("There is no option {number}. The last is {}.", options.len());
            };
            text = Some(format!("option {number}, {}", spoken::brief(option)));
            draft.text = Some(option.clone());
        }
        let place = if row.is_elsewhere {
            format!(" in {}", spoken::brief(&row.item.workspace))
        } else {
            String::new()
        };
        let change = match (draft.verb, text) {
            (Verb::Answer, None) => {
                return self.ask(draft, Awaiting::Text, "What is your answer?".into());
            }
            (Verb::Reject, None) => {
                return self.ask(draft, Awaiting::Text, "What should change?".into());
            }
            (Verb::Answer, Some(text)) => {
                format!("Answer the question on {title}{place} with: {text}")
            }
            (verb, text) => {
                let word = verb.decision().map_or("", InboxAction::title);
                let saying = text.map(|text| format!(", saying: {text}")).unwrap_or_default();
                format!("{word} {title}{place}{saying}")
            }
        };
        let consent = Awaiting::Yes { key: String::new(), version: 0 };
        self.ask(draft, consent, format!("{change}. Is that right?"))
    }

    /// After the yes.
    pub(super) fn make_decision(&mut self, draft: Draft, action: InboxAction) -> Result<String> {
        let Some(heard) = self.heard().cloned() else { return Ok(GONE.to_owned()) };
        let Some(detail) = self.inbox_item(&heard.key)? else { return Ok(GONE.to_owned()) };
        let item = &detail.row.item;
        let text = draft.text.unwrap_or_default();
        let decision = Decision { seen: heard.seen, ..Decision::about(item, action, text) };
        let index = self.state.inbox.as_ref().map_or(0, |place| place.index);
        match Command::from(InboxCommand::Decide(decision)).run(self.client, &item.workspace) {
            Err(error) if error.code == Code::VersionConflict => {
                let again = self.read_item(&detail, index);
                let advice = spoken::inbox::advice(&detail);
                return Ok(format!(
                    "That changed since I read it out, so I did nothing. {again} {advice}"
                ));
            }
            outcome => outcome?,
        };
        let (operation, done) = match action {
            InboxAction::Answer => (TodoAnswer::SPEC.name, "Answered."),
            InboxAction::Approve if item.unlanded => {
                (TodoApprove::SPEC.name, "Approved. A run will land it.")
            }
            InboxAction::Approve => (TodoApprove::SPEC.name, "Approved, so it is done."),
            InboxAction::Reject => (TodoReject::SPEC.name, "Sent back with your note."),
            _ => (TodoResume::SPEC.name, "Resumed."),
        };
        self.done = Some(VoiceAction::new(operation, &item.id));
        self.state.focus = None;
        if let Some(place) = &mut self.state.inbox {
            place.item = None;
        }
        Ok(format!("{done} Say next to go on with your inbox."))
    }
}

/// The number of the option that `said` names, which may be past the last.
fn option_named(options: &[String], said: &[Word]) -> Option<usize> {
    if options.is_empty() || said.is_empty() {
        return None;
    }
    let is_said = |option: &String| words::joined(&words::split(option)) == words::joined(said);
    // "C" and "C++" sound alike, so only their numbers tell them apart.
    if options.iter().filter(|option| is_said(option)).count() == 1 {
        return options.iter().position(is_said).map(|index| index + 1);
    }
    let place = grammar::matches("chosen_option", said).into_iter().find_map(|matched| {
        let place = matched.slot("place", said);
        let number = number::of_words(place).and_then(|number| usize::try_from(number).ok());
        match words::joined(place).as_str() {
            "last" => Some(options.len()),
            word => number::ordinal(word)
                .or(number.filter(|_| grammar::find("numbered", said).is_some())),
        }
    });
    let alone = || match said {
        [word] if Question::is_answered_by_number(options) => {
            number::of_word(&word.text)?.try_into().ok()
        }
        _ => None,
    };
    place.or_else(alone)
}
