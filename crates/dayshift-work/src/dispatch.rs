//! The one path that every call takes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use dayshift_api::work::Agent;
use dayshift_api::{Cancellation, Client, Code, Error, Invocation, Output, Result, RunsOn};
use dayshift_store::Database;
use dayshift_timetools::TimeTools;

use crate::Settings;
use crate::call::Call;
use crate::call::retry::Retry;
use crate::caller::{Caller, one_line};
use crate::service::Service;
use crate::transaction::key_table::NextSweep;
use crate::upkeep::AllItems;
use crate::watch::Watch;

impl Service {
    /// A service with these settings.
    pub fn new(settings: Settings) -> Self {
        let watch = Arc::new(Watch::default());
        Self {
            time: TimeTools::new(settings.time.clone()),
            database: Database::new(&settings.store_options(), watch.clone()),
            watch,
            upkeep: &AllItems,
            next_sweep: NextSweep::default(),
            #[cfg(feature = "embeddings")]
            model: crate::similar::ModelFolder::new(settings.model_folder.clone()),
            settings,
        }
    }

    /// Carries out an operation. One that waits answers early once `cancellation` is set.
    pub fn invoke(
        &self,
        caller: &Caller,
        invocation: Invocation,
        cancellation: &Cancellation,
    ) -> Result<Output> {
        let entry = invocation.entry();
        let name = entry.spec.name;
        let needed = entry.spec.role;
        if caller.role < needed {
            return Err(Error::new(Code::Forbidden, format!("{name} needs the {needed} role")));
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| match entry.runs_on {
            RunsOn::Caller => self.time.invoke(invocation, self.settings.clock.now()),
            RunsOn::Store => self.invoke_work(caller, invocation, cancellation),
        }));
        outcome.unwrap_or_else(|_| {
            let message = format!("{name} failed because of a bug in Dayshift");
            Err(Error::new(Code::InternalError, message)
                .with_hint("The server's standard error has the details. Other calls still work"))
        })
    }

    fn invoke_work(
        &self,
        caller: &Caller,
        mut invocation: Invocation,
        cancellation: &Cancellation,
    ) -> Result<Output> {
        if let Some(runner) = &self.settings.runner {
            runner.wake();
        }
        let mut call = Call::new(self, caller, cancellation);
        call.agent = invocation.agent.take().and_then(|Agent { name, connection }| {
            Some(Agent {
                name: one_line(&name)?,
                connection: connection.as_deref().and_then(one_line),
            })
        });
        call.head = std::mem::take(&mut invocation.head);
        call.needs = invocation.entry().spec.role;
        call.retry = Retry::of(caller, &invocation)?;
        let outcome = dayshift_api::dispatch_work(invocation, &mut call);
        let used_invitation = call.used_invitation.get();
        let output = call.conclude(outcome);
        if used_invitation {
            // The call may only have read. If this fails, as on a full disk, the next one tries.
            if let Err(error) = self.link_identity(caller) {
                tracing::warn!(error = error.message, "An accepted invitation was not saved");
            }
        }
        // A database that has just failed to answer is not waited for again.
        let is_down = output.as_ref().is_err_and(|error| error.code == Code::Unavailable);
        if let Some(runner) = self.settings.runner.as_ref().filter(|_| !is_down) {
            runner.after_call();
        }
        output
    }
}

/// A [`Client`] of a service in this process.
#[derive(Clone, Debug)]
pub struct LocalClient {
    service: Arc<Service>,
    caller: Caller,
}

impl LocalClient {
    /// A client whose calls are `caller`'s.
    pub fn new(service: Arc<Service>, caller: Caller) -> Self {
        Self { service, caller }
    }
}

impl Client for LocalClient {
    fn invoke(&self, invocation: Invocation, cancellation: &Cancellation) -> Result<Output> {
        self.service.invoke(&self.caller, invocation, cancellation)
    }
}

#[cfg(test)]
mod tests {
    use dayshift_api::Role;
    use serde_json::json;

    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_panic_is_an_internal_error_and_the_next_call_works() {
        let fixture = Fixture::with(|settings| settings.time.host_timezone = || panic!("a bug"));
        assert_eq!(fixture.err("get_current_time", json!({})).code, Code::InternalError);
        assert_eq!(fixture.ok("echo", json!({"text": "a"})), json!({"text": "a"}));
    }

    #[test]
    fn too_low_a_role_is_refused_before_anything_runs() {
        let viewer = LocalClient::new(Fixture::new().service, Caller::new("a", Role::Viewer));
        assert_eq!(viewer.call("todo_create", json!(7)).unwrap_err().code, Code::Forbidden);
    }

    #[test]
    fn an_unknown_operation_is_named_with_its_nearest() {
        let hint = |name| Fixture::new().err(name, json!({})).hint;
        assert_eq!(hint("get_curent_time").unwrap(), "Did you mean get_current_time?");
        assert_eq!(hint("zzz"), None);
    }
}
