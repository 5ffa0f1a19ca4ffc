mod actions;
mod credentials;
mod deleted;
mod holders;
mod leases;
mod members;
mod people;
mod retries;
mod roles;
mod tokens;
mod walk;

use dayshift_api::{Client, Code, Result, Role};
use serde_json::{Value, json};

use crate::testing::Fixture;
use crate::{Caller, LocalClient};

const ISSUER: &str = "https://login.example.com";

/// Someone with a verified address and no grants.
fn person(name: &str) -> Caller {
    Caller::signed_in(ISSUER, &format!("sub-{name}"))
        .named(name)
        .with_verified_email(&format!("{name}@example.com"))
}

fn granted(name: &str, role: Role) -> Caller {
    person(name).with_role_in("default", role)
}

/// A fixture's calls, as another caller makes them.
struct By<'a>(&'a Fixture, Caller);

impl By<'_> {
    fn call(&self, name: &str, arguments: Value) -> Result<Value> {
        let answer =
            LocalClient::new(self.0.service.clone(), self.1.clone()).call(name, arguments)?;
        Ok(serde_json::from_str(&answer.json).unwrap())
    }

    #[track_caller]
    fn ok(&self, name: &str, arguments: Value) -> Value {
        self.call(name, arguments).unwrap()
    }

    #[track_caller]
    fn refuses(&self, name: &str, arguments: Value, code: Code, part: &str) {
        let error = self.call(name, arguments).unwrap_err();
        assert!(error.code == code && error.to_string().contains(part), "{error}");
    }

    fn role(&self, workspace: &str) -> Value {
        self.ok("whoami", json!({"workspace": workspace}))["role"].take()
    }

    fn with_key(&self, key: &str) -> Self {
        let mut caller = self.1.clone();
        caller.request_key = Some(key.to_owned());
        By(self.0, caller)
    }

    /// Makes a token, and gives its secret.
    #[track_caller]
    fn secret(&self, role: &str) -> String {
        let made = self.ok("token_create", json!({"name": "ci", "role": role}));
        made["secret"].as_str().unwrap().to_owned()
    }
}

impl Fixture {
    /// Makes `name` a member of the default workspace.
    fn invite(&self, name: &str, role: &str) -> By<'_> {
        self.ok("member_set", json!({"member": format!("{name}@example.com"), "role": role}));
        By(self, person(name))
    }

    #[track_caller]
    fn bearing(&self, secret: &str) -> By<'_> {
        By(self, self.service.authenticate(secret).unwrap())
    }

    fn turns_away(&self, secret: &str) -> Option<Code> {
        self.service.authenticate(secret).err().map(|error| error.code)
    }

    fn run_sql(&self, sql: &str) {
        let tx = self.service.database.write().unwrap();
        tx.batch(sql).unwrap();
        tx.commit().unwrap();
    }

    pub(crate) fn rows_in(&self, table: &str) -> i64 {
        let tx = self.service.database.write().unwrap();
        tx.one(&format!("SELECT COUNT(*) FROM {table}"), &[]).unwrap()
    }
}
