//! One call's work: giving an input, and choosing how far to play.

use super::inputs::pack;
use super::{CATCH_UP, Peer, Standing};
use crate::Status;
use crate::protocol::{MAX_UNPLAYED, Packed, Seats, Up};
use castwork_core::HistoryError;
use castwork_sim::Sim;
use std::time::Duration;

/// A peer is steady if it got half its calls in the last stretch of this length.
const STRETCH_MILLIS: u64 = 500;

#[derive(Default)]
pub(super) struct Pace {
    /// Calls to let go by: all at once, to begin with the others, or one in four.
    wait: u8,
    pub yields: u8,
    calls: u64,
    /// When the stretch began, and the count of calls then.
    stretch: (Duration, u64),
    is_unsteady: bool,
    called_at: Option<Duration>,
    stepped_at: Duration,
}

impl<S: Sim> Peer<S> {
    pub(super) fn begin(&mut self, from: u64, wait: u8) {
        if self.is_lost {
            return;
        }
        let seats = self.seats.len();
        let mut rows = self.inputs.restart(from, seats);
        if !self.has_begun {
            // The ticks of the input delay come before any input can.
            let first = self.playback.confirmed() + u64::from(self.settings().input_delay);
            rows.extend((from..first.min(self.stop)).map(|_| vec![Packed::new(); seats]));
        }
        (self.standing, self.pace.wait, self.has_begun) = (Standing::Playing, wait, true);
        rows.into_iter().for_each(|row| self.outbox.push(Up::Input(self.inputs.give(row))));
    }

    /// `now` is the real time, sleep included. `input` is asked for each of this machine's seats.
    pub fn advance(&mut self, now: Duration, input: impl FnMut(&S, usize) -> S::Input) {
        let passed = self.keep_time(now);
        if self.outcome.is_none() {
            let reached = self.playback.reached();
            let rests = self.give_input(input);
            if let Err(error) = self.play(passed) {
                self.end(Err(error.into()));
            }
            self.report();
            self.ask_to_play();
            if self.playback.reached() > reached || rests || !self.has_begun {
                self.pace.stepped_at = now;
            }
            self.news.status = self.status(now, self.playback.reached() > reached || rests);
            if self.playback.settled >= self.stop
                && self.checks.is_empty()
                && !self.is_lost
                && self.is_member()
            {
                self.end(Ok(()));
            }
        }
        self.share();
    }

    /// Gives the ticks since the last call.
    fn keep_time(&mut self, now: Duration) -> u64 {
        let (settings, pace) = (&self.fit.settings, &mut self.pace);
        let last = pace.called_at.replace(now).unwrap_or_else(|| {
            pace.stretch.0 = now;
            now
        });
        pace.calls += 1;
        let stretch = now.saturating_sub(pace.stretch.0);
        if stretch >= settings.at_least(STRETCH_MILLIS) {
            pace.is_unsteady = 2 * (pace.calls - pace.stretch.1) < settings.ticks_in(stretch);
            pace.stretch = (now, pace.calls);
        }
        settings.ticks_in(now.saturating_sub(last))
    }

    /// Says whether it let the call go by for the others' sake, or gave an input.
    fn give_input(&mut self, mut input: impl FnMut(&S, usize) -> S::Input) -> bool {
        let (pace, playback) = (&mut self.pace, &self.playback);
        if self.standing != Standing::Playing || self.inputs.head >= self.stop {
            return false;
        }
        if pace.wait > 0 {
            pace.wait -= 1;
            return true;
        }
        if pace.yields > 0 && pace.calls.is_multiple_of(4) {
            pace.yields -= 1;
            return true;
        }
        if self.inputs.head >= playback.confirmed().min(playback.reached() + 1) + self.fit.lead() {
            return false;
        }
        let row = self.inputs.missed.pop_front().unwrap_or_else(|| {
            self.seats.iter().map(|seat| pack(&input(playback.runner.sim(), seat))).collect()
        });
        self.outbox.push(Up::Input(self.inputs.give(row)));
        // While the delay rises, a call gives an input and plays no tick.
        self.inputs.head <= playback.reached() + self.fit.delay()
    }

    fn play(&mut self, passed: u64) -> Result<(), HistoryError> {
        if self.is_lost || self.place.is_none() {
            return Ok(());
        }
        let (reached, confirmed) = (self.playback.reached(), self.playback.confirmed());
        let most = reached + CATCH_UP.max(2 * passed).min(MAX_UNPLAYED);
        let wanted = match self.standing {
            Standing::Playing if self.inputs.head >= self.stop => confirmed + self.fit.window(),
            Standing::Playing => (confirmed + self.fit.window())
                .min(self.inputs.head.saturating_sub(self.fit.delay())),
            // A spectator keeps a few frames in hand, so that it moves evenly.
            _ if self.seats == Seats::NONE => {
                confirmed.min(reached + passed.max(1) + (confirmed - reached) / 8)
            }
            _ => confirmed,
        };
        // The history must still reach a tick that the game is waiting to see.
        let in_reach =
            std::mem::replace(&mut self.awaited, u64::MAX).saturating_add(self.playback.depth);
        let target = wanted.min(most).min(in_reach).max(reached).min(self.stop);
        self.judge();
        self.playback.deepen(self.fit.depth())?;
        while !self.is_lost {
            // It goes no further than lets it return to a tick that awaits its verdict.
            let oldest = self.checks.front().map_or(self.playback.settled, |check| check.0);
            let (goal, inputs) = (target.min(oldest + self.playback.depth), &self.inputs);
            let (settled, own) = (self.playback.settled, (self.seats, |tick| inputs.at(tick)));
            self.news.replayed +=
                self.playback.play(goal, own, &self.fit.settings, &mut self.news.events)?;
            self.settle();
            if goal == target || self.playback.settled == settled {
                break;
            }
        }
        self.has_begun |= self.seats == Seats::NONE;
        Ok(())
    }

    fn ask_to_play(&mut self) {
        let has_caught_up =
            self.playback.confirmed() <= self.playback.settled + 2 && self.place.is_some();
        let is_able =
            has_caught_up && !self.is_lost && !self.pace.is_unsteady && self.seats != Seats::NONE;
        if is_able && self.standing == (Standing::Following { has_asked: false }) {
            self.standing = Standing::Following { has_asked: true };
            self.outbox.push(Up::Ready);
        }
    }

    fn status(&self, now: Duration, has_moved: bool) -> Status {
        if !self.has_begun {
            let waiting_for =
                if self.is_member() { self.waiting_for } else { [0].into_iter().collect() };
            Status::Connecting { waiting_for: waiting_for.without(self.seats).players() }
        } else if self.playback.reached() >= self.stop {
            Status::Closing
        } else if has_moved {
            Status::Playing
        } else {
            let late = self.waiting_for.without(self.seats);
            let waiting_for =
                if late == Seats::NONE { self.host.without(self.seats) } else { late };
            let waited = now.saturating_sub(self.pace.stepped_at);
            Status::Stalled { waiting_for: waiting_for.players(), waited }
        }
    }
}
