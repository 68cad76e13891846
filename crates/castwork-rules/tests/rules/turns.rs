use crate::{HARBOUR, HARBOUR_TEAMS, Table, assert_likely, file};
use castwork::rules::Action::{Auto, Move, Switch, Wait};
use castwork::rules::Side::{Opponent, Player};
use castwork::rules::{
    Battle, BattleError, BattleState, Battler, Outcome, Rules, StockBindings, Teams, limits,
};

const EFFECTS: &str = r#"(id: "ko", kind: Move, power: 100), (id: "quick", kind: Move, power: 100, priority: 1),
    (id: "hex", kind: Move, hooks: [(on: "DamagingHit", do: [
        Boost(stat: "def", stages: -1, target: Target), InflictVolatile(kind: "v", target: Target),
        InflictStatus(status: "s", target: Target)])]),
    (id: "blast", kind: Move, power: 100, hooks: [(on: "AfterMove", do: [SetHp(target: Source, value: 0)])]),"#;

/// Two against two. The player's are the faster.
fn pairs() -> Table {
    let team = |speed| {
        let member = format!(
            r#"(name: "x", moves: ["ko", "quick", "hex", "blast"], stats: {{"speed": {speed}}})"#
        );
        format!("[{member}, {member}]")
    };
    Table::with_teams(&file(EFFECTS), &format!("(player: {}, opponent: {})", team(2), team(1)))
}

#[test]
fn switches_go_first_then_priority_then_speed() {
    let hp_after = |player, opponent| {
        let mut table = pairs();
        table.turn(player, opponent);
        [Player, Opponent].map(|side| [0, 1].map(|slot| table.state.team(side)[slot].hp))
    };
    assert_eq!(hp_after(Move(0), Move(0)), [[100, 100], [0, 100]]);
    assert_eq!(hp_after(Move(0), Move(1)), [[0, 100], [100, 100]]);
    assert_eq!(hp_after(Move(1), Switch(1)), [[100, 100], [100, 0]]);
}

