//! A game's own bindings, and what the defaults do.

use crate::Table;
use crate::duel::{Duel, VOCABULARY};
use castwork::rules::Action::{Move, Wait};
use castwork::rules::{
    Action, Battle, BattleCtx, Battler, BattlerRef, EffectProvider, Event, Log, RuleBindings,
    Rules, Side, Teams,
};

fn duel() -> Table {
    let rules =
        Rules::load_with(include_str!("../../../castwork/examples/duel/rules.ron"), VOCABULARY)
            .unwrap();
    let teams =
        Teams::load(&rules, include_str!("../../../castwork/examples/duel/teams.ron")).unwrap();
    assert_eq!(rules.warnings(), []);
    Table { state: teams.battle(0), rules, teams, log: Log::new() }
}

/// Plays through a trait object, and returns the story of the turn.
fn play(table: &mut Table, actions: [Action; 2]) -> Vec<String> {
    let bindings: &dyn RuleBindings<Duel> = &Duel;
    let battle = Battle::new(&table.rules, bindings, &mut table.state).unwrap();
    battle.with_log(&mut table.log).with_formula(&|hit| hit.power as u16).turn(actions).unwrap();
    table.story()
}

#[test]
fn a_ward_takes_blows_until_it_breaks_and_costs_mana() {
    let mut table = duel();
    play(&mut table, [Move(2), Move(1)]);
    assert_eq!(table.active(Side::Player).resources.current(0), Some(20 - 6 + 2));
    let story = play(&mut table, [Wait, Move(0)]);
    assert_eq!(story[2..4], ["Pyromancer is spared 12 damage.", "Pyromancer's ward ends."]);
    assert_eq!(table.hp()[0], 150);
    play(&mut table, [Wait, Move(0)]);
    assert_eq!(table.hp()[0], 138);
}

#[test]
fn a_sleeper_loses_its_turns_and_no_mana() {
    let mut table = duel();
    while table.active(Side::Opponent).status().is_none() {
        table.active(Side::Opponent).stats[2] = 999;
        play(&mut table, [Move(3), Wait]);
    }
    for _ in 0..table.active(Side::Opponent).status_amount() {
        assert!(
            play(&mut table, [Wait, Move(1)])
                .contains(&"Cryomancer's sleep stops the move.".into())
        );
    }
    assert_eq!((table.hp()[0], table.active(Side::Opponent).resources.current(0)), (150, Some(20)));
    play(&mut table, [Wait, Move(1)]);
    assert_eq!(table.hp()[0], 150 - 28);
}

/// Only what the trait requires.
struct Bare;

impl EffectProvider for Bare {
    type EffectStateKind = ();
}

impl RuleBindings<Self> for Bare {
    fn apply_boost(&self, _: &mut Battler, _: usize, _: i8) -> bool {
        false
    }

    fn set_status(&self, b: &mut Battler, index: usize) -> bool {
        b.set_status(index, 77)
    }

    /// Everyone is of the second type alone.
    fn has_type(&self, _: &Battler, index: usize) -> bool {
        index == 1
    }
}

/// Ann's ability, of a type, runs `ops` under some bindings.
fn fire<P: EffectProvider + RuleBindings<P>>(
    bindings: &P,
    kind: &str,
    ops: &str,
) -> (Option<i64>, Battler) {
    let effects = format!(
        r#"(id: "a", kind: Ability, type: "{kind}", hooks: [(on: "Custom(0)", do: [{ops}])])"#
    );
    let mut table = Table::new(&effects, r#"ability: "a", level: 99, resources: {"mp": 5}"#, "");
    let mut battle = Battle::new(&table.rules, bindings, &mut table.state).unwrap();
    (
        battle.fire(Event::Custom(0), Side::Player, Side::Opponent, 10).ok(),
        *table.active(Side::Player),
    )
}

#[test]
fn the_defaults_build_on_the_required_methods() {
    assert_eq!(fire(&Bare, "sun", "ApplyTypeChart").0, Some(30));
    assert_eq!(fire(&Bare, "moon", "VetoIf(cond: MoveTypeIsDefenderType)").0, None);
    assert_eq!(fire(&Bare, "sun", "VetoIf(cond: LevelGE)").0, None);

    let ops = r#"InflictStatus(status: "s", target: Target, amount: Const(3)),
        InflictVolatile(kind: "v", target: Target), PayResource(resource: "mp", amount: 2, target: Target),
        VetoIf(cond: Or([TargetHasAnyStatus, TargetHasStatus("s"), HasVolatile("v")]))"#;
    let (relay, ann) = fire(&Bare, "sun", ops);
    assert_eq!((relay, ann.status_amount(), ann.resources.current(0)), (Some(10), 77, Some(3)));
}

/// Adds up what it is offered in the battler's `species`, and lets none of it land.
struct Sponge;

impl EffectProvider for Sponge {
    type EffectStateKind = ();
}

impl RuleBindings<Self> for Sponge {
    fn apply_boost(&self, _: &mut Battler, _: usize, _: i8) -> bool {
        false
    }

    fn set_status(&self, _: &mut Battler, _: usize) -> bool {
        false
    }

    fn has_type(&self, _: &Battler, _: usize) -> bool {
        false
    }

    fn redirect_hp_loss(
        &self,
        ctx: &mut BattleCtx<'_, Self>,
        who: BattlerRef,
        source: BattlerRef,
        amount: u16,
    ) -> bool {
        assert_eq!(source.side, Side::Opponent);
        ctx.battler_mut(who).species += amount;
        true
    }
}

#[test]
fn each_loss_of_hp_is_offered() {
    for (ops, offered) in [
        ("DamageFraction(num: 1, den: 4, target: Target)", 25),
        ("DamageCurrentHpFraction(num: 1, den: 2, target: Target)", 50),
        ("SetHp(target: Target, value: 30)", 70),
        ("SetDamage(value: Const(4)), RepeatHits(count: Fixed(4), target: Target)", 12),
    ] {
        let (_, ann) = fire(&Sponge, "sun", ops);
        assert_eq!((ann.hp, ann.species), (100, offered), "{ops}");
    }
}
