//! Making, listing and revoking API tokens.

use dayshift_api::access::{NewToken, TOKEN_PREFIX, Token, TokenCreate, TokenList, TokenRevoke};
use dayshift_api::work::{EventKind, Page};
use dayshift_api::{Code, Error, Moment, Result, Role, TokenId};
use dayshift_store::{Columns, params, record};
use jiff::{SignedDuration, Timestamp};

use crate::call::{Call, Run};
use crate::caller::one_line;
use crate::rank::Rank;
use crate::secret;
use crate::transaction::{Work, page};

const DEFAULT_EXPIRY: &str = "in 30 days";
/// Room for "in 1 year" to mean the end of that day, after a leap day and a change of the clocks.
const LONGEST: SignedDuration = SignedDuration::from_hours(367 * 24 + 1);
/// How long an expired token stays listed, for whoever wonders why their agent stopped.
const LISTED_AFTER_EXPIRY: SignedDuration = SignedDuration::from_hours(30 * 24);
const MAX_TOKENS: i64 = 1000;

static COLUMNS: Columns = Columns::of::<Row>();

record! {
    /// What is shown of a row of `api_tokens`.
    struct Row {
        number: i64,
        name: String,
        role: Rank,
        created_by: String,
        created_at: Timestamp,
        expires: Timestamp,
        last_used: Option<Timestamp>,
    }
}

impl Run for TokenCreate {
    fn run(self, call: &mut Call<'_>) -> Result<NewToken> {
        call.may_grant()?;
        let name = one_line(&self.name)
            .ok_or_else(|| Error::invalid("name", "A token needs a name, such as nightly-ci"))?;
        let role = self.role.unwrap_or(Role::Member);
        let secret = secret::new(TOKEN_PREFIX);
        call.answer_holds_a_secret();
        call.write(self.workspace.as_deref(), |work, call| {
            if role == Role::Admin {
                call.require_admin(work, "A token's role cannot be above your own")?;
            }
            work.warn_if_new(call);
            let expires = expiry(work, call, self.expires.as_deref())?;
            make_room(work)?;
            let number = work.take_numbers("token", 1)?;
            let digest = secret::hash(&secret);
            let [maker, subject, email] = call.caller.member_keys();
            let sql = format!(
                "INSERT INTO api_tokens (workspace, number, digest, name, role, created_by,
                     created_at, expires, maker_id, maker_subject, maker_email)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) RETURNING {COLUMNS}"
            );
            let id = work.id();
            let rank = Rank(role);
            let actor = &work.actor;
            let now = work.now;
            let values =
                params![id, number, digest, name, rank, actor, now, expires, maker, subject, email];
            let token = view(work, work.tx.one(&sql, &values)?);
            let created =
                EventKind::TokenCreated { role: Some(role), expires: Some(token.expires) };
            work.emit(created, token.id, &name);
            Ok(NewToken { secret, token, warnings: call.take_warnings() })
        })
    }
}

fn expiry(work: &Work<'_>, call: &mut Call<'_>, given: Option<&str>) -> Result<Timestamp> {
    let text = given.filter(|text| !text.trim().is_empty()).unwrap_or(DEFAULT_EXPIRY);
    let hint = "Every token expires within a year. Try \"in 90 days\" or a date";
    let at = work.read_due(call, text, "expires").map_err(|error| error.with_hint(hint))?.at;
    let (code, fault) = match at.duration_since(work.now) {
        left if !left.is_positive() => (Code::InvalidArgument, "has passed"),
        left if left > LONGEST => (Code::LimitExceeded, "is more than a year away"),
        _ => return Ok(at),
    };
    let message = format!("{} {fault}", work.due(at));
    Err(Error::new(code, message).with_field("expires").with_hint(hint))
}

