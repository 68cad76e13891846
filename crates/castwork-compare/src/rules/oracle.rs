//! Checks our arithmetic against the peer's `run_ops`, on random ops and battlers.
//!
//! It stays clear of where docs/rules-format.md says that we differ: `RngRange`, `SetHp` above
//! the maximum, ops on the relay of a damage event, and whatever follows a fall to 0 HP.

use super::peer::{self, Fight, Game};
use super::{NAMES, STATUSES, load};
use castwork::Rng;
use castwork::rules::{Battle, BattleState, Battler, Event, Side, StockBindings};
use dotzuki_engine::battle::BattlerRef;
use dotzuki_engine::battle::stack::{EffectId, HandlerResult, RelayVar};

const TYPES: [&str; 4] = ["shell", "fin", "wing", "slime"];
const LEAST_MAX_HP: u16 = 50;

/// What an event can change of a battler: HP, status, stages, resource and volatile.
type Traces = (u16, Option<usize>, [i8; 3], Option<u16>, bool);

/// Panics at the first difference.
pub fn check(cases: u64) {
    for seed in 0..cases {
        let rng = &mut Rng::new(seed);
        let (battlers, relay) = ([battler(rng), battler(rng)], rng.range(0..400));
        let (kind, mut ops) = (pick(rng, &TYPES), Vec::new());
        for _ in 0..4 {
            ops.push(op(rng, true));
            let text = format!(
                r#"({NAMES} effects: [(id: "tested", kind: Ability, type: "{kind}",
                    hooks: [(on: "DamagingHit", do: [{}])])])"#,
                ops.join(", ")
            );
            let expected = theirs(&text, &battlers, relay, seed);
            assert_eq!(ours(&text, battlers, relay, seed), expected, "{ops:?} with seed {seed}");
            if expected.1.iter().any(|traces| traces.0 == 0) {
                break;
            }
        }
    }
}

fn ours(
    text: &str,
    mut battlers: [Battler; 2],
    relay: u16,
    seed: u64,
) -> (Option<i64>, [Traces; 2]) {
    let rules = load(text);
    battlers[0].ability = rules.find("tested").unwrap();
    let mut state = BattleState::new(&rules, [&battlers[..1], &battlers[1..]], seed).unwrap();
    let mut battle = Battle::new(&rules, &StockBindings, &mut state).unwrap();
    let relay = battle.fire(Event::DamagingHit, Side::Player, Side::Opponent, relay.into()).ok();
    let traces = Side::BOTH.map(|side| {
        let it = state.team(side)[0];
        let stages = std::array::from_fn(|stat| it.stages[stat]);
        (it.hp, it.status(), stages, it.resources.current(0), state.volatiles(side).count() > 0)
    });
    (relay, traces)
}

fn theirs(
    text: &str,
    battlers: &[Battler; 2],
    relay: u16,
    seed: u64,
) -> (Option<i64>, [Traces; 2]) {
    let host = peer::compile(text);
    let mut fight = Fight::new(battlers, seed);
    (fight.mv.damage, fight.mv.last_damage) = (relay, relay);
    let (target, source, ctx) = (BattlerRef::PLAYER, BattlerRef::OPPONENT, &mut fight.ctx());
    let (hook, start) = (host.hook(EffectId(0)).unwrap(), RelayVar::Int(relay.into()));
    let relay =
        match dotzuki_rules::run_ops::<Game>(ctx, start, target, source, &host.bindings, hook) {
            HandlerResult::Unchanged => Some(start.as_int()),
            HandlerResult::Set(relay) => Some(relay.as_int()),
            HandlerResult::Fail | HandlerResult::FailSilent => None,
        };
    let traces = [target, source].map(|who| {
        let (it, has_volatile) = (ctx.battler(who), ctx.effects.iter().any(|it| it.host == who));
        let stages = std::array::from_fn(|stat| peer::stage(it, stat));
        (it.hp, it.status, stages, it.resources.current(0), has_volatile)
    });
    (relay, traces)
}

