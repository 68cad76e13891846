use super::Teams;
use crate::{Battler, EffectId, Kind, Rules, limits};

const TEAM: usize = 3;
const MOVES: usize = 4;
const HP: u16 = 200;
/// How many times a battler can pay for the dearest move.
const USES: u16 = 10;

impl Teams {
    /// Makes up two teams of three from the file's own records, to try it out before it has teams.
    ///
    /// Types, moves, abilities and items are dealt out in the file's order, and the battle opens
    /// in the file's first weather, for five turns.
    pub fn sample(rules: &Rules) -> Self {
        let [moves, abilities, items, weathers] =
            [Kind::Move, Kind::Ability, Kind::Item, Kind::Weather].map(|kind| {
                let of_kind = rules.effects().filter(|(_, effect)| effect.kind == kind);
                of_kind.map(|(id, _)| id).collect::<Vec<_>>()
            });
        let deal = |ids: &[EffectId], at: usize| ids.get(at % ids.len().max(1)).copied();

        let mut rested = Battler::new(HP);
        let mut dearest = [1; limits::RESOURCES];
        for &(resource, amount) in rules.effects.iter().flat_map(|effect| &effect.cost) {
            dearest[resource] = amount.max(dearest[resource]);
        }
        for (id, amount) in (0..).zip(&dearest[..rules.resources().len()]) {
            let max = amount.saturating_mul(USES);
            rested.resources.set(id, max, max).expect("a pool holds every resource of a file");
        }

        let member = |name: String, number: usize| {
            let mut battler = rested;
            if !rules.types().is_empty() {
                battler.types = 1 << (number % rules.types().len());
            }
            for id in (0..MOVES.min(moves.len())).filter_map(|at| deal(&moves, number * MOVES + at))
            {
                battler.moves.push(id).expect("a battler can know more moves than it is dealt");
            }
            battler.ability = deal(&abilities, number).unwrap_or_default();
            battler.item = deal(&items, number).unwrap_or_default();
            (name, battler)
        };
        let teams = [("Red", 0), ("Blue", 1)].map(|(colour, side)| {
            (0..TEAM)
                .map(|slot| member(format!("{colour} {}", slot + 1), 2 * slot + side))
                .collect()
        });

        let mut teams = Self::new(rules, teams, deal(&weathers, 0).unwrap_or_default());
        teams.opening.weather_turns = if weathers.is_empty() { 0 } else { 5 };
        teams
    }
}
