//! Giving people a role in a workspace, and taking it away.

use dayshift_api::access::{Member, MemberList, MemberRemove, MemberSet, Removal};
use dayshift_api::work::{EventKind, Page};
use dayshift_api::{Code, Error, Result, Role, comma_separated};
use dayshift_store::{Columns, params, record};
use dayshift_time::text::quoted;
use jiff::Timestamp;

use super::{holders, tokens};
use crate::call::{Call, Run};
use crate::caller::{as_email, is_id};
use crate::rank::Rank;
use crate::transaction::{Work, page};

static COLUMNS: Columns = Columns::of::<Row>();

record! {
    /// What is shown of a row of `members`.
    struct Row {
        member: String,
        role: Rank,
        changed_by: String,
        changed_at: Timestamp,
    }
}

impl Run for MemberList {
    fn run(self, call: &mut Call<'_>) -> Result<Page<Member>> {
        call.reaches_deleted = true;
        let limit = page::size(self.limit, 100);
        let after = self.cursor.unwrap_or_default();
        let page = call.read(self.workspace.as_deref(), |work, _| {
            let sql = "SELECT COUNT(*) FROM members WHERE workspace = ?1";
            let total: i64 = work.tx.one(sql, &params![work.id()])?;
            let sql = format!("SELECT {COLUMNS} FROM members WHERE workspace = ?1 AND member > ?2 ORDER BY member LIMIT ?3");
            let rows: Vec<Row> = work.tx.all(&sql, &params![work.id(), after, limit as i64 + 1])?;
            let rows = rows.into_iter().map(|row| (row.member.clone(), view(work, row)));
            Ok(page::of(rows, limit, total.unsigned_abs()))
        })?;
        Ok(page.unwrap_or_default())
    }
}

impl Run for MemberSet {
    fn run(self, call: &mut Call<'_>) -> Result<Member> {
        call.may_grant()?;
        let member = key(&self.member)?;
        let role = self.role;
        if as_email(&member).is_none() && !is_id(&member) {
            call.warnings.add(format!(
                "{} is no email address, so it is taken as a subject at the identity provider",
                quoted(&member)
            ));
        }
        call.write(self.workspace.as_deref(), |work, call| {
            work.warn_if_new(call);
            // An id also means each row that its person holds under an address or a login.
            let sql = "SELECT member, role, holder FROM members
                       WHERE workspace = ?1 AND (member = ?2 OR holder = ?2) ORDER BY member";
            let rows: Vec<(String, Rank, Option<String>)> =
                work.tx.all(sql, &params![work.id(), member])?;
            if rows.is_empty() {
                change(work, call, &member, None, None, role)?;
            }
            for (listed, Rank(from), holder) in &rows {
                if let Some(holder) = holder.as_ref().filter(|it| **it != member && *from <= role) {
                    holders::check_not_reassigned(work.tx, &member, holder, role)?;
                }
                if *from != role {
                    change(work, call, listed, holder.as_deref(), Some(*from), role)?;
                }
            }
            let sql = format!("SELECT {COLUMNS} FROM members WHERE workspace = ?1 AND (member = ?2 OR holder = ?2) ORDER BY member LIMIT 1");
            let row: Row = work.tx.one(&sql, &params![work.id(), member])?;
            Ok(Member { warnings: call.take_warnings(), ..view(work, row) })
        })
    }
}

fn change(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    member: &str,
    holder: Option<&str>,
    from: Option<Role>,
    role: Role,
) -> Result<()> {
    let sql = "INSERT INTO members (workspace, member, role, changed_by, changed_at)
               VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (workspace, member)
               DO UPDATE SET role = ?3, changed_by = ?4, changed_at = ?5";
    work.tx.execute(sql, &params![work.id(), member, Rank(role), work.actor, work.now])?;
    work.emit(EventKind::MemberSet { role: Some(role), from }, "member", member);
    if from > Some(role) {
        keep_an_admin(work, call)?;
        let revoked = tokens::revoke_made_by(work, holder.unwrap_or(member), Some(role))?;
        if !revoked.is_empty() {
            call.warnings
                .add(format!("Their tokens above it are revoked: {}", comma_separated(&revoked)));
        }
    }
    Ok(())
}

impl Run for MemberRemove {
    fn run(self, call: &mut Call<'_>) -> Result<Removal> {
        call.reaches_deleted = true;
        call.may_grant()?;
        let member = key(&self.member)?;
        let missing = || {
            Error::new(Code::NotFound, format!("{} is not a member here", quoted(&member)))
                .with_field("member")
                .with_hint("member_list shows them. A role from the identity provider ends there")
        };
        let removal = call.change(self.workspace.as_deref(), |work, call| {
            let sql = "DELETE FROM members WHERE workspace = ?1 AND (member = ?2 OR holder = ?2)
                       RETURNING role, holder";
            let removed: Vec<(Rank, Option<String>)> =
                work.tx.all(sql, &params![work.id(), member])?;
            let held = removed.iter().map(|(Rank(role), _)| *role).max();
            if let Some(role) = held {
                keep_an_admin(work, call)?;
                work.emit(EventKind::MemberRemoved { from: Some(role) }, "member", &member);
            }
            let holder = removed.into_iter().find_map(|(_, holder)| holder);
            let maker = holder.as_ref().unwrap_or(&member);
            let revoked_tokens = tokens::revoke_made_by(work, maker, None)?;
            match (held, revoked_tokens.is_empty()) {
                (None, true) => return Err(missing()),
                (None, false) => call.warnings.add(
                    "They were not listed, so only their tokens are revoked. \
                     A role from the identity provider must be taken away there",
                ),
                (Some(_), _) => {}
            }
            Ok(Removal { member: member.clone(), revoked_tokens, warnings: call.take_warnings() })
        })?;
        removal.ok_or_else(missing)
    }
}

/// Stops the only known admin from locking themselves out.
fn keep_an_admin(work: &Work<'_>, call: &Call<'_>) -> Result<()> {
    let sql = "SELECT EXISTS (SELECT 1 FROM members WHERE workspace = ?1 AND role = ?2)";
    if call.caller.granted(&work.workspace.name) == Some(Role::Admin)
        || work.tx.one::<bool>(sql, &params![work.id(), Rank(Role::Admin)])?
    {
        return Ok(());
    }
    Err(Error::invalid("member", "You are this workspace's last admin")
        .with_hint("Make someone else an admin first"))
}

/// A member as the table names them. `Ada <ada@example.com>` and `mailto:` are as people paste.
pub(super) fn key(given: &str) -> Result<String> {
    let text = given.trim();
    let bracketed = text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
    let address = bracketed.map_or(text, |(_, address)| address).trim_start_matches("mailto:");
    match as_email(address) {
        Some(email) => Ok(email),
        None if text.is_empty() || text.contains(|c: char| c.is_control() || " ,".contains(c)) => {
            Err(Error::invalid("member", format!("{} names no one person", quoted(given)))
                .with_hint("Give one email address, or the id that `dayshift whoami` shows them"))
        }
        None => Ok(text.to_owned()),
    }
}

fn view(work: &Work<'_>, row: Row) -> Member {
    let Row { member, role: Rank(role), changed_by, changed_at } = row;
    Member { member, role, changed_by, changed_at: work.moment(changed_at), warnings: Vec::new() }
}
