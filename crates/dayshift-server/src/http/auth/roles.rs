//! Who a token's claims describe, and which roles they give.

use dayshift_api::Role;
use dayshift_work::Caller;
use serde_json::Value;

use super::token::texts;

/// A role in one workspace, or in all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grant {
    workspace: Option<String>,
    role: Role,
}

impl Grant {
    /// Reads `ROLE` or `WORKSPACE:ROLE`.
    pub(super) fn read(text: &str) -> Option<Self> {
        let (workspace, role) = match text.rsplit_once(':') {
            Some((workspace, role)) => (Some(workspace.trim().to_owned()), role),
            None => (None, text),
        };
        let role = role.trim().to_ascii_lowercase().parse().ok()?;
        (workspace.as_deref() != Some("")).then_some(Self { workspace, role })
    }

    /// Reads `dayshift:ROLE` or `dayshift:WORKSPACE:ROLE`. A hyphen, dot or underscore may stand for
    /// the first colon. Keycloak writes a group as a path.
    fn read_marked(name: &str) -> Option<Self> {
        let (mark, rest) = name.trim_start_matches('/').split_at_checked("dayshift".len())?;
        if !mark.eq_ignore_ascii_case("dayshift") {
            return None;
        }
        Self::read(rest.strip_prefix([':', '-', '.', '_'])?)
    }
}

/// Where roles are found, and what their names mean.
#[derive(Clone, Debug)]
pub(super) struct RoleRules {
    /// The names under which Keycloak may list this application's own roles.
    pub(super) clients: Vec<String>,
    /// The only claim to look in.
    pub(super) claim: Option<String>,
    pub(super) map: Vec<(String, Grant)>,
    pub(super) default: Option<Grant>,
}

impl RoleRules {
    /// A bare `admin` among a company's groups or a realm's roles is some other system's, so it
    /// counts only in a list that is known to be ours.
    pub(super) fn grants(&self, claims: &Value) -> Vec<Grant> {
        let mut grants = Vec::new();
        if let Some(claim) = &self.claim {
            grants.extend(self.grants_in(find(claims, claim), self.map.is_empty()));
        } else {
            for claim in ["roles", "groups", "permissions", "realm_access.roles"] {
                grants.extend(self.grants_in(find(claims, claim), false));
            }
            for client in &self.clients {
                grants.extend(self.grants_in(&claims["resource_access"][client]["roles"], true));
            }
        }
        grants.extend(self.default.clone());
        grants
    }

    fn grants_in(&self, list: &Value, is_ours: bool) -> Vec<Grant> {
        let mut grants = Vec::new();
        for name in texts(list) {
            for (mapped, grant) in &self.map {
                if mapped.trim_start_matches('/') == name.trim_start_matches('/') {
                    grants.push(grant.clone());
                }
            }
            if let Some(grant) = Grant::read_marked(name) {
                grants.push(grant);
            } else if is_ours {
                grants.extend(Grant::read(name));
            }
        }
        grants
    }
}

/// The claim of that whole name, which may be a URL with dots in it, or else the one at that path.
fn find<'c>(claims: &'c Value, name: &str) -> &'c Value {
    if let Some(claim) = claims.get(name) {
        return claim;
    }
    for (dot, _) in name.rmatch_indices('.') {
        if let Some(outer) = claims.get(&name[..dot]) {
            return find(outer, &name[dot + 1..]);
        }
    }
    &Value::Null
}

/// The person whom an access token describes. An ID token may fill in a name and an address.
pub(super) fn caller(issuer: &str, access: &Value, id: &Value, grants: &[Grant]) -> Caller {
    let subject = access["sub"].as_str().unwrap_or_default();
    let lasting = okta_user_id(access).unwrap_or(subject);
    let mut caller = Caller::signed_in(issuer.trim_end_matches('/'), lasting);
    if lasting != subject && !could_be_okta_id(subject) {
        caller = caller.with_login(subject);
    }
    if let Some(email) = verified_email(access).or(verified_email(id)) {
        caller = caller.with_verified_email(email);
    }
    let names = ["name", "preferred_username", "upn"];
    if let Some(name) = names.iter().find_map(|name| text(&access[name]).or(text(&id[name]))) {
        caller = caller.named(name);
    }
    for grant in grants {
        caller = match &grant.workspace {
            Some(workspace) => caller.with_role_in(workspace, grant.role),
            None => caller.with_role_everywhere(grant.role),
        };
    }
    caller
}

/// The `sub` of Okta's access tokens is a login, which can change hands. Their `uid` never does, and
/// is the ID token's `sub`. Elsewhere `uid` may be a directory's user name, so Okta's `cid` is needed.
fn okta_user_id(access: &Value) -> Option<&str> {
    text(&access["cid"]).and(text(&access["uid"]))
}

/// People may choose their login, and one must not stand for another user or for an application.
fn could_be_okta_id(login: &str) -> bool {
    ["00u", "0oa"].iter().any(|prefix| login.starts_with(prefix))
        && login.chars().all(|letter| letter.is_ascii_alphanumeric())
}

