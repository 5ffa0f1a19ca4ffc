//! Keeping a role with one person when their address or login passes to someone else.
//!
//! A member's row that names an address is an invitation. The first person to show that address
//! becomes its `holder`, and from then on it counts for their id alone.

use std::collections::BTreeSet;

use dayshift_api::{Error, Result, Role};
use dayshift_store::{Json, Tx, params};
use dayshift_time::text::quoted;
use jiff::{SignedDuration, Timestamp};

use super::credential::Session;
use super::people;
use crate::call::role;
use crate::caller::{Caller, Person, Who};
use crate::service::Service;

/// A login that has been unused for longer may well have a new owner.
const LOGIN_KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// How far back each workspace's history is searched for a name, since no index finds an actor.
const RECENT_EVENTS: i64 = 20_000;

impl Service {
    /// Ties to `caller`'s id whatever is still kept under their address or their login.
    pub fn link_identity(&self, caller: &Caller) -> Result<()> {
        let Who::Person(person) = &caller.who else { return Ok(()) };
        self.take_over_login(person, caller.name.as_deref())?;
        self.accept_invitations(person)
    }

    fn accept_invitations(&self, person: &Person) -> Result<()> {
        let Some(email) = &person.email else { return Ok(()) };
        let sql = "SELECT role FROM members WHERE member = ?1 AND holder IS NULL LIMIT 1";
        if self.database.query_without_tx::<i64>(sql, &params![email])?.is_none() {
            return Ok(());
        }
        let tx = self.database.write()?;
        let sql = "UPDATE members SET holder = ?2 WHERE member = ?1 AND holder IS NULL";
        tx.execute(sql, &params![email, person.id])?;
        tx.commit()
    }

    /// Schema 7 knew Okta's users by login. What it kept moves, once, to the first id that shows
    /// that login, so nothing is left for a later one. A role that was given to a login which
    /// nobody has used is an invitation, and does not age.
    fn take_over_login(&self, person: &Person, name: Option<&str>) -> Result<()> {
        let Some(former) = person.known_by_login() else { return Ok(()) };
        let [id, subject, _] = former.member_keys();
        let named = role::rows_of("?1", "?2", "NULL");
        let sql = format!(
            "SELECT (SELECT person FROM people WHERE id = ?1),
                 (SELECT issued FROM people WHERE id = ?1),
                 EXISTS (SELECT 1 FROM members WHERE {named})
                 OR EXISTS (SELECT 1 FROM api_tokens WHERE maker_id = ?1)"
        );
        let found: Option<(Option<Json<Person>>, Option<Timestamp>, bool)> =
            self.database.query_without_tx(&sql, &params![id, subject])?;
        let (seen, issued, has_rows) = found.unwrap_or_default();
        let seen = seen.zip(issued);
        let may_take_over = seen.as_ref().map_or(has_rows, |(Json(then), issued)| {
            !then.revoked && self.settings.clock.now().duration_since(*issued) <= LOGIN_KEPT_FOR
        });
        if !may_take_over {
            return Ok(());
        }
        if let Some((Json(then), _)) = &seen
            && let Some(tx) = self.database.read()?
            && is_someone_else(&tx, then, person, name)?
        {
            return Ok(());
        }

        let tx = self.database.write()?;
        // Two who take over at once must not each get a part.
        tx.lock_catalog()?;
        let sql = format!("UPDATE members SET holder = ?3 WHERE {named}");
        tx.execute(&sql, &params![id, subject, person.id])?;
        let sql = "UPDATE api_tokens SET maker_id = ?2, maker_subject = ?3 WHERE maker_id = ?1";
        tx.execute(sql, &params![id, person.id, person.subject])?;
        let sql = "UPDATE todos SET lease_owner = ?2
                   WHERE lease_expires IS NOT NULL AND lease_owner = ?1";
        tx.execute(sql, &params![id, person.id])?;
        tx.execute("DELETE FROM people WHERE id = ?1", &params![id])?;
        if let Some((Json(then), issued)) = seen {
            // Their API tokens stay within the grants that they last had.
            let Person { email, everywhere, workspaces, .. } = then;
            people::save(&tx, &Person { email, everywhere, workspaces, ..person.clone() }, issued)?;
        }
        people::end_sessions(&tx, |holder| holder.id == former.id)?;
        tx.commit()
    }
}

/// Whether what is stored of a login's user `then` plainly does not fit `person`, called `name`.
fn is_someone_else(tx: &Tx, then: &Person, person: &Person, name: Option<&str>) -> Result<bool> {
    // Some providers give an address to a browser alone.
    let known: Option<Json<Person>> =
        tx.first("SELECT person FROM people WHERE id = ?1", &params![person.id])?;
    let email = person.email.clone().or(known.and_then(|Json(known)| known.email));
    if then.email.as_ref().zip(email).is_some_and(|(old, new)| *old != new) {
        return Ok(true);
    }
    // Where a token has no name, its address or login stands in, which tells nothing more.
    let is_name = |text: &&str| !text.contains('@') && !text.eq_ignore_ascii_case(&then.subject);
    let Some(new) = name.filter(is_name).map(words) else { return Ok(false) };
    let stored = names_of(tx, &then.id)?;
    let old = Vec::from_iter(stored.iter().map(String::as_str).filter(is_name).map(words));
    Ok(!old.is_empty() && !old.iter().any(|old| old.is_subset(&new) || new.is_subset(old)))
}

fn words(name: &str) -> BTreeSet<String> {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// What the person `id` is called in their API tokens, their sessions and recent history.
fn names_of(tx: &Tx, id: &str) -> Result<Vec<String>> {
    let sql = "SELECT created_by FROM api_tokens WHERE maker_id = ?1
               UNION SELECT actor FROM workspaces CROSS JOIN events
                     WHERE events.workspace = workspaces.id AND number > last_event - ?2
                       AND actor_id = ?1";
    let mut names: Vec<String> = tx.all(sql, &params![id, RECENT_EVENTS])?;
    let sessions: Vec<Json<Option<Session>>> = tx.all("SELECT caller FROM sessions", &[])?;
    let is_theirs = |session: &Session| matches!(&session.who, Who::Person(it) if it.id == id);
    let theirs = sessions.into_iter().filter_map(|Json(session)| session).filter(is_theirs);
    names.extend(theirs.filter_map(|session| session.name));
    Ok(names)
}

/// Refuses to grant by an address or login whose row is held by someone other than its latest user,
/// whom an admin who names it is likely to mean.
pub(super) fn check_not_reassigned(tx: &Tx, member: &str, holder: &str, role: Role) -> Result<()> {
    let seen: Vec<Json<Person>> = tx.all("SELECT person FROM people ORDER BY issued DESC", &[])?;
    let mut users = seen.iter().filter(|Json(person)| {
        let by_login = person.known_by_login();
        person.email.as_deref() == Some(member)
            || by_login.is_some_and(|it| it.member_keys().contains(&Some(member)))
    });
    let Some(Json(newcomer)) = users.next().filter(|Json(person)| person.id != holder) else {
        return Ok(());
    };
    let message = format!(
        "The member {} is {holder}, but {} has that address or login now",
        quoted(member),
        newcomer.id
    );
    Err(Error::invalid("member", message).with_hint(format!(
        "Give the {role} role to one of those ids, or remove the member and invite them again"
    )))
}
