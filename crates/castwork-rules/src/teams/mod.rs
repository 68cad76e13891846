//! Two named teams, from a teams file or made up from the rules.

mod file;
mod sample;

use crate::{BattleState, Battler, BattlerRef, EffectId, Rules};
use castwork_sim::Rng;

/// Two teams with a name for each battler, ready for any number of battles.
///
/// A game with its own roster can skip this, and give its battlers to [`BattleState::new`].
#[derive(Clone, Debug)]
pub struct Teams {
    names: [Vec<String>; 2],
    opening: BattleState,
}

impl Teams {
    /// Each team has 1 to `limits::TEAM` members, all with some HP.
    fn new(rules: &Rules, teams: [Vec<(String, Battler)>; 2], weather: EffectId) -> Self {
        let [player, opponent]: [(Vec<_>, Vec<_>); 2] = teams.map(|team| team.into_iter().unzip());
        let mut opening =
            BattleState::new(rules, [&player.1, &opponent.1], 0).expect("the teams were checked");
        opening.weather = weather;
        Self { names: [player.0, opponent.0], opening }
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
