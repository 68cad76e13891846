//! Which games can be taken back.

use super::copies::Copier;
use crate::Sim;
use crate::sim::is_cast;
use castwork_core::AnyCast;

/// A game that a [`Runner`](crate::Runner) can take back to an earlier tick.
///
/// Every `Clone` game is one. A game with [`cast_state!`](crate::cast_state) is rewound in place
/// and never cloned, so it need not be `Clone`: write `impl Rewind for Game {}` instead.
///
/// ```
/// use castwork::sim::{Rewind, Rng, Runner, Sim, cast_state};
///
/// castwork::cast! { coins: Coin [64] {} }
///
/// struct Game { cast: Cast, level: Box<dyn Fn(u32) -> bool> }
///
/// impl Rewind for Game {}
///
/// impl Sim for Game {
///     type Input = ();
///     cast_state!(cast);
///     fn step(&mut self, _: &[()], _: &mut Rng) {}
/// }
///
/// Runner::new(Game { cast: Cast::new(), level: Box::new(|x| x > 9) }, 7).keep_history(8)?;
/// # Ok::<(), castwork::HistoryError>(())
/// ```
///
/// That line fails to build for a game that is no cast:
///
/// ```compile_fail,E0080
/// # use castwork::sim::{Hasher, Rewind, Rng, Runner, Sim};
/// # struct Game;
/// # impl Sim for Game {
/// #     type Input = ();
/// #     fn step(&mut self, _: &[()], _: &mut Rng) {}
/// #     fn hash(&self, _: &mut Hasher) {}
/// # }
/// impl Rewind for Game {}
/// Runner::new(Game, 7).keep_history(8).unwrap();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be rewound",
    note = "derive `Clone` for it or, if it has `cast_state!`, write `impl Rewind for {Self} {{}}`"
)]
pub trait Rewind: Sim + Sized {
    #[doc(hidden)]
    const COPIER: Option<Copier<Self>> = None;
}

#[diagnostic::do_not_recommend]
impl<S: Sim + Clone> Rewind for S {
    const COPIER: Option<Copier<S>> = Some((S::clone, S::clone_from));
}

/// Fails to build unless there is a way back for a game with this cast.
pub(super) fn check<S: Rewind, C: AnyCast>(_: Option<&C>) {
    const {
        assert!(
            is_cast::<C>() || S::COPIER.is_some(),
            "`impl Rewind` is for a game with `cast_state!`: derive `Clone` instead"
        );
    }
}
