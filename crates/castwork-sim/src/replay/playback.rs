//! Playing a replay through a game's rules.

use super::format::{SHORT_CHECKSUM_BYTES, short_checksum};
use super::{Replay, ReplayError};
use crate::runner::Progress;
use crate::{Decode, Encode, RUNNER_CHECKSUM_VERSION, Runner, Sim};

/// The most copies of the game that a playback keeps to seek from, where the file has no keyframes.
const MAX_COPIES: u64 = 32;
/// They are at least this many ticks apart.
const MIN_COPY_TICKS: u64 = 600;

/// A replay that played to its end and matched every checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The tick that it ends at.
    pub tick: u64,
    /// The runner's checksum there.
    pub checksum: u64,
    /// Whether the recorder never finished, so that the game may have gone on.
    pub cut_short: bool,
}

/// A replay being watched: step it, seek in it, and draw its [`runner`](Self::runner).
pub struct Playback<S: Sim> {
    cursor: Cursor<S>,
    /// The game at the start and then every `copy_ticks`, as far as it has been played. Empty if
    /// the file has keyframes.
    copies: Vec<GameCopy<S>>,
    copy_ticks: u64,
}

struct GameCopy<S> {
    sim: S,
    progress: Progress,
    last_match: u64,
}

/// A game at some tick of a replay.
struct Cursor<S: Sim> {
    replay: Replay,
    runner: Runner<S>,
    last_match: u64,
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
        let mut cursor = Cursor::new(self, game, sim)?;
        if !self.has_our_checksums() {
            return Err(ReplayError::OtherChecksumVersion(self.checksum_version()));
        }
        for keyframe in &self.0.states[1..] {
            let tick = keyframe.head.progress.tick;
            while cursor.runner.tick() < tick && cursor.step(true)? {}
            if cursor.runner.checksum() != keyframe.head.checksum {
                return Err(ReplayError::OtherState(tick));
            }
        }
        while cursor.step(true)? {}
        let runner = cursor.runner;
        Ok(Verified {
            tick: runner.tick(),
            checksum: runner.checksum(),
            cut_short: self.is_cut_short(),
        })
    }

    /// Starts watching from the first tick. The arguments are those of [`verify`](Self::verify).
    pub fn play<S: Sim + Clone>(&self, game: &str, sim: S) -> Result<Playback<S>, ReplayError> {
        let ticks = self.end_tick() - self.start_tick();
        let copy_ticks = (ticks / MAX_COPIES + 1).max(MIN_COPY_TICKS);
        let cursor = Cursor::new(self, game, sim)?;
        let mut playback = Playback { cursor, copies: Vec::new(), copy_ticks };
        playback.copy_if_due();
        Ok(playback)
    }

    fn has_our_checksums(&self) -> bool {
        self.checksum_version() == RUNNER_CHECKSUM_VERSION
    }
}

