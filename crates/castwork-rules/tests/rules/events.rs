//! When events fire, who hears them, and in what order.

use crate::Table;
use castwork::rules::{Action, Cause, Event, Happening, Side};

/// An effect whose hook on `Custom(0)` appends a digit to the relay.
fn digit(id: &str, kind: &str, fields: &str, digit: u8) -> String {
    let ops = format!("do: [ScaleRelay(num: 10, den: 1), AddRelay({digit})]");
    format!(r#"(id: "{id}", kind: {kind}, hooks: [(on: "Custom(0)", {ops}, {fields})]),"#)
}

#[test]
fn hooks_run_by_order_priority_speed_kind_and_position() {
    let run = |[status, item, ability, foes]: [&str; 4]| {
        let effects = digit("s", "Status", status, 1)
            + &digit("i", "Item", item, 2)
            + &digit("a", "Ability", ability, 3)
            + &digit("b", "Ability", &format!("scope: Source, {foes}"), 4);
        let ann = r#"stats: {"speed": 99}, status: "s", item: "i", ability: "a""#;
        Table::new(&effects, ann, r#"ability: "b""#).fire(Event::Custom(0), 0).unwrap()
    };
    assert_eq!(run([""; 4]), 4231);
    assert_eq!(run(["priority: 1", "", "", "priority: -1"]), 1234);
    assert_eq!(run(["priority: 9", "order: 7", "order: 6, priority: -9", "order: 8"]), 3241);
}

#[test]
fn one_effects_hooks_interleave_with_anothers() {
    let hook = |order, n| {
        format!(
            r#"(on: "Custom(0)", order: {order}, do: [ScaleRelay(num: 10, den: 1), AddRelay({n})]),"#
        )
    };
    let other = r#"(on: "Custom(1)", do: [SetRelay(0)])"#;
    let effects = format!(
        r#"(id: "a", kind: Ability, hooks: [{}{}{}{other}]),"#,
        hook(3, 3),
        hook(1, 1),
        hook(3, 4)
    ) + &digit("i", "Item", "order: 2", 2);
    assert_eq!(
        Table::new(&effects, r#"ability: "a", item: "i""#, "").fire(Event::Custom(0), 0),
        Ok(1234)
    );
}

#[test]
fn a_hook_hears_only_its_holders_side_of_an_event() {
    let hp_after_both_attack = |on: &str, scope: &str| {
        let effects = format!(
            r#"(id: "m", kind: Move, power: 20),
               (id: "a", kind: Ability, hooks: [(on: "{on}", do: [SetRelay(1)], {scope})])"#
        );
        let mut table = Table::new(&effects, r#"moves: ["m"], ability: "a""#, r#"moves: ["m"]"#);
        table.turn(Action::Move(0), Action::Move(0));
        table.hp()
    };
    assert_eq!(hp_after_both_attack("Damage", ""), [99, 80]);
    assert_eq!(hp_after_both_attack("ModifyDamage", ""), [80, 99]);
    assert_eq!(hp_after_both_attack("ModifyDamage", "scope: Target"), [99, 80]);
    assert_eq!(hp_after_both_attack("Damage", "scope: Any"), [99, 99]);
}

#[test]
fn every_event_fires_at_its_documented_point() {
    let expected = "SwitchIn BeforeTurn SwitchOut SwitchIn Residual BeforeTurn Residual \
        FieldResidual FieldResidual SideResidual SideResidual AfterTurn AfterTurn \
        BeforeTurn ModifyMove ModifyType Invulnerability Accuracy BeforeMove TryHit \
        ModifyCritRatio ModifyDamage Effectiveness Damage DamagingHit \
        TrySetStatus Start AfterSetStatus End TryBoost AfterBoost Heal SetWeather \
        AfterMove Faint AfterFaint";
    let mut events: Vec<_> =
        expected.split(' ').filter(|on| !["Start", "End"].contains(on)).collect();
    events.sort();
    events.dedup();
    // The nudge puts each event in the trace.
    let hooks = |events: &[&str]| -> String {
        events.iter().map(|on| format!(r#"(on: "{on}", order: 0, do: [AddRelay(1)]),"#)).collect()
    };
    let rules = crate::file(&format!(
        r#"(id: "all", kind: Weather, hooks: [{}]), (id: "s", kind: Status, hooks: [{}]),
        (id: "m", kind: Move, power: 200, hooks: [(on: "DamagingHit", do: [
            InflictStatus(status: "s", target: Source), RemoveStatus(target: Source),
            Boost(stat: "atk", stages: 1, target: Source),
            HealFraction(num: 1, den: 2, target: Source), SetWeather(weather: "all")])])"#,
        hooks(&events),
        hooks(&["Start", "End"]),
    ));
    let teams = r#"(player: [(name: "a"), (name: "b", moves: ["m"], stats: {"speed": 101})],
        opponent: [(name: "c")], weather: "all")"#;
    let mut table = Table::with_teams(&rules, teams);
    table.turn(Action::Switch(1), Action::Wait);
    table.attack();
    let traced = table.log.entries.iter().filter(|it| matches!(it.what, Happening::Relay { .. }));
    let fired: Vec<_> = traced.map(|entry| entry.cause.unwrap().event.to_string()).collect();
    assert_eq!(fired.join(" "), format!("SwitchIn {expected}"));
}

#[test]
fn weather_modifies_a_stat_after_other_hooks() {
    let rules = crate::file(
        r#"(id: "w", kind: Weather, hooks: [(on: "WeatherModifyStat", order: 0,
            do: [ScaleRelay(num: 2, den: 1, when: [StatIs("def")])])]),
        (id: "i", kind: Item, hooks: [(on: "ModifyStat", do: [AddRelay(5)])])"#,
    );
    let teams = r#"(player: [(name: "a", item: "i")], opponent: [(name: "b")], weather: "w")"#;
    let mut table = Table::with_teams(&rules, teams);
    assert_eq!([0, 1].map(|stat| table.battle().stat(Side::Player, stat)), [105, 210]);
    assert_eq!(table.battle().stat(Side::Opponent, 1), 200);
}

#[test]
fn an_ability_can_refuse_one_status_or_one_stats_fall() {
    let effects = r#"(id: "m", kind: Move, hooks: [(on: "DamagingHit", do: [
            InflictStatus(status: "cough", target: Target), InflictStatus(status: "nap", target: Target),
            Boost(stat: "atk", stages: -1, target: Target), Boost(stat: "def", stages: -1, target: Target),
            Boost(stat: "atk", stages: -2, target: Source)])]),
        (id: "a", kind: Ability, hooks: [
            (on: "TrySetStatus", do: [VetoIf(cond: StatusIs("nap"))]),
            (on: "TryBoost", do: [VetoIf(cond: And([StatIs("atk"), RelayIntLt(0)]))])])"#;
    let mut table = Table::new(effects, r#"moves: ["m"]"#, r#"ability: "a""#);
    table.attack();
    let bob = *table.active(Side::Opponent);
    assert_eq!((bob.status(), &bob.stages[..2]), (Some(0), &[0, -1][..]));
    assert_eq!(table.active(Side::Player).stages[0], -2);
}

