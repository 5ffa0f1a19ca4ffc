//! Checking finished work, and moving the branch.
//!
//! Work that waits is put together in a batch, on top of the batches whose checks still run. So a
//! slow check delays each TODO by little more than its own length. The branch only ever moves to a
//! commit that passed. A batch that fails is halved until one TODO is left, and that one is blamed
//! only if the commit under it passes.

mod batch;
mod boarding;
mod checks;
mod obstacle;
mod train;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use dayshift_api::Result;
use dayshift_api::crew::Stage;

pub(crate) use self::batch::Ticket;
use self::checks::{Checked, Checks};
use self::train::Train;
use crate::crew::Crew;
use crate::event::Event;
use crate::panics;

pub(crate) enum Message {
    Land(Ticket),
    Checked(Box<Checked>),
    Stop,
}

/// Takes finished work for the thread that lands it.
#[derive(Clone)]
pub(crate) struct Landing(Sender<Message>);

impl Landing {
    pub(crate) fn start(crew: Arc<Crew>) -> (Self, JoinHandle<()>) {
        let (sender, messages) = mpsc::channel();
        let checks = Checks::new(crew.clone(), sender.clone());
        let thread = thread::spawn(move || {
            let mut train = Train::new(&crew, checks);
            let outcome = panics::contain(|| {
                while let Err(error) = work(&mut train, &messages) {
                    train.obstruct(error);
                }
                train.stop();
                Ok(())
            });
            let _ = outcome.inspect_err(|error| crew.abort(error));
        });
        (Self(sender), thread)
    }

    pub(crate) fn add(&self, crew: &Crew, ticket: Ticket) {
        ticket.job.report().stage = Stage::Queued;
        crew.tell(Event::Queued { id: ticket.job.id(), title: ticket.job.claim.title.clone() });
        // Once the landing has stopped, the job stays in the journal for the next run.
        let _ = self.0.send(Message::Land(ticket));
    }

    /// Has all that has not landed given back.
    pub(crate) fn stop(&self) {
        let _ = self.0.send(Message::Stop);
    }
}

/// Goes on until it is told to stop.
fn work(train: &mut Train<'_>, messages: &Receiver<Message>) -> Result<()> {
    loop {
        let first = messages.recv_timeout(train.patience()).ok();
        for message in first.into_iter().chain(messages.try_iter()) {
            match message {
                Message::Land(ticket) => train.add(ticket),
                Message::Checked(checked) => train.checks.finish(*checked)?,
                Message::Stop => return Ok(()),
            }
        }
        train.advance()?;
    }
}
