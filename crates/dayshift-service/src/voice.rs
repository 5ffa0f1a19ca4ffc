//! `voice_turn`, which is the dialogue with a client that acts as the same caller.
//!
//! Its tests are in `dayshift-dialogue`.

use dayshift_api::voice::{VoiceReply, VoiceTurn};
use dayshift_api::{Answer, Cancellation, Client, Result};
use serde_json::Value;

use crate::call::Call;
use crate::operations::Run;
use crate::{Caller, Service};

impl Run for VoiceTurn {
    fn run(self, call: &mut Call<'_>) -> Result<VoiceReply> {
        // A spoken switch must not get round the check on the workspace that was named.
        call.read(self.workspace.as_deref(), |_, _| Ok(()))?;
        // The turn has been counted, and each change carries a key of its own.
        let mut caller = call.caller.clone();
        caller.rate_limited = false;
        caller.request_key = None;
        dayshift_dialogue::turn(&Within { service: call.service, caller }, &self)
    }
}

/// A client for the calls that one call makes.
struct Within<'a> {
    service: &'a Service,
    caller: Caller,
}

impl Client for Within<'_> {
    fn call_until(&self, name: &str, arguments: Value, stop: &Cancellation) -> Result<Answer> {
        self.service.call(&self.caller, name, arguments, stop)
    }
}
