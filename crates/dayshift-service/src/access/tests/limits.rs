use std::num::NonZeroU64;
use std::time::Duration;

use dayshift_api::{Code, Result, Role};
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
    let (server, ada) = (store.other_process(two_calls), granted("ada", Role::Member));
    let calls = |caller: &Caller, interactive| {
        let who = By(&server, Caller { interactive, ..caller.clone() });
        allowed(|| who.call("echo", json!({"text": ""})))
    };
    assert_eq!([calls(&ada, false), calls(&ada, true)], [2, 20]);
    assert_eq!([calls(&token, true), calls(&token, false)], [20, 2]);
    for (allowance, expected) in [(Allowance::Pages, 20), (Allowance::Transfers, 2)] {
        assert_eq!(allowed(|| server.service.spend(&ada, allowance)), expected);
    }
}

#[test]
fn a_source_may_fail_a_hundred_times_unless_there_is_no_limit() {
    let unlimited = Fixture::with(|settings| settings.rate_limit = None);
    let limited = Fixture::with(two_calls);
    for (Fixture { service, .. }, expected) in [(&unlimited, 200), (&limited, 100)] {
        let fail = || service.check_failures("a").map(|()| service.count_failure("a"));
        assert_eq!(allowed(fail), expected);
        assert_eq!(service.check_failures("b"), Ok(()));
    }
    let refusal = limited.service.check_failures("a").unwrap_err();
    assert!(refusal.code == Code::RateLimitExceeded && refusal.retry_after_ms > Some(0));
}
