use crate::{Table, assert_likely, file};
use castwork::rules::{Action, Battle, Happening, Hit, Side, StockBindings};
use std::cell::Cell;
use std::collections::BTreeSet;

/// Ann with one move, against Bob.
fn with_move(fields: &str, others: &str, bob: &str) -> Table {
    let effects = format!(r#"(id: "m", kind: Move, {fields}), {others}"#);
    Table::new(&effects, r#"moves: ["m"], resources: {"mp": 5}"#, bob)
}

fn damage(fields: &str, bob: &str) -> u16 {
    100 - with_move(fields, "", bob).attack()[1]
}

fn hook(on: &str, ops: &str) -> String {
    format!(r#"hooks: [(on: "{on}", do: [{ops}])]"#)
}

#[test]
fn the_chart_applies_once_as_one_ratio() {
    let explicit = [
        "".into(),
        hook("Effectiveness", "ApplyTypeChart"),
        hook("ModifyDamage", "ApplyTypeChart"),
    ];
    for hooks in explicit {
        let against = |kind, power, types| {
            damage(
                &format!(r#"power: {power}, type: "{kind}", {hooks}"#),
                &format!("types: [{types}]"),
            )
        };
        assert_eq!(against("sun", 20, r#""moon""#), 60);
        assert_eq!(against("sun", 20, r#""sun""#), 20);
        assert_eq!(against("sun", 20, r#""star""#), 6);
        assert_eq!(against("sun", 20, r#""star", "moon""#), 20);
        assert_eq!(against("sun", 1, r#""star""#), 1);
        assert_eq!(against("moon", 20, r#""star""#), 0);
    }
}

#[test]
fn a_held_hook_on_effectiveness_does_not_switch_the_chart_off() {
    let filter = format!(r#"(id: "a", kind: Ability, {})"#, hook("Effectiveness", "AddRelay(-1)"));
    let mut table =
        with_move(r#"power: 20, type: "sun""#, &filter, r#"types: ["moon"], ability: "a""#);
    assert_eq!(table.attack(), [100, 41]);
}

#[test]
fn an_immune_target_takes_no_side_effect() {
    let fields = format!(
        r#"power: 9, type: "moon", {}"#,
        hook("DamagingHit", "SetHp(target: Target, value: 1)")
    );
    let mut table = with_move(&fields, "", r#"types: ["star"]"#);
    assert_eq!(table.attack(), [100, 100]);
    assert_eq!(table.story().last().unwrap(), "Bob is immune.");
}

#[test]
fn ops_act_on_the_damage() {
    for (on, ops, expected) in [
        ("ModifyDamage", "DealMoveDamage", 20),
        ("ModifyDamage", "AddRelay(5)", 25),
        ("Effectiveness", "SetRelay(7)", 7),
        ("Damage", "ClampRelay(lo: 0, hi: 9)", 9),
        ("Damage", "AddRelay(-50), AddRelay(3)", 3),
        ("Damage", "SetRelay(65540)", 100),
        ("Damage", "VetoIf(cond: Always)", 0),
        ("ModifyDamage", "SetDamage(value: UserLevel)", 50),
        ("BeforeMove", "SetDamage(value: Const(3))", 3),
        ("ModifyDamage", "DamageCurrentHpFraction(num: 1, den: 2, target: Target)", 50),
        ("DamagingHit", "RepeatHits(count: Fixed(3), target: Target)", 60),
        ("DamagingHit", "DamageFraction(num: 1, den: 99, of: LastDamage, target: Target)", 21),
        ("ModifyMove", "ScaleRelay(num: 2, den: 1)", 40),
        ("ModifyType", "SetRelay(0)", 60),
        ("ModifyType", "SetRelay(99)", 20),
        ("Accuracy", "VetoIf(cond: Always, silent: true)", 0),
        ("Accuracy", "SetRelay(0)", 0),
        ("Invulnerability", "VetoIf(cond: Always)", 0),
        ("BeforeMove", "VetoIf(cond: Always)", 0),
        ("TryHit", "VetoIf(cond: Always)", 0),
    ] {
        let fields = format!("power: 20, {}", hook(on, ops));
        assert_eq!(damage(&fields, r#"types: ["moon"]"#), expected, "{ops} on {on}");
    }
}

#[test]
fn a_move_with_no_power_hits_for_only_what_it_sets() {
    let fixed = format!(r#"type: "sun", {}"#, hook("ModifyDamage", "SetDamage(value: Const(11))"));
    assert_eq!(damage(&fixed, r#"types: ["moon"]"#), 11);

    let frail = format!(r#"(id: "a", kind: Ability, {})"#, hook("Damage", "AddRelay(30)"));
    let growl = hook("DamagingHit", r#"Boost(stat: "atk", stages: -9, target: Target)"#);
    let mut table = with_move(&growl, &frail, r#"ability: "a""#);
    assert_eq!(table.attack(), [100, 100]);
    assert_eq!(table.active(Side::Opponent).stages[0], -4);
}

#[test]
fn a_cost_is_paid_until_it_cannot_be() {
    let mut table = with_move(r#"power: 10, cost: [(resource: "mp", amount: 3)]"#, "", "");
    assert_eq!((table.attack(), table.attack()), ([100, 90], [100, 90]));
    assert_eq!(table.active(Side::Player).resources.current(0), Some(2));
    assert_eq!(table.story().last().unwrap(), "Ann has too little mp.");
    assert_eq!(table.battle().choices(Side::Player).count(), 0);
}

#[test]
fn the_usual_formula_rolls_misses_and_critical_hits() {
    const TURNS: usize = 10_000;
    let effects = r#"(id: "m", kind: Move, power: 50, accuracy: 70)"#;
    let mut table = Table::new(
        effects,
        r#"moves: ["m"], stats: {"atk": 300}"#,
        r#"hp: 999, stats: {"def": 150}"#,
    );
    table.state.turn_limit = u32::MAX;
    let mut seen = BTreeSet::new();
    for _ in 0..TURNS {
        let battle = Battle::new(&table.rules, &StockBindings, &mut table.state).unwrap();
        battle.with_log(&mut table.log).turn([Action::Move(0), Action::Wait]).unwrap();
        seen.insert(999 - std::mem::replace(&mut table.active(Side::Opponent).hp, 999));
    }
    let expected = (85..=100).flat_map(|damage| [0, damage, damage * 3 / 2]);
    assert_eq!(seen, expected.collect());
    assert_likely(table.count(|it| matches!(it, Happening::Missed { .. })), TURNS, 0.3);
    assert_likely(table.count(|it| matches!(it, Happening::Critical { .. })), TURNS, 0.7 / 16.0);
}

/// What the formula is told of Ann's first move: attack, defence and whether it is critical.
fn hit(table: &mut Table) -> (u32, u32, bool) {
    let seen = Cell::new(None);
    let formula = |hit: &Hit| {
        seen.set(Some((hit.attack, hit.defence, hit.is_critical)));
        0
    };
    let battle = Battle::new(&table.rules, &StockBindings, &mut table.state).unwrap();
    battle.with_formula(&formula).turn([Action::Move(0), Action::Wait]).unwrap();
    seen.get().unwrap()
}

#[test]
fn stages_and_hooks_reach_the_formula() {
    let hooks = r#"power: 1, hooks: [(on: "ModifyCritRatio", do: [SetRelay(16)]),
        (on: "ModifyStat", do: [ScaleRelay(num: 1, den: 2, when: [StatIs("def")])])]"#;
    let mut table = with_move(hooks, "", "");
    table.active(Side::Player).stages[0] = 3;
    table.active(Side::Opponent).stages[1] = -1;
    assert_eq!(hit(&mut table), (175, 40, true));
}

#[test]
fn stats_take_their_roles_from_their_names_or_the_file() {
    let check = |stats: &[&str], roles: &str, category: &str, expected: (u32, u32)| {
        let rules = file(&format!(r#"(id: "m", kind: Move, power: 1, category: "{category}")"#))
            .replace(r#"["atk", "def", "speed"]"#, &format!("{stats:?}, roles: ({roles})"));
        let values: String =
            stats.iter().zip(1..).map(|(name, n)| format!("{name:?}: {n},")).collect();
        let member = format!(r#"[(name: "x", moves: ["m"], stats: {{{values}}})]"#);
        let (attack, defence, _) =
            hit(&mut Table::with_teams(&rules, &format!("(player: {member}, opponent: {member})")));
        assert_eq!((attack, defence), expected, "{stats:?}");
    };
    check(&["Atk", "Def", "SpA", "SpD", "Spe"], "", "Physical", (1, 2));
    check(&["Atk", "Def", "SpA", "SpD", "Spe"], "", "Special", (3, 4));
    check(&["spd", "attack", "defense"], "", "Special", (2, 3));
    check(&["守", "攻"], r#"attack: "攻", defence: "守""#, "", (2, 1));
    check(&["luck"], "", "", (100, 100));
}