#[test]
fn a_status_cured_earlier_in_an_event_does_not_run() {
    let effects = r#"(id: "i", kind: Item, hooks: [(on: "Residual", do: [RemoveStatus(target: Target)])]),
        (id: "s", kind: Status, hooks: [(on: "Residual", do: [SetHp(target: Target, value: 1)])])"#;
    assert_eq!(Table::new(effects, r#"item: "i", status: "s""#, r#"status: "s""#).wait(), [100, 1]);
}

#[test]
fn hooks_that_set_each_other_off_are_cut_short() {
    let echo = |copies| {
        let boosts = r#"Boost(stat: "atk", stages: 1, target: Foe),"#.repeat(copies);
        let effects =
            format!(r#"(id: "a", kind: Ability, hooks: [(on: "AfterBoost", do: [{boosts}])])"#);
        let mut table = Table::new(&effects, r#"ability: "a""#, r#"ability: "a""#);
        table.fire(Event::AfterBoost, 0).unwrap();
        assert_eq!(table.count(|it| it == Happening::Overrun), 1);
        table.count(|it| matches!(it, Happening::Boosted { .. }))
    };
    assert_eq!(echo(1), 8);
    assert!((100..=10_000).contains(&echo(50)));
}

#[test]
fn the_trace_says_which_hook_changed_what() {
    let effects = r#"(id: "m", kind: Move, power: 20), (id: "item.pad", kind: Item, hooks: [
        (on: "Damage", do: [AddRelay(-5)]),
        (on: "DamagingHit", do: [HealFraction(num: 1, den: 50, target: Target), VetoIf(cond: Always, silent: true)])])"#;
    let mut table = Table::new(effects, r#"moves: ["m"]"#, r#"item: "pad""#);
    table.attack();
    let (effect, who) = (table.rules.find("item.pad").unwrap(), table.state.active(Side::Opponent));
    let caused: Vec<_> =
        table.log.entries.iter().filter_map(|it| Some((it.cause?, it.what))).collect();
    let hit = Cause { effect, event: Event::DamagingHit, line: 6 };
    let expected = [
        (Cause { effect, event: Event::Damage, line: 5 }, Happening::Relay { from: 20, to: 15 }),
        (hit, Happening::Healed { who, amount: 2, hp: 87 }),
        (hit, Happening::Vetoed { who, silent: true }),
    ];
    assert_eq!(caused, expected);

    table.log = castwork::rules::Log::new();
    table.attack();
    let story = [
        "Turn 2",
        "Ann uses m.",
        "Bob loses 15 HP and has 72.",
        "Bob regains 2 HP and has 74 (pad).",
    ];
    assert_eq!(table.story(), story);
}

#[test]
fn an_event_with_too_many_hooks_runs_none() {
    for (hooks, relay, overruns) in [(128, 128, 0), (129, 0, 1)] {
        let hooks = r#"(on: "Custom(0)", do: [AddRelay(1)]),"#.repeat(hooks);
        let effects = format!(r#"(id: "a", kind: Ability, hooks: [{hooks}])"#);
        let mut table = Table::new(&effects, r#"ability: "a""#, "");
        assert_eq!(table.fire(Event::Custom(0), 0), Ok(relay));
        assert_eq!(table.count(|it| it == Happening::Overrun), overruns);
    }
}

#[test]
fn reading_a_stat_changes_nothing() {
    let effects = r#"(id: "rage", kind: Ability, hooks: [(on: "ModifyStat", chance: [999, 1000], do: [
        AddRelay(5), DamageFraction(num: 1, den: 2, target: Holder)])])"#;
    let mut table = Table::new(effects, r#"ability: "rage""#, "");
    let before = table.state;
    assert_eq!(table.battle().stat(Side::Player, 0), 105);
    assert!(table.state == before && table.log.entries.is_empty());
}

#[test]
fn a_volatile_is_narrated_without_its_prefix() {
    let effects = r#"(id: "volatile.doze", kind: Status, hooks: [(on: "Start", do: [AddRelay(1)])]),
        (id: "a", kind: Item, hooks: [(on: "Heal", do: [InflictVolatile(kind: "doze", target: Holder)])])"#;
    let mut table = Table::new(effects, r#"item: "a""#, "");
    table.fire(Event::Heal, 0).unwrap();
    assert_eq!(table.story(), ["Ann now has doze (a).", "0 becomes 1 (doze)."]);
}
