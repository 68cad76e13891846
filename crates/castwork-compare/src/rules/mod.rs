//! Battle rules beside dotzuki: one event, and one turn. The size is the effects in the file.

mod oracle;
mod peer;

use crate::harness::{Bench, Contender};
use castwork::rules::{Action, Battle, BattleState, Battler, Event, Rules, Side, StockBindings};
use dotzuki_engine::battle::stack::{self, RelayVar};
use dotzuki_engine::battle::{BattleAction, BattlerRef};

/// Events or turns in one run, after which the battlers are rested.
const BATCH: usize = 16;
const HP: u16 = 8_000;
const SEED: u64 = 11;

const NAMES: &str = r#"
    stats: ["atk", "def", "speed"],
    types: ["shell", "fin", "wing", "slime"],
    resources: ["breath"],
    type_chart: [
        (atk: "shell", def: "fin", mult: [2, 1]),
        (atk: "shell", def: "wing", mult: [3, 4]),
        (atk: "fin", def: "shell", mult: [1, 2]),
        (atk: "wing", def: "shell", mult: [3, 2]),
        (atk: "slime", def: "fin", mult: [0, 1]),
    ],"#;

/// Each move hooks `Effectiveness` and then `DamagingHit`, which the peer's bridge relies on.
const EFFECTS: &str = r#"
    (id: "pinch", kind: Move, power: 35, type: "shell", accuracy: 95, hooks: [
        (on: "Effectiveness", do: [ApplyTypeChart]),
        (on: "DamagingHit", chance: [1, 10], do: [Boost(stat: "def", stages: -1, target: Target)]),
    ]),
    (id: "plunge", kind: Move, power: 60, type: "wing", accuracy: 85,
        cost: [(resource: "breath", amount: 4)], hooks: [
        (on: "Effectiveness", do: [ApplyTypeChart]),
        (on: "DamagingHit", do: [DamageFraction(num: 1, den: 5, of: LastDamage, target: Source)]),
    ]),
    (id: "bite", kind: Move, power: 25, type: "fin", accuracy: 100, hooks: [
        (on: "Effectiveness", do: [ApplyTypeChart]),
        (on: "DamagingHit", chance: [2, 5], do: [
            VetoIf(cond: TargetHasAnyStatus, silent: true),
            InflictStatus(status: "welts", target: Target),
        ]),
    ]),
    (id: "welts", kind: Status, hooks: [
        (on: "Residual", order: 1, do: [DamageFraction(num: 1, den: 100, target: Target)]),
    ]),
    (id: "kelp", kind: Item, hooks: [
        (on: "Residual", order: 2, do: [HealFraction(num: 1, den: 200, target: Target)]),
    ]),
    (id: "carapace", kind: Ability, hooks: [
        (on: "Damage", do: [ScaleRelay(num: 3, den: 4, when: [HasType("shell")])]),
    ]),"#;

const MOVES: [&str; 3] = ["pinch", "plunge", "bite"];
const STATUSES: [&str; 2] = ["welts", "daze"];

pub fn run(bench: &Bench) {
    if ["rules/event", "rules/turn"].iter().any(|case| case.starts_with(&bench.filter)) {
        oracle::check(2_000);
    }
    for size in [10, 1_000] {
        bench.compare_per("rules/event", size, 2 * BATCH, || events(&file(size)));
    }
    for size in [10, 1_000] {
        bench.compare_per("rules/turn", size, BATCH, || turns(&file(size)));
    }
}

