//! Asks the kernel which account holds the other end of a connection: see sock_diag(7).
//!
//! That is one hash lookup however many sockets there are, where `/proc/net/tcp` lists them all.

use std::fs;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use netlink_packet_core::{NLM_F_REQUEST, NetlinkHeader, NetlinkMessage, NetlinkPayload};
use netlink_packet_sock_diag::inet::{ExtensionFlags, InetRequest, SocketId, StateFlags};
use netlink_packet_sock_diag::{AF_INET, AF_INET6, IPPROTO_TCP, SockDiagMessage};
use netlink_sys::Socket;
use netlink_sys::protocols::NETLINK_SOCK_DIAG;
use tokio::net::TcpStream;

/// `INET_DIAG_NOCOOKIE`: find the socket by its addresses alone.
const NO_COOKIE: [u8; 8] = [0xff; 8];

/// The account that this process runs as.
pub(in crate::http) struct OwnAccount {
    kernel: SockDiag,
    uid: u32,
}

impl OwnAccount {
    /// The account that listens at `bound`. `None` if this system cannot tell it from others.
    pub(in crate::http) fn of_listener(bound: SocketAddr) -> Option<Self> {
        let mut kernel = SockDiag::open()?;
        let nobody: IpAddr = match bound.ip().to_canonical() {
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let uid = kernel.owner(bound, (nobody, 0).into())?;
        (!stands_for_many(uid)).then_some(Self { kernel, uid })
    }

    /// Whether it holds the other end of `stream`. Any doubt is a no.
    pub(in crate::http) fn has_opened(&mut self, stream: &TcpStream) -> bool {
        let (Ok(peer), Ok(ours)) = (stream.peer_addr(), stream.local_addr()) else { return false };
        // If our end has been reset since, a newer connection may have taken its addresses.
        self.kernel.owner(peer, ours) == Some(self.uid) && stream.peer_addr().is_ok()
    }
}

/// In a user namespace, every account that is not mapped into it shows as the overflow uid.
fn stands_for_many(uid: u32) -> bool {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let overflow = read("/proc/sys/kernel/overflowuid").trim().parse().unwrap_or(65_534);
    uid == overflow && !read("/proc/self/uid_map").split_whitespace().eq(["0", "0", "4294967295"])
}

struct SockDiag {
    socket: Socket,
    sequence: u32,
}

impl SockDiag {
    fn open() -> Option<Self> {
        let socket = Socket::new(NETLINK_SOCK_DIAG).ok()?;
        socket.connect(&netlink_sys::SocketAddr::new(0, 0)).ok()?;
        // The kernel has answered by the time that `send` returns.
        socket.set_non_blocking(true).ok()?;
        Some(Self { socket, sequence: 0 })
    }

    /// The uid of the open socket that is bound to `local` and connected to `remote`.
    fn owner(&mut self, local: SocketAddr, remote: SocketAddr) -> Option<u32> {
        let wanted = SocketId {
            source_address: local.ip().to_canonical(),
            source_port: local.port(),
            destination_address: remote.ip().to_canonical(),
            destination_port: remote.port(),
            interface_id: 0,
            cookie: NO_COOKIE,
        };
        let request = InetRequest {
            family: if wanted.source_address.is_ipv4() { AF_INET } else { AF_INET6 },
            protocol: IPPROTO_TCP,
            extensions: ExtensionFlags::empty(),
            states: StateFlags::all(),
            socket_id: wanted,
        };
        let SockDiagMessage::InetResponse(found) = self.exchange(request)? else { return None };
        let found = found.header;
        // With no such connection, the kernel gives any listener on that port instead.
        let is_wanted = found.socket_id.destination_port == remote.port();
        // A socket that its program has closed has no inode, and may show uid 0.
        (is_wanted && found.inode != 0).then_some(found.uid)
    }

    fn exchange(&mut self, request: InetRequest) -> Option<SockDiagMessage> {
        self.sequence = self.sequence.wrapping_add(1);
        let mut header = NetlinkHeader::default();
        header.flags = NLM_F_REQUEST;
        header.sequence_number = self.sequence;
        let mut message = NetlinkMessage::new(header, SockDiagMessage::InetRequest(request).into());
        message.finalize();
        let mut bytes = vec![0; message.buffer_len()];
        message.serialize(&mut bytes);
        self.socket.send(&bytes, 0).ok()?;
        loop {
            let (bytes, _) = self.socket.recv_from_full().ok()?;
            let reply = NetlinkMessage::<SockDiagMessage>::deserialize(&bytes).ok()?;
            if reply.header.sequence_number == self.sequence {
                let NetlinkPayload::InnerMessage(answer) = reply.payload else { return None };
                return Some(answer);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Shutdown;

    use tokio::net::TcpListener;

    use super::*;

    #[tokio::test]
    async fn a_peer_is_ours_only_while_it_holds_its_socket() {
        for (listen, connect) in [
            ("127.0.0.1", "127.0.0.1"),
            ("127.0.0.1", "::ffff:127.0.0.1"),
            ("::ffff:127.0.0.1", "127.0.0.1"),
            ("::1", "::1"),
        ] {
            let listener = TcpListener::bind((listen, 0)).await.unwrap();
            let bound = listener.local_addr().unwrap();
            let mut account = OwnAccount::of_listener(bound).unwrap();
            let peer = std::net::TcpStream::connect((connect, bound.port())).unwrap();
            let (stream, _) = listener.accept().await.unwrap();
            assert!(account.has_opened(&stream), "{listen} {connect}");

            account.uid ^= 1;
            assert!(!account.has_opened(&stream), "another account");
            account.uid ^= 1;

            peer.shutdown(Shutdown::Write).unwrap();
            assert!(account.has_opened(&stream), "a peer that still waits for its answer");
            drop(peer);
            assert!(!account.has_opened(&stream), "a peer that has closed");
        }
    }

    #[test]
    fn a_listener_does_not_pass_for_a_connection_from_its_port() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let bound = listener.local_addr().unwrap();
        let elsewhere = SocketAddr::new(bound.ip(), bound.port() - 1);
        assert_eq!(SockDiag::open().unwrap().owner(bound, elsewhere), None);
    }
}
