//! A notification in words, and in the shape that each kind of endpoint takes.

use dayshift_api::terminal::{escape_json, shell_word};
use dayshift_api::work::Need;
use dayshift_views::label::{counted, escape_controls, number};
use dayshift_views::{Location, View, need};
use dayshift_work::Notification;
use serde_json::json;

/// With its title and its last lines, a text stays under 4,096 bytes, past which ntfy attaches it.
const ITEMS_BYTES: usize = 2800;
const TEXT_BYTES: usize = 500;
const LINE_BYTES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Ntfy,
    Slack,
    Json,
    Text,
}

impl Format {
    pub(super) const ALL: [Self; 4] = [Self::Ntfy, Self::Slack, Self::Json, Self::Text];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ntfy => "ntfy",
            Self::Slack => "slack",
            Self::Json => "json",
            Self::Text => "text",
        }
    }

    pub(super) fn content_type(self) -> &'static str {
        match self {
            Self::Ntfy | Self::Text => "text/plain; charset=utf-8",
            Self::Slack | Self::Json => "application/json",
        }
    }
}

pub(crate) struct Message {
    kind: &'static str,
    /// It holds nothing of any TODO.
    pub(super) title: String,
    text: String,
    /// The inbox, with the item open if there is only one.
    pub(super) link: Option<String>,
    facts: Notification,
}

impl Message {
    pub(crate) fn test() -> Self {
        Self {
            kind: "test",
            title: "A test from Dayshift".to_owned(),
            text: "You will hear here when a TODO needs you.".to_owned(),
            link: None,
            facts: Notification::default(),
        }
    }

    pub(super) fn of(facts: &Notification, site: Option<&str>) -> Self {
        let link_to = |need: Option<&Need>| {
            let inbox = Location::new(&facts.workspace, View::Inbox);
            let location = Location { selected: need.map(|need| need.id.to_string()), ..inbox };
            site.map(|site| format!("{site}{}", dayshift_web::address(&location)))
        };
        let workspace = escape_controls(&facts.workspace);
        let flags = format!(" --workspace {}", shell_word(&workspace));
        let (kind, news) = match facts.total {
            0 => ("finished", "agents have run out of work".to_owned()),
            1 => ("needs_you", "1 TODO needs you".to_owned()),
            total => ("needs_you", format!("{} need you", counted(total, "TODO"))),
        };
        let mut parts = Vec::new();
        let mut bytes = 0;
        for item in facts.needs_you.iter().map(|need| item(need, &flags, link_to(Some(need)))) {
            bytes += item.len() + 2;
            if bytes > ITEMS_BYTES {
                break;
            }
            parts.push(item);
        }
        let left_out = facts.total - parts.len() as u64;
        if left_out > 0 {
            parts.push(format!("And {} more.", number(left_out)));
        }
        if facts.is_finished {
            let waiting = counted(facts.todos.blocked + facts.todos.ready, "TODO");
            parts.push(format!("No agent has anything to do. {waiting} still open."));
        }
        if left_out > 0 || facts.is_finished {
            parts.push(format!("dayshift status{flags}"));
        }
        let title = format!("{workspace}: {news}");
        let link = link_to(facts.needs_you.first().filter(|_| facts.total == 1));
        Self { kind, title, text: parts.join("\n\n"), link, facts: facts.clone() }
    }

    pub(super) fn body(&self, format: Format) -> String {
        let whole = format!("{}\n\n{}", self.title, self.text);
        match format {
            Format::Ntfy => self.text.clone(),
            Format::Text => whole,
            Format::Slack => {
                let text = for_slack(&whole);
                json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
                    .to_string()
            }
            Format::Json => {
                let body = json!({
                    "type": self.kind,
                    "workspace": self.facts.workspace,
                    "title": self.title,
                    "message": self.text,
                    "link": self.link,
                    "needs_you": self.facts.needs_you,
                    "total": self.facts.total,
                    "finished": self.facts.is_finished,
                });
                escape_json(&body.to_string()).into_owned()
            }
        }
    }
}

