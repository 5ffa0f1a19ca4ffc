use std::num::NonZeroU64;
use std::time::Duration;

use dayshift_api::{Code, Error, Result, Role};
use serde_json::json;

use super::{By, granted};
use crate::testing::Fixture;
use crate::testing::store::{Store, on_both_databases};
use crate::{Allowance, Caller, RateLimit, Settings};

on_both_databases!(each_kind_of_request_has_its_own_allowance);

fn two_calls(settings: &mut Settings) {
    let calls = NonZeroU64::new(2).unwrap();
    settings.rate_limit = Some(RateLimit { calls, window: Duration::from_secs(3600) });
}

fn allowed<T>(request: impl Fn() -> Result<T>) -> usize {
    (0..200).take_while(|_| request().is_ok()).count()
}

fn each_kind_of_request_has_its_own_allowance(store: &Store) {
    let token = store.bearing(&By(store, Caller::local()).secret("member")).1;
    let server = store.other_process(two_calls);
    let ada = granted("ada", Role::Member);
    let calls = |caller: &Caller, interactive| {
        let who = By(&server, Caller { interactive, ..caller.clone() });
        allowed(|| who.call("echo", json!({"text": ""})))
    };
    assert_eq!([calls(&ada, false), calls(&ada, true)], [2, 0]);
    assert_eq!([calls(&token, true), calls(&token, false)], [2, 0]);
    for (allowance, expected) in [(Allowance::Pages, 20), (Allowance::Transfers, 2)] {
        assert_eq!(allowed(|| server.service.spend(&ada, allowance)), expected);
    }
}

#[test]
fn agents_leave_a_fifth_of_the_limit_while_their_person_is_at_work() {
    let hour = RateLimit { window: Duration::from_secs(3600), ..RateLimit::default() };
    let Fixture { service, .. } = &Fixture::with(|settings| settings.rate_limit = Some(hour));
    let calls = |id: &str, interactive| {
        let caller = Caller { interactive, ..Caller::new(id, Role::Member) };
        allowed(|| service.spend_a_call(&caller))
    };
    service.spend(&Caller::new("watching", Role::Member), Allowance::Pages).unwrap();
    assert_eq!([calls("watching", false), calls("watching", true)], [80, 20]);
    assert_eq!([calls("away", false), calls("away", true)], [100, 0]);
    assert_eq!([calls("alone", true), calls("alone", false)], [100, 0]);
}

#[test]
fn a_source_may_fail_a_hundred_times_unless_there_is_no_limit() {
    let unlimited = Fixture::with(|settings| settings.rate_limit = None);
    let limited = Fixture::with(two_calls);
    let fail = |fixture: &Fixture, source| {
        fixture.service.count_failure(source, Error::new(Code::Unauthorized, "No"))
    };
    for (fixture, expected) in [(&unlimited, 200), (&limited, 100)] {
        let plain = (0..200).take_while(|_| fail(fixture, "a").code == Code::Unauthorized);
        assert_eq!(plain.count(), expected);
        assert_eq!(fail(fixture, "b").code, Code::Unauthorized);
    }
    let refusal = fail(&limited, "a");
    assert!(refusal.code == Code::RateLimitExceeded && refusal.retry_after_ms > Some(0));
}
