//! Turning an API token or a browser's session into a caller.
//!
//! Both are rows, read for every request, so each replica knows at once when one has gone.

use std::time::Duration;

use dayshift_api::access::TOKEN_PREFIX;
use dayshift_api::{Code, Error, Result, Role, TokenId};
use dayshift_store::{AsJson, Columns, FromRow, Json, Named, Param, Tx, params, record};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::call::role;
use crate::caller::{Caller, Person, TokenHolder, Who};
use crate::rank::Rank;
use crate::secret;
use crate::service::Service;

const SESSION_PREFIX: &str = "dss_";

/// How stale a token's time of last use may be, so that using it is seldom a write.
const LAST_USED_WITHIN: SignedDuration = SignedDuration::from_mins(5);

/// A caller, as a session keeps it.
#[derive(Serialize, Deserialize)]
pub(super) struct Session {
    id: String,
    role: Role,
    pub(super) name: Option<String>,
    pub(super) who: Who,
}

static TOKEN_COLUMNS: Columns = Columns::of::<TokenRow>();

record! {
    /// A row of `api_tokens`, with its workspace and its maker.
    struct TokenRow {
        workspace: i64,
        number: i64,
        #[column(Named("workspaces.name"))]
        workspace_name: String,
        #[column(Named("api_tokens.name"))]
        name: String,
        role: Rank,
        expires: Timestamp,
        last_used: Option<Timestamp>,
        /// Its maker as they were last seen, if they have been.
        #[column(AsJson)]
        person: Option<Person>,
    }
}

impl Service {
    /// The caller whose API token or session `secret` is.
    ///
    /// One that is unknown, expired or revoked is `UNAUTHORIZED`. If the database cannot tell, the
    /// error is `UNAVAILABLE`.
    pub fn authenticate(&self, secret: &str) -> Result<Caller> {
        let digest = secret::hash(secret);
        let now = self.settings.clock.now();
        if secret::is_one(secret, TOKEN_PREFIX) {
            self.token("digest = ?1", &params![digest], now)
        } else if secret::is_one(secret, SESSION_PREFIX) {
            self.session(&digest, now)
        } else {
            Err(role::no_such_token())
        }
    }

