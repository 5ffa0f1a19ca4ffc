//! What the program tells the UI about its surroundings.

use std::fmt;
use std::sync::Arc;

use dayshift_api::{Cancellation, Result};
use dayshift_views::import::{Account, FileImport};

use crate::notify::Notifier;

/// What a person needs in order to approve a sign-in in a browser.
#[derive(Clone, Debug)]
pub struct SignInPrompt {
    /// The page to open.
    pub url: String,
    /// What to type there.
    pub code: String,
    /// What they should know first, as a sentence with no full stop.
    pub caution: Option<String>,
}

/// Signs in, and meanwhile shows a prompt.
pub(crate) type SignIn = dyn Fn(&dyn Fn(SignInPrompt), &Cancellation) -> Result<()> + Send + Sync;

/// Imports and exports. They are no operations, so the program lends them.
pub trait Files: Send + Sync {
    /// Imports into `workspace`, or tells what that would do.
    fn import(&self, workspace: &str, import: &FileImport) -> Result<Account>;

    /// Writes a new file in the format that its name ends in, and says how many TODOs it holds.
    fn export(&self, workspace: &str, path: &str) -> Result<u64>;
}

/// How the UI starts.
#[derive(Clone)]
pub struct Options {
    pub(crate) workspace: String,
    pub(crate) colour: bool,
    pub(crate) editor: String,
    pub(crate) clocks: Option<String>,
    pub(crate) notifier: Notifier,
    pub(crate) server: Option<(String, Arc<SignIn>)>,
    pub(crate) files: Option<Arc<dyn Files>>,
}

impl Options {
    /// Opens on `workspace`, with the settings that `variable` gives by their names in the
    /// environment: `NO_COLOR`, `VISUAL`, `EDITOR`, `DAYSHIFT_CLOCKS`, `DAYSHIFT_NOTIFY`, and those
    /// that tell what kind of terminal and desktop there is.
    pub fn new(workspace: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let variable = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
        let usual_editor = if cfg!(windows) { "notepad" } else { "vi" };
        Ok(Self {
            workspace: workspace.to_owned(),
            colour: variable("NO_COLOR").is_none(),
            editor: variable("VISUAL").or(variable("EDITOR")).unwrap_or(usual_editor.to_owned()),
            clocks: variable("DAYSHIFT_CLOCKS"),
            notifier: Notifier::choose(&variable)?,
            server: None,
            files: None,
        })
    }

    /// Offers imports and exports, which `files` carries out.
    #[must_use]
    pub fn with_files(self, files: impl Files + 'static) -> Self {
        Self { files: Some(Arc::new(files)), ..self }
    }

    /// Says that the client talks to the server at `url`.
    ///
    /// After a call is refused as `UNAUTHORIZED`, `sign_in` runs on a thread of its own. It passes
    /// what to show to its first argument, and ends with its second.
    #[must_use]
    pub fn on_server(
        self,
        url: &str,
        sign_in: impl Fn(&dyn Fn(SignInPrompt), &Cancellation) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { server: Some((url.to_owned(), Arc::new(sign_in))), ..self }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").field("workspace", &self.workspace).finish_non_exhaustive()
    }
}
