//! Following a game as it is played, and choosing what of it to write.

use super::ReplayError;
use super::format::{self, Header};
use super::{watcher::Watcher, writer::Writer};
use crate::{Constants, Encode, MAX_PLAYERS, Players, RUNNER_CHECKSUM_VERSION, Runner, Sim};
use std::fs::File;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::path::Path;

/// Room for this many checksums is reserved at the start, so that an hour of play grows nothing.
const RESERVED_TICKS: usize = 1 << 18;

/// Writes a [`Replay`](crate::Replay) of a game whose input type is `I`.
///
/// It writes every 60 steps, and when it is dropped, so the recording of a game that crashes still
/// plays. Call [`finish`](Self::finish) to mark it as complete. Its first error ends the recording.
pub struct Recorder<I, W: Write = File> {
    file: Writer<W>,
    players: usize,
    start_tick: u64,
    /// The short checksum of each tick from the start, to tell a rewind from another change. Those
    /// of steps that came through `record` are 0 or absent.
    checksums: Vec<u32>,
    watcher: Watcher,
    /// What the file declares, and the runner's count of edits when they were last compared.
    constants: (Constants, u64),
    input: PhantomData<fn(I)>,
}

impl<I: Encode> Recorder<I> {
    /// [`new`](Self::new) into a file, which it replaces unless that is a save.
    ///
    /// ```no_run
    /// # use castwork::sim::{Recorder, ReplayError, Runner, Sim};
    /// # fn play(mut runner: Runner<impl Sim<Input = i8>>) -> Result<(), ReplayError> {
    /// let mut recorder = Recorder::create("last.replay", "walk 1.0", 2, &runner)?;
    /// while runner.tick() < 600 {
    ///     recorder.step(&mut runner, &[1, -1])?;
    /// }
    /// recorder.finish()?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn create<S: Sim<Input = I>>(
        path: impl AsRef<Path>,
        game: &str,
        players: usize,
        runner: &Runner<S>,
    ) -> Result<Self, ReplayError> {
        // Before the file is touched, so that a mistake here costs no earlier recording.
        header(game, players, runner)?;
        let path = path.as_ref();
        if castwork_save::unpinned::is_a_save(path) {
            let error = io::Error::new(
                io::ErrorKind::AlreadyExists,
                "it is a save: record to another path",
            );
            return Err(ReplayError::in_file(path, error));
        }
        let file = File::create(path).map_err(|error| ReplayError::in_file(path, error))?;
        Self::new(file, game, players, runner)
    }
}

fn header<S: Sim>(game: &str, players: usize, runner: &Runner<S>) -> Result<Header, ReplayError> {
    if game.len() > format::MAX_GAME_BYTES {
        return Err(ReplayError::NameTooLong);
    }
    if !(runner.departed().end()..=MAX_PLAYERS).contains(&players) {
        return Err(ReplayError::WrongPlayers(players));
    }
    let schema = runner.cast_schema();
    Ok(Header {
        cast_fingerprint: schema.map_or(0, |schema| schema.fingerprint()),
        input_fingerprint: S::Input::fingerprint(),
        checksum_version: RUNNER_CHECKSUM_VERSION,
        has_cast: schema.is_some().into(),
        players: players as u8,
        input_bytes: S::Input::SIZE as u16,
    })
}

impl<I: Encode, W: Write> Recorder<I, W> {
    /// Starts recording from the runner's present state, at any tick.
    ///
    /// `game` names the rules, and a replay plays only under the same name. Put in it a version
    /// that changes when they do.
    pub fn new<S: Sim<Input = I>>(
        out: W,
        game: &str,
        players: usize,
        runner: &Runner<S>,
    ) -> Result<Self, ReplayError> {
        let header = header(game, players, runner)?;
        let mut file = Writer::new(out, header, game, runner)?;
        let watcher = Watcher::start(runner, &mut file)?;
        let mut checksums = Vec::with_capacity(RESERVED_TICKS);
        checksums.push(format::short_checksum(runner.checksum()));
        Ok(Self {
            file,
            players,
            start_tick: runner.tick(),
            checksums,
            watcher,
            constants: (runner.sim().constants(), runner.edits),
            input: PhantomData,
        })
    }

    /// Sets how many ticks apart [`step`](Self::step) writes a cast's whole state, for a seek to
    /// start from; `u64::MAX` writes none, not even the last.
    ///
    /// The default is 1,800, or more for a state so large that
    /// keyframes would add over 256 bytes a tick.
    #[must_use]
    pub fn with_keyframes_every(mut self, ticks: u64) -> Self {
        self.watcher.keyframe_every = Some(ticks);
        self
    }