fn text(claim: &Value) -> Option<&str> {
    claim.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// People can often type any address into their profile. `xms_edov` is Entra ID's word for verified.
fn verified_email(claims: &Value) -> Option<&str> {
    let is_true = |name: &str| claims[name] == true || claims[name] == "true";
    if is_true("email_verified") || is_true("xms_edov") { text(&claims["email"]) } else { None }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::settings::tests::read;
    use super::*;

    #[track_caller]
    fn check(settings: &[(&str, &str)], claims: Value, expected: &[&str]) {
        let expected: Vec<_> = expected.iter().map(|it| Grant::read(it).unwrap()).collect();
        assert_eq!(read(settings).unwrap().unwrap().roles.grants(&claims), expected);
    }

    #[test]
    fn names_that_say_dayshift_count_wherever_providers_put_them() {
        check(&[], json!({"roles": ["Dayshift.Admin"]}), &["admin"]);
        check(&[], json!({"groups": ["/dayshift-member", "Everyone", 7]}), &["member"]);
        check(&[], json!({"groups": "dayshift_viewer"}), &["viewer"]);
        check(&[], json!({"permissions": ["dayshift:my:shop:admin"]}), &["my:shop:admin"]);
        check(&[], json!({"realm_access": {"roles": ["dayshift:member"]}}), &["member"]);
    }

    #[test]
    fn another_applications_admin_is_nobody_here() {
        let names = json!([
            "admin",
            "shop:admin",
            "dayshifts:admin",
            "daylight:admin",
            "d\u{e9}\u{e9}\u{e9}\u{e9}"
        ]);
        check(&[], json!({"roles": names, "realm_access": {"roles": names}}), &[]);
        check(&[], json!({"groups": ["/mine/dayshift-admin", "dayshift::admin", "dayshift"]}), &[]);
        let clients = json!({"wiki": {"roles": ["admin"]}, "dayshift": {"roles": ["viewer"]}});
        check(&[], json!({"resource_access": clients}), &["viewer"]);
        check(&[], json!({"resource_access": 1, "realm_access": []}), &[]);
    }

    #[test]
    fn a_chosen_claim_is_ours_and_the_only_one() {
        let claims = json!({
            "roles": ["dayshift:admin"],
            "https://example.com/roles": ["member"],
            "https://example.com/app": {"a.b": {"roles": ["shop:viewer"]}},
        });
        check(&[("ROLES_CLAIM", "https://example.com/roles")], claims.clone(), &["member"]);
        let path = "https://example.com/app.a.b.roles";
        check(&[("ROLES_CLAIM", path)], claims.clone(), &["shop:viewer"]);
        check(&[("ROLES_CLAIM", "roles.none")], claims, &[]);
    }

    #[test]
    fn a_map_says_what_the_companys_names_mean() {
        let map = ("ROLE_MAP", "Shop Team = shop:admin, Shop Team=viewer, /staff=member,");
        let claims = json!({"groups": ["admin", "/Shop Team", "STAFF"]});
        check(&[map, ("ROLES_CLAIM", "groups")], claims, &["shop:admin", "viewer"]);
    }

    #[test]
    fn there_is_no_default_role_unless_one_is_set() {
        check(&[("DEFAULT_ROLE", "None")], json!({}), &[]);
        check(&[("DEFAULT_ROLE", "viewer")], json!({}), &["viewer"]);
    }

    #[test]
    fn an_okta_user_is_known_by_id_and_not_by_login() {
        for (access, id, name) in [
            (
                json!({"sub": "al@corp.example", "cid": "0oa1", "uid": "00u1"}),
                "00u1",
                "al@corp.example",
            ),
            (json!({"sub": "00u2", "cid": "0oa1", "uid": "00u1"}), "00u1", "00u1"),
            (json!({"sub": "0oa1", "cid": "0oa1"}), "0oa1", "0oa1"),
            (json!({"sub": "f81d4fae", "azp": "dayshift", "uid": "al"}), "f81d4fae", "f81d4fae"),
        ] {
            let caller = caller("https://id.example", &access, &Value::Null, &[]);
            assert_eq!((&caller.id, caller.name()), (&format!("https://id.example#{id}"), name));
        }
    }

    #[test]
    fn a_person_has_the_best_name_and_only_a_verified_address() {
        for (access, id, name) in [
            (json!({"name": "Al", "upn": "al@corp"}), json!({"name": "Other"}), "Al"),
            (json!({"name": " ", "preferred_username": "al"}), json!(null), "al"),
            (json!({"upn": "al@corp"}), json!({"name": "Al"}), "Al"),
            (json!({"email": "a@b.example", "email_verified": "true"}), json!(null), "a@b.example"),
            (json!({}), json!({"email": "a@b.example", "xms_edov": true}), "a@b.example"),
            (json!({"email": "a@b.example"}), json!({"email_verified": true}), "s1"),
            (json!({"email": "a@b.example", "email_verified": false}), json!(null), "s1"),
        ] {
            let mut access: Value = access;
            access["sub"] = "s1".into();
            let caller = caller("https://id.example/", &access, &id, &[]);
            assert_eq!((&*caller.id, caller.name()), ("https://id.example#s1", name));
        }
    }
}
