use crate::{HARBOUR, HARBOUR_TEAMS, Table};
use castwork::rules::{Rules, Side, Teams};

#[test]
fn a_teams_file_sets_each_field() {
    let mut table = Table::with_teams(HARBOUR, HARBOUR_TEAMS);
    let gull = *table.active(Side::Opponent);
    assert_eq!((gull.hp, gull.max_hp, gull.level, gull.types), (110, 110, 50, 0b100));
    assert_eq!((&gull.stats[..3], gull.resources.max(0)), (&[100, 80, 140][..], Some(8)));
    assert_eq!(*gull.moves, ["move.plunge", "move.peck"].map(|id| table.rules.find(id).unwrap()));
    assert_eq!(Some(gull.ability), table.rules.find("ability.shriek"));

    let teams = r#"(player: [(name: "a", stats: {"HP": 7})], opponent: [(name: "b", hp: 9, stats: {"HP": 7})])"#;
    assert_eq!(Table::with_teams(r#"(stats: ["HP"])"#, teams).hp(), [7, 9]);
}

#[test]
fn every_error_in_a_teams_file_is_reported() {
    let teams = r#"(player: [], opponent: [
(name: "Eel", hp: 0, types: ["finn"], stats: {"def": 1, "def": 2},
moves: ["kelp", "move.dar"], item: "item.kelp", status: "welt")])"#;
    let error = Teams::load(&Rules::load(HARBOUR).unwrap(), teams).unwrap_err();
    assert_eq!(
        error.to_string(),
        "1:1: `player` needs 1 to 6 battlers
2:9: in `Eel`: a battler needs at least 1 HP
2:31: in `Eel`: unknown type `finn` (the nearest is `fin`)
2:58: in `Eel`: the stat `def` is given twice
3:10: in `Eel`: unknown move `kelp` (the nearest is `peck`)
3:18: in `Eel`: unknown move `move.dar` (the nearest is `move.dart`)
3:58: in `Eel`: unknown status `welt` (the nearest is `welts`)"
    );
}

#[test]
fn a_move_that_its_battler_can_never_pay_for_is_a_warning() {
    let rules = Rules::load(HARBOUR).unwrap();
    assert_eq!(Teams::load(&rules, HARBOUR_TEAMS).unwrap().warnings(), []);
    let teams = r#"(player: [(name: "Tern", moves: ["plunge"])], opponent: [(name: "Buoy")])"#;
    let teams = Teams::load(&rules, teams).unwrap();
    let [warning] = teams.warnings() else { panic!("{:?}", teams.warnings()) };
    assert!(warning.to_string().starts_with("1:35: in `Tern`: this costs 4 breath"), "{warning}");
}