    /// Steps the runner and records the step. The runner steps even if the recording fails.
    ///
    /// If a [restore](Runner::restore) or a load has returned the runner to a state that is in the
    /// recording, the steps that it undid are left out of the replay.
    pub fn step<S: Sim<Input = I>>(
        &mut self,
        runner: &mut Runner<S>,
        inputs: &[I],
    ) -> Result<(), ReplayError> {
        self.step_without(runner, inputs, Players::NONE)
    }

    /// [`step`](Self::step) with players leaving, as in [`Runner::step_without`].
    pub fn step_without<S: Sim<Input = I>>(
        &mut self,
        runner: &mut Runner<S>,
        inputs: &[I],
        absent: Players,
    ) -> Result<(), ReplayError> {
        self.step_vacant(runner, inputs, runner.departed().union(absent))
    }

    /// [`step`](Self::step) with exactly these players, as in [`Runner::step_with`].
    pub fn step_with<S: Sim<Input = I>>(
        &mut self,
        runner: &mut Runner<S>,
        inputs: &[I],
        present: Players,
    ) -> Result<(), ReplayError> {
        self.step_vacant(runner, inputs, runner.departed().after_seating(present, inputs.len()))
    }

    fn step_vacant<S: Sim<Input = I>>(
        &mut self,
        runner: &mut Runner<S>,
        inputs: &[I],
        absent: Players,
    ) -> Result<(), ReplayError> {
        // The inputs go in first, so that a step which panics is in the recording.
        let begun = self.follow(runner).and_then(|()| self.begin_step(inputs, absent));
        runner.step_vacant(inputs, absent);
        begun?;
        let checksum = runner.checksum();
        self.checksums.resize((self.tick() - self.start_tick) as usize, 0);
        self.checksums.push(format::short_checksum(checksum));
        self.file.end_row(Some(checksum))?;
        self.observe(runner)
    }

    /// Records the next step without playing it, for a caller whose runner is ahead of the ticks
    /// that are certain. `checksum` is the runner's after that step, if it is known.
    pub fn record(
        &mut self,
        inputs: &[I],
        absent: Players,
        checksum: Option<u64>,
    ) -> Result<(), ReplayError> {
        self.begin_step(inputs, self.file.departed().union(absent))?;
        self.file.end_row(checksum)
    }

    /// [`record`](Self::record) with exactly these players, as in [`Runner::step_with`].
    pub fn record_with(
        &mut self,
        inputs: &[I],
        present: Players,
        checksum: Option<u64>,
    ) -> Result<(), ReplayError> {
        self.begin_step(inputs, Players::NONE.after_seating(present, inputs.len()))?;
        self.file.end_row(checksum)
    }

    /// After [`record`](Self::record), takes the populations and the states that
    /// [`step`](Self::step) would. A runner that is ahead of the recording gives populations alone.
    pub fn observe<S: Sim<Input = I>>(&mut self, runner: &Runner<S>) -> Result<(), ReplayError> {
        self.watcher.watch(runner, &mut self.file)
    }

    /// The tick that the recording has reached.
    pub fn tick(&self) -> u64 {
        self.file.tick()
    }

    /// Writes a cast's last state, marks the recording as complete,
    /// and gives the writer back.
    pub fn finish(mut self) -> Result<W, ReplayError> {
        self.watcher.finish(&mut self.file)?;
        self.file.finish()
    }

    /// Goes back with a runner that has returned to a recorded state, and refuses any other move.
    fn follow<S: Sim>(&mut self, runner: &Runner<S>) -> Result<(), ReplayError> {
        let tick = runner.tick();
        let index = tick.checked_sub(self.start_tick).and_then(|index| usize::try_from(index).ok());
        let on_course = match index.and_then(|index| self.checksums.get(index)) {
            None | Some(0) => tick == self.tick(),
            Some(&recorded) => recorded == format::short_checksum(runner.checksum()),
        };
        let is_edited = std::mem::replace(&mut self.constants.1, runner.edits) != runner.edits;
        if !on_course || is_edited && runner.sim().constants() != self.constants.0 {
            return Err(self.file.stop(ReplayError::Unrecorded(tick)));
        }
        if tick < self.tick() {
            self.watcher.rewind(tick);
            self.file.rewind(tick, runner.departed())?;
        }
        Ok(())
    }

    fn begin_step(&mut self, inputs: &[I], absent: Players) -> Result<(), ReplayError> {
        if inputs.len() != self.players || absent.end() > self.players {
            return Err(self.file.stop(ReplayError::WrongPlayers(self.players)));
        }
        self.file.begin_row(inputs, absent)
    }
}
