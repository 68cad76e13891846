//! Encrypted channels of messages over a [`Transport`]: QUIC, from quinn-proto, on the match's clock.

mod channel;
mod parcels;
mod tls;

pub(crate) use channel::Channel;

use crate::Transport;
use crate::invite::Key;
use quinn_proto::congestion::BbrConfig;
use quinn_proto::{ClientConfig, DatagramEvent, Endpoint, EndpointConfig, EndpointEvent};
use quinn_proto::{Incoming, ServerConfig, TransportConfig};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use tls::Identity;
use web_time::Instant;

/// The largest packet that a match sends or reads, which every path on the internet carries.
pub const MAX_PACKET_BYTES: usize = 1200;

/// A flood waits in the transport beyond this many packets a tick, so it cannot hold the game up.
const PACKETS_PER_TICK: usize = 1024;
/// Each costs a signature. Whoever is passed over tries again.
const HANDSHAKES_PER_TICK: usize = 32;
/// With this many handshakes under way, a caller must first prove its address.
const HANDSHAKES_ON_TRUST: usize = 16;
/// How often quinn expects to send a burst, and the size from which one may have been cut short.
const BURST_INTERVAL: Duration = Duration::from_millis(2);
const BURST_PACKETS: usize = 4;
const MAX_CHANNELS: usize = 256;
const MAX_ALIASES: usize = 2 * MAX_CHANNELS;
/// How long a channel that has hung up tries to deliver its last words.
const LINGER: Duration = Duration::from_secs(2);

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
    /// Sound packets of a connection.
    pub received: u64,
    /// Dropped: of no connection, and from an address that has none.
    pub unknown: u64,
    /// Dropped: larger than [`MAX_PACKET_BYTES`].
    pub oversized: u64,
    /// Dropped: damaged, forged or repeated.
    pub garbage: u64,
}

pub(crate) struct Wire<T: Transport> {
    pub transport: T,
    endpoint: Endpoint,
    config: Arc<TransportConfig>,
    identity: Identity,
    /// By a number that is never 0, and never used twice.
    channels: BTreeMap<u64, Channel>,
    opened: u64,
    /// quinn knows only IP addresses, so each of the transport's gets one, by its hash.
    aliases: Vec<(SocketAddr, T::Address)>,
    hasher: RandomState,
    epoch: Instant,
    now: Duration,
    /// Holds any UDP packet whole, since Windows reports an error for one that does not fit.
    incoming: Box<[u8]>,
    outgoing: Vec<u8>,
    pub traffic: Traffic,
    pub send_error: Option<io::Error>,
}

impl<T: Transport> Wire<T> {
    pub fn new(mut transport: T, keep_alive: Duration) -> Self {
        let mut config = TransportConfig::default();
        config
            .max_concurrent_bidi_streams(1u8.into())
            .max_concurrent_uni_streams(0u8.into())
            .max_idle_timeout(None)
            .keep_alive_interval(Some(keep_alive))
            .initial_rtt(Duration::from_millis(100))
            .mtu_discovery_config(None)
            .send_window(1 << 20)
            .datagram_receive_buffer_size(Some(64 << 10))
            .datagram_send_buffer_size(MAX_PACKET_BYTES)
            // The default takes any loss for congestion, and sends a state eight times as slowly.
            .congestion_controller_factory(Arc::new(BbrConfig::default()));
        let seed =
            transport.seed().map(|seed| std::array::from_fn(|at| seed.to_le_bytes()[at % 8]));
        Self {
            transport,
            endpoint: Endpoint::new(Arc::new(EndpointConfig::default()), None, false, seed),
            config: Arc::new(config),
            identity: Identity::random(),
            channels: BTreeMap::new(),
            opened: 0,
            aliases: Vec::new(),
            hasher: RandomState::new(),
            epoch: Instant::now(),
            now: Duration::ZERO,
            incoming: vec![0; 1 << 16].into(),
            outgoing: Vec::new(),
            traffic: Traffic::default(),
            send_error: None,
        }
    }

