//! Only Linux tells which account holds the other end of a TCP connection.

use std::net::SocketAddr;

use tokio::net::TcpStream;

pub(in crate::http) enum OwnAccount {}

impl OwnAccount {
    pub(in crate::http) fn of_listener(_: SocketAddr) -> Option<Self> {
        None
    }

    pub(in crate::http) fn has_opened(&mut self, _: &TcpStream) -> bool {
        match *self {}
    }
}
