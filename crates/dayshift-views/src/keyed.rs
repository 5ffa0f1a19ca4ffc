//! Making a form safe to send twice.

use std::fmt;

use dayshift_api::{Cancellation, Client, Invocation, Output, Result};

/// Calls under a form's key. The service answers a repeated write as it answered the first.
pub struct KeyedClient<'a> {
    /// What makes the calls.
    pub client: &'a dyn Client,
    /// Something unique to the form.
    pub key: Option<&'a str>,
}

impl Client for KeyedClient<'_> {
    fn invoke(&self, mut invocation: Invocation, until: &Cancellation) -> Result<Output> {
        invocation.request_key = self.key.map(str::to_owned);
        self.client.invoke(invocation, until)
    }
}

impl fmt::Debug for KeyedClient<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeyedClient").finish_non_exhaustive()
    }
}
