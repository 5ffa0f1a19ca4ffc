//! Members, API tokens and sessions: the operations on them, and turning a credential into a
//! [`Caller`](crate::Caller). What a caller may then do is decided in `call/role.rs`.

mod credential;
mod holders;
mod members;
mod people;
#[cfg(test)]
mod tests;
mod tokens;
mod whoami;

use crate::call::Call;
use crate::transaction::Work;

impl Work<'_> {
    /// Lest a slip in a name pass for access to the workspace that was meant.
    fn warn_if_new(&self, call: &mut Call<'_>) {
        if self.workspace.last_event == 0 {
            call.warnings.add(format!("The workspace {} is new", self.workspace.name));
        }
    }
}
