//! Playing the table of moves on the runner, and playing it again when it is corrected.

use crate::effects::Reported;
use crate::moves::{Move, Moves, absent};
use crate::recording::{Recording, Sink};
use crate::settings::Mode;
use crate::{Desync, Event, MatchError, Settings};
use castwork_sim::{Recorder, ReplayError, Runner, Sim};
use std::io::Write;

/// However rarely peers compare checksums, a replay gets one this often.
const REPLAY_CHECK_EVERY: u64 = 60;

pub(crate) struct Playback<S: Sim> {
    pub runner: Runner<S>,
    mode: Mode,
    settings: Settings,
    /// The runner's tick at frame 0.
    start: u64,
    /// How many frames have been played.
    played: u64,
    keeps_history: bool,
    /// A ring, by frame, of the checksums that were taken.
    checksums: Vec<Option<u64>>,
    pub recording: Recording<S::Input>,
    effects: Reported,
    /// Kept for its memory.
    inputs: Vec<S::Input>,
}

/// How many checkpoints back a match can need: to the state whose checksums are still on their way,
/// from as far ahead as it has guessed.
pub(crate) fn history_depth(mode: Mode, settings: &Settings) -> usize {
    let compared = if settings.check_every == 0 { 0 } else { settings.lag() as usize };
    match mode {
        Mode::Rollback => compared + settings.window as usize + 1,
        // It plays each confirmed frame, however many come at once, before comparing the next.
        Mode::Lockstep => compared + 1,
    }
}

impl<S: Sim> Playback<S> {
    pub fn new(runner: Runner<S>, mode: Mode, settings: Settings, keeps_history: bool) -> Self {
        let ring = (settings.lag() + u64::from(settings.window) + 2) as usize;
        Self {
            mode,
            settings,
            start: runner.tick(),
            played: 0,
            keeps_history,
            checksums: vec![Some(runner.checksum()); ring],
            recording: Recording::OFF,
            effects: Reported::new(settings.window),
            inputs: Vec::new(),
            runner,
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn played(&self) -> u64 {
        self.played
    }

    pub fn tick_of(&self, frame: u64) -> u64 {
        self.start.saturating_add(frame)
    }

    pub fn frame_of(&self, tick: u64) -> u64 {
        tick.saturating_sub(self.start)
    }

    /// This peer's move for `frame`, given that it plays `stop` frames in all.
    pub fn local_move(&self, frame: u64, stop: u64, input: impl FnOnce(&S) -> S::Input) -> Move {
        let checksum = match frame.checked_sub(self.settings.lag()) {
            Some(compared) if compared < stop && self.settings.checks(compared) => {
                self.checksums[self.slot(compared)]
            }
            // The last state is always checked, and the runner is still at it.
            Some(compared) if compared == stop && self.settings.check_every != 0 => {
                Some(self.runner.checksum())
            }
            _ => None,
        };
        if frame < stop { Move::playing(&input(self.runner.sim())) } else { Move::gone() }
            .with_checksum(checksum)
    }

    /// Plays again from the first frame that was corrected, and gives the number of frames.
    pub fn correct(
        &mut self,
        moves: &mut Moves,
        events: &mut Vec<Event>,
    ) -> Result<u32, MatchError> {
        let Some(from) = moves.take_corrected().filter(|&from| from < self.played) else {
            return Ok(0);
        };
        self.runner.restore(self.tick_of(from))?;
        for frame in from..self.played {
            self.step(frame, moves.at(frame), events)?;
        }
        Ok((self.played - from) as u32)
    }

    /// Plays new frames until `end` have been played.
    pub fn play(
        &mut self,
        end: u64,
        moves: &Moves,
        events: &mut Vec<Event>,
    ) -> Result<(), MatchError> {
        while self.played < end {
            self.step(self.played, moves.at(self.played), events)?;
            self.played += 1;
        }
        Ok(())
    }

    /// Plays a confirmed frame, unless it has been played already, and records it.
    pub fn settle(
        &mut self,
        frame: u64,
        moves: &Moves,
        events: &mut Vec<Event>,
    ) -> Result<(), MatchError> {
        self.play(frame + 1, moves, events)?;
        self.decode(moves.at(frame));
        let checksum = self.checksums[self.slot(frame + 1)];
        self.recording.record(&self.inputs, absent(moves.at(frame)), checksum, events);
        Ok(())
    }

    /// Starts a recording from the state after `settled` frames, which the runner may be ahead of.
    pub fn record(
        &mut self,
        out: impl Write + Send + 'static,
        game: &str,
        players: usize,
        settled: u64,
    ) -> Result<(), ReplayError> {
        let (start, now) = (self.tick_of(settled), self.runner.tick());
        let unheld = |_| ReplayError::Unrecorded(now);
        if start < now {
            self.runner.restore(start).map_err(unheld)?;
        }
        let recorder = Recorder::new(Sink::new(out), game, players, &self.runner);
        if start < now {
            self.runner.restore(now).map_err(unheld)?;
        }
        self.recording = Recording { recorder: Some(recorder?), error: None };
        Ok(())
    }

    /// Reports that the state after `frame` frames differs, and returns to it if it is held.
    pub fn desync(&mut self, frame: u64, moves: &[Move]) -> Desync {
        let tick = self.tick_of(frame);
        let state = self.runner.restore(tick).ok().and_then(|()| self.runner.snapshot());
        Desync { tick, checksums: moves.iter().map(Move::checksum).collect(), state }
    }

    fn step(
        &mut self,
        frame: u64,
        moves: &[Move],
        events: &mut Vec<Event>,
    ) -> Result<(), MatchError> {
        self.decode(moves);
        self.runner.step_without(&self.inputs, absent(moves));
        let (tick, again) = (self.tick_of(frame), frame < self.played);
        self.effects.report(tick, again, self.runner.effects(), events);
        let (next, slot) = (frame + 1, self.slot(frame + 1));
        let checked = self.settings.checks(next) || next % REPLAY_CHECK_EVERY == 0;
        self.checksums[slot] = checked.then(|| self.runner.checksum());
        if self.keeps_history {
            self.runner.checkpoint()?;
        }
        Ok(())
    }

    fn decode(&mut self, moves: &[Move]) {
        self.inputs.clear();
        self.inputs.extend(moves.iter().map(Move::input));
    }

    fn slot(&self, frame: u64) -> usize {
        (frame % self.checksums.len() as u64) as usize
    }
}