#[test]
fn a_speed_tie_is_a_coin_toss() {
    let table = Table::new(EFFECTS, r#"stats: {}, moves: ["ko"]"#, r#"moves: ["ko"]"#);
    let wins = (0..2_000).filter(|&seed| {
        let mut state = table.teams.battle(seed);
        let battle = Battle::new(&table.rules, &StockBindings, &mut state).unwrap();
        battle.with_formula(&|_| 100).finish() == Outcome::Won(Player)
    });
    assert_likely(wins.count(), 2_000, 0.5);
}

#[test]
fn leaving_clears_stages_and_volatiles_but_not_the_status() {
    let mut table = pairs();
    let marks = |table: &mut Table| {
        let it = *table.active(Opponent);
        (it.stages[1], table.state.volatiles(Opponent).count(), it.status())
    };
    table.turn(Move(2), Wait);
    assert_eq!(marks(&mut table), (-1, 1, Some(0)));
    table.turn(Wait, Switch(1));
    assert_eq!(marks(&mut table), (0, 0, None));
    table.turn(Wait, Switch(0));
    assert_eq!(marks(&mut table), (0, 0, Some(0)));
}

#[test]
fn a_fainted_battler_is_replaced_for_free_until_a_side_has_none() {
    let mut table = pairs();
    assert_eq!(table.turn(Move(0), Move(0)), None);
    assert!(table.state.must_switch(Opponent) && !table.state.must_switch(Player));
    assert_eq!(table.battle().choices(Opponent).collect::<Vec<_>>(), [Switch(1)]);
    assert_eq!(table.battle().choices(Player).count(), 0);

    assert_eq!(table.turn(Move(0), Switch(1)), None);
    assert_eq!((table.hp(), table.state.turns()), ([100, 100], 1));
    assert_eq!(table.turn(Move(0), Move(0)), Some(Outcome::Won(Player)));
    assert_eq!(table.battle().turn([Auto; 2]), Err(BattleError::Over));
}

#[test]
fn an_illegal_action_changes_nothing() {
    let mut table = pairs();
    let refuse = |table: &mut Table, actions, error| {
        let before = table.state;
        assert_eq!((table.battle().turn(actions), table.state), (Err(error), before));
    };
    refuse(&mut table, [Move(0), Move(4)], BattleError::NoSuchMove(Opponent, 4));
    refuse(&mut table, [Switch(0), Wait], BattleError::CannotSwitch(Player, 0));
    refuse(&mut table, [Switch(2), Wait], BattleError::CannotSwitch(Player, 2));
    table.turn(Move(0), Wait);
    refuse(&mut table, [Wait, Move(0)], BattleError::MustSwitch(Opponent));
    table.turn(Wait, Auto);
    refuse(&mut table, [Wait, Switch(0)], BattleError::CannotSwitch(Opponent, 0));
}

#[test]
fn a_team_needs_one_to_six_members_and_one_standing() {
    let (rules, fit) = (Rules::load("()").unwrap(), Battler::new(1));
    for team in [&[][..], &[fit; 7], &[Battler::new(0)]] {
        assert_eq!(
            BattleState::new(&rules, [&[fit], team], 0),
            Err(BattleError::BadTeam(Opponent))
        );
    }
    let state = BattleState::new(&rules, [&[Battler::new(0), fit], &[fit; 6]], 0).unwrap();
    assert_eq!(state.active(Player).slot, 1);
}

#[test]
fn both_sides_falling_or_neither_is_a_draw() {
    let mut table = Table::new(EFFECTS, r#"moves: ["blast"]"#, "");
    assert_eq!(table.turn(Move(0), Wait), Some(Outcome::Draw));

    let mut table = Table::new("", "", "");
    assert_eq!((table.battle().finish(), table.state.turns()), (Outcome::Draw, limits::TURNS));
}

#[test]
fn a_faint_hook_can_keep_its_holder_up() {
    let effects = format!(
        r#"{EFFECTS} (id: "a", kind: Ability, hooks: [(on: "Faint", do: [
            PayResource(resource: "mp", amount: 1, target: Target), SetHp(target: Target, value: 9)])])"#
    );
    let mut table =
        Table::new(&effects, r#"moves: ["ko"]"#, r#"ability: "a", resources: {"mp": 1}"#);
    assert_eq!((table.attack(), table.state.outcome()), ([100, 9], None));
    assert_eq!((table.attack(), table.state.outcome()), ([100, 0], Some(Outcome::Won(Player))));
}

#[test]
fn weather_lasts_its_turns() {
    let effects = r#"(id: "m", kind: Move, hooks: [(on: "DamagingHit", do: [SetWeather(weather: "hail", turns: Const(2))])]),
        (id: "calm", kind: Move, hooks: [(on: "DamagingHit", do: [ClearWeather])]),
        (id: "weather.hail", kind: Weather, hooks: [(on: "FieldResidual", do: [DamageFraction(num: 1, den: 10, target: Target)])])"#;
    let mut table = Table::new(effects, r#"moves: ["m"]"#, r#"moves: ["calm"]"#);
    assert_eq!([table.attack(), table.wait(), table.wait()], [[90; 2], [80; 2], [80; 2]]);
    table.turn(Move(0), Move(0));
    assert_eq!(table.hp(), [80; 2]);
}

#[test]
fn auto_turns_to_a_member_that_can_move() {
    let teams = r#"(player: [(name: "a"), (name: "b"), (name: "c", moves: ["ko"])], opponent: [(name: "d")])"#;
    let mut table = Table::with_teams(&file(EFFECTS), teams);
    assert_eq!((table.battle().finish(), table.state.turns()), (Outcome::Won(Player), 2));
}

#[test]
fn a_battle_allocates_nothing() {
    let rules = Rules::load(HARBOUR).unwrap();
    let teams = Teams::load(&rules, HARBOUR_TEAMS).unwrap();
    let mut turns = 0;
    let counts = allocation_counter::measure(|| {
        for seed in 0..200 {
            let mut state = teams.battle(seed);
            Battle::new(&rules, &StockBindings, &mut state).unwrap().finish();
            turns += state.turns();
        }
    });
    assert!(counts.count_total == 0 && turns > 1_000, "{counts:?} in {turns} turns");
}
