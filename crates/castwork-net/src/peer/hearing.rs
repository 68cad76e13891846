//! What the host says, none of which is trusted.

use super::playback::Row;
use super::{Peer, Standing};
use crate::invite::{Key, is_printable};
use crate::protocol::{
    Down, Entry, Handover, MAX_LEAD, MAX_TICK, MAX_UNPLAYED, Place, State, Up, require,
};
use crate::{Cause, Event, MAX_PEERS, MatchError, Message};
use castwork_sim::{Encode, Sim};

/// What only the owner of the connection can do.
pub(crate) enum Change {
    /// Call the same host again.
    Redial,
    Move(String, Key),
    Host(Box<Handover>),
    NoAnswer(usize),
}

impl<S: Sim> Peer<S> {
    /// Takes in a message. An error is the host's fault.
    pub fn hear(&mut self, message: Down) -> Result<Option<Change>, Cause> {
        if self.outcome.is_some() {
            self.is_asked_to_share |= message == Down::Share;
            return Ok(None);
        }
        match message {
            Down::Refused { player, terms } => {
                self.end(Err(self.terms.refusal(&terms, player.into()).ok_or(Cause::Malformed)?));
            }
            Down::Dismissed(cause) => return Ok(self.hear_dismissal(cause)),
            Down::NoAnswer(player) => return Ok(Some(Change::NoAnswer(player.into()))),
            Down::Welcome { secret, seats, of, host, said, is_lost } => {
                let of = usize::from(of);
                require(self.standing == Standing::Away, Cause::OutOfTurn)?;
                let fits = (1..=MAX_PEERS).contains(&of) && [0, of].contains(&self.seat_count);
                let is_ours =
                    seats.are_below(of) && seats.len() == self.settings().local_players as usize;
                require(fits && is_ours, Cause::Malformed)?;
                if self.secret.replace(secret) == Some(secret) && self.seat_count != 0 {
                    self.hear_heard(said);
                }
                if self.seat_count == 0 {
                    self.playback.seat(of);
                }
                (self.seats, self.seat_count, self.host, self.heard) = (seats, of, host, said);
                self.standing = Standing::Following { has_asked: false };
                self.unreported = self.checks.len();
                if is_lost && !self.is_lost {
                    require(self.playback.drop_guesses().is_ok(), Cause::OutOfTurn)?;
                    self.is_lost = true;
                } else if self.is_lost && !is_lost {
                    self.outbox.push(Up::Lost { played: self.playback.settled, bad_state: false });
                }
                self.outbox.push(Up::End(self.stop));
                self.outbox.extend(self.unheard.iter().cloned().map(Up::Say));
            }
            _ if self.standing == Standing::Away => return Err(Cause::OutOfTurn),
            Down::Load { place, state } => self.load(place, state)?,
            Down::Entry(entry) => self.read(entry)?,
            Down::Early { tick, seat, input } => {
                let (seat, next) = (usize::from(seat), self.playback.confirmed());
                require(seat < self.seat_count && input.len() <= S::Input::SIZE, Cause::Malformed)?;
                if (next..next + MAX_LEAD).contains(&tick) {
                    self.playback.early.insert((tick, seat), input);
                }
            }
            Down::Play { from, wait } => {
                let next = self.playback.confirmed();
                require(
                    self.place.is_some() && (next..next + MAX_LEAD).contains(&from),
                    Cause::OutOfTurn,
                )?;
                self.begin(from, wait);
            }
            Down::Benched => self.standing = Standing::Following { has_asked: false },
            Down::Pace { yields, trip, trips } => {
                require(trips.len() == self.seat_count, Cause::Malformed)?;
                self.pace.yields = yields;
                self.fit.measure(trip, trips);
            }
            Down::Waiting(seats) => self.waiting_for = seats,
            Down::Share => self.is_asked_to_share = true,
            Down::Offer => self.send(Up::Willing),
            Down::Heard(count) => self.hear_heard(count),
            Down::Over(tick) => self.stop = self.stop.min(tick.max(self.playback.settled)),
            Down::Moved { address, key } => {
                require(is_printable(&address), Cause::Malformed)?;
                return Ok(Some(Change::Move(address, key)));
            }
            Down::TakeOver(handover) => {
                require(is_printable(&handover.address), Cause::Malformed)?;
                return Ok(Some(Change::Host(handover)));
            }
        }
        Ok(None)
    }