    /// Starts a session that stands for `caller`, with the grants that they have now, and gives
    /// its secret.
    pub fn open_session(&self, caller: &Caller, lifetime: Duration) -> Result<String> {
        let secret = secret::new(SESSION_PREFIX);
        let now = self.settings.clock.now();
        let lifetime = i64::try_from(lifetime.as_millis()).unwrap_or(i64::MAX);
        let expires = now.as_millisecond().saturating_add(lifetime);
        let expires = expires.min(Timestamp::MAX.as_millisecond());
        let Caller { id, role, name, who, .. } = caller.clone();
        let session = Json(Session { id, role, name, who });
        let sweep = "DELETE FROM sessions WHERE digest IN (SELECT digest FROM sessions
                     WHERE expires <= ?1 LIMIT 100 /*postgres FOR UPDATE SKIP LOCKED*/)";
        let insert = "INSERT INTO sessions (digest, caller, expires) VALUES (?1, ?2, ?3)";
        let tx = self.database.write()?;
        tx.execute(sweep, &params![now])?;
        tx.execute(insert, &params![secret::hash(&secret), session, expires])?;
        tx.commit()?;
        Ok(secret)
    }

    /// Ends a session, if `secret` is one.
    pub fn close_session(&self, secret: &str) -> Result<()> {
        if !secret::is_one(secret, SESSION_PREFIX) {
            return Ok(());
        }
        let sql = "DELETE FROM sessions WHERE digest = ?1";
        change_row(self.database.write_if_present(), sql, &params![secret::hash(secret)])
    }

    fn token(&self, condition: &str, key: &[Param<'_>], now: Timestamp) -> Result<Caller> {
        let makers_rows = role::rows_of("maker_id", "maker_subject", "maker_email");
        let sql = format!(
            "SELECT {TOKEN_COLUMNS}, (SELECT MAX(members.role) FROM members
                          WHERE members.workspace = api_tokens.workspace AND {makers_rows})
             FROM api_tokens JOIN workspaces ON workspaces.id = workspace
             LEFT JOIN people ON people.id = maker_id WHERE {condition}"
        );
        let found: Option<(TokenRow, Option<Rank>)> = self.look_up(&sql, key)?;
        let live = found.filter(|(row, _)| now < row.expires);
        let (row, makers_membership) = live.ok_or_else(role::no_such_token)?;
        let role = within_its_makers(&row, makers_membership)?;
        let TokenRow { workspace, number, workspace_name, name, expires, last_used, .. } = row;
        if last_used.is_none_or(|then| now.duration_since(then) >= LAST_USED_WITHIN) {
            let sql = "UPDATE api_tokens SET last_used = ?3 WHERE workspace = ?1 AND number = ?2";
            // Neither a full disk nor a stopped writer may stop reading.
            let tx = self.database.write_briefly(None);
            let _ = change_row(tx, sql, &params![workspace, number, now]);
        }
        let token = TokenHolder { workspace, number, home: workspace_name };
        let caller = Caller::new(token.identity(), role).expiring(expires);
        let caller = caller.named(&format!("{name} (token {})", TokenId::new(number)));
        Ok(Caller { who: Who::Token(token), ..caller })
    }

    fn session(&self, digest: &str, now: Timestamp) -> Result<Caller> {
        let sql = "SELECT caller, expires FROM sessions WHERE digest = ?1 AND expires > ?2";
        let found: Option<(Json<Option<Session>>, Timestamp)> =
            self.look_up(sql, &params![digest, now])?;
        let Some((Json(Some(Session { id, role, name, who })), expires)) = found else {
            return Err(
                Error::new(Code::Unauthorized, "The session has ended").with_hint("Sign in again")
            );
        };
        match who {
            // It is worth no more than the token that opened it.
            Who::Token(token) => {
                let key = params![token.workspace, token.number];
                let caller = self.token("workspace = ?1 AND number = ?2", &key, now)?;
                Ok(Caller { expires: caller.expires.min(Some(expires)), ..caller })
            }
            who => Ok(Caller { name, who, ..Caller::new(id, role).expiring(expires) }),
        }
    }

    fn look_up<T: FromRow>(&self, sql: &str, key: &[Param<'_>]) -> Result<Option<T>> {
        // The cause may name a path or a host, and this caller has proved nothing yet.
        self.database.query_without_tx(sql, key).map_err(|cause| {
            let message = "The credential cannot be checked: the database is busy or away";
            let mut error = Error::new(Code::Unavailable, message)
                .with_hint("Try again. If this lasts, run `dayshift doctor` on the server");
            error.retry_after_ms = cause.retry_after_ms;
            error
        })
    }
}

/// Runs one statement in `tx`, and commits. With no store yet, there is no row to change.
fn change_row(tx: Result<Option<Tx>>, sql: &str, values: &[Param<'_>]) -> Result<()> {
    let Some(tx) = tx? else { return Ok(()) };
    tx.execute(sql, values)?;
    tx.commit()
}

/// The token is not revoked, so that a slip at the identity provider can be undone.
fn within_its_makers(token: &TokenRow, membership: Option<Rank>) -> Result<Role> {
    let Rank(role) = token.role;
    let Some(maker) = &token.person else { return Ok(role) };
    let held = maker.granted(&token.workspace_name).max(membership.map(|Rank(role)| role));
    held.min(Some(role)).ok_or_else(|| {
        Error::new(Code::Unauthorized, "The token's maker had no role here at their last sign-in")
            .with_hint(
                "It works again once they have one and sign in. Or have someone else make one",
            )
    })
}
