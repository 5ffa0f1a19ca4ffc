//! One turn of the conversation.

mod afterthought;
mod answer;
mod asked;
mod calendar;
mod change;
mod clock;
mod decision;
mod describe;
mod dictation;
mod edit;
mod find;
mod inbox;
mod listing;
mod misheard;
mod queue;
mod workspace;

use std::cell::Cell;

use dayshift_api::time::GetCurrentTime;
use dayshift_api::voice::{VoiceAction, VoiceReply, VoiceTurn};
use dayshift_api::work::{Workspace, WorkspaceGet};
use dayshift_api::{Client, Code, Result, Role, Timezone};
use dayshift_views::spoken;
use jiff::civil::Date;

use crate::language::grammar::{after, leading};
use crate::language::sentence::Sentence;
use crate::state::{self, Awaiting, Draft, Pending, State};

/// How long a question waits for its answer.
const ANSWER_TIMEOUT_SECONDS: u64 = 300;

const HELP: &str = "You can ask what is due, what is next, what the agents are doing, or the time \
                    in any city. You can add a task, mark one done, change its priority or due \
                    date, comment on it, report a bug, or switch workspace. Say read my inbox to \
                    answer and approve. I always ask before I change anything.";

/// After any other intent, "it", "next" and "the second one" are no longer about the inbox.
const KEEP_INBOX: [&str; 13] = [
    "inbox", "answer", "approve", "reject", "resume", "yes", "no", "cancel", "repeat", "help",
    "thanks", "greeting", "unknown",
];

/// A reply, or `None` where the sentence is not of the kind that was tried.
type MaybeReply = Result<Option<String>>;

pub(crate) struct Conversation<'a> {
    client: &'a dyn Client,
    /// The `workspace` argument of every call.
    workspace_argument: Option<String>,
    workspace: Workspace,
    /// The speaker's, once it has been looked up.
    role: Option<Role>,
    /// The speaker's.
    zone: String,
    /// In Unix seconds.
    now: i64,
    today: Date,
    state: State,
    /// Why an answer to an earlier question cannot be taken.
    lost: Option<&'static str>,
    /// Said before the reply.
    notice: &'static str,
    intent: &'static str,
    done: Option<VoiceAction>,
    /// How often this turn has searched for misheard words, which is the costly kind of search.
    loose_searches: Cell<u8>,
}

impl<'a> Conversation<'a> {
    pub(crate) fn begin(client: &'a dyn Client, input: &VoiceTurn) -> Result<Self> {
        let host = state::digest(input.workspace.as_deref().unwrap_or_default());
        let given = input.state.as_deref().map(|it| State::read(it).filter(|it| it.host == host));
        let mut lost = matches!(given, Some(None)).then_some("I lost track of our conversation");
        let mut state = given.flatten().unwrap_or_default();
        let mut notice = "";

        let get =
            |workspace: &Option<String>| client.run(&WorkspaceGet { workspace: workspace.clone() });
        let switched = state.switched.is_some().then(|| get(&state.switched));
        let workspace = match switched {
            Some(Ok(workspace)) if workspace.warnings.is_empty() => workspace,
            Some(Err(error)) if error.code == Code::Unavailable => return Err(error),
            Some(_) => {
                notice = "The workspace that you switched to is out of reach, so we are back. ";
                state = State::default();
                get(&input.workspace)?
            }
            None => get(&input.workspace)?,
        };
        if state.workspace != workspace.name {
            state = State { switched: state.switched, ..State::default() };
        }
        state.host = host;

        let zone = input.timezone.clone().unwrap_or_else(|| Timezone(workspace.timezone.clone()));
        let now = client.run(&GetCurrentTime { timezone: Some(zone), ..Default::default() })?;
        let is_lapsed = |it: &mut Pending| it.asked_at.abs_diff(now.unix) > ANSWER_TIMEOUT_SECONDS;
        if state.pending.take_if(is_lapsed).is_some() {
            lost = Some("That was too long ago");
        }
        Ok(Self {
            client,
            workspace_argument: state.switched.clone().or_else(|| input.workspace.clone()),
            workspace,
            today: now.iso.datetime().date(),
            role: None,
            zone: now.timezone,
            now: now.unix,
            state,
            lost,
            notice,
            intent: "unknown",
            done: None,
            loose_searches: Cell::new(0),
        })
    }