    fn hear_dismissal(&mut self, cause: Cause) -> Option<Change> {
        match (cause, &self.fault) {
            (Cause::Silent, _) => return Some(Change::Redial),
            // With a list, the same address may be about to host the match that this peer wants.
            (Cause::Over, _) if self.listed_at.is_some() && !self.has_begun => {
                return Some(Change::Redial);
            }
            (Cause::TooLate, _) if self.terms.is_cast() => return Some(Change::Redial),
            (Cause::Desyncs, Some(fault)) => self.end(Err(MatchError::Desync(fault.clone()))),
            _ => self.end(Err(MatchError::Dismissed(cause))),
        }
        None
    }

    fn hear_heard(&mut self, count: u64) {
        let new = count.saturating_sub(self.heard).min(self.unheard.len() as u64);
        self.unheard.drain(..new as usize);
        self.heard = count;
    }

    fn read(&mut self, entry: Entry) -> Result<(), Cause> {
        let place = self.place.as_mut().ok_or(Cause::OutOfTurn)?;
        require(place.admits(&entry, S::Input::SIZE), Cause::Malformed)?;
        let held = self.playback.frames.len().max(self.verdicts.len()) as u64;
        require(held < 4 * MAX_UNPLAYED, Cause::OutOfTurn)?;
        let tick = place.tick;
        place.pass(&entry);
        match entry {
            Entry::Frame(frame) => {
                self.playback
                    .frames
                    .push_back(Row { present: frame.present, inputs: place.inputs.clone() });
                let Some(seat) = self.seats.first().filter(|_| self.has_begun) else {
                    return Ok(());
                };
                let is_given = frame.given.contains(seat);
                let is_behind = !is_given && (self.is_behind || self.standing != Standing::Playing);
                self.inputs.answer(tick, is_given);
                if tick < self.stop
                    && std::mem::replace(&mut self.is_behind, is_behind) != is_behind
                {
                    let event = if is_behind {
                        Event::FellBehind { tick }
                    } else {
                        Event::CaughtUp { tick }
                    };
                    self.news.events.push(event);
                }
            }
            Entry::Verdict(verdict) => self.verdicts.push_back(verdict),
            Entry::Said(from, text) => {
                self.news.messages.push(Message { player: from.first(), bytes: text.into() });
            }
        }
        Ok(())
    }

    fn load(&mut self, place: Option<Place>, state: Option<State>) -> Result<(), Cause> {
        let (settled, confirmed) = (self.playback.settled, self.playback.confirmed());
        let tick = state.as_ref().map_or(settled, |state| state.tick);
        let fits = match &place {
            Some(place) => place.tick == tick && place.fits(self.seat_count, S::Input::SIZE),
            None => self.place.is_some() && (settled..=confirmed).contains(&tick),
        };
        require(fits && tick < MAX_TICK, Cause::Malformed)?;
        if state.is_some() {
            let closed =
                self.playback.close_guesses(tick, &self.fit.settings, &mut self.news.events);
            require(closed.is_ok(), Cause::OutOfTurn)?;
        }
        if place.is_some() {
            self.playback.frames.clear();
            self.playback.early.clear();
            self.verdicts.clear();
            self.inputs.forget();
            self.place = place;
        }
        let Some(state) = state else {
            self.playback.begin_recording(&mut self.news.events);
            return Ok(());
        };
        require(self.terms.is_cast(), Cause::OutOfTurn)?;
        if tick > self.stop && self.has_begun {
            // The state that it was to end in is past.
            self.end(Err(self
                .fault
                .clone()
                .map_or(MatchError::Dismissed(Cause::TooLate), MatchError::Desync)));
            return Ok(());
        }
        self.is_lost = true;
        let runner = &mut self.playback.runner;
        require(runner.resume_snapshot(&state.bytes).is_ok(), Cause::BadState)?;
        require((runner.tick(), runner.checksum()) == (tick, state.checksum), Cause::BadState)?;
        self.playback.skip_to_runner(self.seat_count, &mut self.news.events);
        self.checks.clear();
        (self.is_lost, self.unreported, self.reported, self.last_checked) = (false, 0, tick, tick);
        (self.stop, self.standing) =
            (self.stop.max(tick), Standing::Following { has_asked: false });
        self.news.events.push(Event::Loaded { tick });
        Ok(())
    }

    /// At the host, a bad state is another member's fault, so it asks for another.
    pub fn refuse_state(&mut self) {
        self.place = None;
        self.send(Up::Lost { played: self.playback.settled, bad_state: true });
    }
}