impl<S: Sim + Clone> Playback<S> {
    /// Plays the next tick and compares its checksum. It is `false`, and does nothing, at the end.
    /// After a [`Mismatch`](ReplayError::Mismatch) the step has been played, and more can be.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        self.advance(true)
    }

    /// Goes to any tick of the recording, forward or back, and compares the checksum there.
    ///
    /// It plays on from the nearest earlier keyframe. If the file has none, it plays on from the
    /// nearest of up to 32 copies of the game, taken as those ticks are first passed.
    pub fn seek(&mut self, tick: u64) -> Result<(), ReplayError> {
        let cursor = &mut self.cursor;
        let (contents, now) = (&cursor.replay.0, cursor.runner.tick());
        if !(contents.start_tick()..=contents.end_tick()).contains(&tick) {
            return Err(ReplayError::NoSuchTick(tick));
        }
        let is_nearer = |from: u64| tick < now || now < from;
        if let Some(copy) = self.copies.iter().rfind(|copy| copy.progress.tick <= tick) {
            if is_nearer(copy.progress.tick) {
                cursor.runner.sim_mut().clone_from(&copy.sim);
                cursor.runner.resume(copy.progress);
                cursor.last_match = copy.last_match;
            }
        } else {
            let state =
                contents.states.partition_point(|state| state.head.progress.tick <= tick) - 1;
            if is_nearer(contents.states[state].head.progress.tick) {
                cursor.load(state)?;
            }
        }
        while self.runner().tick() < tick {
            self.advance(false)?;
        }
        self.cursor.compare()
    }

    /// The game at the present tick, and the effects of the last step.
    pub fn runner(&self) -> &Runner<S> {
        &self.cursor.runner
    }

    /// Stops watching, to play on from here.
    pub fn into_runner(self) -> Runner<S> {
        self.cursor.runner
    }

    fn advance(&mut self, compare: bool) -> Result<bool, ReplayError> {
        let stepped = self.cursor.step(compare);
        self.copy_if_due();
        stepped
    }

    fn copy_if_due(&mut self) {
        let Cursor { replay, runner, last_match, .. } = &self.cursor;
        let due = runner.tick() - replay.start_tick() == self.copies.len() as u64 * self.copy_ticks;
        if due && replay.0.states.len() == 1 {
            let (sim, progress) = (runner.sim().clone(), runner.progress());
            self.copies.push(GameCopy { sim, progress, last_match: *last_match });
        }
    }
}

impl<S: Sim> Cursor<S> {
    fn new(replay: &Replay, game: &str, sim: S) -> Result<Self, ReplayError> {
        if replay.game() != game {
            let (recorded, expected) = (replay.game().into(), game.into());
            return Err(ReplayError::OtherGame { recorded, expected });
        }
        let (header, runner) = (&replay.0.header, Runner::new(sim, 0));
        let recorded_cast = header.has_cast.get().then_some(header.cast_fingerprint);
        if recorded_cast != runner.cast_schema().map(|schema| schema.fingerprint()) {
            return Err(ReplayError::OtherCast);
        }
        if (replay.input_bytes(), header.input_fingerprint)
            != (S::Input::SIZE, S::Input::fingerprint())
        {
            return Err(ReplayError::OtherInput);
        }
        let mut cursor =
            Self { replay: replay.clone(), runner, last_match: 0, run: 0, inputs: Vec::new() };
        cursor.load(0)?;
        Ok(cursor)
    }

    /// Goes to one of the file's states. A game that is not a cast must be in it already.
    fn load(&mut self, index: usize) -> Result<(), ReplayError> {
        let contents = &self.replay.0;
        let state = &contents.states[index];
        if let Some(cast) = self.runner.sim_mut().dyn_cast_mut() {
            cast.load_snapshot(&contents.bytes[state.save.clone()])
                .map_err(ReplayError::BadState)?;
        }
        self.runner.resume(state.head.progress);
        self.last_match = self.runner.tick();
        if self.replay.has_our_checksums() && self.runner.checksum() != state.head.checksum {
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

    fn step(&mut self, compare: bool) -> Result<bool, ReplayError> {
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
        self.runner.step_without(&self.inputs, contents.runs[self.run].departed);
        if compare {
            self.compare()?;
        }
        Ok(true)
    }

    /// Compares the game with the checksum that the step into this tick recorded, if it did.
    fn compare(&mut self) -> Result<(), ReplayError> {
        let tick = self.runner.tick();
        let Some(row) = tick.checked_sub(1).and_then(|from| self.find_row(from)) else {
            return Ok(());
        };
        let contents = &self.replay.0;
        let end = row + contents.header.row_bytes();
        let recorded = &contents.bytes[end - SHORT_CHECKSUM_BYTES..end];
        if recorded == [0; SHORT_CHECKSUM_BYTES] || !self.replay.has_our_checksums() {
            return Ok(());
        }
        if recorded != short_checksum(self.runner.checksum()).to_le_bytes() {
            return Err(ReplayError::Mismatch { tick, last_match: self.last_match });
        }
        self.last_match = tick;
        Ok(())
    }
}
