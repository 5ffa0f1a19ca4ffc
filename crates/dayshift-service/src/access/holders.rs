//! Keeping a role with one person when their address or login passes to someone else.
//!
//! A member's row that names an address is an invitation. The first person to show that address
//! becomes its `holder`, and from then on it counts for their id alone.

use dayshift_api::{Error, Result, Role};
use dayshift_time::text::quoted;
use jiff::{SignedDuration, Timestamp};

use super::caller::{Person, Who};
use super::{Caller, people};
use crate::Service;
use crate::db::{Json, Tx, params};

/// A login that has been unused for longer may well have a new owner.
const LOGIN_KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// A condition on `members` that keeps one person's rows. Each argument is SQL.
pub(super) fn rows_of(id: &str, subject: &str, email: &str) -> String {
    format!("(holder = {id} OR (holder IS NULL AND member IN ({id}, {subject}, {email})))")
}

impl Service {
    /// Ties to `caller`'s id whatever is still kept under their address or their login.
    pub fn link_identity(&self, caller: &Caller) -> Result<()> {
        let Who::Person(person) = &caller.who else { return Ok(()) };
        self.take_over_login(person)?;
        self.accept_invitations(person)
    }

    fn accept_invitations(&self, person: &Person) -> Result<()> {
        let Some(email) = &person.email else { return Ok(()) };
        let sql = "SELECT role FROM members WHERE member = ?1 AND holder IS NULL LIMIT 1";
        if self.database.glance::<i64>(sql, &params![email])?.is_none() {
            return Ok(());
        }
        let tx = self.database.write()?;
        let sql = "UPDATE members SET holder = ?2 WHERE member = ?1 AND holder IS NULL";
        tx.execute(sql, &params![email, person.id])?;
        tx.commit()
    }

    /// Schema 7 knew Okta's users by login. What it kept moves, once, to the first id that shows
    /// that login, so nothing is left for a later one.
    fn take_over_login(&self, person: &Person) -> Result<()> {
        let Some(former) = person.known_by_login() else { return Ok(()) };
        let [id, subject, _] = former.member_keys();
        let named = rows_of("?1", "?2", "NULL");
        let sql = format!(
            "SELECT (SELECT person FROM people WHERE id = ?1),
                 (SELECT issued FROM people WHERE id = ?1),
                 EXISTS (SELECT 1 FROM members WHERE {named})
                 OR EXISTS (SELECT 1 FROM api_tokens WHERE maker_id = ?1)"
        );
        let found: Option<(Option<Json<Person>>, Option<Timestamp>, bool)> =
            self.database.glance(&sql, &params![id, subject])?;
        let (seen, issued, has_rows) = found.unwrap_or_default();
        let seen = seen.zip(issued);
        let may_take_over = seen.as_ref().map_or(has_rows, |(Json(then), issued)| {
            !then.revoked && self.settings.clock.now().duration_since(*issued) <= LOGIN_KEPT_FOR
        });
        if !may_take_over {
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

/// Refuses to grant by an address whose row is held by someone other than its latest user, whom an
/// admin who names it is likely to mean.
pub(super) fn check_not_reassigned(tx: &Tx, member: &str, holder: &str, role: Role) -> Result<()> {
    let seen: Vec<Json<Person>> = tx.all("SELECT person FROM people ORDER BY issued DESC", &[])?;
    let mut users = seen.iter().filter(|Json(person)| person.email.as_deref() == Some(member));
    let Some(Json(newcomer)) = users.next().filter(|Json(person)| person.id != holder) else {
        return Ok(());
    };
    let message = format!(
        "The member {} is {holder}, but {} has that address now",
        quoted(member),
        newcomer.id
    );
    Err(Error::invalid("member", message).with_hint(format!(
        "Give the {role} role to one of those ids, or remove the member and invite the address again"
    )))
}
