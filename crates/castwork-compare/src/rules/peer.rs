//! A dotzuki game that means by each name what the stock bindings do.
//!
//! Everything that the peer leaves to the game is a table lookup, and it draws from the same
//! generator in the same order as ours, so both play the very same battle.

use super::{MOVES, STATUSES};
use castwork::Rng;
use castwork::rules::{Battler, EffectId as OurId, Rules};
use dotzuki_engine::battle::stack::{
    BattleCtx, Effect, EffectId, EffectProvider, EffectState, EffectType, Event, EventHook,
    HandlerFn, HandlerResult, MoveContext, RelayVar, StackDriver, collect_handlers, run_event,
};
use dotzuki_engine::battle::{
    BattleAction, BattleProvider, BattleRng, BattleState, BattlerRef, BattlerState, DamageResult,
    EffectResult, EnumMap, MoveEffect,
};
use dotzuki_rules::{CompiledRuleset, RuleBindings, RulesHost, RulesProvider, Ruleset, interpret};
use std::cell::Cell;

const ATTACK: usize = 0;
const DEFENCE: usize = 1;
const SPEED: usize = 2;

thread_local! {
    /// The peer's hooks are plain functions, which reach their rules only through a static.
    static HOST: Cell<Option<&'static RulesHost<Game>>> = const { Cell::new(None) };
    /// Each move's power and accuracy.
    static NUMBERS: Cell<[(u32, u32); MOVES.len()]> = const { Cell::new([(0, 0); MOVES.len()]) };
}

#[derive(Default)]
pub struct Game {
    moves: Vec<&'static Effect<Game>>,
    costs: Vec<Vec<(u16, u16)>>,
    status: Option<&'static Effect<Game>>,
    item: Option<&'static Effect<Game>>,
    ability: Option<&'static Effect<Game>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Species {
    types: u64,
    has_item: bool,
    has_ability: bool,
}

/// Compiles a file and makes it the one that the peer's hooks see. Hooks are numbered from 0.
pub fn compile(text: &str) -> &'static RulesHost<Game> {
    let ruleset = Ruleset::from_ron(text).unwrap();
    let status = |name: &str| STATUSES.iter().position(|known| *known == name);
    let mut compiled =
        CompiledRuleset::compile::<Game, _>(&ruleset, 0, &Bindings::default(), status).unwrap();
    // It misses the statuses that are named only under `Not` or in a rider.
    compiled.statuses.extend(STATUSES.map(String::from).into_iter().zip(0..));
    let chart = std::array::from_fn(|atk| std::array::from_fn(|def| compiled.chart_mult(atk, def)));
    let host: &'static _ = Box::leak(Box::new(RulesHost::new(compiled, Bindings { chart })));
    HOST.set(Some(host));
    host
}

impl Game {
    pub fn install(text: &str, ours: &Rules) -> Self {
        let host = compile(text);
        let effects = host.compiled.build_effects::<Self>();
        let effect_of = |id: &str| {
            effects.iter().copied().find(|effect| host.hook(effect.id).unwrap().source_id == id)
        };
        let records = MOVES.map(|id| ours.effect(ours.find(id).unwrap()).unwrap());
        NUMBERS.set(records.map(|record| (record.power, record.accuracy)));

        let hook = |event, call: HandlerFn<Self>| EventHook {
            event,
            call,
            order: 0,
            priority: 0,
            sub_order: None,
        };
        let hooks: &'static [_] = Vec::leak(vec![
            hook(Event::Accuracy, accuracy),
            hook(Event::ModifyDamage, formula),
            hook(Event::Effectiveness, interpret::<Self>),
            hook(Event::DamagingHit, |ctx, relay, target, source, id| {
                interpret(ctx, relay, target, source, EffectId(id.0 + 1))
            }),
        ]);
        let bridged = |at| -> &'static _ {
            Box::leak(Box::new(Effect { id: EffectId(2 * at), kind: EffectType::Move, hooks }))
        };
        let cost = |id| host.compiled.move_cost(id).iter().map(|&(at, n)| (at as u16, n)).collect();
        Self {
            moves: (0..MOVES.len() as u32).map(bridged).collect(),
            costs: MOVES.map(cost).into(),
            status: effect_of("welts"),
            item: effect_of("kelp"),
            ability: effect_of("carapace"),
        }
    }
}

fn numbers(id: EffectId) -> (u32, u32) {
    NUMBERS.get()[id.0 as usize / 2]
}

