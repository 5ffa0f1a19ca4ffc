//! A small queue on a stopped clock, and someone who talks to it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dayshift_api::voice::{VoiceReply, VoiceTurn};
use dayshift_api::{Cancellation, Client, Invocation, Output, Result, Timezone};
use dayshift_work::{Caller, Clock, LocalClient, Service, Settings, Storage};
use jiff::SignedDuration;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Queue {
    service: Arc<Service>,
    clock: Clock,
    _folder: TempDir,
}

impl Queue {
    /// It is 3:30 PM on Wednesday, March 4, 2026, in UTC, and the workspace is `shop`.
    pub(crate) fn empty(change: impl FnOnce(&mut Settings)) -> Self {
        let folder = TempDir::new().unwrap();
        let clock = Clock::stopped_at("2026-03-04T15:30:00Z".parse().unwrap());
        let mut settings = Settings {
            clock: clock.clone(),
            dialogue: Some(dayshift_dialogue::turn),
            storage: Some(Storage::in_folder(folder.path().join("data"))),
            workspace: "shop".to_owned(),
            ..Settings::default()
        };
        change(&mut settings);
        Self { service: Arc::new(Service::new(settings)), clock, _folder: folder }
    }

    pub(crate) fn new() -> Self {
        let queue = Self::empty(|_| {});
        queue.advance(-86_400);
        for todo in [
            json!({"title": "Renew the TLS certificate", "due": "2026-03-04", "priority": "high"}),
            json!({"title": "Fix the login redirect", "due": "2026-03-05T15:00Z"}),
            json!({"title": "Fix the login timeout", "body": "See **the** https://a.example/b"}),
            json!({"title": "Migrate the billing database", "priority": "critical"}),
            json!({"title": "Write the release notes", "due": "2026-03-02"}),
            json!({"title": "Clear the checkout cache", "due": "2026-03-10", "priority": "low"}),
            json!({"title": "Update the dependencies"}),
            json!({"title": "Order new keyboards"}),
            json!({"title": "Publish the changelog", "depends_on": ["T-5"]}),
            json!({"title": "Redesign the footer"}),
            json!({"title": "Water the plants", "due": "2026-03-20", "repeat": "FREQ=WEEKLY"}),
            json!({"title": "Move the assets to storage"}),
            json!({"title": "Paint the fence", "workspace": "home-office"}),
            json!({"title": "Draw the logo", "workspace": "website"}),
            json!({"title": "Draw the icon", "workspace": "home-lab"}),
        ] {
            queue.call("todo_create", todo);
        }
        queue.call("todo_complete", json!({"id": "T-7", "summary": "All are current"}));
        queue.advance(86_400);
        queue.call("todo_complete", json!({"id": "T-8"}));
        queue.call("todo_update", json!({"id": "T-10", "status": "cancelled"}));
        queue.call("todo_claim", json!({"id": "T-4", "agent": "builder"}));
        queue.call("triage_report", json!({"title": "Search is slow"}));
        queue
    }

    pub(crate) fn call(&self, name: &str, arguments: Value) -> Value {
        let answer = LocalClient::new(self.service.clone(), Caller::local()).call(name, arguments);
        serde_json::from_str(&answer.unwrap().json).unwrap()
    }

    /// How many events there have been.
    pub(crate) fn changes(&self) -> u64 {
        let events = self.call("events_wait", json!({"after": "now"}));
        events["cursor"].as_str().unwrap().parse().unwrap()
    }

    pub(crate) fn advance(&self, seconds: i64) {
        self.clock.advance(SignedDuration::from_secs(seconds));
    }

    pub(crate) fn speaker(&self) -> Speaker {
        self.speaker_as(Caller::local())
    }

    pub(crate) fn speaker_as(&self, caller: Caller) -> Speaker {
        let client = Box::new(LocalClient::new(self.service.clone(), caller));
        Speaker { client, turn: VoiceTurn::default() }
    }
}

pub(crate) struct Speaker {
    client: Box<dyn Client>,
    /// What the next turn sends beside its text.
    pub(crate) turn: VoiceTurn,
}

impl Speaker {
    pub(crate) fn in_zone(mut self, zone: &str) -> Self {
        self.turn.timezone = Some(Timezone(zone.to_owned()));
        self
    }

    pub(crate) fn try_say(&mut self, text: &str) -> Result<VoiceReply> {
        let answer = self.client.run(&VoiceTurn { text: text.to_owned(), ..self.turn.clone() })?;
        self.turn.state = Some(answer.state.clone());
        Ok(answer)
    }

    /// How often the queue is searched to answer `text`.
    pub(crate) fn searches(&self, text: &str) -> usize {
        let counter = Counter(&*self.client, AtomicUsize::new(0));
        let turn = VoiceTurn { text: text.to_owned(), ..self.turn.clone() };
        dayshift_dialogue::turn(&counter, &turn).unwrap();
        counter.1.into_inner()
    }

    /// Says `text`, and checks that the reply is fit to be spoken.
    #[track_caller]
    pub(crate) fn say(&mut self, text: &str) -> VoiceReply {
        let answer = self.try_say(text).unwrap();
        let reply = &answer.reply;
        let unspeakable = ["://", "**", "`", "2026-", "\n", "  "];
        assert!(!unspeakable.iter().any(|part| reply.contains(part)), "{text}: {reply}");
        assert!(reply.ends_with(['.', '?']), "{text}: {reply}");
        answer
    }

    #[track_caller]
    pub(crate) fn hears(&mut self, text: &str, part: &str) -> VoiceReply {
        let answer = self.say(text);
        assert!(answer.reply.contains(part), "{text}: {}", answer.reply);
        answer
    }
}

struct Counter<'a>(&'a dyn Client, AtomicUsize);

impl Client for Counter<'_> {
    fn invoke(&self, invocation: Invocation, stop: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        self.1.fetch_add(usize::from(name == "todo_list"), Ordering::Relaxed);
        self.0.invoke(invocation, stop)
    }
}