    pub fn key(&self) -> Key {
        self.identity.key
    }

    /// Takes calls from now on.
    pub fn listen(&mut self) {
        let mut server = ServerConfig::with_crypto(self.identity.server());
        server.transport_config(self.config.clone());
        self.endpoint.set_server_config(Some(Arc::new(server)));
    }

    pub fn dial(&mut self, address: &T::Address, host: Option<Key>) -> u64 {
        let mut client = ClientConfig::new(tls::client(host));
        client.transport_config(self.config.clone());
        let alias = self.alias(&self.transport.canonical(address));
        let dialled = self.endpoint.connect(self.epoch + self.now, client, alias, "castwork");
        let (handle, quic) = dialled.expect("the alias and the name are valid");
        self.add(Channel::new(handle, quic, self.now))
    }

    /// The channels that this end has not hung up.
    pub fn lines(&self) -> Vec<u64> {
        self.channels.iter().filter(|it| it.1.hung_up_at.is_none()).map(|it| *it.0).collect()
    }

    pub fn channel(&mut self, line: u64) -> Option<&mut Channel> {
        self.channels.get_mut(&line).filter(|channel| channel.hung_up_at.is_none())
    }

    /// Where the other end is now.
    pub fn address(&self, line: u64) -> Option<&T::Address> {
        let alias = self.channels.get(&line)?.quic.remote_address();
        self.aliases.iter().find(|known| known.0 == alias).map(|known| &known.1)
    }

    /// Closes a channel, once what was sent on it has arrived.
    pub fn hang_up(&mut self, line: u64) {
        let now = self.now;
        if let Some(channel) = self.channel(line) {
            channel.hung_up_at = Some(now);
        }
    }

    /// Closes a channel at the next flush.
    pub fn cut(&mut self, line: u64) {
        if let Some(channel) = self.channels.get_mut(&line) {
            (channel.hung_up_at, channel.is_closed) = (Some(self.now), true);
        }
    }

    /// Whether no channel is still delivering its last words.
    pub fn is_quiet(&self) -> bool {
        self.channels.values().all(|channel| channel.hung_up_at.is_none())
    }

    pub fn receive(&mut self, now: Duration) {
        self.send_paced(now);
        self.now = now;
        let (instant, mut handshakes) = (self.epoch + now, 0);
        for _ in 0..PACKETS_PER_TICK {
            let Some((from, length)) = self.transport.receive(&mut self.incoming) else { break };
            if length > MAX_PACKET_BYTES {
                self.traffic.oversized += 1;
                continue;
            }
            let (alias, packet) = (self.alias(&from), self.incoming[..length].into());
            self.outgoing.clear();
            let is_sound = match self.endpoint.handle(
                instant,
                alias,
                None,
                None,
                packet,
                &mut self.outgoing,
            ) {
                Some(DatagramEvent::ConnectionEvent(handle, packet)) => {
                    let channel = self.channels.values_mut().find(|it| it.handle == handle);
                    channel.is_some_and(|channel| channel.hear(packet, now))
                }
                Some(DatagramEvent::NewConnection(call)) => {
                    handshakes += 1;
                    self.answer(call, handshakes <= HANDSHAKES_PER_TICK)
                }
                // A reply to what belongs to no connection could be aimed at somebody else.
                Some(DatagramEvent::Response(_)) | None => false,
            };
            if is_sound {
                self.traffic.received += 1;
            } else if self.channels.values().any(|it| it.quic.remote_address() == alias) {
                self.traffic.garbage += 1;
            } else {
                self.traffic.unknown += 1;
            }
        }
        self.channels.values_mut().for_each(|channel| channel.read(instant));
    }

