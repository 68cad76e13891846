//! Playing a `Sim`: the tick, the random numbers and who has left.

mod copies;
mod history;
mod rewind;
mod saves;

pub use rewind::Rewind;
pub use saves::SaveError;

use crate::effects::{self, UNDECLARED};
use crate::{Effects, Encode, Hasher, MAX_INPUT_BYTES, Players, Rng, Sim};
use castwork_core::schema::CastSchema;
use castwork_core::{AnyCast, Arena};
use history::Past;
use std::fmt;

/// Changes whenever one state would get a different [`Runner::checksum`]. Its high half is the
/// core's [`CHECKSUM_VERSION`](castwork_core::CHECKSUM_VERSION).
pub const RUNNER_CHECKSUM_VERSION: u32 = castwork_core::CHECKSUM_VERSION << 16 | 1;

castwork_core::pod! {
    /// The state that a runner keeps beside the game's. Saves hold it under these field names,
    /// and replays as these bytes.
    pub struct Progress {
        pub(crate) tick: u64,
        pub(crate) seed: u64,
        pub(crate) rng: Rng,
        pub(crate) departed: Players,
    }
}

/// Plays a [`Sim`], and owns its tick and its [`Rng`]. Its checksums, checkpoints and saves cover
/// all three. It does no I/O and reads no clock, so a test or a bot steps it as fast as it likes.
pub struct Runner<S: Sim> {
    sim: S,
    progress: Progress,
    effects: Effects,
    /// The inputs with those of departed players blanked. Kept for its memory.
    blanked: Vec<S::Input>,
    past: Option<Past<S>>,
    /// How often the game has been lent out to be changed.
    pub(crate) edits: u64,
}

impl<S: Sim> Runner<S> {
    /// Starts at tick 0, with `Rng::new(seed)`.
    pub fn new(sim: S, seed: u64) -> Self {
        const { assert!(S::Input::SIZE <= MAX_INPUT_BYTES, "an input may take at most 1 KiB") };
        Self {
            sim,
            progress: Progress { tick: 0, seed, rng: Rng::new(seed), departed: Players::NONE },
            effects: Effects::new(),
            blanked: Vec::new(),
            past: None,
            edits: 0,
        }
    }

    /// Plays one tick, with an input for each player in order.
    ///
    /// # Panics
    /// If the rules leave effects in a queue that [`Sim::effects`] does not give, or take their
    /// cast back to a checkpoint from before this step.
    #[inline]
    pub fn step(&mut self, inputs: &[S::Input]) {
        self.step_without(inputs, Players::NONE);
    }

    /// Plays one tick that these players have left by. [`Sim::player_left`] first hears of each
    /// who had not left already, so naming a player again changes nothing. The game gets the
    /// default in place of their input, until [`step_with`](Self::step_with) seats them again.
    ///
    /// ```
    /// # use castwork::sim::{Hasher, Rng, Runner, Sim};
    /// # #[derive(Clone)]
    /// # struct Walk(i32);
    /// # impl Sim for Walk {
    /// #     type Input = i32;
    /// #     fn step(&mut self, inputs: &[i32], _: &mut Rng) { self.0 += inputs.iter().sum::<i32>(); }
    /// #     fn hash(&self, h: &mut Hasher) { h.i32(self.0); }
    /// # }
    /// let mut runner = Runner::new(Walk(0), 7);
    /// runner.step(&[1, 10]);
    /// runner.step_without(&[1, 10], castwork::sim::Players::NONE.with(1));
    /// assert_eq!((runner.tick(), runner.sim().0), (2, 12));
    /// ```
    pub fn step_without(&mut self, inputs: &[S::Input], absent: Players) {
        self.step_vacant(inputs, self.departed().union(absent));
    }

    /// Plays one tick with exactly these players. The rules first hear of each seat that this
    /// empties, and then [of each that it fills](Sim::player_joined).
    ///
    /// ```
    /// # use castwork::sim::{Hasher, Players, Rng, Runner, Sim};
    /// # struct Walk(i32);
    /// # impl Sim for Walk {
    /// #     type Input = i32;
    /// #     fn step(&mut self, inputs: &[i32], _: &mut Rng) { self.0 += inputs.iter().sum::<i32>(); }
    /// #     fn hash(&self, h: &mut Hasher) { h.i32(self.0); }
    /// # }
    /// let mut runner = Runner::new(Walk(0), 7);
    /// runner.step_with(&[1, 10], Players::NONE.with(0));
    /// runner.step_with(&[1, 10], Players::NONE.with(0).with(1));
    /// assert_eq!(runner.sim().0, 12);
    /// ```
    pub fn step_with(&mut self, inputs: &[S::Input], present: Players) {
        self.step_vacant(inputs, self.departed().after_seating(present, inputs.len()));
    }

