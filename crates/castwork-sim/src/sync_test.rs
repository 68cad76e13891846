//! Finding, on one machine, what would make two machines disagree.

use crate::hasher::Fed;
use crate::runner::Progress;
use crate::{Effects, Hasher, Players, Runner, Sim};
use castwork_core::{Arena, History, HistoryError, Nan};
use std::collections::VecDeque;
use std::fmt;

/// How many lines of a failure's list are shown.
const LINES_SHOWN: usize = 8;

/// Plays a game as rollback netplay would at its worst. After each tick it rewinds, plays the same
/// inputs again, and compares every state and effect with the first time.
///
/// It catches state that is not rewound, clocks, outside random numbers and stored NaNs. It cannot
/// catch what differs only between platforms: the crate's `clippy.toml` is for that.
///
/// ```
/// use castwork::sim::*;
///
/// castwork::cast! {
///     crates: Crate [8] { height: u32 }
/// }
///
/// #[derive(Clone, Default)]
/// struct Game { cast: Cast, stacked: u32 }
///
/// impl Sim for Game {
///     type Input = ();
///     cast_state!(cast);
///
///     fn step(&mut self, _: &[()], _: &mut Rng) {
///         self.stacked += 1; // The fault: this is outside the cast.
///         let _ = self.cast.spawn(Crate { height: self.stacked });
///     }
/// }
///
/// let mut test = SyncTest::new(Runner::new(Game::default(), 1), 8)?;
/// let failure = test.step(&[()]).unwrap_err().to_string();
/// assert!(failure.contains("tick 1") && failure.contains("Crate 0v1 height: 1 -> 2"));
/// # Ok::<(), SyncError>(())
/// ```
pub struct SyncTest<S: Sim> {
    runner: Runner<S>,
    depth: usize,
    /// The tick to rewind to, whose inputs go unused, then each one since.
    ticks: VecDeque<Played<S::Input>>,
}

/// A tick as it went the first time.
struct Played<I> {
    inputs: Vec<I>,
    progress: Progress,
    checksum: u64,
    effects: Effects,
    state: State,
}

/// Enough of a game to say where another differs from it.
enum State {
    Cast(Box<Arena>),
    Hashed(Vec<Fed>),
}

/// What a [`SyncTest`] found. Tick N is the state after N steps.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyncError {
    /// Playing a tick again gave another state.
    Diverged {
        /// The first tick that differs.
        tick: u64,
        /// A line for each field that differs, as `first time -> second time`. For a state that is
        /// not a cast, the field is the line of `Sim::hash` that feeds it.
        differences: Vec<String>,
    },
    /// Playing a tick again raised other effects.
    Effects {
        /// The first tick that differs.
        tick: u64,
        /// What it raised the first time.
        first: Effects,
        /// What it raised the second time.
        second: Effects,
    },
    /// The cast holds a NaN, whose bits, and so the checksum, depend on the processor.
    Nan {
        /// The first tick that holds one.
        tick: u64,
        /// Each of them.
        nans: Vec<Nan>,
    },
    /// The game could not be rewound.
    History(HistoryError),
}

impl<S: Sim> SyncTest<S> {
    /// Starts a test that rewinds `depth` ticks (at least 1) after each one, so a step costs
    /// `depth + 1` steps and a copy of the state. It replaces the runner's history.
    pub fn new(mut runner: Runner<S>, depth: usize) -> Result<Self, SyncError>
    where
        S: Clone,
    {
        runner.keep_history(depth.max(1))?;
        Self::start(runner, depth.max(1))
    }

    /// [`new`](Self::new) for a game that has [`cast_state!`](crate::cast_state) and is not `Clone`.
    pub fn of_cast(mut runner: Runner<S>, depth: usize) -> Result<Self, SyncError> {
        runner.keep_cast_history(History::rollback(depth.max(1)))?;
        Self::start(runner, depth.max(1))
    }

    fn start(runner: Runner<S>, depth: usize) -> Result<Self, SyncError> {
        let mut test = Self { runner, depth, ticks: VecDeque::new() };
        test.remember(&[])?;
        Ok(test)
    }

    /// Plays and checks one tick. After a failure the runner is at the tick that failed.
    pub fn step(&mut self, inputs: &[S::Input]) -> Result<(), SyncError> {
        self.step_without(inputs, Players::NONE)
    }