    pub fn flush(&mut self) {
        let (now, instant) = (self.now, self.epoch + self.now);
        let mut channels = std::mem::take(&mut self.channels);
        channels.retain(|_, channel| {
            let is_over = channel.hung_up_at.is_some_and(|since| {
                channel.is_closed || !channel.is_connected || now >= since + LINGER
            });
            if is_over {
                channel.quic.close(instant, 0u8.into(), Default::default());
            } else {
                channel.write();
            }
            let mut is_drained = false;
            while let Some(event) = channel.quic.poll_endpoint_events() {
                is_drained |= event.is_drained();
                if let Some(reply) = self.endpoint.handle_event(channel.handle, event) {
                    channel.quic.handle_event(reply);
                }
            }
            channel.is_paced = self.drain(channel, now) >= BURST_PACKETS;
            if is_over && !is_drained {
                self.endpoint.handle_event(channel.handle, EndpointEvent::drained());
            }
            !is_over && !is_drained
        });
        self.channels = channels;
    }

    /// quinn lets out a short burst at a time, and expects to be asked again within milliseconds.
    /// A game asks once a tick, so this sends the bursts that fell due since the last.
    fn send_paced(&mut self, now: Duration) {
        let mut channels = std::mem::take(&mut self.channels);
        for channel in channels.values_mut().filter(|channel| channel.is_paced) {
            let mut then = self.now + BURST_INTERVAL;
            while then < now && self.drain(channel, then) > 0 {
                then += BURST_INTERVAL;
            }
        }
        self.channels = channels;
    }

    /// Sends what the channel may at this time, and gives the number of packets.
    fn drain(&mut self, channel: &mut Channel, time: Duration) -> usize {
        let mut packets = 0;
        self.outgoing.clear();
        while let Some(packet) =
            channel.quic.poll_transmit(self.epoch + time, 1, &mut self.outgoing)
        {
            self.transmit(packet.destination);
            packets += 1;
        }
        packets
    }

    /// Says whether the call was taken.
    fn answer(&mut self, call: Incoming, has_time: bool) -> bool {
        let under_way = self.channels.values().filter(|channel| !channel.is_connected).count();
        if under_way >= HANDSHAKES_ON_TRUST && call.may_retry() {
            let retry = self.endpoint.retry(call, &mut self.outgoing).expect("it may be retried");
            self.transmit(retry.destination);
            return false;
        }
        if !has_time || self.channels.len() >= MAX_CHANNELS {
            self.endpoint.ignore(call);
            return false;
        }
        let taken = self.endpoint.accept(call, self.epoch + self.now, &mut self.outgoing, None);
        taken.map(|(handle, quic)| self.add(Channel::new(handle, quic, self.now))).is_ok()
    }

    fn add(&mut self, channel: Channel) -> u64 {
        self.opened += 1;
        self.channels.insert(self.opened, channel);
        self.opened
    }

    /// Sends `outgoing`, and empties it.
    fn transmit(&mut self, alias: SocketAddr) {
        if let Some((_, address)) = self.aliases.iter().find(|known| known.0 == alias) {
            match self.transport.send(address, &self.outgoing) {
                Ok(()) => {
                    self.traffic.sent += 1;
                    self.traffic.sent_bytes += self.outgoing.len() as u64;
                }
                Err(error) => {
                    self.traffic.unsent += 1;
                    self.send_error = Some(error);
                }
            }
        }
        self.outgoing.clear();
    }

    fn alias(&mut self, address: &T::Address) -> SocketAddr {
        if let Some(known) = self.aliases.iter().find(|known| known.1 == *address) {
            return known.0;
        }
        if self.aliases.len() >= MAX_ALIASES {
            let used = Vec::from_iter(self.channels.values().map(|it| it.quic.remote_address()));
            self.aliases.retain(|known| used.contains(&known.0));
        }
        let hash = self.hasher.hash_one(address.to_string());
        let alias = (Ipv6Addr::from(0xfd << 120 | u128::from(hash)), 1).into();
        self.aliases.push((alias, address.clone()));
        alias
    }
}