fn accuracy(
    ctx: &mut BattleCtx<Game>,
    _: RelayVar,
    _: BattlerRef,
    _: BattlerRef,
    id: EffectId,
) -> HandlerResult {
    if ctx.rng.chance(numbers(id).1, 100) { HandlerResult::Unchanged } else { HandlerResult::Fail }
}

fn formula(
    ctx: &mut BattleCtx<Game>,
    _: RelayVar,
    target: BattlerRef,
    source: BattlerRef,
    id: EffectId,
) -> HandlerResult {
    ctx.mv.is_critical = ctx.rng.chance(1, 16);
    let (attack, defence) =
        (staged(ctx.battler(source), ATTACK), staged(ctx.battler(target), DEFENCE));
    let damage = numbers(id).0 * attack / defence.max(1) * (85 + ctx.rng.range(16)) / 100;
    ctx.mv.damage = if ctx.mv.is_critical { damage * 3 / 2 } else { damage }.max(1) as u16;
    HandlerResult::Unchanged
}

pub fn stage(battler: &BattlerState<Game>, stat: usize) -> i8 {
    battler.stat_stages.get(stat).copied().unwrap_or(0)
}

fn staged(battler: &BattlerState<Game>, stat: usize) -> u32 {
    let value = u32::from(*battler.stats.get(stat).unwrap());
    match i32::from(stage(battler, stat)) {
        stage @ 0.. => value * (4 + stage) as u32 / 4,
        stage => value * 4 / (4 - stage) as u32,
    }
}

impl BattleProvider for Game {
    type Monster = ();
    type Move = usize;
    type Ability = ();
    type Status = usize;
    type Stat = usize;
    type Species = Species;
    type Type = ();
    type Item = ();

    fn move_cost(&self, at: &usize) -> &[(u16, u16)] {
        &self.costs[*at]
    }

    fn calculate_damage(
        &self,
        _: &usize,
        _: &BattlerState<Self>,
        _: &BattlerState<Self>,
        _: u8,
        _: bool,
    ) -> DamageResult {
        unreachable!("`StackDriver` leaves the formula to a hook")
    }

    fn select_move(&self, _: &BattlerState<Self>, _: &BattleState<Self>) -> usize {
        unreachable!("`StackDriver` is given its actions")
    }

    fn apply_move_effect(
        &self,
        _: MoveEffect,
        _: &mut BattlerState<Self>,
        _: &mut BattlerState<Self>,
    ) -> EffectResult {
        unreachable!("`StackDriver` leaves effects to hooks")
    }

    fn create_monster(&self, _: Species, _: u8) -> BattlerState<Self> {
        unreachable!("`StackDriver` is given its battlers")
    }
}

impl EffectProvider for Game {
    type EffectStateKind = ();

    fn effect_for_move(&self, at: &usize) -> Option<&'static Effect<Self>> {
        Some(self.moves[*at])
    }

    fn effect_for_status(&self, _: &usize) -> Option<&'static Effect<Self>> {
        self.status
    }

    fn effect_for_ability(&self, battler: &BattlerState<Self>) -> Option<&'static Effect<Self>> {
        self.ability.filter(|_| battler.species.has_ability)
    }

    fn effect_for_item(&self, battler: &BattlerState<Self>) -> Option<&'static Effect<Self>> {
        self.item.filter(|_| battler.species.has_item)
    }

    fn turn_order_rank(&self, state: &BattleState<Self>, who: BattlerRef, _: &usize) -> (i32, i32) {
        let team = if who.side == 0 { &state.player_battlers } else { &state.opponent_battlers };
        (0, -(staged(&team[0], SPEED) as i32))
    }
}

impl RulesProvider for Game {
    type Bindings = Bindings;

    fn compiled(&self) -> &CompiledRuleset {
        &Self::rules_host().unwrap().compiled
    }

    fn bindings(&self) -> &Bindings {
        &Self::rules_host().unwrap().bindings
    }

    fn rules_host() -> Option<&'static RulesHost<Self>> {
        HOST.get()
    }
}

#[derive(Default)]
pub struct Bindings {
    chart: [[(u32, u32); 4]; 4],
}

impl RuleBindings<Game> for Bindings {
    fn apply_boost(&self, b: &mut BattlerState<Game>, stat: usize, stages: i8) -> bool {
        b.stat_stages.set(stat, stage(b, stat).saturating_add(stages).clamp(-4, 4));
        true
    }

