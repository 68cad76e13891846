//! Makes up teams from a rules file's own records, to try it out before it has teams.

use castwork::rules::{BattleState, Battler, BattlerRef, EffectId, Kind, Rules};
use castwork::sim::Rng;

const NAMES: [[&str; 3]; 2] = [["Red 1", "Red 2", "Red 3"], ["Blue 1", "Blue 2", "Blue 3"]];
const HP: u16 = 200;
const MOVES: usize = 4;
const WEATHER_TURNS: u16 = 5;
/// How many times a battler can pay for the dearest move.
const USES: u16 = 10;

/// Deals both sides afresh for each seed, so that neither is favoured and every record is tried.
pub struct Dealer<'a> {
    rules: &'a Rules,
    /// What every battler starts from.
    rested: Battler,
    moves: Vec<EffectId>,
    /// The moves with some power. Each battler gets one, so that battles end.
    attacks: Vec<EffectId>,
    /// These three hold `NONE` too, so that a file's only item is measured against having none.
    abilities: Vec<EffectId>,
    items: Vec<EffectId>,
    weathers: Vec<EffectId>,
}

impl<'a> Dealer<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let of_kind = |kind| rules.effects().filter(move |(_, effect)| effect.kind == kind);
        let [abilities, items, weathers] = [Kind::Ability, Kind::Item, Kind::Weather]
            .map(|kind| of_kind(kind).map(|(id, _)| id).chain([EffectId::NONE]).collect());
        let moves = of_kind(Kind::Move).map(|(id, _)| id).collect();
        let attacks =
            of_kind(Kind::Move).filter(|(_, it)| it.power > 0).map(|(id, _)| id).collect();

        let mut rested = Battler::new(HP);
        for resource in 0..rules.resources().len() {
            let costs = of_kind(Kind::Move).flat_map(|(_, effect)| &effect.cost);
            let dearest = costs.filter(|cost| cost.0 == resource).map(|cost| cost.1).max();
            let max = dearest.unwrap_or(1).saturating_mul(USES);
            let set = rested.resources.set(resource as u16, max, max);
            set.expect("a pool holds every resource of a file");
        }
        Self { rules, rested, moves, attacks, abilities, items, weathers }
    }

    pub fn battle(&self, seed: u64) -> BattleState {
        let rng = &mut Rng::new(seed);
        let [red, blue] = NAMES.map(|team| team.map(|_| self.battler(rng)));
        let mut state = BattleState::new(self.rules, [&red, &blue], rng.range(..))
            .expect("each team has three battlers with HP");
        state.weather = pick(&self.weathers, rng);
        state.weather_turns = if state.weather == EffectId::NONE { 0 } else { WEATHER_TURNS };
        state
    }

    pub fn name(who: BattlerRef) -> &'static str {
        NAMES[who.side as usize][usize::from(who.slot)]
    }

    fn battler(&self, rng: &mut Rng) -> Battler {
        let mut battler = self.rested;
        if !self.rules.types().is_empty() {
            battler.types = 1 << rng.range(0..self.rules.types().len());
        }
        // A move that everyone knew could not be measured, so a small file's are not all dealt.
        let least = if self.attacks.len() < self.moves.len() { 2 } else { 1 };
        let count = self.moves.len().div_ceil(2).clamp(least, MOVES).min(self.moves.len());
        while battler.moves.len() < count {
            let needs_attack = battler.moves.is_empty() && !self.attacks.is_empty();
            let id = pick(if needs_attack { &self.attacks } else { &self.moves }, rng);
            if !battler.moves.contains(&id) {
                battler.moves.push(id).expect("a battler can know more moves than it is dealt");
            }
        }
        battler.ability = pick(&self.abilities, rng);
        battler.item = pick(&self.items, rng);
        battler
    }
}

fn pick(ids: &[EffectId], rng: &mut Rng) -> EffectId {
    rng.pick(ids).copied().unwrap_or_default()
}

/// One thing that a battler was dealt.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Card {
    Type(usize),
    Effect(EffectId),
}

impl Card {
    pub fn all_of(battler: &Battler) -> impl Iterator<Item = Self> {
        let dealt_type = (battler.types != 0).then(|| battler.types.trailing_zeros() as usize);
        let effects = battler.moves.iter().copied().chain([battler.ability, battler.item]);
        let effects = effects.filter(|&id| id != EffectId::NONE).map(Self::Effect);
        dealt_type.map(Self::Type).into_iter().chain(effects)
    }

    /// Its kind and name, such as `move dart`.
    pub fn label(self, rules: &Rules) -> String {
        match self {
            Self::Type(index) => format!("type {}", rules.types()[index]),
            Self::Effect(id) => {
                let effect = rules.effect(id).expect("it was dealt from these rules");
                format!("{} {}", format!("{:?}", effect.kind).to_lowercase(), effect.name())
            }
        }
    }
}
