//! What a match needs of a network, and the real one.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;
use web_time::Instant;

/// Carries packets between players. It may lose, repeat, reorder and damage them, but never blocks.
///
/// [`Udp`] is the real one and [`LinkSocket`](crate::LinkSocket) the one for tests. Implement it to
/// play over a relay, a platform's networking or an encrypted channel.
pub trait Transport {
    /// Names a player's machine.
    type Address: Clone + PartialEq + Display;

    /// Sends one packet. An error counts as a lost packet, and is quoted if nobody ever answers.
    fn send(&mut self, to: &Self::Address, packet: &[u8]) -> io::Result<()>;

    /// Copies the next waiting packet into `buffer`, cut short if need be, and gives its sender and
    /// the number of bytes copied.
    fn receive(&mut self, buffer: &mut [u8]) -> Option<(Self::Address, usize)>;

    /// The time since any fixed moment. A match reads no other clock.
    fn now(&self) -> Duration;
}

/// A non-blocking UDP socket, on the system's clock.
#[derive(Debug)]
pub struct Udp {
    socket: UdpSocket,
    opened: Instant,
}

impl Udp {
    /// Listens on `address` and on no other.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, opened: Instant::now() })
    }

    /// The address that it listens on, with the port that the system chose for port 0.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl Transport for Udp {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, packet: &[u8]) -> io::Result<()> {
        self.socket.send_to(packet, to).map(drop)
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(SocketAddr, usize)> {
        loop {
            match self.socket.recv_from(buffer) {
                Ok((length, mut from)) => {
                    // A socket on `[::]` sees an IPv4 player under a mapped address.
                    from.set_ip(from.ip().to_canonical());
                    return Some((from, length));
                }
                // Windows reports here that an earlier packet found a closed port.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                Err(_) => return None,
            }
        }
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }
}
