use super::*;

fn per_hour(calls: u64) -> RateLimiter {
    let limit = RateLimit { calls: calls.try_into().unwrap(), window: Duration::from_secs(3600) };
    RateLimiter::new(Some(limit), None)
}

fn allowed(limiter: &RateLimiter, client: &str, usage: Usage) -> usize {
    (0..200).take_while(|_| limiter.count(client, usage).is_ok()).count()
}

#[test]
fn the_hundred_and_first_call_in_a_minute_is_refused() {
    let limiter = RateLimiter::new(Some(RateLimit::default()), None);
    assert_eq!(allowed(&limiter, "a", Usage::AgentCall), 100);
    assert_eq!(limiter.count("a", Usage::AgentCall).unwrap_err().code, Code::RateLimitExceeded);
    assert_eq!(allowed(&RateLimiter::new(None, None), "a", Usage::AgentCall), 200);
}

#[test]
fn each_kind_of_request_has_its_own_allowance() {
    let limiter = per_hour(2);
    for (client, usage, expected) in [
        ("ada", Usage::AgentCall, 2),
        ("ada", Usage::PersonCall, 0),
        ("token", Usage::PersonCall, 2),
        ("token", Usage::AgentCall, 0),
        ("ada", Usage::Page, 20),
        ("ada", Usage::Transfer, 2),
    ] {
        assert_eq!(allowed(&limiter, client, usage), expected, "{client} {usage:?}");
    }
}

#[test]
fn agents_leave_a_fifth_of_the_limit_while_their_person_is_at_work() {
    let limiter = per_hour(100);
    limiter.count("watching", Usage::Page).unwrap();
    for (client, usage, expected) in [
        ("watching", Usage::AgentCall, 80),
        ("watching", Usage::PersonCall, 20),
        ("away", Usage::AgentCall, 100),
        ("away", Usage::PersonCall, 0),
        ("alone", Usage::PersonCall, 100),
        ("alone", Usage::AgentCall, 0),
    ] {
        assert_eq!(allowed(&limiter, client, usage), expected, "{client} {usage:?}");
    }
}

#[test]
fn a_source_may_fail_a_hundred_times_unless_there_is_no_limit() {
    let unlimited = RateLimiter::new(None, None);
    let limited = per_hour(2);
    let fail = |limiter: &RateLimiter, source| {
        limiter.count_failure(source, Error::new(Code::Unauthorized, "No"))
    };
    for (limiter, expected) in [(&unlimited, 200), (&limited, 100)] {
        let plain = (0..200).take_while(|_| fail(limiter, "a").code == Code::Unauthorized);
        assert_eq!(plain.count(), expected);
        assert_eq!(fail(limiter, "b").code, Code::Unauthorized);
    }
    let refusal = fail(&limited, "a");
    assert!(refusal.code == Code::RateLimitExceeded && refusal.retry_after_ms > Some(0));
}

#[test]
fn the_refusal_says_when_to_retry_and_how_to_raise_the_limit() {
    let limit = RateLimit { calls: NonZeroU64::MIN, ..RateLimit::default() };
    let error = refusal(limit, Duration::from_millis(58_500));
    assert_eq!(error.retry_after_ms, Some(58_500));
    assert_eq!(
        error.to_string(),
        "RATE_LIMIT_EXCEEDED: Rate limit exceeded: 1 calls in 60 s. Retry in 59 s. \
         To allow more, set RATE_LIMIT on the server to a higher number or to off"
    );
}
