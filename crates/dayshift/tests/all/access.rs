//! Members and API tokens on the command line.

use crate::support::Sandbox;

#[test]
fn members_and_tokens_read_well() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    for (command, parts) in [
        ("whoami", &["local", "shop", "admin"][..]),
        ("member list", &["No members"]),
        ("member set Ada@example.com --role admin", &["ada@example.com has the admin role"]),
        ("member list", &["MEMBER", "ada@example.com  admin"]),
        ("member remove ada@example.com", &["Removed ada@example.com"]),
        ("token list", &["No tokens"]),
        ("token create ci --role viewer", &["Made K-1 (ci): viewer in shop until 2", "\n  dsk_"]),
        ("token list", &["K-1  ci    viewer", "never"]),
        ("token revoke K-1", &["Revoked K-1 (ci)"]),
    ] {
        let printed = sandbox.ok(&command.split(' ').collect::<Vec<_>>());
        assert!(parts.iter().all(|part| printed.contains(part)), "{command}: {printed}");
    }
}

#[test]
fn revoking_someone_who_holds_nothing_says_so() {
    let done = Sandbox::new().json(&["member", "revoke", "Ada@example.com"]);
    assert_eq!(done["member"], "ada@example.com");
    assert!(done["warnings"][0].as_str().unwrap().contains("No session"));
}
