//! Finding, on one machine, what would make two machines disagree.

mod error;
mod played;

pub use error::{SyncError, Trial};

use crate::{Players, Rewind, Rng, Runner, Sim};
use castwork_core::Arena;
use played::Played;
use std::collections::VecDeque;

/// Plays a game as netplay would at its worst, and compares every state and effect with those of
/// playing it straight through. Each [`Trial`] has a game of its own.
///
/// It catches state that is not rewound or saved, caches that depend on how a tick was reached,
/// clocks, outside random numbers and stored NaNs. It cannot catch what differs only between
/// platforms: the crate's `clippy.toml` is for that.
///
/// ```
/// use castwork::sim::{Rng, Runner, Sim, SyncError, SyncTest, cast_state};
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
/// let mut test = SyncTest::new(|| Runner::new(Game::default(), 1), 8)?;
/// let failure = test.step(&[()]).unwrap_err().to_string();
/// assert!(failure.contains("tick 1") && failure.contains("Crate 0v1 height: 1 -> 2"));
/// # Ok::<(), SyncError>(())
/// ```
pub struct SyncTest<S: Sim, F = Runner<S>> {
    start: F,
    depth: usize,
    /// Plays each tick first, then goes back and plays it again.
    runner: Runner<S>,
    /// The tick to rewind to, whose inputs go unused, then each one since.
    ticks: VecDeque<Played<S::Input>>,
    /// Meets each tick under wrong inputs before the true ones.
    guesser: Runner<S>,
    /// Was made afresh, and given a save, a few ticks ago. Only a cast has one.
    loaded: Option<Runner<S>>,
    rng: Rng,
    failure: Option<SyncError>,
}

/// Where a [`SyncTest`] gets its games: a function that makes the runner, or one to clone.
#[diagnostic::on_unimplemented(
    message = "a sync test needs several games, and `{Self}` cannot give them",
    note = "pass a function that makes the runner: `|| Runner::new(Game::new(), 7)`"
)]
pub trait Start<S: Sim> {
    fn fresh(&mut self) -> Runner<S>;

    /// The game that the others are compared with.
    fn first(&mut self) -> Runner<S> {
        self.fresh()
    }
}

impl<S: Sim, F: FnMut() -> Runner<S>> Start<S> for F {
    fn fresh(&mut self) -> Runner<S> {
        self()
    }
}

#[diagnostic::do_not_recommend]
impl<S: Sim + Clone> Start<S> for Runner<S> {
    fn fresh(&mut self) -> Runner<S> {
        self.clone()
    }

    fn first(&mut self) -> Runner<S> {
        std::mem::replace(self, self.clone())
    }
}

impl<S: Rewind, F: Start<S>> SyncTest<S, F> {
    /// Starts a test that goes back `depth` ticks (at least 1), and guesses up to that many ahead.
    /// A step costs about `1.5 * depth + 5` of the game's, a new game and a save and load.
    ///
    /// `start` is a function that makes the runner, as each machine would. A runner to clone will
    /// do, if the game's clones share nothing that changes.
    pub fn new(mut start: F, depth: usize) -> Result<Self, SyncError> {
        let (mut runner, mut guesser, depth) = (start.first(), start.fresh(), depth.max(1));
        runner.keep_history(depth)?;
        guesser.keep_history(0)?;
        let (ticks, rng) = (VecDeque::new(), Rng::new(runner.seed()));
        let mut test =
            Self { start, depth, runner, ticks, guesser, loaded: None, rng, failure: None };
        test.remember(&[])?;
        let [first, second] = [&test.runner, &test.guesser].map(|runner| runner.sim().constants());
        if let Some(name) = first.difference(&second) {
            let (tick, differences) = (test.runner.tick(), vec![format!("the constant {name:?}")]);
            return Err(SyncError::Diverged { tick, trial: Trial::Start, differences });
        }
        test.ticks[0].compare_state(&test.guesser, Trial::Start)?;
        Ok(test)
    }

    /// Plays and checks one tick. After a failure the runner stays at the tick that failed, and
    /// every later step gives the same failure.
    pub fn step(&mut self, inputs: &[S::Input]) -> Result<(), SyncError> {
        self.step_without(inputs, Players::NONE)
    }