fn make_room(work: &Work<'_>) -> Result<()> {
    let sql = "DELETE FROM api_tokens WHERE workspace = ?1 AND expires < ?2";
    work.tx.execute(sql, &params![work.id(), work.now - LISTED_AFTER_EXPIRY])?;
    let sql = "SELECT COUNT(*) FROM api_tokens WHERE workspace = ?1 AND expires > ?2";
    if work.tx.one::<i64>(sql, &params![work.id(), work.now])? < MAX_TOKENS {
        return Ok(());
    }
    let message = format!("A workspace has at most {MAX_TOKENS} tokens that work");
    Err(Error::new(Code::LimitExceeded, message).with_hint("Revoke some first"))
}

impl Run for TokenList {
    fn run(self, call: &mut Call<'_>) -> Result<Page<Token>> {
        call.reaches_deleted = true;
        let limit = page::size(self.limit, 100);
        let after = page::number(self.cursor.as_deref(), "cursor")?;
        let page = call.read(self.workspace.as_deref(), |work, call| {
            let from = "FROM api_tokens WHERE workspace = ?1 AND (?2 = 1 OR maker_id = ?3)";
            let id = work.id();
            let all = call.role_in(work)? == Some(Role::Admin);
            let sql = format!("SELECT COUNT(*) {from}");
            let total: i64 = work.tx.one(&sql, &params![id, all, work.identity])?;
            let sql = format!("SELECT {COLUMNS} {from} AND number > ?4 ORDER BY number LIMIT ?5");
            let rows: Vec<Row> =
                work.tx.all(&sql, &params![id, all, work.identity, after, limit as i64 + 1])?;
            let rows = rows.into_iter().map(|row| (row.number, view(work, row)));
            Ok(page::of(rows, limit, total.unsigned_abs()))
        })?;
        Ok(page.unwrap_or_default())
    }
}

impl Run for TokenRevoke {
    fn run(self, call: &mut Call<'_>) -> Result<Token> {
        call.reaches_deleted = true;
        let missing = || TokenId::not_found(&self.id, "id");
        let number = self.id.parse().ok().map(TokenId::number);
        let revoked = call.change(self.workspace.as_deref(), |work, call| {
            let sql = format!(
                "DELETE FROM api_tokens WHERE workspace = ?1 AND number = ?2
                 RETURNING maker_id, {COLUMNS}"
            );
            let (maker, row): (Option<String>, Row) =
                work.tx.first(&sql, &params![work.id(), number])?.ok_or_else(missing)?;
            if maker != work.identity {
                call.require_admin(work, "Only its maker or an admin may revoke a token")?;
            }
            let token = view(work, row);
            work.emit(EventKind::TokenRevoked { maker: None }, token.id, &token.name);
            Ok(token)
        })?;
        revoked.ok_or_else(missing)
    }
}

/// Revokes the tokens that `member` made with a role above the one that they keep. Gives their ids.
pub(super) fn revoke_made_by(
    work: &mut Work<'_>,
    member: &str,
    keeps: Option<Role>,
) -> Result<Vec<TokenId>> {
    let sql = "DELETE FROM api_tokens WHERE workspace = ?1 AND role > COALESCE(?3, -1)
               AND ?2 IN (maker_id, maker_subject, maker_email) RETURNING number, name";
    let mut revoked: Vec<(i64, String)> =
        work.tx.all(sql, &params![work.id(), member, keeps.map(Rank)])?;
    revoked.sort();
    for (number, name) in &revoked {
        let kind = EventKind::TokenRevoked { maker: Some(member.to_owned()) };
        work.emit(kind, TokenId::new(*number), name);
    }
    Ok(revoked.into_iter().map(|(number, _)| TokenId::new(number)).collect())
}

fn view(work: &Work<'_>, row: Row) -> Token {
    let Row { number, name, role: Rank(role), created_by, created_at, expires, last_used } = row;
    Token {
        id: TokenId::new(number),
        name,
        workspace: work.workspace.name.clone(),
        role,
        created_by,
        created_at: work.moment(created_at),
        expires: work.due(expires),
        expired: expires <= work.now,
        last_used: last_used.map(|moment| Moment::in_seconds(&work.zoned(moment))),
    }
}
