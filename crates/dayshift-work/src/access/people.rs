//! Keeping a person's sessions and API tokens from outlasting their roles at the identity provider.
//!
//! The provider tells us nothing unasked, so its last word on each person is kept.

use dayshift_api::Result;
use dayshift_api::access::{MemberRevoke, Revocation};
use dayshift_store::{Json, Tx, params};
use jiff::Timestamp;

use super::credential::Session;
use super::{members, tokens};
use crate::call::{Call, Run};
use crate::caller::{Caller, Person, Who};
use crate::service::Service;
use crate::transaction::rewind;
use crate::workspace::{Locator, Workspace};

impl Service {
    /// Notes what the identity provider granted `caller` at `issued`, unless it has spoken since.
    ///
    /// Their API tokens can then do no more than they can, and any session that holds more is ended.
    pub fn note_grants(&self, caller: &Caller, issued: Timestamp) -> Result<()> {
        let Who::Person(person) = &caller.who else { return Ok(()) };
        let now = self.settings.clock.now();
        let is_in_step = issued <= now;
        let issued = issued.min(now);
        let sql = "SELECT person, issued FROM people WHERE id = ?1";
        let known: Option<(Json<Person>, Timestamp)> =
            self.database.query_without_tx(sql, &params![person.id])?;
        // A word stamped by a clock that ran ahead would otherwise stay the last.
        let horizon = now.as_millisecond() + rewind::TOLERANCE_MS;
        if is_in_step && known.as_ref().is_some_and(|(_, at)| at.as_millisecond() > horizon) {
            let tx = self.database.write()?;
            let sql = "UPDATE people SET issued = ?2 WHERE id = ?1 AND issued > ?3";
            tx.execute(sql, &params![person.id, now, horizon])?;
            tx.commit()?;
        }
        // Some providers give an address to a browser alone, and `member_revoke` looks for it here.
        let last_email = known.as_ref().and_then(|(Json(then), _)| then.email.clone());
        let person = &Person { email: person.email.clone().or(last_email), ..person.clone() };
        if known.as_ref().is_some_and(|(Json(then), at)| then == person && *at >= issued) {
            return Ok(());
        }
        let Some(tx) = self.database.write_if_present()? else { return Ok(()) };
        if save(&tx, person, issued)? && known.is_none_or(|(Json(then), _)| !person.covers(&then)) {
            end_sessions(&tx, |holder| holder.id == person.id && !person.covers(holder))?;
        }
        tx.commit()
    }
}

/// Says whether it is the latest.
pub(super) fn save(tx: &Tx, person: &Person, issued: Timestamp) -> Result<bool> {
    let sql = "INSERT INTO people (id, person, issued) VALUES (?1, ?2, ?3)
               ON CONFLICT (id) DO UPDATE SET person = ?2, issued = ?3 WHERE people.issued <= ?3";
    Ok(tx.execute(sql, &params![person.id, Json(person), issued])? > 0)
}

/// Ends the sessions of the chosen people, and gives each one's holder and expiry.
pub(super) fn end_sessions(
    tx: &Tx,
    is_chosen: impl Fn(&Person) -> bool,
) -> Result<Vec<(Person, Timestamp)>> {
    let sessions: Vec<(String, Json<Option<Session>>, Timestamp)> =
        tx.all("SELECT digest, caller, expires FROM sessions", &[])?;
    let mut ended = Vec::new();
    for (digest, Json(session), expires) in sessions {
        if let Some(Session { who: Who::Person(holder), .. }) = session
            && is_chosen(&holder)
        {
            tx.execute("DELETE FROM sessions WHERE digest = ?1", &params![digest])?;
            ended.push((holder, expires));
        }
    }
    Ok(ended)
}

impl Run for MemberRevoke {
    fn run(self, call: &mut Call<'_>) -> Result<Revocation> {
        call.reaches_deleted = true;
        call.may_revoke_everywhere()?;
        let member = members::key(&self.member)?;
        let mut done = Revocation { member, ..Revocation::default() };
        let revoked = call.service.database.write_locked_if_present(|tx| {
            let mut done = done.clone();
            revoke(tx, call, &mut done).map(|()| done)
        })?;
        if let Some((tx, revoked)) = revoked {
            done = revoked;
            call.commit(tx)?;
        }
        if done.ended_sessions == 0 && done.revoked_tokens.is_empty() {
            call.warnings.add(
                "No session or token of theirs was found. If the identity provider verifies no \
                 address for them, give the id that the history shows as actor_id",
            );
        }
        Ok(Revocation { warnings: call.take_warnings(), ..done })
    }
}

fn revoke(tx: &Tx, call: &mut Call<'_>, done: &mut Revocation) -> Result<()> {
    tx.lock_catalog()?;
    let sql = "SELECT DISTINCT holder FROM members WHERE member = ?1 AND holder IS NOT NULL";
    let holders: Vec<String> = tx.all(sql, &params![done.member])?;
    let member = Some(done.member.as_str());
    let is_named = |person: &Person| {
        person.member_keys().contains(&member)
            || person.login.as_deref() == member
            || holders.contains(&person.id)
    };
    let seen: Vec<Json<Person>> = tx.all("SELECT person FROM people", &[])?;
    let mut named = Vec::from_iter(seen.into_iter().map(|Json(it)| it).filter(is_named));
    // Some providers give an address to a browser alone, so the others are found by their id.
    let ended = end_sessions(tx, |it| is_named(it) || named.iter().any(|one| one.id == it.id))?;
    done.ended_sessions = ended.iter().filter(|(_, expires)| call.now < *expires).count() as u64;
    named.extend(ended.into_iter().map(|(holder, _)| holder));
    let mut keys = vec![done.member.clone()];
    keys.extend(holders);
    for person in named {
        if !keys.contains(&person.id) {
            keys.push(person.id.clone());
        }
        // An access token that they still hold must not make API tokens that outlast it.
        let workspaces = Default::default();
        save(tx, &Person { everywhere: None, workspaces, revoked: true, ..person }, call.now)?;
    }
    for key in keys {
        let sql = "SELECT name FROM workspaces WHERE id IN (SELECT workspace FROM api_tokens
                   WHERE ?1 IN (maker_id, maker_subject, maker_email)) ORDER BY id";
        for name in tx.all::<String>(sql, &params![key])? {
            let locked = Workspace::lock_or_create(tx, &Locator::Name(name.clone()), call)?;
            let mut work = call.begin(tx, locked)?;
            let revoked = tokens::revoke_made_by(&mut work, &key, None)?;
            done.revoked_tokens.extend(revoked.iter().map(|id| format!("{name}/{id}")));
            work.flush()?;
        }
    }
    Ok(())
}
