//! Members and API tokens.

use dayshift_api::access::{Member, NewToken, Removal, Token};
use dayshift_api::comma_separated;
use dayshift_api::work::Page;
use dayshift_views::terse::{due, moment};
use serde::Deserialize;
use serde_json::Value;

use super::table::{headed, paged};

pub(super) fn members(result: &Value) -> Option<String> {
    let page = Page::<Member>::deserialize(result).ok()?;
    let row = |one: &Member| {
        vec![
            one.member.clone(),
            one.role.to_string(),
            moment(one.changed_at),
            one.changed_by.clone(),
        ]
    };
    let rows = headed("MEMBER ROLE SINCE BY", page.items.iter().map(row));
    Some(paged(&page, rows, "No members. Add one with: dayshift member set EMAIL --role member"))
}

pub(super) fn member(result: &Value) -> Option<String> {
    Member::deserialize(result).ok().map(|one| format!("{} has the {} role", one.member, one.role))
}

pub(super) fn removal(result: &Value) -> Option<String> {
    let Removal { member, revoked_tokens, .. } = Removal::deserialize(result).ok()?;
    Some(match revoked_tokens.as_slice() {
        [] => format!("Removed {member}"),
        ids => format!("Removed {member}, and revoked their tokens: {}", comma_separated(ids)),
    })
}

pub(super) fn tokens(result: &Value) -> Option<String> {
    let page = Page::<Token>::deserialize(result).ok()?;
    let row = |one: &Token| {
        vec![
            one.id.to_string(),
            one.name.clone(),
            one.role.to_string(),
            if one.expired { "expired".to_owned() } else { due(Some(one.expires), false) },
            one.last_used.map_or("never".to_owned(), moment),
            one.created_by.clone(),
        ]
    };
    let rows = headed("ID NAME ROLE EXPIRES USED BY", page.items.iter().map(row));
    Some(paged(&page, rows, "No tokens. Make one with: dayshift token create NAME"))
}

pub(super) fn new_token(result: &Value) -> Option<String> {
    let NewToken { secret, token, .. } = NewToken::deserialize(result).ok()?;
    let Token { id, name, role, workspace, .. } = &token;
    let until = due(Some(token.expires), false);
    Some(format!(
        "Made {id} ({name}): {role} in {workspace} until {until}\n\n  {secret}\n\n\
         Give it to the agent as DAYSHIFT_TOKEN. It cannot be shown again"
    ))
}

pub(super) fn revoked(result: &Value) -> Option<String> {
    Token::deserialize(result).ok().map(|token| format!("Revoked {} ({})", token.id, token.name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_tokens_that_go_with_a_member_are_named() {
        let removal = json!({"member": "ada", "revoked_tokens": ["K-1", "K-2"]});
        assert!(super::removal(&removal).unwrap().ends_with("their tokens: K-1, K-2"));
    }
}
