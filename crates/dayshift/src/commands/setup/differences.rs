//! How the server that a client starts would differ from the commands of this shell.
//!
//! Nothing is run and nothing is reached: a project's file may come from anyone.

use dayshift_api::text::has_unexpanded_variable;
use dayshift_api::{Result, Toolsets};

use super::clients::{Environment, Host};
use super::entry::{Entry, flag_value};
use super::launch::{QUEUE, SETTINGS};
use crate::config;
use crate::environment::{self, DATABASE_URL, Lookup, WORKSPACE};
use crate::team::{TOKEN, Team};
use crate::workspace;

/// One way in which it differs. The text holds no secret.
#[derive(Debug)]
pub(crate) struct Difference {
    /// Whether its agents would miss the person's work, with nothing in the entry to say so.
    pub is_problem: bool,
    pub text: String,
}

/// The settings of a program: its flags, and its variables.
pub(crate) struct Invocation<'a> {
    pub flag: Lookup<'a>,
    pub variable: Lookup<'a>,
}

/// Where a program's work is.
struct Queue {
    store: String,
    /// A name or a folder.
    workspace: String,
    is_on_server: bool,
    has_token: bool,
}

impl Invocation<'_> {
    fn setting(&self, flag: &str, variable: &str) -> Option<String> {
        (self.flag)(flag).or_else(|| (self.variable)(variable))
    }

    fn queue(&self) -> Result<Queue> {
        let team = Team::read_in((self.flag)("server"), self.variable)?;
        let store = match (&team, config::storage(self.variable)?) {
            (Some(team), _) => format!("the server {}", team.server),
            (None, None) => "no database".to_owned(),
            (None, Some(storage)) => match storage.file().map(std::path::absolute) {
                Some(Ok(file)) => {
                    file.components().collect::<std::path::PathBuf>().display().to_string()
                }
                _ => storage.to_string(),
            },
        };
        Ok(Queue {
            store,
            workspace: self.setting("workspace", WORKSPACE).unwrap_or_else(|| ".".to_owned()),
            is_on_server: team.is_some(),
            has_token: team.is_some_and(|team| team.has_token),
        })
    }
}

impl Queue {
    fn resolved_workspace(&self) -> String {
        workspace::resolver(self.is_on_server)(&self.workspace).unwrap_or(self.workspace.clone())
    }
}

/// The server that an entry starts, if the client is started from this shell, in this folder.
struct Server<'a> {
    entry: Entry<'a>,
    host: &'a Host,
}

impl Server<'_> {
    fn flag(&self, name: &str) -> Option<String> {
        let value = flag_value(&self.entry.arguments(), &format!("--{name}"))?;
        environment::setting_value(name, &self.expand(value))
    }

    fn variable(&self, name: &str) -> Option<String> {
        if let Some(value) = self.entry.variable(name) {
            return environment::setting_value(name, &self.expand(value));
        }
        let is_inherited = match self.entry.client.environment {
            Environment::Shell => true,
            Environment::NoSecrets => name != TOKEN && self.host.variable("GITHUB_SHA").is_none(),
            Environment::Listed => self.entry.passes(name),
            Environment::Editor | Environment::Desktop => false,
        };
        self.host.setting(name).filter(|_| is_inherited || name == "LOCALAPPDATA")
    }

    /// `text` with the references to our own variables filled in, in any client's spelling.
    fn expand(&self, text: &str) -> String {
        let mut text = text.to_owned();
        match self.entry.client.environment {
            Environment::Listed | Environment::Desktop => return text,
            Environment::Editor => {
                text = text.replace("${workspaceFolder}", &self.host.folder.to_string_lossy());
                text = text.replace("${userHome}", "${HOME}");
            }
            Environment::Shell | Environment::NoSecrets => {}
        }
        for name in QUEUE.iter().chain(&SETTINGS).chain(&["HOME"]) {
            let value = self.host.setting(name).unwrap_or_default();
            for spelling in ["${env:N}", "{env:N}", "${N}", "${N:-}", "$N"] {
                text = text.replace(&spelling.replace('N', name), &value);
            }
        }
        text
    }

    /// Whether the entry itself gives any of these settings.
    fn chooses(&self, flag: &str, variables: &[&str]) -> bool {
        self.flag(flag).is_some() || variables.iter().any(|name| self.entry.literal(name).is_some())
    }

    fn has_work_tools(&self) -> bool {
        let chosen = self.flag("toolsets").or_else(|| self.variable("DAYSHIFT_TOOLSETS"));
        let toolsets: Toolsets = chosen.and_then(|list| list.parse().ok()).unwrap_or_default();
        toolsets.has_work_tools()
    }
}

