//! Telling callers who they are.

use dayshift_api::access::{Identity, IdentityKind, Whoami};
use dayshift_api::{Code, Moment, Result};

use crate::call::{Call, Run};
use crate::caller::Who;

impl Run for Whoami {
    fn run(self, call: &mut Call<'_>) -> Result<Identity> {
        call.reaches_deleted = true;
        let caller = call.caller;
        let asked = call.locate_by_name(self.workspace.as_deref())?;
        let found = call.read(self.workspace.as_deref(), |work, call| {
            Ok((work.workspace.name.clone(), call.role_in(work)?))
        });
        let (workspace, role) = match found {
            Ok(Some(found)) => found,
            Ok(None) => (asked.name(), caller.granted_in_new(&asked)),
            Err(error) if error.code == Code::Forbidden => (asked.name(), None),
            Err(error) => return Err(error),
        };
        let (kind, email) = match &caller.who {
            Who::Owner => (IdentityKind::Owner, None),
            Who::Person(person) => (IdentityKind::Person, person.email.clone()),
            Who::Token(_) => (IdentityKind::Token, None),
        };
        let zone = call.service.time.default_zone().0.rules();
        Ok(Identity {
            name: caller.name().to_owned(),
            id: caller.identity().unwrap_or_else(|| "owner".to_owned()),
            kind,
            email,
            workspace,
            role,
            expires: caller
                .expires
                .map(|end| Moment::in_seconds(&end.to_zoned_datetime(zone.clone()))),
        })
    }
}
