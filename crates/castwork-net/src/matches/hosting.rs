//! Running the ordering side over the wire, beside the game at home.

use crate::order::{HOME, Order, Orderer};
use crate::peer::{Change, Peer};
use crate::protocol::MAX_UP_BYTES;
use crate::wire::Wire;
use crate::{Cause, Event, MatchError, Transport};
use castwork_sim::Sim;
use std::time::Duration;

/// How many callers can be unidentified at once, and for how long. The oldest makes room.
const MAX_STRANGERS: usize = 96;
const STRANGER_MILLIS: u64 = 5000;

pub(super) struct Hosting {
    pub orderer: Orderer,
    /// Where others find it.
    pub address: String,
}

impl Hosting {
    pub fn receive<S: Sim, T: Transport>(
        &mut self,
        wire: &mut Wire<T>,
        peer: &Peer<S>,
        now: Duration,
    ) {
        self.orderer.note(HOME, now, Duration::ZERO, false);
        let mut strangers = Vec::new();
        for line in wire.lines() {
            let address = wire.address(line).map(ToString::to_string).unwrap_or_default();
            let channel = wire.channel(line).filter(|_| !self.orderer.is_parting(line));
            let Some(channel) = channel else { continue };
            let heard = loop {
                let awaits_state = self.orderer.awaits_state(line);
                channel.limit =
                    if awaits_state { super::max_state_bytes(peer) } else { MAX_UP_BYTES };
                match channel.next() {
                    Ok(Some(message)) => match self.orderer.hear(line, &address, message) {
                        Ok(()) if !self.orderer.knows(line) => break Ok(()),
                        Ok(()) => {}
                        Err(cause) => break Err(cause),
                    },
                    other => break other.map(drop),
                }
            };
            let patience = peer.settings().at_least(STRANGER_MILLIS);
            if let Err(cause) = heard {
                self.orderer.reject(line, cause);
            } else if channel.is_closed {
                self.orderer.lose(line);
                wire.cut(line);
            } else if !self.orderer.note(
                line,
                channel.heard_at,
                channel.round_trip(),
                channel.is_busy(),
            ) {
                if now > channel.opened_at + patience {
                    wire.cut(line)
                } else {
                    strangers.push(line)
                }
            }
        }
        strangers.iter().rev().skip(MAX_STRANGERS).for_each(|&line| wire.cut(line));
    }

    /// Passes on what the game at home and the ordering side have to say. Gives what only the
    /// match can act on.
    pub fn exchange<S: Sim, T: Transport>(
        &mut self,
        wire: &mut Wire<T>,
        peer: &mut Peer<S>,
    ) -> Option<Change> {
        for message in std::mem::take(&mut peer.outbox) {
            if let Err(cause) = self.orderer.hear(HOME, &self.address, message) {
                self.orderer.reject(HOME, cause);
                break;
            }
        }
        let mut change = None;
        for order in self.orderer.orders() {
            match order {
                Order::Send(HOME, message) => match peer.hear(message) {
                    Ok(heard) => change = change.or(heard),
                    Err(Cause::BadState) => peer.refuse_state(),
                    // What followed a bad state was sent before it was found to be bad.
                    Err(_) if peer.is_lost => {}
                    Err(cause) => peer.end(Err(MatchError::BadHost(cause))),
                },
                Order::Send(line, message) => {
                    wire.channel(line).into_iter().for_each(|it| it.send(&message))
                }
                Order::HangUp(HOME) => peer.part(),
                Order::HangUp(line) => wire.hang_up(line),
                Order::Report(player, cause) => {
                    peer.news.events.push(Event::Dropped { player, cause })
                }
            }
        }
        change
    }
}
