//! A guest's connection to the host, made again whenever it fails.

use crate::invite::Key;
use crate::peer::{Change, Peer};
use crate::protocol::MAX_LOG_BYTES;
use crate::wire::Wire;
use crate::{MatchError, Transport};
use castwork_sim::Sim;
use std::time::Duration;

/// After this much silence it calls the host again, and keeps whichever line answers first.
const REDIAL_MILLIS: u64 = 2000;
/// A host that hung up is not called more often than this.
const PAUSE_MILLIS: u64 = 250;

pub(super) struct Visiting<A> {
    pub address: A,
    /// The host's. A list gives none, so it is learnt as the match begins.
    pub key: Option<Key>,
    line: Option<u64>,
    /// A line that is not connected yet.
    call: Option<u64>,
    called_at: Option<Duration>,
    pub heard_at: Duration,
}

impl<A: std::fmt::Display> Visiting<A> {
    pub fn new(address: A, key: Option<Key>, now: Duration) -> Self {
        Self { address, key, line: None, call: None, called_at: None, heard_at: now }
    }

    pub fn receive<S: Sim, T: Transport<Address = A>>(
        &mut self,
        wire: &mut Wire<T>,
        peer: &mut Peer<S>,
        now: Duration,
    ) -> Option<Change> {
        if let Some(channel) = self.line.and_then(|line| wire.channel(line)) {
            self.heard_at = channel.heard_at;
            self.key = self.key.or_else(|| peer.has_begun.then(|| channel.key())?);
            channel.limit = super::max_state_bytes(peer) + 2 * MAX_LOG_BYTES;
            loop {
                match channel.next().and_then(|it| it.map(|message| peer.hear(message)).transpose())
                {
                    Ok(None) => break,
                    Ok(Some(None)) => {}
                    Ok(Some(change)) => return change,
                    Err(cause) => {
                        peer.end(Err(MatchError::BadHost(cause)));
                        return None;
                    }
                }
            }
            if channel.is_closed {
                return Some(Change::Redial);
            }
        }
        if peer.outcome.is_none() {
            self.keep_calling(wire, peer, now);
        }
        None
    }

    fn keep_calling<S: Sim, T: Transport<Address = A>>(
        &mut self,
        wire: &mut Wire<T>,
        peer: &mut Peer<S>,
        now: Duration,
    ) {
        let [patience, pause] =
            [REDIAL_MILLIS, PAUSE_MILLIS].map(|it| peer.settings().at_least(it));
        let is_needed = self.line.is_none() || now > self.heard_at + patience;
        let key = wire.key();
        if let Some((call, channel)) = self.call.and_then(|call| Some((call, wire.channel(call)?)))
        {
            if channel.is_impostor && !peer.is_member() {
                peer.end(Err(MatchError::WrongHost(self.address.to_string())));
            } else if channel.is_connected && is_needed {
                channel.send(&peer.hello(key));
                self.heard_at = now;
                self.line.replace(call).into_iter().for_each(|old| wire.cut(old));
            } else if channel.is_closed || !is_needed || now > channel.heard_at + patience {
                wire.cut(call);
            } else {
                return;
            }
            self.call = None;
        } else if is_needed && self.called_at.is_none_or(|then| now >= then + pause) {
            (self.call, self.called_at) = (Some(wire.dial(&self.address, self.key)), Some(now));
        }
    }

    pub fn send<S: Sim, T: Transport<Address = A>>(
        &mut self,
        wire: &mut Wire<T>,
        peer: &mut Peer<S>,
    ) {
        let outbox = peer.outbox.drain(..);
        if let Some(channel) = self.line.and_then(|line| wire.channel(line)) {
            outbox.for_each(|message| channel.send(&message));
        }
    }

    /// Hangs up, once all that was sent has arrived.
    pub fn hang_up<T: Transport<Address = A>>(&mut self, wire: &mut Wire<T>) {
        self.line.take().into_iter().for_each(|line| wire.hang_up(line));
        self.call.take().into_iter().for_each(|call| wire.cut(call));
    }
}