/// `setup_command` is the command that sets this entry up again.
pub(crate) fn between(
    shell: &Invocation<'_>,
    entry: Entry<'_>,
    host: &Host,
    setup_command: &str,
) -> Vec<Difference> {
    let server = Server { entry, host };
    let mut found = Vec::new();
    if server.has_work_tools() {
        found.extend(in_queue(shell, &server, setup_command));
        if entry.client.hides_writing_tools && !entry.is_trusted() {
            found.push(warning(format!(
                "run with -p, it hides the tools that write, and reports success. To let it call \
                 them unasked, run {}",
                setup_command.replace("setup ", "setup --trust ")
            )));
        }
    }
    let is_lost = |name: &&str| (shell.variable)(name).is_some() && server.variable(name).is_none();
    let lost: Vec<_> = SETTINGS.into_iter().filter(is_lost).collect();
    if !lost.is_empty() {
        let names = lost.join(", ");
        found.push(warning(format!("its server does not get {names}. Set that in the entry")));
    }
    found
}

fn in_queue(
    shell: &Invocation<'_>,
    server: &Server<'_>,
    setup_command: &str,
) -> Option<Difference> {
    let ours = shell.queue().ok()?;
    let invocation =
        Invocation { flag: &|name| server.flag(name), variable: &|name| server.variable(name) };
    let theirs = match invocation.queue() {
        Ok(queue) => queue,
        Err(error) => return Some(problem(format!("its server would not start: {error}"))),
    };
    let advise = |text: String, is_chosen: bool| {
        if is_chosen {
            warning(format!("{text}. Its entry says so, and can be edited"))
        } else {
            problem(format!("{text}. Run {setup_command}, or set it in the entry"))
        }
    };

    if theirs.store != ours.store {
        let text = format!("its agents use {}, and this shell {}", theirs.store, ours.store);
        return Some(advise(text, server.chooses("server", &QUEUE[..5])));
    }
    if ours.has_token && !theirs.has_token {
        return Some(advise(format!("its server does not get this shell's {TOKEN}"), false));
    }
    if !ours.is_on_server && server.variable(DATABASE_URL) != (shell.variable)(DATABASE_URL) {
        let text =
            format!("its {DATABASE_URL} has another password, or other options, than this shell's");
        return Some(warning(text));
    }
    if has_unexpanded_variable(&theirs.workspace) {
        let text =
            format!("its workspace {:?} has a variable that it does not expand", theirs.workspace);
        return Some(problem(text));
    }
    if theirs.resolved_workspace() != ours.resolved_workspace() {
        let text = format!(
            "its agents use the workspace {}, and this shell {}",
            theirs.resolved_workspace(),
            ours.resolved_workspace()
        );
        return Some(advise(text, server.chooses("workspace", &[WORKSPACE])));
    }
    let is_told_folder = theirs.workspace != "."
        || server.variable(environment::FOLDER).is_some()
        || server.entry.value["cwd"].is_string();
    if server.entry.client.environment == Environment::Editor && !is_told_folder {
        return Some(problem(format!(
            "its server is not told which folder is open. Run {setup_command}"
        )));
    }
    None
}

fn warning(text: String) -> Difference {
    Difference { is_problem: false, text }
}

fn problem(text: String) -> Difference {
    Difference { is_problem: true, text }
}
