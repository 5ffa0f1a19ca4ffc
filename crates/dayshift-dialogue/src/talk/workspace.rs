//! Which workspace the conversation is in.

use dayshift_api::Result;
use dayshift_api::work::{Workspace, WorkspaceGet, WorkspaceList};
use dayshift_views::spoken;

use super::{Conversation, MaybeReply};
use crate::language::grammar;
use crate::language::reference::{self, Likeness};
use crate::language::sentence::Sentence;
use crate::language::words::{self, Word};
use crate::state::{Awaiting, Draft, State, Verb};

const MAX_KNOWN: u32 = 200;
const MAX_SPOKEN: usize = 5;

impl Conversation<'_> {
    pub(super) fn workspaces(&mut self, said: &Sentence) -> MaybeReply {
        let words = said.bare.as_slice();
        let name =
            |rule| grammar::matches(rule, words).first().map(|matched| matched.slot("name", words));
        if said.is("list_workspaces") {
            self.intent = "list_workspaces";
            let known = self.known()?;
            let here = spoken::brief(&self.workspace.name);
            return Ok(Some(format!("You are in {here}. {}", self.say_others(&known))));
        }
        if said.is("which_workspace") {
            self.intent = "which_workspace";
            return Ok(Some(format!("You are in {}.", spoken::brief(&self.workspace.name))));
        }
        self.intent = "switch_workspace";
        if said.is("switch_back") {
            return match self.state.previous.clone() {
                Some(previous) => self.switch_to(&words::split(&previous)),
                None => Ok(Some("You have not switched workspace.".to_owned())),
            };
        }
        match (name("switch"), name("switch_bare")) {
            (Some([]), _) => Ok(Some(self.ask_workspace("Which workspace?".to_owned()))),
            (Some(name), _) => Ok(Some(match self.switch_to(name)? {
                Some(reply) => reply,
                None => {
                    let name = words::written(name);
                    let others = self.say_others(&self.known()?);
                    format!("I couldn't find a workspace called {}. {others}", spoken::brief(&name))
                }
            })),
            (None, Some(name)) => self.switch_to(name),
            (None, None) => Ok(None),
        }
    }

    /// A command "in the website workspace" must not be carried out in another.
    pub(super) fn name_other_workspace(&mut self, said: &Sentence) -> MaybeReply {
        let words = said.bare.as_slice();
        let start = words.len() - grammar::trailing("place_qualifier", words);
        if start == 0 || ["switch", "switch_bare", "switch_back"].iter().any(|rule| said.is(rule)) {
            return Ok(None);
        }
        for start in start..words.len() {
            let Some(matched) =
                grammar::matches("place_qualifier", &words[start..]).into_iter().next()
            else {
                continue;
            };
            if let [other] = self.named(matched.slot("name", &words[start..]))?.as_slice()
                && other.name != self.workspace.name
            {
                self.intent = "switch_workspace";
                let name = spoken::brief(&other.name);
                return Ok(Some(format!("That is another workspace. Say switch to {name} first.")));
            }
        }
        Ok(None)
    }

    /// `None` if no workspace has that name. Switching never makes one.
    pub(super) fn switch_to(&mut self, name: &[Word]) -> MaybeReply {
        self.intent = "switch_workspace";
        let workspace = match <[_; 1]>::try_from(self.named(name)?) {
            Ok([workspace]) => workspace,
            Err(none) if none.is_empty() => return Ok(None),
            Err(several) => {
                let question = format!("Do you mean {}?", spoken::series(&names(&several), "or"));
                return Ok(Some(self.ask_workspace(question)));
            }
        };
        let left = std::mem::replace(&mut self.workspace, workspace);
        let switched = Some(self.workspace.name.clone());
        self.state = State {
            host: self.state.host,
            switched,
            previous: Some(left.name),
            ..State::default()
        };
        let todos = self.workspace.todos;
        let name = spoken::brief(&self.workspace.name);
        let open = todos.ready + todos.blocked + todos.claimed;
        Ok(Some(format!("Switched to {name}. It has {}.", spoken::count(open, "open task"))))
    }

    fn ask_workspace(&mut self, question: String) -> String {
        self.ask(Draft::new(Verb::Describe), Awaiting::Workspace, question)
    }

    fn known(&self) -> Result<Vec<Workspace>> {
        Ok(self.client.run(&WorkspaceList { limit: Some(MAX_KNOWN), ..Default::default() })?.items)
    }

    /// The workspaces that answer best to `name`.
    fn named(&self, name: &[Word]) -> Result<Vec<Workspace>> {
        let name = grammar::before("workspace", grammar::after("the", name));
        let run_together = |words: &[Word]| words::joined(words).replace(' ', "");
        let terms = reference::terms(name);
        let likeness = |workspace: &Workspace| {
            if run_together(&words::split(&workspace.name)) == run_together(name) {
                Likeness::Whole
            } else {
                reference::likeness(&terms, &workspace.name).min(Likeness::Exact)
            }
        };
        let mut known = self.known()?;
        // It may lie beyond the list's first page. One that does not exist comes with a warning.
        let exact = self.client.run(&WorkspaceGet { workspace: Some(words::joined(name)) });
        let is_new =
            |it: &Workspace| it.warnings.is_empty() && known.iter().all(|k| k.name != it.name);
        let exact = exact.ok().filter(is_new);
        known.extend(exact);
        let best = known.iter().map(likeness).max().unwrap_or(Likeness::None).max(Likeness::Near);
        known.retain(|workspace| likeness(workspace) == best);
        Ok(known)
    }

    fn say_others(&self, known: &[Workspace]) -> String {
        let others: Vec<_> =
            known.iter().filter(|it| it.name != self.workspace.name).cloned().collect();
        if others.is_empty() {
            "There is no other workspace.".to_owned()
        } else {
            format!("You can switch to {}.", spoken::series(&names(&others), "or"))
        }
    }
}

fn names(workspaces: &[Workspace]) -> Vec<String> {
    let mut names: Vec<_> =
        workspaces.iter().take(MAX_SPOKEN).map(|it| spoken::brief(&it.name)).collect();
    if workspaces.len() > MAX_SPOKEN {
        names.push(spoken::count((workspaces.len() - MAX_SPOKEN) as u64, "other"));
    }
    names
}
