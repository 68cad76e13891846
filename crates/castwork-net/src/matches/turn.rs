//! One call of a match: the wire, the ordering side if it is here, and the peer.

use super::hosting::Hosting;
use super::visiting::Visiting;
use super::{Match, Role};
use crate::order::Orderer;
use crate::peer::Change;
use crate::protocol::Up;
use crate::{Event, MatchError, Progress, Settings, Status, Transport};
use castwork_sim::{Encode, Sim};
use std::time::Duration;

/// A longer time between calls is this machine's own sleep, and counts toward no timeout.
const MAX_GAP_MILLIS: u64 = 250;
/// The longest that others can keep a host closing, beyond waiting out one `timeout`.
const MAX_CLOSING: Duration = Duration::from_secs(30);

impl<S: Sim, T: Transport> Match<S, T> {
    pub(super) fn turn(
        &mut self,
        input: impl FnMut(&S, usize) -> S::Input,
    ) -> Result<Progress, MatchError> {
        if !matches!(self.role, Role::Over) {
            let now = self.wire.transport.now();
            let passed = now.saturating_sub(std::mem::replace(&mut self.called_at, now));
            self.awake += passed.min(self.peer.settings().at_least(MAX_GAP_MILLIS));
            self.receive();
            self.peer.advance(now, input);
            self.send();
            self.close();
        }
        let mut progress = std::mem::replace(&mut self.peer.news, Progress::new());
        if let Some(outcome) = &self.peer.outcome {
            // An error carries no progress, so it waits a call if that would lose any news.
            let has_news = !(progress.events.is_empty() && progress.messages.is_empty())
                || progress.desync.is_some();
            progress.status = match self.role {
                Role::Over if outcome.is_ok() || !has_news => {
                    outcome.clone().map(|()| Status::Ended)?
                }
                _ => Status::Closing,
            };
        }
        Ok(progress)
    }

    fn receive(&mut self) {
        let (wire, peer, now) = (&mut self.wire, &mut self.peer, self.awake);
        wire.receive(now);
        let change = match &mut self.role {
            Role::Guest(guest) => guest.receive(wire, peer, now),
            Role::Host(host) => {
                host.receive(wire, peer, now);
                host.orderer.tick(now);
                host.exchange(wire, peer)
            }
            Role::Over => None,
        };
        change.into_iter().for_each(|change| self.act(change));
        let Role::Guest(guest) = &self.role else { return };
        let Settings { timeout, connect_timeout, .. } = *self.peer.settings();
        // Those who are listed wait together for the start, however often the host begins again.
        let is_under_way = self.peer.has_begun || self.list.is_empty() && self.peer.is_member();
        if is_under_way && now > guest.heard_at + timeout.max(self.peer.settings().at_least(0)) {
            self.wire.lines().into_iter().for_each(|line| self.wire.cut(line));
            if !self.peer.has_state() {
                // `Broken` would invite it to host from a state that was never the match's.
                return self.give_up(0, guest.address.to_string());
            }
            self.peer.end(Err(MatchError::Broken { tick: self.peer.confirmed_tick() }));
        } else if !is_under_way && now >= guest.heard_at.saturating_add(connect_timeout) {
            self.give_up(0, guest.address.to_string());
        }
    }

    fn send(&mut self) {
        match &mut self.role {
            Role::Guest(guest) => {
                guest.send(&mut self.wire, &mut self.peer);
                if self.peer.outcome.is_some() {
                    guest.hang_up(&mut self.wire);
                }
            }
            Role::Host(host) => {
                let change = host.exchange(&mut self.wire, &mut self.peer);
                change.into_iter().for_each(|change| self.act(change));
            }
            Role::Over => {}
        }
        self.wire.flush();
    }

    /// The outcome is held back until nobody needs this peer, so that a game can exit when told.
    fn close(&mut self) {
        if self.peer.outcome.is_none() {
            return;
        }
        let waited = self.awake - *self.ended_at.get_or_insert(self.awake);
        let is_needed = matches!(&self.role, Role::Host(host) if !host.orderer.is_over());
        if !is_needed && self.wire.is_quiet() || waited > self.peer.settings().timeout + MAX_CLOSING
        {
            self.role = Role::Over;
        }
    }

    fn act(&mut self, change: Change) {
        if let Change::NoAnswer(player) = change {
            let address = self.list.get(player).map(ToString::to_string);
            return self.give_up(player, address.unwrap_or_default());
        }
        let Role::Guest(guest) = &mut self.role else { return };
        if !matches!(change, Change::Redial) {
            self.peer.outbox = vec![Up::Bye];
            guest.send(&mut self.wire, &mut self.peer);
        }
        guest.hang_up(&mut self.wire);
        self.peer.part();
        match change {
            Change::Redial | Change::NoAnswer(_) => {}
            Change::Move(text, key) => {
                let listed = self.list.iter().find(|address| address.to_string() == text).cloned();
                match listed.or_else(|| (self.read_address)(&text)) {
                    Some(address) => *guest = Visiting::new(address, Some(key), self.awake),
                    None => self.peer.end(Err(MatchError::BadAddress(text))),
                }
            }
            Change::Host(handover) => {
                let address = handover.address.clone();
                match Orderer::take_over(
                    *handover,
                    *self.peer.settings(),
                    S::Input::SIZE,
                    self.awake,
                ) {
                    Ok(orderer) => {
                        self.peer.news.events.push(Event::Hosting);
                        self.become_host(Hosting { orderer, address });
                    }
                    Err(cause) => self.peer.end(Err(MatchError::BadHost(cause))),
                }
            }
        }
    }

    pub(super) fn become_host(&mut self, mut host: Hosting) {
        self.wire.listen();
        let hello = self.peer.hello(self.wire.key());
        self.peer.outbox.push(hello);
        host.exchange(&mut self.wire, &mut self.peer);
        self.role = Role::Host(Box::new(host));
    }

    fn give_up(&mut self, player: usize, address: String) {
        let send_error = self.wire.send_error.as_ref().map(ToString::to_string);
        self.peer.end(Err(MatchError::NoAnswer { player, address, send_error }));
    }
}