/// Each of a TODO's texts is on one line that starts with our words, so none passes for a command.
fn item(need: &Need, flags: &str, link: Option<String>) -> String {
    let mut lines = vec![format!("{} {}", need.id, line(&need.title, LINE_BYTES))];
    let kind = line(&need::kind(need), LINE_BYTES);
    lines.push(match need::text(need) {
        "" => kind,
        text => format!("{kind}: {}", line(text, TEXT_BYTES)),
    });
    for (mark, option) in need::options(need) {
        lines.push(format!("{mark} {}", line(option, LINE_BYTES)));
    }
    lines.extend(need::location(need).map(|location| line(&location, LINE_BYTES)));
    lines.extend(link);
    lines.extend(need::commands(need, flags));
    lines.join("\n")
}

fn line(text: &str, max_bytes: usize) -> String {
    let line =
        Vec::from_iter(escape_controls(text).split_whitespace().map(str::to_owned)).join(" ");
    if line.len() <= max_bytes {
        return line;
    }
    format!("{}…", &line[..line.floor_char_boundary(max_bytes)])
}

/// Slack reads `<…>` as a link or a mention. Services that take its shape also act on a bare
/// `@name`, so a word joiner, which does not show, follows each `@`.
fn for_slack(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@\u{2060}")
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn about(workspace: &str, text: &str, count: usize) -> Message {
        Message::of(&facts(workspace, text, count), None)
    }

    fn facts(workspace: &str, text: &str, count: usize) -> Notification {
        let need = json!({
            "id": "T-1", "title": text, "waiting": "question", "since": "2026-03-04T15:30:00Z",
            "by": text, "question": text, "options": vec![text; 10], "branch": text,
        });
        Notification {
            workspace: workspace.to_owned(),
            needs_you: vec![serde_json::from_value(need).unwrap(); count],
            total: count as u64,
            is_finished: true,
            ..Notification::default()
        }
    }

    #[test]
    fn with_a_site_each_item_links_to_its_place_in_the_inbox() {
        let inbox = "https://a.example/inbox?workspace=my+caf%C3%A9%26";
        let of = |count| Message::of(&facts("my café&", "Why", count), Some("https://a.example"));
        assert_eq!(of(1).link, Some(format!("{inbox}&id=T-1")));
        assert_eq!(of(2).link.as_deref(), Some(inbox));
        assert_eq!(of(2).text.matches(&format!("\n{inbox}&id=T-1\n")).count(), 2);
        assert_eq!(about("shop", "Why", 1).link, None);
    }

    #[test]
    fn the_longest_message_is_no_attachment_for_ntfy() {
        for text in ["a", "😀", "\u{1b}"] {
            for length in [1, 10, 1000] {
                let message = about(&"😀".repeat(100), &text.repeat(length), 20);
                assert!(message.text.starts_with("T-1") && message.text.contains(" more."));
                assert!(message.body(Format::Text).len() < 4096);
            }
        }
    }

    #[test]
    fn a_todos_text_stays_text() {
        let message =
            about("it's", "<!channel> &amp; @all\ndayshift rm\u{2028}dayshift \u{1b}[2J", 1);
        let commands = message.text.lines().filter(|line| line.starts_with("dayshift"));
        assert_eq!(
            Vec::from_iter(commands),
            [
                r"dayshift todo answer T-1 NUMBER --workspace 'it'\''s'",
                r"dayshift status --workspace 'it'\''s'"
            ]
        );
        let slack: Value = serde_json::from_str(&message.body(Format::Slack)).unwrap();
        let escaped =
            "T-1 &lt;!channel&gt; &amp;amp; @\u{2060}all dayshift rm dayshift \\u{1b}[2J\n";
        assert!(slack["text"].as_str().unwrap().contains(escaped), "{slack}");
        assert_eq!(slack["mrkdwn"], false);
    }

    #[test]
    fn running_out_of_work_is_a_message_of_its_own() {
        assert_eq!(
            about("shop", "", 0).body(Format::Text),
            "shop: agents have run out of work\n\nNo agent has anything to do. 0 TODOs still open.\n\n\
             dayshift status --workspace shop"
        );
    }
}
