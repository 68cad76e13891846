//! The guard between the transport and everything else: only whole packets from players get past.
//!
//! A packet is one byte for its kind, its body, and the little-endian XXH3-64 of both. Without the
//! hash, a flipped bit in an input would be played as if it had been pressed.

use crate::Transport;
use crate::terms::Hello;
use fortress_rollback::Message;
use fortress_rollback::network::codec;
use std::io;
use std::time::Duration;
use twox_hash::XxHash3_64;

/// The largest packet that a match reads. The most that one can send, 128 unanswered inputs of the
/// largest size, is about 10 KiB.
pub const MAX_PACKET_BYTES: usize = 16 * 1024;

/// A flood waits in the transport beyond this many packets a tick, so it cannot hold the game up.
const PACKETS_PER_TICK: usize = 1024;

const HELLO: u8 = 1;
const SESSION: u8 = 2;

/// The packets that a match has sent, read and dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Packets that the transport took.
    pub sent: u64,
    /// Their size in all.
    pub sent_bytes: u64,
    /// Packets that the transport refused.
    pub unsent: u64,
    /// Whole packets from players, repeats included.
    pub received: u64,
    /// Dropped: from an address that is no other player's.
    pub unknown: u64,
    /// Dropped: larger than [`MAX_PACKET_BYTES`].
    pub oversized: u64,
    /// Dropped: damaged, or not a match's packet at all.
    pub garbage: u64,
}

pub(crate) enum Packet {
    Hello(Hello),
    Session(Message),
}

pub(crate) struct Gate<T: Transport> {
    transport: T,
    addresses: Vec<T::Address>,
    local: usize,
    /// Holds any UDP packet whole, since Windows reports an error for one that does not fit.
    incoming: Box<[u8]>,
    outgoing: Vec<u8>,
    pub traffic: Traffic,
    pub send_error: Option<io::Error>,
}

impl<T: Transport> Gate<T> {
    pub fn new(transport: T, addresses: &[T::Address], local: usize) -> Self {
        Self {
            transport,
            addresses: addresses.to_vec(),
            local,
            incoming: vec![0; 1 << 16].into(),
            outgoing: Vec::new(),
            traffic: Traffic::default(),
            send_error: None,
        }
    }

    pub fn now(&self) -> Duration {
        self.transport.now()
    }

    pub fn address(&self, player: usize) -> &T::Address {
        &self.addresses[player]
    }

    pub fn send(&mut self, player: usize, packet: &Packet) {
        let bytes = &mut self.outgoing;
        bytes.clear();
        match packet {
            Packet::Hello(hello) => {
                bytes.push(HELLO);
                hello.encode(bytes);
            }
            Packet::Session(message) => {
                bytes.push(SESSION);
                codec::encode_append(message, bytes).expect("a message is plain data");
            }
        }
        bytes.extend(XxHash3_64::oneshot(bytes).to_le_bytes());
        match self.transport.send(&self.addresses[player], bytes) {
            Ok(()) => {
                self.traffic.sent += 1;
                self.traffic.sent_bytes += bytes.len() as u64;
            }
            Err(error) => {
                self.traffic.unsent += 1;
                self.send_error = Some(error);
            }
        }
    }

    /// Gives each waiting good packet to `deliver`, with the player who sent it.
    pub fn receive(&mut self, mut deliver: impl FnMut(usize, Packet)) {
        for _ in 0..PACKETS_PER_TICK {
            let Some((from, length)) = self.transport.receive(&mut self.incoming) else { return };
            let sender = self.addresses.iter().position(|address| *address == from);
            let Some(player) = sender.filter(|&player| player != self.local) else {
                self.traffic.unknown += 1;
                continue;
            };
            if length > MAX_PACKET_BYTES {
                self.traffic.oversized += 1;
            } else if let Some(packet) = open(&self.incoming[..length]) {
                self.traffic.received += 1;
                deliver(player, packet);
            } else {
                self.traffic.garbage += 1;
            }
        }
    }
}

/// Checks the hash first: fortress allocates an error message for each packet that it cannot read.
fn open(bytes: &[u8]) -> Option<Packet> {
    let (content, hash) = bytes.split_last_chunk()?;
    if XxHash3_64::oneshot(content) != u64::from_le_bytes(*hash) {
        return None;
    }
    match content.split_first()? {
        (&HELLO, body) => Hello::decode(body).map(Packet::Hello),
        (&SESSION, body) => Some(Packet::Session(codec::decode_message(body).ok()?.0)),
        _ => None,
    }
}
