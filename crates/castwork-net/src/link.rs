//! A network in memory, for tests.

use crate::Transport;
use castwork_sim::Rng;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// A socket that nobody reads loses what comes after this many packets, as a real one does.
const SOCKET_PACKETS: usize = 4096;

/// What a [`Link`] does to each packet. The default delivers it at once and whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// How long it takes, one way.
    pub latency: Duration,
    /// The most that it may take beyond that, which also reorders packets.
    pub jitter: Duration,
    /// The chance, from 0 to 1, that it is lost.
    pub loss: f32,
    /// The chance that it arrives twice.
    pub repeats: f32,
    /// The chance that it arrives cut short or with a bit flipped.
    pub corruption: f32,
}

/// A seeded network on a virtual clock, so that a test plays a whole match without sleeping.
///
/// Time passes only in [`advance`](Self::advance). The same seed and calls give the same packets
/// the same fates. A clone is the same network.
#[derive(Clone, Debug)]
pub struct Link(Arc<Mutex<Network>>);

#[derive(Debug)]
struct Network {
    now: Duration,
    rng: Rng,
    conditions: Conditions,
    /// By sender and receiver, the routes that do not follow `conditions`.
    routes: BTreeMap<(usize, usize), Conditions>,
    inboxes: BTreeMap<usize, Inbox>,
    max_packet_bytes: usize,
    sent: u64,
}

/// Senders and packets, by when each is due and then by the order of sending.
type Inbox = BTreeMap<(Duration, u64), (usize, Vec<u8>)>;

impl Link {
    /// A network whose every route has these conditions.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self(Arc::new(Mutex::new(Network {
            now: Duration::ZERO,
            rng: Rng::new(seed),
            conditions,
            routes: BTreeMap::new(),
            inboxes: BTreeMap::new(),
            max_packet_bytes: usize::MAX,
            sent: 0,
        })))
    }

    /// The socket at `address`, which is any number.
    pub fn socket(&self, address: usize) -> LinkSocket {
        LinkSocket { link: self.clone(), address }
    }

    /// Lets time pass.
    pub fn advance(&self, time: Duration) {
        self.network().now += time;
    }

    /// Changes every route, for packets sent from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        let mut network = self.network();
        network.conditions = conditions;
        network.routes.clear();
    }

    /// Changes one direction of one route, for packets sent from now on.
    pub fn set_route(&self, from: usize, to: usize, conditions: Conditions) {
        self.network().routes.insert((from, to), conditions);
    }

    /// Drops every packet over this size from now on, as a narrow path does.
    pub fn set_max_packet_bytes(&self, bytes: usize) {
        self.network().max_packet_bytes = bytes;
    }

    fn network(&self) -> MutexGuard<'_, Network> {
        self.0.lock().expect("nothing panics while it holds the network")
    }
}

impl Network {
    fn send(&mut self, from: usize, to: usize, packet: &[u8]) {
        let route = *self.routes.get(&(from, to)).unwrap_or(&self.conditions);
        if self.rng.chance(route.loss) || packet.len() > self.max_packet_bytes {
            return;
        }
        for _ in 0..1 + usize::from(self.rng.chance(route.repeats)) {
            let mut packet = packet.to_vec();
            if !packet.is_empty() && self.rng.chance(route.corruption) {
                let at = self.rng.range(0..packet.len());
                if self.rng.chance(0.5) {
                    packet.truncate(at);
                } else {
                    packet[at] ^= 1 << self.rng.range(0..8);
                }
            }
            let due = self.now + route.latency + route.jitter.mul_f32(self.rng.f32());
            self.sent += 1;
            let inbox = self.inboxes.entry(to).or_default();
            if inbox.len() < SOCKET_PACKETS {
                inbox.insert((due, self.sent), (from, packet));
            }
        }
    }
}

/// One machine's end of a [`Link`].
#[derive(Clone, Debug)]
pub struct LinkSocket {
    link: Link,
    address: usize,
}

impl Transport for LinkSocket {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) -> io::Result<()> {
        self.link.network().send(self.address, *to, packet);
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, usize)> {
        let mut network = self.link.network();
        let now = network.now;
        let next = network.inboxes.get_mut(&self.address)?.first_entry()?;
        let (from, packet) = (next.key().0 <= now).then(|| next.remove())?;
        let length = packet.len().min(buffer.len());
        buffer[..length].copy_from_slice(&packet[..length]);
        Some((from, length))
    }

    fn now(&self) -> Duration {
        self.link.network().now
    }

    fn seed(&mut self) -> Option<u64> {
        Some(self.link.network().rng.next_u64())
    }
}
