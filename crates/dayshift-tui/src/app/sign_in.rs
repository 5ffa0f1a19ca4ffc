//! Signing in on screen, once for each time that the server stops knowing the person.

use std::sync::Arc;

use dayshift_api::{Cancellation, Code, Error, Result};
use dayshift_views::Tone;

use super::{App, Effect, explain};
use crate::SignInPrompt;

#[derive(Default)]
pub(crate) enum SigningIn {
    #[default]
    NotNeeded,
    /// With the page and the code, once the identity server has given them.
    UnderWay(Arc<Cancellation>, Option<SignInPrompt>),
    /// It ended and no call has got through since, so the next try is up to the person.
    Tried,
}

impl SigningIn {
    pub(crate) const fn code(&self) -> Option<&SignInPrompt> {
        match self {
            Self::UnderWay(_, code) => code.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn give_up(&mut self) {
        if let Self::UnderWay(stop, _) = std::mem::replace(self, Self::Tried) {
            stop.cancel();
        }
    }

    /// Lets the next refusal start a sign-in by itself.
    pub(super) fn allow_another(&mut self) {
        if matches!(self, Self::Tried) {
            *self = Self::NotNeeded;
        }
    }

    fn is(&self, attempt: &Arc<Cancellation>) -> bool {
        matches!(self, Self::UnderWay(stop, _) if Arc::ptr_eq(stop, attempt))
    }
}

impl App {
    pub(super) fn sign_in_after(&mut self, error: &Error) {
        let is_first = matches!(self.signing_in, SigningIn::NotNeeded);
        if error.code == Code::Unauthorized && is_first && self.options.server.is_some() {
            self.sign_in();
        }
    }

    pub(super) fn sign_in(&mut self) {
        let stop = Arc::new(Cancellation::default());
        self.effects.push(Effect::SignIn(stop.clone()));
        self.signing_in = SigningIn::UnderWay(stop, None);
    }

    pub(crate) fn show_code(&mut self, attempt: Arc<Cancellation>, prompt: SignInPrompt) {
        if self.signing_in.is(&attempt) {
            self.signing_in = SigningIn::UnderWay(attempt, Some(prompt));
        }
    }

    pub(crate) fn signed_in(&mut self, attempt: &Arc<Cancellation>, outcome: Result<()>) {
        if !self.signing_in.is(attempt) {
            return;
        }
        self.signing_in = SigningIn::Tried;
        match outcome {
            Err(error) => self.show_message(explain(&error), Tone::Bad),
            Ok(()) => {
                self.visit.message = None;
                self.refresh();
                self.effects.push(Effect::Listen(self.visit.workspace.clone()));
            }
        }
    }
}
