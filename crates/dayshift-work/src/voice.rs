//! `voice_turn`, which is the dialogue with a client that acts as the same caller.
//!
//! Its tests are in `dayshift-dialogue`.

use dayshift_api::voice::{VoiceReply, VoiceTurn};
use dayshift_api::{Cancellation, Client, Code, Error, Invocation, Output, Result};

use crate::call::{Call, Run};
use crate::caller::Caller;
use crate::service::Service;

impl Run for VoiceTurn {
    fn run(self, call: &mut Call<'_>) -> Result<VoiceReply> {
        // A spoken switch must not get round the check on the workspace that was named.
        call.read(self.workspace.as_deref(), |_, _| Ok(()))?;
        // Each change carries a key of its own.
        let mut caller = call.caller.clone();
        caller.request_key = None;
        let Some(dialogue) = call.service.settings.dialogue else {
            return Err(Error::new(Code::Unavailable, "This program has no voice dialogue"));
        };
        dialogue(&Within { service: call.service, caller }, &self)
    }
}

/// A client for the calls that one call makes.
struct Within<'a> {
    service: &'a Service,
    caller: Caller,
}

impl Client for Within<'_> {
    fn invoke(&self, invocation: Invocation, stop: &Cancellation) -> Result<Output> {
        self.service.invoke(&self.caller, invocation, stop)
    }
}
