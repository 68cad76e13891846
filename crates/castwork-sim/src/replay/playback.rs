//! Playing a replay through a game's rules.

use super::format::{SHORT_CHECKSUM_BYTES, short_checksum};
use super::{Checking, Replay, ReplayError};
use crate::{Decode, Encode, RUNNER_CHECKSUM_VERSION, Rewind, Runner, Sim};

/// The most checkpoints that a playback keeps to seek from, where the file has no keyframes.
const MAX_CHECKPOINTS: u64 = 32;
/// They are at least this many ticks apart.
const MIN_CHECKPOINT_TICKS: u64 = 600;

/// A replay that played to its end and passed every check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The tick that it ends at.
    pub tick: u64,
    /// The runner's checksum there.
    pub checksum: u64,
    /// Whether the recorder never finished, so that the game may have gone on.
    pub cut_short: bool,
    /// Whether another version of the game recorded it, so that its keyframes and its last state
    /// were compared by value, in place of each tick's checksum.
    pub by_value: bool,
    /// The last tick that was checked: `tick`, unless [`Replay::allow_unchecked`] was called.
    pub checked_to: u64,
}

/// A replay being watched: step it, seek in it, and draw its [`runner`](Self::runner).
pub struct Playback<S: Sim> {
    replay: Replay,
    runner: Runner<S>,
    last_match: u64,
    /// The first keyframe that was found to differ by value, since the ticks after it cannot tell.
    diverged: Option<u64>,
    by_value: bool,
    /// The runner takes a checkpoint this often, the first time that it gets that far.
    checkpoint_ticks: u64,
    /// The run that the last step was in, which spares most steps a search.
    run: usize,
    /// Kept for its memory.
    inputs: Vec<S::Input>,
}

impl Replay {
    /// Plays the whole recording as fast as it can, comparing every checksum in it. A
    /// [`Mismatch`](ReplayError::Mismatch) gives the first tick that differs.
    ///
    /// `game` is the name that the recorder was given. If `sim` is a cast, the file's start state
    /// is loaded into it. Any other `sim` must already be in that state, which is checked.
    pub fn verify<S: Sim>(&self, game: &str, sim: S) -> Result<Verified, ReplayError> {
        let mut playback = Playback::new(self, game, sim)?;
        for keyframe in if playback.by_value { &[] } else { &self.0.states[1..] } {
            let tick = keyframe.head.progress.tick;
            while playback.runner.tick() < tick && playback.step()? {}
            if playback.runner.checksum() != keyframe.head.checksum {
                return Err(ReplayError::OtherState(tick));
            }
        }
        while playback.step()? {}
        let (by_value, checked_to) = (playback.by_value, playback.checked_to());
        let runner = playback.runner;
        Ok(Verified {
            tick: runner.tick(),
            checksum: runner.checksum(),
            cut_short: self.is_cut_short(),
            by_value,
            checked_to,
        })
    }

    /// Starts watching from the first tick. The arguments are those of [`verify`](Self::verify).
    pub fn play<S: Rewind>(&self, game: &str, sim: S) -> Result<Playback<S>, ReplayError> {
        let mut playback = Playback::new(self, game, sim)?;
        if playback.by_value || self.keyframes().all(|tick| tick == self.end_tick()) {
            let steps = (self.end_tick() - self.start_tick()) / playback.checkpoint_ticks;
            // Only a cast can lack the memory, and it can seek from the file's start instead.
            let _ = playback.runner.keep_history(steps as usize);
        }
        Ok(playback)
    }
}