    /// Plays one tick that exactly these are absent from.
    pub(crate) fn step_vacant(&mut self, inputs: &[S::Input], absent: Players) {
        assert!(self.step_collecting(inputs, absent), "{UNDECLARED}");
    }

    /// The same, and says whether that collected every effect that it raised.
    pub(crate) fn step_collecting(&mut self, inputs: &[S::Input], absent: Players) -> bool {
        // What was raised outside a step would not be raised again after a rewind.
        if let Some(stray) = self.sim.effects() {
            stray.clear();
        }
        self.fence_history(true);
        let uncollected = effects::uncollected();
        let Progress { tick, rng, departed, .. } = &mut self.progress;
        let before = std::mem::replace(departed, absent);
        absent.without(before).iter().for_each(|player| self.sim.player_left(player));
        before.without(absent).iter().for_each(|player| self.sim.player_joined(player));
        let mut inputs = inputs;
        if *departed != Players::NONE {
            self.blanked.clear();
            self.blanked.extend(inputs.iter().enumerate().map(|(player, input)| {
                if departed.contains(player) { S::Input::default() } else { input.clone() }
            }));
            inputs = &self.blanked;
        }
        self.sim.step(inputs, rng);
        // A loaded file can claim any tick.
        *tick = tick.saturating_add(1);
        self.fence_history(false);

        self.effects.clear();
        if let Some(raised) = self.sim.effects() {
            self.effects.take_from(raised);
        }
        effects::uncollected() <= uncollected
    }

    /// What the last step raised. There are none after a restore or a load.
    pub fn effects(&self) -> &Effects {
        &self.effects
    }

    /// How many steps have been played.
    pub fn tick(&self) -> u64 {
        self.progress.tick
    }

    /// The seed that the game began with.
    pub fn seed(&self) -> u64 {
        self.progress.seed
    }

    /// The random numbers as the next step will get them.
    pub fn rng(&self) -> Rng {
        self.progress.rng
    }

    /// The seats that were left, and have not been taken again.
    pub fn departed(&self) -> Players {
        self.progress.departed
    }

    /// The game, to draw it.
    pub fn sim(&self) -> &S {
        &self.sim
    }

    /// The game, to change outside the rules. No peer or replay will know of the change.
    pub fn sim_mut(&mut self) -> &mut S {
        self.edits += 1;
        &mut self.sim
    }

    /// Gives the game back.
    pub fn into_sim(mut self) -> S {
        self.drop_history();
        self.sim
    }

    /// The arena of the game's cast, if it has [`cast_state!`](crate::cast_state).
    pub fn arena(&self) -> Option<&Arena> {
        self.sim.__cast().map(AnyCast::arena)
    }

    /// The schema of the game's cast, if it has [`cast_state!`](crate::cast_state).
    pub fn cast_schema(&self) -> Option<&'static CastSchema> {
        fn of<C: AnyCast>(_: &C) -> &'static CastSchema {
            C::SCHEMA
        }
        self.sim.__cast().map(of)
    }

    /// A hash of the game, the tick, the seed, the `Rng` and the departures, the same on every
    /// platform. For a cast it costs what changed since it was last asked for.
    pub fn checksum(&self) -> u64 {
        let mut h = Hasher::new();
        h.bytes(bytemuck::bytes_of(&self.progress));
        self.sim.hash(&mut h);
        h.finish()
    }

    /// The cast's own history is no part of the state, so the rules must not depend on it.
    #[inline]
    fn fence_history(&mut self, is_fenced: bool) {
        if let Some(cast) = self.sim.__cast_mut() {
            cast.arena_mut().__fence_history(is_fenced);
        }
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress
    }
}

/// A clone plays on separately, as a bot that looks ahead needs. It has no history.
impl<S: Sim + Clone> Clone for Runner<S> {
    fn clone(&self) -> Self {
        let (progress, effects) = (self.progress, self.effects.clone());
        Self { progress, effects, ..Self::new(self.sim.clone(), 0) }
    }
}

impl<S: Sim> fmt::Debug for Runner<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Runner {{ tick: {}, checksum: {:#018x} }}", self.tick(), self.checksum())
    }
}