    /// [`step`](Self::step) with players leaving, as in [`Runner::step_without`].
    pub fn step_without(&mut self, inputs: &[S::Input], absent: Players) -> Result<(), SyncError> {
        self.runner.step_without(inputs, absent);
        self.remember(inputs)?;

        let runner = &mut self.runner;
        runner.restore(self.ticks[0].progress.tick)?;
        self.ticks[0].compare_state(runner)?;
        for played in self.ticks.iter().skip(1) {
            runner.step_without(&played.inputs, played.progress.departed);
            runner.checkpoint()?;
            played.compare_state(runner)?;
            if played.effects != *runner.effects() {
                let (first, second) = (played.effects.clone(), runner.effects().clone());
                return Err(SyncError::Effects { tick: runner.tick(), first, second });
            }
        }
        Ok(())
    }

    /// The game under test, for a bot to look at.
    pub fn runner(&self) -> &Runner<S> {
        &self.runner
    }

    /// Ends the test.
    pub fn into_runner(self) -> Runner<S> {
        self.runner
    }

    /// Keeps the tick just played, in place of any that a failure left at or after it.
    fn remember(&mut self, inputs: &[S::Input]) -> Result<(), SyncError> {
        let runner = &self.runner;
        let tick = runner.tick();
        self.ticks.retain(|played| played.progress.tick < tick);
        let oldest = if self.ticks.len() > self.depth { self.ticks.pop_front() } else { None };
        let state = match (runner.arena(), oldest.map(|played| played.state)) {
            (Some(arena), Some(State::Cast(mut copy))) => {
                Arena::clone_from(&mut copy, arena);
                State::Cast(copy)
            }
            (Some(arena), _) => State::Cast(Box::new(arena.clone())),
            (None, _) => State::Hashed(Hasher::trace(|h| runner.sim().hash(h))),
        };
        self.ticks.push_back(Played {
            inputs: inputs.to_vec(),
            progress: runner.progress(),
            checksum: runner.checksum(),
            effects: runner.effects().clone(),
            state,
        });
        let nans = runner.arena().map_or(Vec::new(), Arena::nans);
        if nans.is_empty() { Ok(()) } else { Err(SyncError::Nan { tick, nans }) }
    }
}

impl<I> Played<I> {
    fn compare_state<S: Sim>(&self, runner: &Runner<S>) -> Result<(), SyncError> {
        if runner.checksum() == self.checksum {
            return Ok(());
        }
        let (first, second) = (self.progress, runner.progress());
        let mut differences = match (&self.state, runner.arena()) {
            (State::Cast(before), Some(after)) => {
                before.diff(after).changes.iter().map(ToString::to_string).collect()
            }
            (State::Hashed(before), _) => {
                Fed::differences(before, &Hasher::trace(|h| runner.sim().hash(h)))
            }
            (State::Cast(_), None) => Vec::new(),
        };
        if first.rng != second.rng {
            differences.push(format!("runner rng: {:?} -> {:?}", first.rng, second.rng));
        }
        Err(SyncError::Diverged { tick: runner.tick(), differences })
    }
}

impl fmt::Display for SyncError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Diverged { tick, differences } => {
                write!(
                    f,
                    "tick {tick} differs after a rewind (first time -> second time): look for \
                     state that checkpoints miss, a clock, or random numbers from outside the `Rng`"
                )?;
                list(f, differences)
            }
            Self::Effects { tick, first, second } => write!(
                f,
                "tick {tick} raised {:?} the first time, and {:?} after a rewind",
                &first[..],
                &second[..]
            ),
            Self::Nan { tick, nans } => {
                write!(f, "tick {tick} stores a NaN, whose bits differ between processors")?;
                list(f, nans)
            }
            Self::History(error) => write!(f, "the game cannot be rewound: {error}"),
        }
    }
}

fn list(f: &mut fmt::Formatter<'_>, lines: &[impl fmt::Display]) -> fmt::Result {
    lines.iter().take(LINES_SHOWN).try_for_each(|line| write!(f, "\n  {line}"))?;
    match lines.len().saturating_sub(LINES_SHOWN) {
        0 => Ok(()),
        more => write!(f, "\n  and {more} more"),
    }
}

/// The same as `Display`, since this is what `unwrap` and `?` print in a failing test.
impl fmt::Debug for SyncError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for SyncError {}

impl From<HistoryError> for SyncError {
    fn from(error: HistoryError) -> Self {
        Self::History(error)
    }
}
