//! Where a request came from.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    /// The other end of the connection. No header changes it, so the rate limit goes by this.
    pub(super) connected: IpAddr,
    /// The same, or the address that our own proxy reports.
    pub(super) client: IpAddr,
}

impl From<IpAddr> for Address {
    fn from(connected: IpAddr) -> Self {
        Self { connected, client: connected }
    }
}

/// One address for all that a single machine can choose among: loopback, or an IPv6 /64.
pub(super) fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        address if address.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_machines_addresses_are_one_network() {
        for (address, network) in [
            ("127.8.9.10", "127.0.0.1"),
            ("::1", "127.0.0.1"),
            ("::ffff:192.0.2.1", "192.0.2.1"),
            ("2001:db8:0:1:2:3:4:5", "2001:db8:0:1::"),
        ] {
            assert_eq!(network_of(address.parse().unwrap()).to_string(), network);
        }
    }
}