    fn set_status(&self, b: &mut BattlerState<Game>, status: usize) -> bool {
        b.status = Some(status);
        true
    }

    fn has_type(&self, b: &BattlerState<Game>, index: usize) -> bool {
        b.species.types >> index & 1 == 1
    }

    fn make_volatile(&self, _: &str, _: u16) -> Option<()> {
        Some(())
    }

    fn has_volatile(&self, ctx: &BattleCtx<Game>, who: BattlerRef, _: &str) -> bool {
        ctx.effects.iter().any(|effect| effect.host == who)
    }

    fn type_chart_mult(&self, ctx: &BattleCtx<Game>, index: usize, who: BattlerRef) -> (u32, u32) {
        let (mut types, mut ratio) = (ctx.battler(who).species.types, (1, 1));
        while types != 0 {
            let (num, den) = self.chart[index][types.trailing_zeros() as usize];
            (types, ratio) = (types & (types - 1), (ratio.0 * num, ratio.1 * den));
        }
        ratio
    }

    fn has_status(&self, b: &BattlerState<Game>, status: usize) -> bool {
        b.status == Some(status)
    }

    fn has_any_status(&self, b: &BattlerState<Game>) -> bool {
        b.status.is_some()
    }

    fn battler_level(&self, b: &BattlerState<Game>) -> u16 {
        b.level.into()
    }
}

struct Dice(Rng);

impl BattleRng for Dice {
    fn next_u8(&mut self) -> u8 {
        self.0.range(..)
    }

    fn range(&mut self, bound: u32) -> u32 {
        self.0.range(0..bound)
    }

    fn chance(&mut self, num: u32, den: u32) -> bool {
        num >= den || (num > 0 && self.range(den) < num)
    }
}

/// The peer's state of one battle.
pub struct Fight {
    pub state: BattleState<Game>,
    pub effects: Vec<EffectState<Game>>,
    pub mv: MoveContext,
    dice: Dice,
}

impl Fight {
    pub fn new(battlers: &[Battler; 2], seed: u64) -> Self {
        let [player, opponent] = battlers.map(|ours| {
            let (has_item, has_ability) = (ours.item != OurId::NONE, ours.ability != OurId::NONE);
            let species = Species { types: ours.types, has_item, has_ability };
            let mut stats = EnumMap::new();
            (ATTACK..=SPEED).for_each(|stat| stats.set(stat, ours.stats[stat]));
            let theirs = BattlerState::new(species, ours.hp, ours.max_hp, stats, Vec::new());
            vec![theirs.with_level(ours.level as u8)]
        });
        let state = BattleState::new(player, opponent);
        let mut fight = Self {
            state,
            effects: Vec::new(),
            mv: MoveContext::default(),
            dice: Dice(Rng::new(seed)),
        };
        fight.rest(battlers);
        fight
    }

    /// Rests both battlers, and returns the HP that they had.
    pub fn rest(&mut self, rested: &[Battler; 2]) -> u64 {
        let both = [&mut self.state.player_battlers[0], &mut self.state.opponent_battlers[0]];
        both.into_iter().zip(rested).fold(0, |hp, (theirs, ours)| {
            theirs.status = ours.status();
            theirs.stat_stages.set(DEFENCE, 0);
            theirs.resources.set(0, ours.resources.current(0).unwrap(), u16::MAX);
            hp << 16 | u64::from(std::mem::replace(&mut theirs.hp, ours.hp))
        })
    }

    pub fn ctx(&mut self) -> BattleCtx<'_, Game> {
        let Self { state, effects, mv, dice } = self;
        BattleCtx { state, effects, mv, rng: dice }
    }

    pub fn fire(
        &mut self,
        game: &Game,
        event: Event,
        target: BattlerRef,
        source: BattlerRef,
        relay: RelayVar,
    ) -> RelayVar {
        let (mut ctx, mut handlers) = (self.ctx(), Vec::new());
        let status = ctx.battler(target).status.and_then(|status| game.effect_for_status(&status));
        collect_handlers(&ctx, game, status, event, target, source, &mut handlers);
        run_event(&mut ctx, handlers, relay, false)
    }

    pub fn turn(&mut self, game: &Game, actions: [BattleAction<Game>; 2]) {
        StackDriver::execute_turn(
            game,
            &mut self.state,
            &mut self.effects,
            actions,
            &mut self.dice,
        );
    }
}