fn pick(rng: &mut Rng, texts: &[&'static str]) -> &'static str {
    rng.pick(texts).unwrap()
}

fn battler(rng: &mut Rng) -> Battler {
    let most = *rng.pick(&[200, u16::MAX]).unwrap();
    let mut battler = Battler::new(rng.range(LEAST_MAX_HP..=most));
    battler.hp = rng.range(1..=battler.max_hp);
    battler.types = rng.range(0..16);
    battler.level = rng.range(48..52);
    battler.resources.set(0, rng.range(0..10), 10).unwrap();
    if rng.chance(0.5) {
        battler.set_status(rng.range(0..STATUSES.len()), 0);
    }
    battler
}

fn ratio(rng: &mut Rng) -> String {
    format!("num: {}, den: {}", rng.range(0..8), rng.range(1..40))
}

fn predicate(rng: &mut Rng) -> String {
    match rng.range(0..11) {
        0 => format!("HasType({:?})", pick(rng, &TYPES)),
        1 => r#"HasVolatile("ink")"#.into(),
        2 => format!("TargetHasStatus({:?})", pick(rng, &STATUSES)),
        3 => format!("SourceHasStatus({:?})", pick(rng, &STATUSES)),
        4 => "TargetHasAnyStatus".into(),
        5 => r#"StatIs("atk")"#.into(),
        6 => format!("RelayIntLt({})", rng.range(-50..400)),
        7 => "MoveTypeIsDefenderType".into(),
        8 => "LevelGE".into(),
        9 => format!("SelfHpBelow({})", ratio(rng)),
        _ => format!("Not({})", predicate(rng)),
    }
}

/// A rider can follow a fatal hit, so it holds only the ops that `may_revive` leaves.
fn op(rng: &mut Rng, may_revive: bool) -> String {
    let (who, when) = (pick(rng, &["Target", "Host", "Source", "Foe"]), predicate(rng));
    let (ratio, number) = (ratio(rng), rng.range(-300..300));
    let of = pick(rng, &["MaxHp", "CurHp", "LastDamage"]);
    let amount = pick(rng, &["Const(3)", "RngMask(mask: 7, plus: 1)"]);
    match rng.range(0..if may_revive { 18 } else { 12 }) {
        0 => "DealMoveDamage".into(),
        1 => format!("DamageFraction({ratio}, of: {of}, target: {who}, unless: {when})"),
        2 => format!("RemoveStatus(target: {who})"),
        3 => format!("ScaleRelay({ratio}, when: [{when}])"),
        4 => format!("SetRelay({number})"),
        5 => format!("AddRelay({number})"),
        6 => format!("ClampRelay(lo: {number}, hi: {})", number + rng.range(0..200)),
        7 => format!("VetoIf(cond: {when}, silent: {})", rng.chance(0.5)),
        8 => "ApplyTypeChart".into(),
        9 => format!(
            r#"PayResource(resource: "breath", amount: {}, target: {who})"#,
            rng.range(0..6)
        ),
        10 => format!("DamageCurrentHpFraction({ratio}, target: {who})"),
        11 => {
            let values =
                ["Const(7)".into(), "UserLevel".into(), format!("RngScaledLevel({ratio})")];
            // The repeat is what shows the damage.
            let repeat = "RepeatHits(count: Fixed(2), target: Target)";
            format!("SetDamage(value: {}, of: {who}), {repeat}", rng.pick(&values).unwrap())
        }
        12 => format!("HealFraction({ratio}, of: {of}, target: {who}, unless: {when})"),
        13 => format!(
            "InflictStatus(status: {:?}, target: {who}, amount: {amount})",
            pick(rng, &STATUSES)
        ),
        14 => format!(r#"InflictVolatile(kind: "ink", target: {who}, amount: {amount})"#),
        15 => format!(r#"Boost(stat: "def", stages: {}, target: {who})"#, rng.range(-6..=6)),
        16 => {
            format!("SetHp(target: {who}, value: {}, when: [{when}])", rng.range(0..=LEAST_MAX_HP))
        }
        _ => format!(
            "RepeatHits(count: {}, target: {who}, final_hit: OnFinal(chance: [2, 3], ops: [{}]))",
            pick(rng, &["Fixed(0)", "Fixed(3)", "TwoToFive"]),
            op(rng, false),
        ),
    }
}
