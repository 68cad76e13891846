//! One member's side of a match: it gives inputs, plays the log, and checks its state.
//!
//! It has no socket or clock, so it is the same over any channel, and at the host itself.

mod checks;
mod fit;
mod hearing;
mod inputs;
mod playback;
mod playing;

pub(crate) use hearing::Change;
pub(crate) use playback::KeepHistory;

use crate::allowance::Allowance;
use crate::invite::{Key, Secret};
use crate::protocol::{Hello, MAX_MESSAGE_BYTES, Place, Seats, Up, Verdict};
use crate::terms::Terms;
use crate::{Desync, MatchError, Progress, SayError, Settings};
use bytes::Bytes;
use castwork_sim::{Runner, Sim};
use fit::Fit;
use inputs::Inputs;
use playback::Playback;
use std::collections::VecDeque;
use std::time::Duration;

/// The most confirmed ticks that one call plays to catch up, beyond the time since the last.
const CATCH_UP: u64 = 8;
/// The most that `say` holds for a host that it cannot reach.
const MAX_UNHEARD_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// It waits for the host's welcome.
    Away,
    /// It plays confirmed frames alone.
    Following { has_asked: bool },
    /// It gives inputs.
    Playing,
}

pub(crate) struct Peer<S: Sim> {
    pub playback: Playback<S>,
    fit: Fit,
    terms: Terms,
    listed_at: Option<u8>,
    /// The invite's secret, and then its own.
    pub secret: Option<Secret>,
    pub seats: Seats,
    /// How many the match has, or 0 until it is known.
    seat_count: usize,
    host: Seats,
    standing: Standing,
    /// Where it has read the log to.
    place: Option<Place>,
    inputs: Inputs,
    /// It plays no tick from this one on.
    stop: u64,
    /// The first unconfirmed tick that the game has asked to see since the last call.
    pub awaited: u64,
    /// Its state is wrong, or it has yet to be sent one.
    pub is_lost: bool,
    /// The last time that its own state went wrong.
    fault: Option<Desync>,
    /// Its checksums by tick, until their verdicts come, and how many of the newest are unsent.
    checks: VecDeque<(u64, u64)>,
    unreported: usize,
    reported: u64,
    last_checked: u64,
    /// Verdicts on ticks that it has yet to play.
    verdicts: VecDeque<Verdict>,
    is_asked_to_share: bool,
    /// Its messages that are not known to be in the log, and how many came before them.
    unheard: VecDeque<Bytes>,
    heard: u64,
    allowance: Allowance,
    pace: playing::Pace,
    waiting_for: Seats,
    /// It has played or been told to.
    pub has_begun: bool,
    is_behind: bool,
    pub outcome: Option<Result<(), MatchError>>,
    /// What the game has yet to be told.
    pub news: Progress,
    pub outbox: Vec<Up>,
}

impl<S: Sim> Peer<S> {
    /// `seats` is unknown to one who joins by invite.
    pub fn new(
        runner: Runner<S>,
        (keep_history, can_guess): (KeepHistory<S>, bool),
        (seats, listed_at): (Option<usize>, Option<u8>),
        settings: Settings,
    ) -> Result<Self, MatchError> {
        let (terms, tick) = (Terms::of(&runner, seats, &settings), runner.tick());
        let (mut playback, fit) =
            (Playback::new(runner, keep_history), Fit::new(settings, can_guess));
        playback.deepen(fit.depth())?;
        playback.seat(seats.unwrap_or(0));
        Ok(Self {
            playback,
            fit,
            is_lost: !terms.has_start(),
            terms,
            listed_at,
            secret: None,
            seats: Seats::NONE,
            seat_count: seats.unwrap_or(0),
            host: Seats::NONE,
            standing: Standing::Away,
            place: None,
            inputs: Inputs::default(),
            stop: u64::MAX,
            awaited: u64::MAX,
            fault: None,
            checks: VecDeque::new(),
            unreported: 0,
            reported: tick,
            last_checked: tick,
            verdicts: VecDeque::new(),
            is_asked_to_share: false,
            unheard: VecDeque::new(),
            heard: 0,
            allowance: Allowance::default(),
            pace: playing::Pace::default(),
            waiting_for: Seats::NONE,
            has_begun: false,
            is_behind: false,
            outcome: None,
            news: Progress::new(),
            outbox: Vec::new(),
        })
    }