/// Fills the file up with abilities that hook the timed events, but that nobody has.
fn file(effects: usize) -> String {
    let events = ["Residual", "Damage", "DamagingHit", "Effectiveness"];
    let filler: String = (EFFECTS.matches("(id:").count()..effects)
        .map(|n| {
            let on = events[n % events.len()];
            format!(r#"(id: "spare{n}", kind: Ability, hooks: [(on: "{on}", do: [AddRelay(1)])]),"#)
        })
        .collect();
    format!("({NAMES} effects: [{EFFECTS}{filler}])")
}

fn load(text: &str) -> Rules {
    let vocabulary = castwork::rules::Vocabulary { statuses: &STATUSES, volatiles: &["ink"] };
    Rules::load_with(text, vocabulary).unwrap()
}

/// A slow shell and a fast fin.
fn battlers(rules: &Rules) -> [Battler; 2] {
    [(0, [90, 130, 60]), (1, [110, 80, 140])].map(|(type_index, stats)| {
        let mut battler = Battler::new(HP);
        battler.types = 1 << type_index;
        battler.stats[..3].copy_from_slice(&stats);
        battler.moves = MOVES.map(|id| rules.find(id).unwrap()).into();
        battler.resources.set(0, 200, 200).unwrap();
        battler
    })
}

fn begin(rules: &Rules, [player, opponent]: &[Battler; 2]) -> BattleState {
    let mut state = BattleState::new(rules, [&[*player], &[*opponent]], SEED).unwrap();
    state.turn_limit = u32::MAX;
    state
}

/// Rests both battlers, and returns the HP that they had.
fn rest(state: &mut BattleState, rested: &[Battler; 2]) -> u64 {
    let hp = Side::BOTH.map(|side| {
        std::mem::replace(state.battler_mut(state.active(side)), rested[side as usize]).hp
    });
    u64::from(hp[0]) << 16 | u64::from(hp[1])
}

/// `Residual` with a status and an item, and `Damage` with an ability that tests a type.
fn events(text: &str) -> Vec<Contender<'static>> {
    let rules = load(text);
    let mut rested = battlers(&rules);
    rested[0].set_status(0, 0);
    rested[0].item = rules.find("kelp").unwrap();
    rested[0].ability = rules.find("carapace").unwrap();

    let game = peer::Game::install(text, &rules);
    let theirs = peer::Fight::new(&rested, SEED);
    let ours = Contender::new(
        "castwork",
        (begin(&rules, &rested), 0u64),
        move |(state, sum)| {
            let mut battle = Battle::new(&rules, &StockBindings, state).unwrap();
            for damage in 0..BATCH as i64 {
                battle.fire(Event::Residual, Side::Player, Side::Player, 0).unwrap();
                *sum += battle.fire(Event::Damage, Side::Player, Side::Opponent, damage).unwrap()
                    as u64;
            }
            *sum += rest(state, &rested);
        },
        |(_, sum)| *sum,
    );
    let theirs = Contender::new(
        "dotzuki",
        (theirs, 0u64),
        move |(fight, sum)| {
            let (player, opponent) = (BattlerRef::PLAYER, BattlerRef::OPPONENT);
            for damage in 0..BATCH as u16 {
                fight.fire(&game, stack::Event::Residual, player, player, RelayVar::Unit);
                let relay = RelayVar::Damage(damage);
                *sum += u64::from(
                    fight.fire(&game, stack::Event::Damage, player, opponent, relay).as_damage(),
                );
            }
            *sum += fight.rest(&rested);
        },
        |(_, sum)| *sum,
    );
    vec![ours, theirs]
}

/// Both sides go through their moves. Nobody holds anything, since the peer's driver asks only
/// moves and statuses.
fn turns(text: &str) -> Vec<Contender<'static>> {
    let rules = load(text);
    let rested = battlers(&rules);
    let picks = |turn: usize| [turn % MOVES.len(), (turn + 1) % MOVES.len()];

    let game = peer::Game::install(text, &rules);
    let theirs = peer::Fight::new(&rested, SEED);
    let ours = Contender::new(
        "castwork",
        (begin(&rules, &rested), 0u64),
        move |(state, sum)| {
            for turn in 0..BATCH {
                let mut battle = Battle::new(&rules, &StockBindings, state).unwrap();
                battle.turn(picks(turn).map(|at| Action::Move(at as u8))).unwrap();
            }
            *sum += rest(state, &rested);
        },
        |(_, sum)| *sum,
    );
    let theirs = Contender::new(
        "dotzuki",
        (theirs, 0u64),
        move |(fight, sum)| {
            for turn in 0..BATCH {
                fight.turn(&game, picks(turn).map(|move_| BattleAction::Fight { move_ }));
            }
            *sum += fight.rest(&rested);
        },
        |(_, sum)| *sum,
    );
    vec![ours, theirs]
}
