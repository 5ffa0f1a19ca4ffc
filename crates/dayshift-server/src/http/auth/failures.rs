//! Slowing down whoever sends bad credentials, without shutting out others at the same address.
//!
//! An address that has sent too many gets no new credential checked for a while, right or wrong. One
//! that has worked from there still passes, and one that fails over and over counts against itself.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, MutexGuard, PoisonError};

use dayshift_api::{Code, Result};
use dayshift_service::Service;

const MAX_REMEMBERED: usize = 50_000;

#[derive(Default)]
pub(super) struct Failures {
    /// Has a secret key, so nobody can make one credential pass for another.
    hasher: RandomState,
    /// Whether each credential last worked, by the hash of it and its address.
    worked: Mutex<HashMap<u64, bool>>,
}

impl Failures {
    /// Awaits `proof` of `secret`, unless too many have failed.
    pub(super) async fn limit<T>(
        &self,
        service: &Service,
        address: IpAddr,
        secret: &str,
        proof: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let network = network_of(address);
        let mark = self.hasher.hash_one((network, secret));
        let worked = self.worked().get(&mark).copied();
        let source = || if worked.is_some() { mark.to_string() } else { network.to_string() };
        if worked != Some(true) {
            service.check_failures(&source())?;
        }
        let outcome = proof.await;
        match &outcome {
            Ok(_) if worked != Some(true) => self.remember(mark, true),
            Err(error) if error.code == Code::Unauthorized => {
                service.count_failure(&source());
                self.remember(mark, false);
            }
            _ => {}
        }
        outcome
    }

    fn remember(&self, mark: u64, worked: bool) {
        let mut all = self.worked();
        if all.len() >= MAX_REMEMBERED {
            // Those that work are the last to go, or a flood could push them out.
            all.retain(|_, worked| *worked);
            if all.len() >= MAX_REMEMBERED / 2 {
                all.clear();
            }
        }
        all.insert(mark, worked);
    }

    fn worked(&self) -> MutexGuard<'_, HashMap<u64, bool>> {
        self.worked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whoever has one IPv6 address has all that share its first 64 bits.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use dayshift_api::Error;
    use dayshift_service::Settings;
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn guessing_shuts_out_only_new_credentials_from_that_network() {
        let (service, failures) = (Service::new(Settings::default()), Failures::default());
        let send = |address: &str, secret: &str| {
            let proof = match secret.split(' ').next() {
                Some("good") => Ok(()),
                Some("unsure") => Err(Error::new(Code::Unavailable, "Away")),
                _ => Err(Error::new(Code::Unauthorized, "No")),
            };
            let limited =
                failures.limit(&service, address.parse().unwrap(), secret, async { proof });
            limited.now_or_never().unwrap().err().map(|error| error.code)
        };
        let (here, limited) = ("2001:db8::1", Some(Code::RateLimitExceeded));
        let until_limited = |secret: fn(u32) -> String| {
            (0..500).take_while(|number| send(here, &secret(*number)) != limited).count()
        };
        assert_eq!(until_limited(|number| format!("unsure {number}")), 500);
        assert_eq!(until_limited(|_| "revoked".to_owned()), 101);
        assert_eq!(send(here, "good 1"), None);
        assert_eq!(until_limited(|number| format!("guess {number}")), 99);
        for (address, secret, expected) in [
            (here, "good 1", None),
            (here, "good 2", limited),
            ("2001:db8::2", "good 2", limited),
            ("2001:db8:0:1::1", "good 2", None),
            ("::ffff:192.0.2.1", "good 2", None),
        ] {
            assert_eq!(send(address, secret), expected, "{address} {secret}");
        }
    }

    #[test]
    fn memory_is_bounded_and_what_works_is_kept_longest() {
        for (others_work, is_kept) in [(false, true), (true, false)] {
            let failures = Failures::default();
            failures.remember(0, true);
            (1..=MAX_REMEMBERED as u64).for_each(|mark| failures.remember(mark, others_work));
            let worked = failures.worked();
            assert_eq!((worked.len() <= 2, worked.contains_key(&0)), (true, is_kept));
        }
    }
}
