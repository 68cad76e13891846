//! One QUIC connection, as a channel of messages.

use super::parcels::{Incoming, Outgoing};
use super::tls;
use crate::Cause;
use crate::invite::Key;
use crate::protocol::{MAX_UP_BYTES, decode, encode};
use bytes::Bytes;
use quinn_proto::{Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Event};
use quinn_proto::{StreamEvent, StreamId, TransportErrorCode};
use rustls::AlertDescription;
use rustls::pki_types::CertificateDer;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::Duration;
use web_time::Instant;

/// The most that one tick reads of a stream, beyond the largest message that is expected.
const READ_BYTES: usize = 32 << 10;

pub(crate) struct Channel {
    pub(super) handle: ConnectionHandle,
    pub(super) quic: Connection,
    /// The one stream, which the guest opens.
    stream: Option<StreamId>,
    outgoing: Outgoing,
    incoming: Incoming,
    /// What is left of the parcel that is being read.
    parcel: Bytes,
    /// The largest message that the other end may send.
    pub limit: usize,
    pub opened_at: Duration,
    /// When a packet last came that the other end really sent, or else when it was opened.
    pub heard_at: Duration,
    /// When this end hung up. It stays a while, to deliver its last words.
    pub(super) hung_up_at: Option<Duration>,
    /// It may have more to send than its last burst held.
    pub(super) is_paced: bool,
    pub is_connected: bool,
    /// Nothing more will come than has been read.
    pub is_closed: bool,
    /// The other end did not have the key that it was dialled with.
    pub is_impostor: bool,
}

impl Channel {
    pub(super) fn new(handle: ConnectionHandle, quic: Connection, now: Duration) -> Self {
        Self {
            handle,
            quic,
            stream: None,
            outgoing: Outgoing::default(),
            incoming: Incoming::default(),
            parcel: Bytes::new(),
            limit: MAX_UP_BYTES,
            opened_at: now,
            heard_at: now,
            hung_up_at: None,
            is_paced: false,
            is_connected: false,
            is_closed: false,
            is_impostor: false,
        }
    }

    pub fn send(&mut self, message: &impl Serialize) {
        self.outgoing.push(encode(message));
    }

    pub fn next<M: DeserializeOwned>(&mut self) -> Result<Option<M>, Cause> {
        while let Some(echo) = self.quic.datagrams().recv() {
            self.incoming.hear_echo(&echo)?;
        }
        if self.parcel.is_empty() {
            let Some(parcel) = self.incoming.next(self.limit)? else { return Ok(None) };
            self.parcel = parcel;
        }
        let mut rest = &self.parcel[..];
        let message = decode(&mut rest)?;
        self.parcel = self.parcel.slice_ref(rest);
        Ok(Some(message))
    }

    pub fn round_trip(&self) -> Duration {
        self.quic.rtt()
    }

    /// Whether the stream has yet to take what it was given.
    pub fn is_busy(&self) -> bool {
        !self.outgoing.backlog.is_empty()
    }

    /// The key that the host proved.
    pub fn key(&self) -> Option<Key> {
        let shown = self.quic.crypto_session().peer_identity()?;
        tls::key_in(shown.downcast_ref::<Vec<CertificateDer<'static>>>()?.first()?)
    }

    /// Takes in a packet, and says whether it was sound and new.
    pub(super) fn hear(&mut self, packet: ConnectionEvent, now: Duration) -> bool {
        // quinn tells of a packet that it drops only by counting none of its frames.
        let frames = |quic: &Connection| {
            let it = quic.stats().frame_rx;
            it.acks + it.stream + it.datagram + it.ping + it.crypto + it.connection_close
        };
        let before = frames(&self.quic);
        self.quic.handle_event(packet);
        let is_sound = frames(&self.quic) > before;
        if is_sound {
            self.heard_at = now;
        }
        is_sound
    }

    /// Acts on the packets that it has heard, and on the time.
    pub(super) fn read(&mut self, now: Instant) {
        if self.quic.poll_timeout().is_some_and(|due| due <= now) {
            self.quic.handle_timeout(now);
        }
        let wrong_key = TransportErrorCode::crypto(AlertDescription::UnknownCA.into());
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected => self.is_connected = true,
                Event::Stream(StreamEvent::Finished { .. }) => self.is_closed = true,
                Event::ConnectionLost { reason } => {
                    self.is_closed = true;
                    self.is_impostor = matches!(reason, ConnectionError::TransportError(it) if it.code == wrong_key);
                }
                _ => {}
            }
        }
        if self.is_connected && self.stream.is_none() {
            let is_guest = self.quic.side().is_client();
            let mut streams = self.quic.streams();
            self.stream = if is_guest { streams.open(Dir::Bi) } else { streams.accept(Dir::Bi) };
        }
        let Some(stream) = self.stream else { return };
        let mut stream = self.quic.recv_stream(stream);
        let Ok(mut chunks) = stream.read(true) else { return };
        while self.incoming.stream.len() < self.limit.saturating_add(READ_BYTES) {
            match chunks.next(READ_BYTES) {
                Ok(Some(chunk)) => self.incoming.stream.extend_from_slice(&chunk.bytes),
                Ok(None) => {
                    self.is_closed = true;
                    break;
                }
                Err(_) => break,
            }
        }
        // Packets are asked for each tick in any case.
        let _ = chunks.finalize();
    }

    /// Hands quinn what has been sent since the last tick.
    pub(super) fn write(&mut self) {
        self.outgoing.seal();
        let Some(stream) = self.stream else { return };
        let mut stream = self.quic.send_stream(stream);
        let backlog = &mut self.outgoing.backlog;
        if let Ok(written) = stream.write_chunks(backlog.make_contiguous()) {
            backlog.drain(..written.chunks);
        }
        if self.hung_up_at.is_some() && backlog.is_empty() {
            // It fails only if it is finished already.
            let _ = stream.finish();
        }
        if let Some(echo) = self.outgoing.echo() {
            // The stream carries the same.
            let _ = self.quic.datagrams().send(echo, true);
        }
    }
}
