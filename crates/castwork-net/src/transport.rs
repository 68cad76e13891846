//! What a match needs of a network, and the real one.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;
use web_time::Instant;

/// Carries packets between players. It may lose, repeat, reorder and damage them, but never blocks.
///
/// [`Udp`] is the real one and [`LinkSocket`](crate::LinkSocket) the one for tests. Implement it to
/// play over a platform's networking. It must carry packets of 1,200 bytes.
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

    /// The address as [`receive`](Self::receive) would give it, if it can be written in several ways.
    fn canonical(&self, address: &Self::Address) -> Self::Address {
        address.clone()
    }

    /// Makes the sizes and times of packets repeat from run to run. It is for a simulated network
    /// alone, since a real one needs them to be unpredictable. Keys never come from it.
    fn seed(&mut self) -> Option<u64> {
        None
    }
}

/// A non-blocking UDP socket, on the system's clock.
#[derive(Debug)]
pub struct Udp {
    socket: UdpSocket,
    is_ipv6: bool,
    opened: Instant,
}

impl Udp {
    /// Listens on `address` and on no other.
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let addresses = Vec::from_iter(address.to_socket_addrs()?.map(unmapped));
        let socket = UdpSocket::bind(&addresses[..])?;
        socket.set_nonblocking(true)?;
        Ok(Self { is_ipv6: socket.local_addr()?.is_ipv6(), socket, opened: Instant::now() })
    }

    /// The address that it listens on, with the port that the system chose for port 0.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl Transport for Udp {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, packet: &[u8]) -> io::Result<()> {
        let to = match unmapped(*to) {
            SocketAddr::V4(to) if self.is_ipv6 => (to.ip().to_ipv6_mapped(), to.port()).into(),
            to => to,
        };
        self.socket.send_to(packet, to).map(drop)
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(SocketAddr, usize)> {
        loop {
            match self.socket.recv_from(buffer) {
                Ok((length, from)) => return Some((unmapped(from), length)),
                // Windows reports here that an earlier packet found a closed port.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                Err(_) => return None,
            }
        }
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }

    fn canonical(&self, address: &SocketAddr) -> SocketAddr {
        unmapped(*address)
    }
}

/// A socket on `[::]` sees an IPv4 player under a mapped address, and people copy it so.
fn unmapped(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}