    /// The first words on a new connection. Nothing that was for the last one is sent.
    pub fn hello(&mut self, key: Key) -> Up {
        self.part();
        Up::Hello(Box::new(Hello {
            terms: self.terms.clone(),
            secret: self.secret,
            key,
            players: self.settings().local_players as u8,
            listed_at: self.listed_at,
            entry: self.place.as_ref().map(|place| place.entry),
            played: self.playback.settled,
            is_lost: self.is_lost,
            end: self.stop,
        }))
    }

    /// The connection is gone.
    pub fn part(&mut self) {
        (self.standing, self.waiting_for, self.is_asked_to_share) =
            (Standing::Away, Seats::NONE, false);
        self.outbox.clear();
    }

    fn send(&mut self, message: Up) {
        if self.standing != Standing::Away {
            self.outbox.push(message);
        }
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    pub fn settings(&self) -> &Settings {
        &self.fit.settings
    }

    pub fn tune(&mut self, settings: Settings) {
        self.fit.settings = settings;
    }

    pub fn delay_and_window(&self) -> (u32, u32) {
        (self.fit.delay() as u32, self.fit.window() as u32)
    }

    /// Whether the host has ever let it in.
    pub fn is_member(&self) -> bool {
        self.place.is_some() || self.seats != Seats::NONE || self.standing != Standing::Away
    }

    /// Whether its runner has ever held a state of the match.
    pub fn has_state(&self) -> bool {
        self.has_begun || self.place.is_some()
    }

    pub fn confirmed_tick(&self) -> u64 {
        self.playback.settled
    }

    pub fn input_tick(&self) -> u64 {
        match self.has_begun {
            true => self.inputs.head.max(self.playback.settled),
            false => self.playback.settled + u64::from(self.settings().input_delay),
        }
    }

    pub fn round_trip(&self, player: usize) -> Option<Duration> {
        let theirs = self.fit.trips.get(player).copied().flatten();
        theirs.filter(|_| !self.seats.contains(player)).map(|trip| self.fit.trip + trip.get())
    }

    pub fn end_at(&mut self, tick: u64) -> u64 {
        let stop = tick.max(self.inputs.head).max(self.playback.reached());
        if stop < self.stop {
            self.stop = stop;
            self.send(Up::End(stop));
        }
        self.stop
    }

    pub fn say(&mut self, text: &[u8], now: Duration) -> Result<(), SayError> {
        if text.len() > MAX_MESSAGE_BYTES {
            return Err(SayError::TooLong);
        }
        let unheard: usize = self.unheard.iter().map(|text| text.len() + 64).sum();
        if unheard > MAX_UNHEARD_BYTES || !self.allowance.spend(text.len(), now, Allowance::BURST) {
            return Err(SayError::TooFast);
        }
        let text = Bytes::copy_from_slice(text);
        self.unheard.push_back(text.clone());
        self.send(Up::Say(text));
        Ok(())
    }

    /// Ends its part, unless it has ended. The runner is left at a confirmed tick.
    pub fn end(&mut self, outcome: Result<(), MatchError>) {
        if self.outcome.is_none() {
            let dropped = self.playback.drop_guesses();
            self.playback.effects.cancel(self.playback.settled..u64::MAX, &mut self.news.events);
            if !self.is_lost {
                self.playback.observe(&mut self.news.events);
            }
            if let Err(MatchError::Desync(desync)) = &outcome {
                // The history of a game that is no cast may not reach it.
                let _ = self.playback.runner.restore(desync.tick);
            }
            self.playback.recording.finish(&mut self.news.events);
            self.outcome = Some(outcome.and(dropped.map_err(MatchError::from)));
            self.send(Up::Bye);
        }
    }
}
