//! What the pages are told about the program that serves them.

/// What the program that serves the pages knows.
#[derive(Clone, Debug)]
pub struct Host {
    /// The workspace of an address that names none: a name, or a repository's path.
    pub workspace: String,
    /// Where clients reach the server, if that is not where the request was sent.
    pub public_url: Option<String>,
    /// Whether the person has a session to end.
    pub can_sign_out: bool,
    /// Whether the pages are in a window of their own, which has Ctrl+W and serves no MCP.
    pub is_desktop: bool,
}

impl Host {
    /// A server with no sign-in, whose default workspace is this one.
    pub fn new(workspace: impl Into<String>) -> Self {
        let workspace = workspace.into();
        Self { workspace, public_url: None, can_sign_out: false, is_desktop: false }
    }
}
