//! No file that loads can panic, overflow or run for ever, however wild its numbers.

use castwork::rules::{Action, Battle, Happening, Log, Rules, Side, StockBindings, Teams, limits};
use castwork::sim::Rng;

/// Each `$name` in a text is replaced by one of that name's alternatives.
const GRAMMAR: &[(&str, &[&str])] = &[
    ("n", &["0", "1", "1", "2", "3", "40", "65536", "4294967295"]),
    ("d", &["1", "2", "3", "8", "16", "4294967295"]),
    ("hp", &["0", "1", "2", "50", "65535"]),
    ("i", &["-9223372036854775808", "-1", "0", "1", "100", "9223372036854775807"]),
    ("two", &["0", "1"]),
    ("type", &["\"t0\"", "\"t1\"", "\"t2\""]),
    ("stat", &["\"atk\"", "\"def\"", "\"speed\""]),
    ("who", &["target: Target", "target: Source", "target: Foe", "target: Holder"]),
    ("of", &["MaxHp", "CurHp", "LastDamage"]),
    ("amount", &["Const($hp)", "RngMask(mask: 255, plus: 255)", "RngRange(lo: 0, hi: 65535)"]),
    ("value", &["Const($hp)", "UserLevel", "RngScaledLevel(num: $n, den: $d)"]),
    ("stages", &["-128", "-1", "2", "127"]),
    ("count", &["Fixed(0)", "Fixed(2)", "Fixed(40)", "TwoToFive"]),
    (
        "if",
        &[
            "HasType($type)",
            "HasVolatile(\"s$two\")",
            "TargetHasStatus(\"s$two\")",
            "SourceHasStatus(\"s$two\")",
            "Or([TargetHasAnyStatus, StatusIs(\"s$two\"), StatIs($stat)])",
            "And([MoveHasType($type), $if])",
            "RelayIntLt($i)",
            "MoveTypeIsDefenderType",
            "LevelGE",
            "SelfHpBelow(num: $n, den: $d)",
            "Not($if)",
        ],
    ),
    (
        "op",
        &[
            "DamageFraction(num: $n, den: $d, of: $of, $who, unless: $if)",
            "HealFraction(num: $n, den: $d, of: $of, $who)",
            "DamageCurrentHpFraction(num: $n, den: $d, $who)",
            "SetHp($who, value: $hp, when: [$if])",
            "SetDamage(value: $value)",
            "RepeatHits(count: $count, $who, final_hit: OnFinal(chance: [$n, $d], ops: [$op, $op]))",
            "InflictStatus(status: \"s$two\", $who, amount: $amount)",
            "RemoveStatus($who)",
            "CountDownStatus($who)",
            "InflictVolatile(kind: \"s$two\", $who, amount: $amount)",
            "RemoveVolatile(kind: \"s$two\", $who)",
            "CountDownVolatile(kind: \"s$two\", $who)",
            "Boost(stat: $stat, stages: $stages, $who)",
            "PayResource(resource: \"mp\", amount: $hp, $who)",
            "RestoreResource(resource: \"mp\", amount: $hp, $who)",
            "SetWeather(weather: \"w$two\", turns: $amount)",
            "ClearWeather",
            "ScaleRelay(num: $n, den: $d, when: [$if])",
            "SetRelay($i)",
            "AddRelay($i)",
            "ClampRelay(lo: -9223372036854775808, hi: $i)",
            "ApplyTypeChart",
            "VetoIf(cond: $if)",
        ],
    ),
    ("scope", &["", "scope: Source", "scope: Any"]),
    ("chance", &["", "", "chance: [$n, $d],"]),
];

const ANY_KIND: &str = "ModifyMove ModifyType Invulnerability Accuracy BeforeMove TryHit \
    ModifyCritRatio ModifyDamage Effectiveness Damage DamagingHit AfterMove ModifyStat \
    WeatherModifyStat Heal TrySetStatus AfterSetStatus TryBoost AfterBoost SetWeather Faint AfterFaint";
const NOT_MOVES: &str =
    "BeforeTurn Residual FieldResidual SideResidual AfterTurn SwitchIn SwitchOut";

