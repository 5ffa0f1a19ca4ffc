//! Wording for the ear.

use dayshift_api::Role;
use dayshift_views::spoken::brief;
use dayshift_views::spoken::todo::why_not;
use dayshift_views::todo::Action;
use serde_json::json;

use crate::support::World;

#[test]
fn what_cannot_be_spoken_is_reworded() {
    for (written, spoken) in [
        ("## Fix **the** `max_age` [docs](https://a.example/b).", "Fix the max age docs"),
        ("See <https://a.example> & www.a.example", "See a link & a link"),
        ("- Ship by 2027-01-04T10:00Z,\nor 1234-56-78", "Ship by January 4, 2027, or 1234-56-78"),
        ("a\u{1b}b ](", "a b"),
    ] {
        assert_eq!(brief(written), spoken);
    }
    assert!(brief(&"word ".repeat(50)).ends_with("word word, and so on"));
    assert_eq!(brief(&"é".repeat(101)), "é".repeat(100) + ", and so on");
}

#[test]
fn speech_refuses_what_the_screens_do_not_offer() {
    let world = World::new();
    world.add("Held", json!({}));
    world.signed_in("owner", Role::Member).call("todo_claim", json!({"agent": "fixer"}));
    let member = world.signed_in("other", Role::Member);
    for (action, reason) in [
        (Action::Cancel, "fixer is working on Held, and only an admin can take it away."),
        (Action::Complete, "only its holder can mark it done. You can comment on it."),
    ] {
        let detail = member.detail("T-1");
        assert!(!detail.row.allows(action));
        let spoken = why_not(action, &detail.todo, Some(Role::Member)).unwrap();
        assert!(spoken.ends_with(reason), "{spoken}");
    }
}
