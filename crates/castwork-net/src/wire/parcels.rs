//! Messages in order, without waiting for a lost packet to be sent again.
//!
//! Messages are packed into numbered parcels. Every parcel goes down one reliable stream, after its
//! length. The latest few are also echoed in a datagram each tick, and whichever copy comes first is
//! used. So a lost packet costs a tick, where the stream alone would take a round trip.

use crate::Cause;
use crate::protocol::{encode, require};
use bytes::{Buf, Bytes, BytesMut};
use std::collections::{BTreeMap, VecDeque};

/// Messages share a parcel up to this size, and an echo holds no more.
const ECHO_BYTES: usize = 560;
/// How many datagrams carry each parcel.
const ECHOES: u8 = 4;
/// How far past a gap echoed parcels are kept.
const MAX_EARLY: u64 = 256;

#[derive(Default)]
pub(super) struct Outgoing {
    open: Vec<u8>,
    /// What the stream has yet to take.
    pub backlog: VecDeque<Bytes>,
    sealed: u64,
    /// The newest parcels, each with how often it has been echoed.
    recent: VecDeque<(Bytes, u8)>,
}

impl Outgoing {
    pub fn push(&mut self, message: Vec<u8>) {
        if self.open.len() + message.len() > ECHO_BYTES {
            self.seal();
        }
        if self.open.is_empty() { self.open = message } else { self.open.extend(message) }
    }

    pub fn seal(&mut self) {
        if !self.open.is_empty() {
            let parcel = Bytes::from(std::mem::take(&mut self.open));
            let length = u32::try_from(parcel.len()).unwrap_or(u32::MAX).to_le_bytes();
            self.backlog.extend([Bytes::copy_from_slice(&length), parcel.clone()]);
            self.recent.push_back((parcel, 0));
            self.sealed += 1;
        }
    }

    /// The number of the first parcel, then the parcels.
    pub fn echo(&mut self) -> Option<Bytes> {
        let mut bytes: usize = self.recent.iter().map(|(parcel, _)| parcel.len()).sum();
        while let Some((old, _)) =
            self.recent.pop_front_if(|it| it.1 == ECHOES || bytes > ECHO_BYTES)
        {
            bytes -= old.len();
        }
        self.recent.iter_mut().for_each(|(_, echoes)| *echoes += 1);
        let parcels = Vec::from_iter(self.recent.iter().map(|(parcel, _)| parcel));
        let first = self.sealed - parcels.len() as u64;
        (!parcels.is_empty()).then(|| encode(&(first, parcels)).into())
    }
}

#[derive(Default)]
pub(super) struct Incoming {
    pub stream: BytesMut,
    /// How many parcels have come by the stream, and how many have been given out.
    streamed: u64,
    delivered: u64,
    early: BTreeMap<u64, Bytes>,
}

impl Incoming {
    pub fn hear_echo(&mut self, echo: &[u8]) -> Result<(), Cause> {
        let (first, parcels): (u64, Vec<&[u8]>) =
            postcard::from_bytes(echo).map_err(|_| Cause::Malformed)?;
        let wanted = self.delivered..self.delivered + MAX_EARLY;
        for (number, parcel) in (first..u64::MAX).zip(parcels).filter(|it| wanted.contains(&it.0)) {
            self.early.entry(number).or_insert_with(|| Bytes::copy_from_slice(parcel));
        }
        Ok(())
    }

    /// One over `limit` is refused from its length, before any of it is kept.
    pub fn next(&mut self, limit: usize) -> Result<Option<Bytes>, Cause> {
        let mut parcel = self.early.remove(&self.delivered);
        while let (None, Some(&length)) = (&parcel, self.stream.first_chunk()) {
            let length = u32::from_le_bytes(length) as usize;
            require(length <= limit, Cause::Oversized)?;
            if self.stream.len() - size_of::<u32>() < length {
                break;
            }
            self.stream.advance(size_of::<u32>());
            let streamed = self.stream.split_to(length).freeze();
            parcel = (self.streamed == self.delivered).then_some(streamed);
            self.streamed += 1;
        }
        self.delivered += u64::from(parcel.is_some());
        Ok(parcel)
    }
}
