//! Each op and predicate, in a hook of Ann's on an event fired at her by Bob.

use crate::{Table, assert_likely};
use castwork::rules::{Event, Side, Veto};

const EVENT: Event = Event::Custom(7);

fn hooked(fields: &str, others: &str) -> Table {
    let effects = format!(
        r#"(id: "a", kind: Ability, type: "sun", hooks: [(on: "Custom(7)", {fields})]),
            (id: "nap", kind: Status), {others}"#
    );
    let ann = r#"hp: 90, types: ["moon"], level: 40, resources: {"mp": 5}, ability: "a""#;
    let mut table = Table::new(&effects, ann, r#"hp: 200, status: "nap""#);
    table.active(Side::Player).hp = 50;
    table
}

fn fired(ops: &str) -> Table {
    let mut table = hooked(&format!("do: [{ops}]"), "");
    let _ = table.fire(EVENT, 0);
    table
}

fn relay(ops: &str, relay: i64) -> Result<i64, Veto> {
    hooked(&format!("do: [{ops}]"), "").fire(EVENT, relay)
}

#[test]
fn ops_change_hp() {
    for (ops, expected) in [
        ("DamageFraction(num: 1, den: 4, target: Target)", [28, 200]),
        ("DamageFraction(num: 1, den: 4, of: CurHp, target: Host)", [38, 200]),
        ("DamageFraction(num: 1, den: 4, target: Foe)", [50, 150]),
        ("DamageFraction(num: 9, den: 1, target: Source)", [50, 0]),
        ("DamageFraction(num: 1, den: 99, target: Holder)", [50, 200]),
        ("DamageFraction(num: 1, den: 2, target: Target, unless: Always)", [50, 200]),
        ("HealFraction(num: 1, den: 9, target: Target)", [60, 200]),
        ("HealFraction(num: 4294967295, den: 1, target: Target)", [90, 200]),
        ("SetHp(target: Target, value: 0), HealFraction(num: 1, den: 1, target: Target)", [0, 200]),
        ("SetHp(target: Target, value: 999)", [90, 200]),
        ("SetHp(target: Source, value: 7, when: [Always, LevelGE])", [50, 7]),
        ("SetHp(target: Source, value: 7, when: [Always, Not(LevelGE)])", [50, 200]),
        ("DamageCurrentHpFraction(num: 1, den: 999, target: Target)", [49, 200]),
        ("SetDamage(value: Const(6)), RepeatHits(count: Fixed(4), target: Target)", [32, 200]),
        ("SetDamage(value: UserLevel), RepeatHits(count: Fixed(2), target: Foe)", [50, 150]),
        (
            "SetDamage(value: UserLevel, of: Target), RepeatHits(count: Fixed(2), target: Foe)",
            [50, 160],
        ),
    ] {
        assert_eq!(fired(ops).hp(), expected, "{ops}");
    }
}

#[test]
fn ops_change_the_relay_without_overflow() {
    assert_eq!(relay("ScaleRelay(num: 2, den: 3)", -10), Ok(-6));
    assert_eq!(relay("ScaleRelay(num: 2, den: 3, when: [Not(Always)])", 10), Ok(10));
    assert_eq!(relay("SetRelay(4), AddRelay(-9)", 10), Ok(-5));
    assert_eq!(relay("ClampRelay(lo: 2, hi: 5)", 10), Ok(5));
    assert_eq!(relay("ClampRelay(lo: 2, hi: 5)", 0), Ok(2));
    assert_eq!(relay("ApplyTypeChart", 10), Ok(30));
    assert_eq!(relay("AddRelay(1), ScaleRelay(num: 3, den: 2)", i64::MAX), Ok(i64::MAX));
    assert_eq!(relay("ScaleRelay(num: 2, den: 4)", i64::MIN), Ok(i64::MIN / 2));
}

#[test]
fn predicates_look_at_the_target_and_the_source() {
    for (predicate, expected) in [
        (r#"HasType("moon")"#, true),
        (r#"HasType("sun")"#, false),
        (r#"HasVolatile("mark")"#, true),
        (r#"HasVolatile("other")"#, false),
        (r#"SourceHasStatus("nap")"#, true),
        (r#"Not(TargetHasStatus("nap"))"#, true),
        ("TargetHasAnyStatus", false),
        (r#"StatIs("atk")"#, false),
        ("RelayIntLt(11)", true),
        ("RelayIntLt(10)", false),
        ("MoveTypeIsDefenderType", false),
        ("LevelGE", true),
        ("SelfHpBelow(num: 1, den: 1)", false),
        ("SelfHpBelow(num: 4294967295, den: 4294967294)", true),
        ("And([Always, Not(Always)])", false),
        ("Or([Not(Always), Always])", true),
        ("Or([])", false),
    ] {
        let ops =
            format!(r#"InflictVolatile(kind: "mark", target: Target), VetoIf(cond: {predicate})"#);
        assert_eq!(relay(&ops, 10).is_err(), expected, "{predicate}");
    }
}

#[test]
fn a_veto_keeps_earlier_changes_and_a_rider_keeps_its_veto() {
    let hit = "DamageFraction(num: 1, den: 10, target: Foe)";
    let ops = format!("{hit}, VetoIf(cond: Always), {hit}");
    assert_eq!(fired(&ops).hp(), [50, 180]);
    let rider = format!(
        "RepeatHits(count: Fixed(1), target: Foe, final_hit: OnFinal(chance: [1, 1], ops: [{ops}]))"
    );
    assert_eq!(fired(&format!("{rider}, {hit}")).hp(), [50, 160]);
}

#[test]
fn resources_are_paid_and_restored() {
    let pay = |amount| format!(r#"PayResource(resource: "mp", amount: {amount}, target: Target)"#);
    let restore =
        |amount| format!(r#"RestoreResource(resource: "mp", amount: {amount}, target: Target)"#);
    let left = |ops: &str| fired(ops).active(Side::Player).resources.current(0).unwrap();
    assert_eq!((relay(&pay(5), 0), left(&pay(5))), (Ok(0), 0));
    assert_eq!((relay(&pay(6), 0), left(&pay(6))), (Err(Veto), 5));
    assert_eq!(left(&format!("{}, {}", pay(4), restore(2))), 3);
    assert_eq!(left(&format!("{}, {}", pay(4), restore(65535))), 5);
}

#[test]
fn statuses_and_volatiles_count_down_and_are_removed() {
    let volatiles = |ops: &[&str]| {
        let ops: Vec<_> = ops.iter().map(|op| format!(r#"{op} kind: "v", target: Foe)"#)).collect();
        fired(&ops.join(",")).state.volatiles(Side::Opponent).collect::<Vec<_>>()
    };
    let (inflict, count) = ("InflictVolatile(amount: Const(2),", "CountDownVolatile(");
    assert_eq!(volatiles(&[inflict, count]), [(0, 1)]);
    assert_eq!(volatiles(&[inflict, count, inflict]), [(0, 2)]);
    assert_eq!(volatiles(&[inflict, count, count]), []);
    assert_eq!(volatiles(&[inflict, "RemoveVolatile("]), []);

    let status = |ops: &str| {
        let bob = *fired(ops).active(Side::Opponent);
        (bob.status(), bob.status_amount())
    };
    let inflict = r#"InflictStatus(status: "cough", target: Foe, amount: Const(2))"#;
    let count = "CountDownStatus(target: Foe)";
    assert_eq!(status(&format!("{inflict}, {count}")), (Some(1), 1));
    assert_eq!(status(&format!("{inflict}, {count}, {count}")), (None, 0));
    assert_eq!(status("RemoveStatus(target: Source)"), (None, 0));
}

#[test]
fn a_ninth_volatile_is_not_inflicted() {
    let ops: String =
        (0..9).map(|n| format!(r#"InflictVolatile(kind: "v{n}", target: Foe),"#)).collect();
    let names: Vec<_> = fired(&ops).state.volatiles(Side::Opponent).map(|(name, _)| name).collect();
    assert_eq!(names, [0, 1, 2, 3, 4, 5, 6, 7]);
}

const TRIALS: usize = 20_000;

/// What `read` finds after each of many firings, with Bob at full health before each.
fn sample(fields: &str, read: impl Fn(&mut Table, i64) -> i64) -> Vec<i64> {
    let mut table = hooked(fields, "");
    let mut once = || {
        table.active(Side::Opponent).hp = 200;
        let relay = table.fire(EVENT, 0).unwrap();
        read(&mut table, relay)
    };
    (0..TRIALS).map(|_| once()).collect()
}

#[test]
fn chances_are_exact() {
    let passes = sample("chance: [30, 100], do: [SetRelay(1)]", |_, relay| relay);
    assert_likely(passes.iter().sum::<i64>() as usize, TRIALS, 0.3);

    let repeat = "do: [SetDamage(value: Const(1)), RepeatHits(count: TwoToFive, target: Foe)]";
    let hits = sample(repeat, |table, _| 201 - i64::from(table.hp()[1]));
    for (count, eighths) in [(2, 3.0), (3, 3.0), (4, 1.0), (5, 1.0)] {
        assert_likely(hits.iter().filter(|&&it| it == count).count(), TRIALS, eighths / 8.0);
    }
}

#[test]
fn amounts_reach_their_whole_range() {
    let range = |amount: &str| {
        let fields =
            format!(r#"do: [InflictStatus(status: "nap", target: Foe, amount: {amount})]"#);
        let all = sample(&fields, |table, _| table.active(Side::Opponent).status_amount().into());
        (*all.iter().min().unwrap(), *all.iter().max().unwrap())
    };
    assert_eq!(range("RngRange(lo: 100, hi: 700)"), (100, 700));
    assert_eq!(range("RngMask(mask: 255, plus: 255)"), (255, 510));

    let scaled = "do: [SetDamage(value: RngScaledLevel(num: 3, den: 2)), RepeatHits(count: Fixed(2), target: Foe)]";
    let damage = sample(scaled, |table, _| 200 - i64::from(table.hp()[1]));
    assert_eq!((damage.iter().min(), damage.iter().max()), (Some(&0), Some(&74)));
}