impl<S: Sim> Playback<S> {
    /// Plays the next tick and compares its checksum. It is `false`, and does nothing, at the end.
    /// After a [`Mismatch`](ReplayError::Mismatch) the step has been played, and more can be.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        self.advance(true)
    }

    /// Goes to any tick of the recording, forward or back, and compares the checksum there.
    ///
    /// It plays on from the nearest earlier keyframe. If the file has none, it plays on from the
    /// nearest of up to 32 checkpoints, taken as those ticks are first passed.
    ///
    /// ```no_run
    /// # use castwork::sim::{Replay, ReplayError, Rewind};
    /// # fn watch<S: Rewind>(game: S, draw: impl Fn(&S)) -> Result<(), ReplayError> {
    /// let replay = Replay::read_file("last.replay")?;
    /// let mut playback = replay.play("walk 1.0", game)?;
    /// playback.seek(replay.start_tick().midpoint(replay.end_tick()))?;
    /// while playback.step()? {
    ///     draw(playback.runner().sim());
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn seek(&mut self, tick: u64) -> Result<(), ReplayError> {
        let (contents, now) = (&self.replay.0, self.runner.tick());
        if !(contents.start_tick()..=contents.end_tick()).contains(&tick) {
            return Err(ReplayError::NoSuchTick(tick));
        }
        let state = contents.states.partition_point(|state| state.head.progress.tick <= tick) - 1;
        // An older keyframe lacks what the new fields would hold by then. One that is only there for
        // the end would leave the checkpoints behind.
        let has_checkpoints = self.runner.checkpoints().next().is_some();
        let state = if self.by_value || has_checkpoints { 0 } else { state };
        let held = self.runner.checkpoints().rfind(|&held| held <= tick);
        let from = held.unwrap_or(contents.states[state].head.progress.tick);
        if tick < now || now < from {
            if self.runner.restore(from).is_err() {
                self.load(state)?;
            } else if self.compare().is_err() || self.last_match > from {
                self.last_match = self.replay.start_tick();
            }
        }
        while self.runner.tick() < tick {
            self.advance(false)?;
        }
        if let Some(tick) = self.diverged.filter(|&diverged| diverged <= tick) {
            return Err(ReplayError::Mismatch { tick, last_match: self.last_match.min(tick) });
        }
        self.compare()
    }

    /// Whether it is checked by value, as [`Verified::by_value`] says.
    pub fn is_by_value(&self) -> bool {
        self.by_value
    }

    fn checked_to(&self) -> u64 {
        let last_state = self.replay.keyframes().last().unwrap_or(self.replay.start_tick());
        if self.by_value { last_state } else { self.replay.end_tick() }
    }

    /// The game at the present tick, and the effects of the last step.
    pub fn runner(&self) -> &Runner<S> {
        &self.runner
    }

    /// Stops watching, to play on from here.
    pub fn into_runner(mut self) -> Runner<S> {
        self.runner.drop_history();
        self.runner
    }

    fn new(replay: &Replay, game: &str, sim: S) -> Result<Self, ReplayError> {
        if replay.game() != game {
            let (recorded, expected) = (replay.game().into(), game.into());
            return Err(ReplayError::OtherGame { recorded, expected });
        }
        let (header, runner) = (&replay.0.header, Runner::new(sim, 0));
        let cast = runner.cast_schema().map(|schema| schema.fingerprint());
        if header.has_cast.get() != cast.is_some() {
            return Err(ReplayError::OtherCast);
        }
        let is_same_cast = cast.is_none_or(|cast| cast == header.cast_fingerprint);
        if (replay.input_bytes(), header.input_fingerprint)
            != (S::Input::SIZE, S::Input::fingerprint())
        {
            return Err(ReplayError::OtherInput);
        }
        let constants = runner.sim().constants();
        if let Some(name) = replay.constants().and_then(|recorded| recorded.difference(&constants))
        {
            return Err(ReplayError::OtherConstant(name.into()));
        }
        let ticks = replay.end_tick() - replay.start_tick();
        let mut playback = Self {
            replay: replay.clone(),
            runner,
            last_match: 0,
            diverged: None,
            by_value: !is_same_cast || replay.checksum_version() != RUNNER_CHECKSUM_VERSION,
            checkpoint_ticks: (ticks / MAX_CHECKPOINTS + 1).max(MIN_CHECKPOINT_TICKS),
            run: 0,
            inputs: Vec::new(),
        };
        playback.load(0)?;
        if playback.checked_to() < replay.end_tick() && replay.1 == Checking::Required {
            return Err(ReplayError::Unchecked(playback.checked_to()));
        }
        Ok(playback)
    }

    /// Goes to one of the file's states. A game that is not a cast must be in it already.
    fn load(&mut self, index: usize) -> Result<(), ReplayError> {
        let contents = &self.replay.0;
        let state = &contents.states[index];
        let save = &contents.bytes[state.save.clone()];
        let is_edited = self.runner.load_snapshot(save, state.head.progress);
        self.by_value |= is_edited.map_err(ReplayError::BadState)?;
        self.last_match = self.runner.tick();
        if !self.by_value && self.runner.checksum() != state.head.checksum {
            return Err(ReplayError::OtherState(self.last_match));
        }
        Ok(())
    }

    /// Finds the step that starts from `tick`, and gives where its row lies.
    #[inline]
    fn find_row(&mut self, tick: u64) -> Option<usize> {
        let contents = &self.replay.0;
        if !contents.runs.get(self.run).is_some_and(|run| run.ticks.contains(&tick)) {
            self.run = contents.runs.partition_point(|run| run.ticks.end <= tick);
        }
        let run = contents.runs.get(self.run)?;
        Some(run.rows + tick.checked_sub(run.ticks.start)? as usize * contents.header.row_bytes())
    }

    fn advance(&mut self, compare: bool) -> Result<bool, ReplayError> {
        let tick = self.runner.tick();
        let Some(row) = self.find_row(tick) else { return Ok(false) };
        let contents = &self.replay.0;
        self.inputs.clear();
        for player in 0..self.replay.players() {
            let bytes = &contents.bytes[row + player * S::Input::SIZE..][..S::Input::SIZE];
            let input = S::Input::decode(bytes);
            self.inputs.push(input.map_err(|error| ReplayError::BadInput {
                tick,
                player,
                error,
            })?);
        }
        self.runner.step_vacant(&self.inputs, contents.runs[self.run].departed);
        if (tick + 1 - contents.start_tick()).is_multiple_of(self.checkpoint_ticks)
            && self.runner.checkpoints().next_back().is_some_and(|last| last <= tick)
        {
            self.runner.record(self.runner.checkpoints().count());
        }
        if compare || self.by_value {
            self.compare()?;
        }
        Ok(true)
    }

    /// Compares the game with the file's keyframe of this tick, if it has one.
    fn compare_values(&mut self, tick: u64) -> Result<(), ReplayError> {
        let contents = &self.replay.0;
        let found = contents.states.binary_search_by_key(&tick, |state| state.head.progress.tick);
        let Some(index) = found.ok().filter(|&index| index > 0 && tick != self.last_match) else {
            return Ok(());
        };
        let save = &contents.bytes[contents.states[index].save.clone()];
        if !self.runner.agrees_with(save).map_err(ReplayError::BadState)? {
            self.diverged.get_or_insert(tick);
            return Err(ReplayError::Mismatch { tick, last_match: self.last_match });
        }
        self.last_match = tick;
        Ok(())
    }

    /// Compares the game with the checksum that the step into this tick recorded, if it did.
    fn compare(&mut self) -> Result<(), ReplayError> {
        let tick = self.runner.tick();
        if self.by_value {
            return self.compare_values(tick);
        }
        let Some(row) = tick.checked_sub(1).and_then(|from| self.find_row(from)) else {
            return Ok(());
        };
        let contents = &self.replay.0;
        let end = row + contents.header.row_bytes();
        let recorded = &contents.bytes[end - SHORT_CHECKSUM_BYTES..end];
        if recorded == [0; SHORT_CHECKSUM_BYTES] {
            return Ok(());
        }
        if recorded != short_checksum(self.runner.checksum()).to_le_bytes() {
            return Err(ReplayError::Mismatch { tick, last_match: self.last_match });
        }
        self.last_match = tick;
        Ok(())
    }
}
