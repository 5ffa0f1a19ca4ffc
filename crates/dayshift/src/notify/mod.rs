//! Where the person has asked to be told that they are needed, and telling them there.

mod message;
mod settings;

use std::fmt;
use std::process::Command;

use dayshift_api::Result;
use dayshift_remote::{Webhook, header_text};
use dayshift_runner::{Destination, Destinations, pipe_to_command};
use dayshift_work::{Notification, Subscription, Workspaces};

use self::message::Format;
pub(crate) use self::message::Message;
pub(crate) use self::settings::{FILE, URL, read};
use crate::own_settings;

/// Reads the settings afresh each time, so a change needs no restart.
#[derive(Debug)]
pub(crate) struct OwnDestinations;

impl Destinations for OwnDestinations {
    fn read(&self) -> Result<Vec<Box<dyn Destination>>> {
        Ok(read()?.into_iter().map(|target| Box::new(target) as Box<dyn Destination>).collect())
    }
}

/// One destination, as it is set.
pub(crate) struct Target {
    transport: Transport,
    format: Format,
    /// Where the pages are, if messages are to link to them.
    site: Option<String>,
    subscription: Subscription,
}

enum Transport {
    Webhook(Webhook),
    /// No shell ever sees it, and a message reaches it on standard input alone.
    Command {
        program: String,
        arguments: Vec<String>,
    },
}

impl Target {
    pub(crate) fn deliver(&self, message: &Message) -> Result<()> {
        let body = message.body(self.format);
        match &self.transport {
            Transport::Webhook(webhook) => {
                let title = header_text(&message.title);
                let mut headers = vec![("content-type", self.format.content_type())];
                if self.format == Format::Ntfy {
                    headers.push(("title", &title));
                    headers.extend(message.link.as_deref().map(|link| ("click", link)));
                }
                webhook.post(&headers, body.as_bytes())
            }
            Transport::Command { program, arguments } => {
                let mut command = Command::new(own_settings::program(program));
                command.args(arguments).current_dir(own_settings::base());
                command.env_clear().envs(own_settings::inherited());
                pipe_to_command(command, format!("{body}\n").into_bytes())
            }
        }
    }

    /// Whether others on the network can read its messages, and its URL.
    pub(crate) fn is_exposed(&self) -> bool {
        matches!(&self.transport, Transport::Webhook(webhook) if !webhook.is_private())
    }
}

impl Destination for Target {
    fn subscription(&self) -> &Subscription {
        &self.subscription
    }

    fn send(&self, notification: &Notification) -> Result<()> {
        self.deliver(&Message::of(notification, self.site.as_deref()))
    }
}

/// Without a URL's path or a command's arguments, which may be secret.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.transport {
            Transport::Webhook(webhook) => write!(f, "{webhook}")?,
            Transport::Command { program, .. } => write!(f, "the command {program}")?,
        }
        write!(f, " as {}", self.format.name())?;
        match &self.subscription.workspaces {
            Workspaces::Only(name) => write!(f, ", for {name}"),
            Workspaces::Except(_) => Ok(()),
        }
    }
}
