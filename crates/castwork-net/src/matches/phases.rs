//! What a match does each tick, from connecting to closing.

use super::Match;
use crate::gate::Packet;
use crate::handshake::Handshake;
use crate::moves::Move;
use crate::settings::Mode;
use crate::{Event, MatchError, Progress, Status, Transport};
use castwork_sim::{Players, Sim};
use std::time::Duration;

/// How long a peer goes on answering once nobody seems to need it: no last packet can be confirmed.
const LINGER: Duration = Duration::from_secs(1);

/// The longest that other peers can keep this one closing, beyond waiting out one `timeout`.
const MAX_CLOSING: Duration = Duration::from_secs(30);

pub(super) enum Phase {
    Connecting(Handshake),
    Playing,
    /// The outcome is held back until the other peers have had the chance to reach it too, so that
    /// a game can exit as soon as it is told.
    Refusing(Handshake, MatchError),
    Closing(Result<(), MatchError>),
    Over(Result<(), MatchError>),
}

impl<S: Sim, T: Transport> Match<S, T> {
    pub(super) fn receive(&mut self, now: Duration) {
        self.session.mailbox.set_time(now);
        self.gate.receive(|player, packet| match (packet, &mut self.phase) {
            (
                Packet::Hello(hello),
                Phase::Connecting(handshake) | Phase::Refusing(handshake, _),
            ) => {
                handshake.hear(player, &hello);
            }
            // Everyone has our terms by now, so this is a straggler, or asks about another match.
            (Packet::Hello(_), _) => {}
            (Packet::Session(_), Phase::Connecting(handshake)) if !handshake.is_agreed() => {}
            (Packet::Session(_), Phase::Refusing(..)) => {}
            (Packet::Session(message), _) => {
                if !self.departures.is_released(player) {
                    self.needed_at = now;
                }
                self.session.mailbox.deliver(player, message);
            }
        });
    }

    pub(super) fn run_phase(
        &mut self,
        now: Duration,
        input: impl FnOnce(&S) -> S::Input,
        progress: &mut Progress,
    ) -> Result<(), MatchError> {
        match &mut self.phase {
            Phase::Connecting(handshake) => {
                handshake.speak(&mut self.gate);
                let mut waiting_for = handshake.unheard();
                if handshake.is_agreed() {
                    self.session.poll();
                    waiting_for = self.session.unconnected();
                }
                if let Some(refusal) = handshake.refusal.clone() {
                    let refusing = Phase::Refusing(handshake.clone(), refusal);
                    self.enter(refusing, now);
                } else {
                    progress.status = self.connect(waiting_for, now)?;
                }
            }
            Phase::Refusing(handshake, error) => {
                handshake.speak(&mut self.gate);
                if now >= self.since + LINGER {
                    return Err(error.clone());
                }
            }
            Phase::Playing => self.play(now, input, progress)?,
            Phase::Closing(outcome) => {
                let outcome = std::mem::replace(outcome, Ok(()));
                self.phase =
                    if self.linger(now) { Phase::Closing(outcome) } else { Phase::Over(outcome) };
            }
            Phase::Over(_) => {}
        }
        Ok(())
    }

    fn enter(&mut self, phase: Phase, now: Duration) {
        (self.phase, self.since) = (phase, now);
    }

    fn connect(&mut self, waiting_for: Players, now: Duration) -> Result<Status, MatchError> {
        let Some(player) = waiting_for.iter().next() else {
            self.enter(Phase::Playing, now);
            return Ok(Status::Playing);
        };
        if now.saturating_sub(self.since) >= self.settings.connect_timeout {
            let address = self.gate.address(player).to_string();
            let send_error = self.gate.send_error.as_ref().map(ToString::to_string);
            return Err(MatchError::NoAnswer { player, address, send_error });
        }
        Ok(Status::Connecting { waiting_for })
    }

    fn play(
        &mut self,
        now: Duration,
        input: impl FnOnce(&S) -> S::Input,
        progress: &mut Progress,
    ) -> Result<(), MatchError> {
        let played = self.playback.played();
        let yields = self.session.yields();
        if yields {
            self.session.poll();
        } else {
            self.session.advance(|frame| self.playback.local_move(frame, self.stop, input))?;
        }
        if !self.session.is_running() {
            return Err(MatchError::Broken { tick: self.confirmed_tick() });
        }

        let events = &mut progress.events;
        progress.replayed = self.playback.correct(&mut self.session.moves, events)?;
        while self.session.moves.first() < self.session.moves.confirmed {
            if let Some(outcome) = self.confirm_frame(events)? {
                self.enter(Phase::Closing(outcome), now);
                return Ok(());
            }
        }
        if self.playback.mode() == Mode::Rollback {
            self.playback.play(
                self.session.moves.end().min(self.stop),
                &self.session.moves,
                events,
            )?;
        }

        progress.status = if self.playback.played() == self.stop {
            Status::Closing
        } else if self.playback.played() > played || yields {
            self.since = now;
            Status::Playing
        } else {
            let waited = now.saturating_sub(self.since);
            Status::Stalled { waiting_for: self.session.laggards(), waited }
        };
        Ok(())
    }

    /// Acts on the next frame that everyone's moves are in for, and gives the outcome if it has one.
    fn confirm_frame(
        &mut self,
        events: &mut Vec<Event>,
    ) -> Result<Option<Result<(), MatchError>>, MatchError> {
        let frame = self.session.moves.first();
        let moves = self.session.moves.at(frame);
        let mut checksums = moves.iter().filter_map(Move::checksum);
        let first = checksums.next();
        if checksums.any(|checksum| Some(checksum) != first) {
            let compared = frame.saturating_sub(self.settings.lag());
            self.departures.all_leave(compared);
            self.stop = self.stop.min(frame);
            return Ok(Some(Err(MatchError::Desync(self.playback.desync(compared, moves)))));
        }

        let (plays, tick) = (frame < self.stop, self.playback.tick_of(frame));
        self.departures.confirm(moves, |player| {
            events.extend(plays.then_some(Event::Left { player, tick }));
        });
        if plays {
            self.playback.settle(frame, &self.session.moves, events)?;
        }
        self.session.moves.drop_first();
        if let Some(player) = self.departures.take_removal(self.local) {
            self.session.remove(player);
        }
        Ok(self.departures.is_finished(self.local).then_some(Ok(())))
    }

    /// Keeps the session going for the others' sake, and says whether they may still need that.
    fn linger(&mut self, now: Duration) -> bool {
        let alive = self.session.advance(|_| Move::gone()).is_ok() && self.session.is_running();
        let moves = &mut self.session.moves;
        while moves.first() < moves.confirmed {
            self.departures.confirm(moves.at(moves.first()), |_| {});
            moves.drop_first();
        }
        // Until this peer is released, silence could be an outage that hides its last moves.
        let released = self.departures.is_released(self.local);
        let patience = if released { LINGER } else { self.settings.timeout };
        alive
            && now < self.needed_at + patience
            && now < self.since + self.settings.timeout + MAX_CLOSING
    }
}
