//! Notifications, through the desktop or the terminal.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use dayshift_api::{Error, Result};
use dayshift_views::label::escape_controls;
use dayshift_views::listener::Notification;

const MAX_CHARACTERS: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notifier {
    Off,
    /// OSC 777 has a title, and OSC 9 is known more widely. Some terminals would show both.
    Terminal {
        has_title: bool,
        in_tmux: bool,
    },
    NotifySend(PathBuf),
    AppleScript(PathBuf),
}

impl Notifier {
    pub(crate) fn choose(variable: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
        let has = |name| variable(name).is_some();
        let find = |program| {
            let path = variable("PATH")?;
            let folders = path.split(':').map(Path::new).filter(|folder| folder.is_absolute());
            folders.map(|folder| folder.join(program)).find(|file| file.is_file())
        };
        let has_display = has("DISPLAY") || has("WAYLAND_DISPLAY");
        let desktop = || {
            let notify_send = find("notify-send").filter(|_| has_display).map(Self::NotifySend);
            notify_send.or_else(|| find("osascript").map(Self::AppleScript))
        };
        let term = variable("TERM").unwrap_or_default();
        let has_title = has("VTE_VERSION") || term.starts_with("foot") || term.starts_with("rxvt");
        let terminal = Self::Terminal { has_title, in_tmux: has("TMUX") };
        let refusal = |message: String| {
            Error::invalid("DAYSHIFT_NOTIFY", message)
                .with_hint("Use auto, desktop, terminal or off")
        };
        match variable("DAYSHIFT_NOTIFY").unwrap_or_default().trim().to_lowercase().as_str() {
            // Over SSH the desktop is not the person's.
            "" | "auto" if has("SSH_CONNECTION") => Ok(terminal),
            "" | "auto" => Ok(desktop().unwrap_or(terminal)),
            "desktop" => desktop().ok_or_else(|| {
                refusal("There is neither a display with notify-send nor osascript".to_owned())
            }),
            "terminal" => Ok(terminal),
            "off" | "0" | "false" | "no" => Ok(Self::Off),
            other => Err(refusal(format!("`{other}` is no way to notify"))),
        }
    }

    /// Raises it on the desktop, or gives what to send to the terminal.
    pub(crate) fn raise(&self, notification: &Notification) -> Option<String> {
        if let Some(mut command) = self.command(&notification.title, &notification.body) {
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            std::thread::spawn(move || command.status());
        }
        self.sequence(&notification.title, &notification.body)
    }

    fn sequence(&self, title: &str, body: &str) -> Option<String> {
        let Self::Terminal { has_title, in_tmux } = *self else { return None };
        let one_line = |text| short(text).replace('\n', " · ").replace(';', ",");
        let title = one_line(title);
        let body = one_line(body);
        // The fixed start keeps a title such as "4;1" from being read as a command.
        let sequence = if has_title {
            format!("\x1b]777;notify;Dayshift: {title};{body}\x07")
        } else {
            format!("\x1b]9;Dayshift: {title}: {body}\x07")
        };
        Some(if in_tmux { format!("\x1bPtmux;\x1b{sequence}\x1b\\") } else { sequence })
    }

    fn command(&self, title: &str, body: &str) -> Option<Command> {
        let title = format!("Dayshift: {}", short(title));
        let body = short(body);
        let (program, arguments) = match self {
            Self::NotifySend(program) => {
                // It reads escapes in the body, and the desktop then reads markup.
                let body = body.replace('\\', "\\\\").replace('&', "&amp;").replace('<', "&lt;");
                (program, vec!["--app-name=Dayshift".to_owned(), "--".to_owned(), title, body])
            }
            Self::AppleScript(program) => {
                let script = "on run a\ndisplay notification (item 2 of a) with title (item 1 of a)\nend run";
                (program, vec!["-e".to_owned(), script.to_owned(), "--".to_owned(), title, body])
            }
            Self::Off | Self::Terminal { .. } => return None,
        };
        let mut command = Command::new(program);
        command.args(arguments);
        Some(command)
    }
}

fn short(text: &str) -> String {
    escape_controls(text).replace('\t', " ").chars().take(MAX_CHARACTERS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(settings: &str, path: &Path) -> Result<Notifier> {
        Notifier::choose(&|name| match name {
            "PATH" => Some(format!(".:{}", path.display())),
            _ => settings
                .split(' ')
                .find_map(|it| Some(it.strip_prefix(name)?.strip_prefix('=')?.into())),
        })
    }

    #[test]
    fn the_way_to_notify_follows_the_setting_and_the_surroundings() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path();
        let terminal = |has_title, in_tmux| Notifier::Terminal { has_title, in_tmux };
        std::fs::write(path.join("notify-send"), "").unwrap();
        let desktop = Notifier::NotifySend(path.join("notify-send"));
        for (settings, expected) in [
            ("", terminal(false, false)),
            ("TERM=foot TMUX=1", terminal(true, true)),
            ("TERM=rxvt-unicode", terminal(true, false)),
            ("DISPLAY=:0", desktop.clone()),
            ("DISPLAY=:0 SSH_CONNECTION=1 DAYSHIFT_NOTIFY=auto", terminal(false, false)),
            ("WAYLAND_DISPLAY=w SSH_CONNECTION=1 DAYSHIFT_NOTIFY=desktop", desktop),
            ("DISPLAY=:0 VTE_VERSION=1 DAYSHIFT_NOTIFY=terminal", terminal(true, false)),
            ("DISPLAY=:0 DAYSHIFT_NOTIFY=Off", Notifier::Off),
        ] {
            assert_eq!(choose(settings, path).unwrap(), expected, "{settings}");
        }
        for (settings, words) in
            [("DAYSHIFT_NOTIFY=desktop", "neither"), ("DAYSHIFT_NOTIFY=x", "`x`")]
        {
            assert!(choose(settings, path).unwrap_err().message.contains(words));
        }
        std::fs::write(path.join("osascript"), "").unwrap();
        assert_eq!(choose("", path).unwrap(), Notifier::AppleScript(path.join("osascript")));
    }

    #[test]
    fn users_text_stays_text() {
        let title = "-a;\x07";
        let body = "<b>&\x1b\\\nc";
        let sequence =
            |has_title, in_tmux| Notifier::Terminal { has_title, in_tmux }.sequence(title, body);
        let osc_9 = "\x1b]9;Dayshift: -a,\\u{7}: <b>&\\u{1b}\\ · c\x07";
        assert_eq!(sequence(false, false).unwrap(), osc_9);
        assert_eq!(sequence(false, true).unwrap(), format!("\x1bPtmux;\x1b{osc_9}\x1b\\"));
        assert!(
            sequence(true, false).unwrap().starts_with("\x1b]777;notify;Dayshift: -a,\\u{7};<")
        );
        let last = |notifier: Notifier| {
            let command = notifier.command(title, body)?;
            Some(command.get_args().skip(1).map(|it| it.display().to_string()).collect::<Vec<_>>())
        };
        let sent = last(Notifier::NotifySend("n".into())).unwrap();
        assert_eq!(sent, ["--", "Dayshift: -a;\\u{7}", "&lt;b>&amp;\\\\u{1b}\\\\\nc"]);
        assert_eq!(last(Notifier::AppleScript("o".into())).unwrap()[3], "<b>&\\u{1b}\\\nc");
        assert_eq!((last(Notifier::Off), Notifier::Off.sequence(title, body)), (None, None));
    }
}
