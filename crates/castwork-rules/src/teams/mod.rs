//! Two named teams from a teams file.

mod file;

use crate::{BattleState, BattlerRef, Problem};
use castwork_core::Rng;

/// Two teams with a name for each battler, ready for any number of battles.
///
/// A game with its own roster can skip this, and give its battlers to [`BattleState::new`].
#[derive(Clone, Debug)]
pub struct Teams {
    names: [Vec<String>; 2],
    opening: BattleState,
    warnings: Vec<Problem>,
}

impl Teams {
    /// What loaded but is probably a mistake: each move whose cost its battler can never pay.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// A battle between them that has yet to start.
    pub fn battle(&self, seed: u64) -> BattleState {
        let mut state = self.opening;
        state.rng = Rng::new(seed);
        state
    }

    /// A battler's name.
    ///
    /// # Panics
    /// If its team has no such slot.
    pub fn name(&self, who: BattlerRef) -> &str {
        &self.names[who.side as usize][usize::from(who.slot)]
    }
}