    pub(crate) fn finish(mut self, text: &str) -> Result<VoiceReply> {
        let reply = match self.respond(&Sentence::new(text)) {
            Ok(reply) => format!("{}{reply}", self.notice),
            Err(error) => match error.code {
                Code::Forbidden => "You are not allowed to do that here. Nothing changed.".into(),
                Code::NotFound => "I can't find that task any more. Nothing changed.".into(),
                Code::InvalidArgument | Code::LimitExceeded | Code::AlreadyClaimed => {
                    format!("I couldn't do that. {}.", spoken::brief(&error.message))
                }
                _ => return Err(error),
            },
        };
        let expects_answer = self.state.pending.is_some() || reply.ends_with('?');
        self.state.just_changed &= matches!(self.intent, "yes" | "repeat" | "thanks");
        self.state.just_changed |= self.done.is_some();
        self.state.inbox.take_if(|_| !KEEP_INBOX.contains(&self.intent));
        self.state.workspace.clone_from(&self.workspace.name);
        self.state.last_reply.clone_from(&reply);
        Ok(VoiceReply {
            reply,
            state: self.state.write(),
            done: self.done,
            intent: self.intent.to_owned(),
            workspace: self.workspace.name,
            expects_answer,
        })
    }

    fn respond(&mut self, said: &Sentence) -> Result<String> {
        if said.is("repeat") {
            self.intent = "repeat";
            return Ok(match self.state.last_reply.as_str() {
                "" => "I have nothing to repeat.".to_owned(),
                last => last.to_owned(),
            });
        }
        let Some(pending) = self.state.pending.take() else {
            if let Some(reply) = self.afterthought(said)? {
                return Ok(reply);
            }
            return Ok(self.understand(said)?.unwrap_or_else(|| {
                self.intent = "unknown";
                if said.all.is_empty() {
                    "I didn't hear anything.".to_owned()
                } else {
                    "Sorry, I didn't understand. Say help to hear what I can do.".to_owned()
                }
            }));
        };
        self.answer(pending, said)
    }

    /// Answers a sentence that is no answer to a question.
    fn understand(&mut self, said: &Sentence) -> MaybeReply {
        let steps: [fn(&mut Self, &Sentence) -> MaybeReply; 10] = [
            Self::inbox,
            Self::small_talk,
            Self::name_other_workspace,
            Self::dictate,
            Self::refuse_negated,
            Self::workspaces,
            Self::edit,
            Self::tell_time,
            Self::misheard,
            Self::question,
        ];
        for step in steps {
            if let Some(reply) = step(self, said)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    fn small_talk(&mut self, said: &Sentence) -> MaybeReply {
        let (intent, reply) = if said.all.is_empty() {
            return Ok(None);
        } else if said.is("help") {
            ("help", HELP.to_owned())
        } else if said.is("more") {
            ("more", self.more()?)
        } else if after("courtesy", &said.all).is_empty() && said.bare.len() < said.all.len() {
            match crate::language::grammar::find("thanks", &said.all) {
                Some(_) => ("thanks", "You're welcome.".to_owned()),
                None => ("greeting", "What can I do for you?".to_owned()),
            }
        } else if answer::is_yes(said, None) {
            let reply = match (self.lost, self.state.just_changed) {
                (Some(why), _) => format!("{why}, so nothing changed. Please say it again."),
                (None, true) => "I already did that, just once.".to_owned(),
                (None, false) => "There is nothing waiting for a yes.".to_owned(),
            };
            ("yes", reply)
        } else if answer::is_no(said) && !(self.state.focus.is_some() && said.is("echo_cancel")) {
            ("cancel", "Okay. There was nothing waiting.".to_owned())
        } else if said.bare.is_empty() {
            ("greeting", "What can I do for you?".to_owned())
        } else {
            return Ok(None);
        };
        self.intent = intent;
        Ok(Some(reply))
    }

    fn refuse_negated(&mut self, said: &Sentence) -> MaybeReply {
        let is_negated = leading("negated", &said.bare) > 0 && !said.is("cancel_stated");
        self.intent = "cancel";
        Ok(is_negated.then(|| "Okay, I won't change anything.".to_owned()))
    }

    /// Asks `question`, and waits for its answer.
    fn ask(&mut self, draft: Draft, awaiting: Awaiting, question: String) -> String {
        let asked_at = self.now;
        let asked = question.clone();
        self.state.pending = Some(Pending { draft, awaiting, question: asked, asked_at });
        question
    }
}