fn expand(text: &str, rng: &mut Rng) -> String {
    let Some((before, rest)) = text.split_once('$') else { return text.into() };
    let (name, after) =
        rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    let (_, alternatives) = GRAMMAR.iter().find(|(known, _)| *known == name).unwrap();
    let chosen = rng.pick(alternatives).unwrap();
    format!("{before}{}{}", expand(chosen, rng), expand(after, rng))
}

fn ruleset(rng: &mut Rng) -> String {
    let mut effects = String::new();
    for (letter, kind, events, scope) in [
        ("m", "Move", ANY_KIND.into(), ""),
        ("a", "Ability", format!("{ANY_KIND} {NOT_MOVES}"), "$scope"),
        ("i", "Item", format!("{ANY_KIND} {NOT_MOVES}"), "$scope"),
        ("s", "Status", format!("{ANY_KIND} {NOT_MOVES} Start End Start End"), "$scope"),
        ("w", "Weather", format!("{ANY_KIND} {NOT_MOVES} Start End Start End"), ""),
    ] {
        let events: Vec<_> = events.split(' ').collect();
        for number in 0..2 {
            effects += &format!(r#"(id: "{letter}{number}", kind: {kind}, hooks: ["#);
            for _ in 0..rng.range(0..10) {
                let (on, ops) = (rng.pick(&events).unwrap(), "$op, ".repeat(rng.range(1..4)));
                effects += &expand(
                    &format!(r#"(on: "{on}", order: $two, do: [{ops}], $chance {scope}),"#),
                    rng,
                );
            }
            effects += &expand(
                r#"], power: $n, type: $type, cost: [(resource: "mp", amount: $two)]),"#,
                rng,
            );
        }
    }
    let chart: String = (0..9)
        .map(|n| format!(r#"(atk: "t{}", def: "t{}", mult: [$n, $d]),"#, n / 3, n % 3))
        .collect();
    let names = r#"stats: ["atk", "def", "speed"], types: ["t0", "t1", "t2"], resources: ["mp"]"#;
    format!("({names}, type_chart: [{}], effects: [{effects}])", expand(&chart, rng))
}

#[test]
fn random_rules_always_finish_their_battle() {
    let member = r#"(name: "x", hp: 6$two$two, level: $hp, types: [$type, $type, $type], moves: ["m0", "m1"],
        stats: {"atk": $hp, "def": $hp, "speed": $hp}, resources: {"mp": $hp}, ability: "a$two", item: "i$two"),"#;
    let teams = format!(r#"(player: [{0}], opponent: [{0}], weather: "w0")"#, member.repeat(3));
    let (mut decided, mut overrun) = (0, 0);
    for seed in 0..1_000 {
        let rng = &mut Rng::new(seed);
        let rules = Rules::load(&ruleset(rng)).unwrap();
        let teams = Teams::load(&rules, &expand(&teams, rng)).unwrap();
        let (mut state, mut log) = (teams.battle(seed), Log::tracing());
        state.turn_limit = 25;

        // One battle is kept throughout and one made anew for each turn, with a log.
        let mut twin = state;
        let mut kept = Battle::new(&rules, &StockBindings, &mut twin).unwrap();
        let mut calls = 0;
        while state.outcome().is_none() {
            let mut battle =
                Battle::new(&rules, &StockBindings, &mut state).unwrap().with_log(&mut log);
            let actions = Side::BOTH
                .map(|side| battle.choices(side).nth(rng.range(0..4)).unwrap_or(Action::Auto));
            assert_eq!(battle.turn(actions).unwrap(), kept.turn(actions).unwrap());
            assert!(battle.state() == kept.state(), "seed {seed}");
            calls += 1;
            assert!(calls <= 25 + 2 * limits::TEAM, "seed {seed}");
        }
        let mut members = Side::BOTH.iter().flat_map(|&side| state.team(side));
        assert!(
            members.all(|it| it.hp <= it.max_hp && it.resources.current(0) <= it.resources.max(0))
        );
        decided += usize::from(state.turns() < 25);
        overrun += usize::from(log.entries.iter().any(|entry| entry.what == Happening::Overrun));
    }
    assert!(decided > 300 && overrun > 30, "too tame: {decided} decided, {overrun} overrun");
}