    /// [`step`](Self::step) with players leaving, as in [`Runner::step_without`].
    pub fn step_without(&mut self, inputs: &[S::Input], absent: Players) -> Result<(), SyncError> {
        self.check(inputs, self.runner.departed().union(absent))
    }

    /// [`step`](Self::step) with exactly these players, as in [`Runner::step_with`].
    pub fn step_with(&mut self, inputs: &[S::Input], present: Players) -> Result<(), SyncError> {
        self.check(inputs, self.runner.departed().after_seating(present, inputs.len()))
    }

    fn check(&mut self, inputs: &[S::Input], absent: Players) -> Result<(), SyncError> {
        if self.failure.is_none() {
            self.failure = self.try_step(inputs, absent).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// The game under test, for a bot to look at.
    pub fn runner(&self) -> &Runner<S> {
        &self.runner
    }

    /// Ends the test.
    pub fn into_runner(self) -> Runner<S> {
        self.runner
    }

    fn try_step(&mut self, inputs: &[S::Input], absent: Players) -> Result<(), SyncError> {
        let mut just_loaded = self.load();
        step(&mut self.runner, inputs, absent)?;
        self.remember(inputs)?;
        self.rewind()?;
        self.guess(inputs)?;
        let newest = &self.ticks[self.ticks.len() - 1];
        newest.repeat(&mut self.guesser, Trial::WrongGuess)?;
        for loaded in just_loaded.iter_mut().chain(&mut self.loaded) {
            newest.repeat(loaded, Trial::Load)?;
        }
        if self.rng.range(0..self.depth) == 0 {
            self.loaded = just_loaded;
        }
        Ok(())
    }

    /// Keeps the tick just played.
    fn remember(&mut self, inputs: &[S::Input]) -> Result<(), SyncError> {
        let spare = if self.ticks.len() > self.depth { self.ticks.pop_front() } else { None };
        self.ticks.push_back(Played::new(&self.runner, inputs, spare));
        let nans = self.runner.arena().map_or(Vec::new(), Arena::nans);
        if nans.is_empty() {
            Ok(())
        } else {
            Err(SyncError::Nan { tick: self.runner.tick(), nans })
        }
    }

    fn rewind(&mut self) -> Result<(), SyncError> {
        self.runner.restore(self.ticks[0].progress.tick)?;
        self.ticks[0].compare_state(&self.runner, Trial::Rewind)?;
        self.ticks.iter().skip(1).try_for_each(|played| {
            played.repeat(&mut self.runner, Trial::Rewind)?;
            Ok(self.runner.checkpoint()?)
        })
    }

    /// Runs ahead and comes back. The rules get only inputs that they have seen, or the default.
    fn guess(&mut self, inputs: &[S::Input]) -> Result<(), SyncError> {
        let (tick, absent) = (self.guesser.tick(), self.guesser.departed());
        self.guesser.checkpoint()?;
        for _ in 0..self.rng.range(1..=self.depth) {
            let guess = |player: usize| {
                let played = self.ticks.get(self.rng.range(0..=self.ticks.len()));
                played.and_then(|played| played.inputs.get(player)).cloned().unwrap_or_default()
            };
            step(&mut self.guesser, &Vec::from_iter((0..inputs.len()).map(guess)), absent)?;
        }
        Ok(self.guesser.restore(tick)?)
    }

    /// A fresh game that has loaded the present tick, if it is a cast.
    fn load(&mut self) -> Option<Runner<S>> {
        let (save, mut loaded) = (self.runner.snapshot()?, self.start.fresh());
        loaded.load_snapshot(&save, self.runner.progress()).expect("a build loads its own saves");
        Some(loaded)
    }
}

fn step<S: Sim>(
    runner: &mut Runner<S>,
    inputs: &[S::Input],
    absent: Players,
) -> Result<(), SyncError> {
    let is_whole = runner.step_collecting(inputs, absent);
    if is_whole { Ok(()) } else { Err(SyncError::UndeclaredEffects(runner.tick())) }
}
