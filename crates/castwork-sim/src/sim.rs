//! The trait that a game implements.

use crate::{Constants, Decode, Effects, Encode, Hasher, Rng};
use castwork_core::{AnyCast, Arena};

/// The most bytes that one player's [`Sim::Input`] may encode to. A larger type fails to build.
pub const MAX_INPUT_BYTES: usize = 1024;

/// A game's rules, without its picture or sound.
///
/// [`step`](Self::step) must be a function of the state, the inputs and the [`Rng`] alone. So it
/// reads no clock, file or window size, uses [`math`](crate::math) where the float methods differ
/// between platforms, and never iterates a `HashMap`.
///
/// ```
/// use castwork::sim::{Hasher, Rng, Runner, Sim};
///
/// struct Tug { rope: i32 }
///
/// impl Sim for Tug {
///     type Input = bool;
///
///     fn step(&mut self, pulls: &[bool], rng: &mut Rng) {
///         self.rope += (i32::from(pulls[0]) - i32::from(pulls[1])) * rng.range(1..=3);
///     }
///
///     fn hash(&self, h: &mut Hasher) {
///         h.i32(self.rope);
///     }
/// }
///
/// let mut runner = Runner::new(Tug { rope: 0 }, 1);
/// runner.step(&[true, false]);
/// assert!(runner.sim().rope > 0);
/// ```
///
/// If the state is a cast, write [`cast_state!`](crate::cast_state) in place of `hash`.
pub trait Sim {
    /// One player's part in one step, of at most [`MAX_INPUT_BYTES`]. Its default means "doing
    /// nothing". A peer or a replay can supply any value of the type, so clamp what has a range.
    type Input: Encode + Decode + Clone + Default;

    /// Plays one tick, with an input for each player in order.
    fn step(&mut self, inputs: &[Self::Input], rng: &mut Rng);

    /// Feeds `h` every value that the rules depend on, and nothing that is only for show.
    fn hash(&self, h: &mut Hasher);

    /// Called just before the first step that `player` is absent from. The seat keeps its place in
    /// `inputs`, which holds the default while it is empty.
    fn player_left(&mut self, player: usize) {
        let _ = player;
    }

    /// Called just before the first step in which a seat that was left is played again. A game
    /// begins with every seat taken, so [`player_left`](Self::player_left) always comes first.
    fn player_joined(&mut self, player: usize) {
        let _ = player;
    }

    /// What a rollback match plays while a player's input is late, given the one before it. The
    /// default is the same again. Clear what lasts one tick, or a press shows several times.
    fn guess(last: &Self::Input) -> Self::Input
    where
        Self: Sized,
    {
        last.clone()
    }

    /// The queue in which the rules raise sounds and sparks, if they have one. A
    /// [`Runner`](crate::Runner) empties it after each step, and drops any raised between steps.
    /// It panics if a step leaves effects in any other queue, where nobody would see them.
    fn effects(&mut self) -> Option<&mut Effects> {
        None
    }

    /// The data beside the state that the rules read and never change: unit tables, a level, a
    /// rules file. A replay or a peer that has other [`Constants`] is refused at the start. It must
    /// not read the state: declare every level, not the present one.
    fn constants(&self) -> Constants {
        Constants::new()
    }

    // `cast_state!` writes these two. Their return types are how a runner knows the cast: an
    // associated type could have no default, so every other game would have to name one.
    #[doc(hidden)]
    fn __cast(&self) -> Option<&impl AnyCast>
    where
        Self: Sized,
    {
        None::<&no_cast::Cast>
    }

    #[doc(hidden)]
    fn __cast_mut(&mut self) -> Option<&mut impl AnyCast>
    where
        Self: Sized,
    {
        None::<&mut no_cast::Cast>
    }
}

/// The type of the cast that a game without one never gives.
mod no_cast {
    castwork_core::cast! { none: __NoCast [1] {} }
}

pub(crate) const fn is_cast<C: AnyCast>() -> bool {
    !matches!(C::SCHEMA.names[0].as_bytes(), b"__NoCast")
}

pub(crate) fn arena_mut(sim: &mut impl Sim) -> Option<&mut Arena> {
    sim.__cast_mut().map(AnyCast::arena_mut)
}

/// Says, inside an `impl Sim`, that a cast is the game's whole state.
///
/// It writes [`Sim::hash`], and gives a [`Runner`](crate::Runner) checkpoints that cost what
/// changed, saves, and diffs that name the field. Write `cast_state!();` when `Self` is the `Cast`,
/// or name the field that holds it. The other fields are neither hashed, rewound nor saved, so
/// they may hold only [constants](Sim::constants), scratch space and [`Effects`].
/// Name that queue's field second,
/// as in `cast_state!(cast, effects);`, to write [`Sim::effects`] too.
///
/// ```
/// use castwork::sim::{Rng, Sim, cast_state};
///
/// castwork::cast! {
///     stones: Stone [8] { height: f32 }
/// }
///
/// struct Game { cast: Cast, gravity: f32 }
///
/// impl Sim for Game {
///     type Input = ();
///     cast_state!(cast);
///
///     fn step(&mut self, _: &[()], _: &mut Rng) {
///         self.cast.each::<Stone>(|stone, _| stone.height -= self.gravity);
///     }
/// }
/// ```
#[macro_export]
macro_rules! cast_state {
    ($($field:tt).+, $($effects:tt).+) => {
        $crate::cast_state!($($field).+);

        fn effects(&mut self) -> ::core::option::Option<&mut $crate::Effects> {
            ::core::option::Option::Some(&mut self$(.$effects)+)
        }
    };
    ($($field:tt).*) => {
        fn hash(&self, h: &mut $crate::Hasher) {
            h.u64((*self)$(.$field)*.checksum());
        }

        fn __cast(&self) -> ::core::option::Option<&impl $crate::__AnyCast> {
            ::core::option::Option::Some(&(*self)$(.$field)*)
        }

        fn __cast_mut(&mut self) -> ::core::option::Option<&mut impl $crate::__AnyCast> {
            ::core::option::Option::Some(&mut (*self)$(.$field)*)
        }
    };
}
