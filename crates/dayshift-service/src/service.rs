//! The one path that every call takes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use dayshift_api::{Answer, Cancellation, Client, Code, Error, Result};
use dayshift_time::text::quoted;
use serde_json::Value;

use crate::arguments::Shape;
use crate::call::Call;
use crate::db::Database;
use crate::limit::Limits;
use crate::time::TimeData;
use crate::triage::Background;
use crate::work::retry::{NextSweep, Retry};
use crate::{Caller, Entry, OPERATIONS, Settings, suggest};

/// Carries out operations. Making one opens no file or socket: each part waits for its first use.
#[derive(Debug)]
pub struct Service {
    pub(crate) settings: Settings,
    pub(crate) time: TimeData,
    pub(crate) database: Database,
    pub(crate) triage: Background,
    pub(crate) next_sweep: NextSweep,
    #[cfg(feature = "embeddings")]
    pub(crate) model: crate::similar::Cache,
    pub(crate) limiter: Option<Limits>,
    shapes: Vec<OnceLock<Shape>>,
}

impl Service {
    /// A service with these settings.
    pub fn new(settings: Settings) -> Self {
        Self {
            time: TimeData::new(&settings),
            database: Database::new(&settings),
            triage: Background::default(),
            next_sweep: NextSweep::default(),
            #[cfg(feature = "embeddings")]
            model: crate::similar::Cache::default(),
            limiter: settings.rate_limit.map(|limit| Limits::new(limit, settings.redis.clone())),
            shapes: OPERATIONS.iter().map(|_| OnceLock::new()).collect(),
            settings,
        }
    }

    /// Calls the operation `name`. One that waits answers early once `cancellation` is set.
    pub fn call(
        &self,
        caller: &Caller,
        name: &str,
        arguments: Value,
        cancellation: &Cancellation,
    ) -> Result<Answer> {
        self.spend_a_call(caller)?;
        let mut known = OPERATIONS.iter().zip(&self.shapes);
        let (entry, shape) =
            known.find(|(entry, _)| entry.spec.name == name).ok_or_else(|| unknown(name))?;
        self.run(entry, shape, caller, arguments, cancellation)
    }

    /// Whether the database, if there is one, can be read. It creates nothing.
    pub fn check_storage(&self) -> Result<()> {
        match self.settings.storage {
            Some(_) => self.database.read().map(drop),
            None => Ok(()),
        }
    }

    fn run(
        &self,
        entry: &Entry,
        shape: &OnceLock<Shape>,
        caller: &Caller,
        mut arguments: Value,
        cancellation: &Cancellation,
    ) -> Result<Answer> {
        let name = entry.spec.name;
        let needed = entry.spec.role;
        if caller.role < needed {
            return Err(Error::new(Code::Forbidden, format!("{name} needs the {needed} role")));
        }
        if !entry.spec.is_time() {
            self.triage.wake();
        }
        catch_unwind(AssertUnwindSafe(|| {
            shape
                .get_or_init(|| Shape::of(&entry.input_schema()))
                .coerce_arguments(&mut arguments)?;
            let retry = Retry::of(caller, &entry.spec, &arguments);
            let mut call = Call { needs: needed, retry, ..Call::new(self, caller, cancellation) };
            let outcome = (entry.run)(arguments, &mut call);
            let used_invitation = call.used_invitation.get();
            let answer = call.conclude(outcome);
            if used_invitation {
                // The call may only have read. If this fails, as on a full disk, the next one tries.
                let _ = self.link_identity(caller);
            }
            answer
        }))
        .unwrap_or_else(|_| {
            Err(Error::new(
                Code::InternalError,
                format!("{name} failed because of a bug in Dayshift"),
            )
            .with_hint("The server's standard error has the details. Other calls still work"))
        })
    }
}

fn unknown(name: &str) -> Error {
    let error = Error::new(Code::NotFound, format!("There is no operation {}", quoted(name)));
    match suggest::nearest(name, OPERATIONS.iter().map(|entry| entry.spec.name)) {
        Some(nearest) => error.with_hint(format!("Did you mean {nearest}?")),
        None => error,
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
    fn call_until(
        &self,
        name: &str,
        arguments: Value,
        cancellation: &Cancellation,
    ) -> Result<Answer> {
        self.service.call(&self.caller, name, arguments, cancellation)
    }
}

#[cfg(test)]
mod tests {
    use dayshift_api::{Effect, Operation, Role, Spec};
    use serde_json::json;

    use super::*;
    use crate::RateLimit;
    use crate::operations::Run;
    use crate::testing::Fixture;

    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Faulty {}

    impl Operation for Faulty {
        type Output = Self;
        const SPEC: Spec = Spec::command("faulty").changes(Effect::Writes, Role::Member);
    }

    impl Run for Faulty {
        fn run(self, _: &mut Call<'_>) -> Result<Self> {
            panic!("a bug")
        }
    }

    fn run_faulty(service: &Service, role: Role) -> Error {
        let entry = Entry::of::<Faulty>();
        let caller = Caller::new("a", role);
        service
            .run(&entry, &OnceLock::new(), &caller, json!({}), &Cancellation::default())
            .unwrap_err()
    }

    #[test]
    fn a_panic_is_an_internal_error_and_the_next_call_works() {
        let fixture = Fixture::new();
        assert_eq!(run_faulty(&fixture.service, Role::Member).code, Code::InternalError);
        assert_eq!(fixture.ok("echo", json!({"text": "a"})), json!({"text": "a"}));
    }

    #[test]
    fn too_low_a_role_is_refused_before_anything_runs() {
        assert_eq!(run_faulty(&Fixture::new().service, Role::Viewer).code, Code::Forbidden);
    }

    #[test]
    fn an_unknown_operation_is_named_with_its_nearest() {
        let hint = |name| Fixture::new().err(name, json!({})).hint;
        assert_eq!(hint("get_curent_time").unwrap(), "Did you mean get_current_time?");
        assert_eq!(hint("zzz"), None);
    }

    #[test]
    fn the_hundred_and_first_call_in_a_minute_is_refused() {
        let fixture = Fixture::with(|settings| settings.rate_limit = Some(RateLimit::default()));
        for _ in 0..100 {
            fixture.ok("echo", json!({"text": ""}));
        }
        assert_eq!(fixture.err("echo", json!({"text": ""})).code, Code::RateLimitExceeded);
    }
}
