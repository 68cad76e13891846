//! Rules files written for dotzuki, which are not part of this project. `.ci/shared-rules` runs
//! these when it finds the files.

use crate::Table;
use castwork::rules::{Battle, BattleState, Battler, Kind, Rules, Side, StockBindings};
use std::{fs, path::PathBuf};

fn folder() -> PathBuf {
    std::env::var_os("DOTZUKI_RULES").expect("DOTZUKI_RULES names the files' folder").into()
}

fn minimon(ann: &str, bob: &str, weather: &str) -> Table {
    let teams =
        format!(r#"(player: [(name: "Ann", {ann})], opponent: [(name: "Bob", {bob})], {weather})"#);
    Table::with_teams(&fs::read_to_string(folder().join("minimon.ron")).unwrap(), &teams)
}

#[test]
#[ignore = "needs outside files"]
fn every_file_loads_unchanged_and_plays() {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "ron")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let rules = Rules::load(&fs::read_to_string(&path).unwrap()).unwrap();
        assert_eq!(rules.warnings(), [], "{path:?}");
        let mut battler = Battler::new(200);
        for (id, _) in rules.effects().filter(|(_, effect)| effect.kind == Kind::Move).take(4) {
            battler.moves.push(id).unwrap();
        }
        let mut state = BattleState::new(&rules, [&[battler]; 2], 0).unwrap();
        Battle::new(&rules, &StockBindings, &mut state).unwrap().finish();
    }
}

#[test]
#[ignore = "needs outside files"]
fn minimon_scales_damage_and_charges_its_costs() {
    for (attack, defender, damage, cost) in [
        ("blade", "Wood", 160, 3),
        ("blade", "Normal", 80, 3),
        ("blade", "Fire", 40, 3),
        ("torrent", "Wood", 0, 5),
    ] {
        let ann = format!(r#"moves: ["{attack}"], resources: {{"MP": 10}}"#);
        let mut table = minimon(&ann, &format!(r#"hp: 500, types: ["{defender}"]"#), "");
        assert_eq!(500 - table.attack()[1], damage);
        assert_eq!(table.active(Side::Player).resources.current(0), Some(10 - cost));
    }
}

#[test]
#[ignore = "needs outside files"]
fn minimon_chips_heals_and_boosts() {
    assert_eq!(
        minimon(r#"status: "poison""#, r#"status: "poison", item: "leftovers""#, "").wait(),
        [88, 94]
    );

    let mut table =
        minimon(r#"types: ["Normal"]"#, r#"types: ["Rock"]"#, r#"weather: "sandstorm""#);
    assert_eq!(table.wait(), [94, 100]);
    let special_defence = table.rules.stats().iter().position(|it| it == "SpD").unwrap();
    assert_eq!(Side::BOTH.map(|side| table.battle().stat(side, special_defence)), [100, 150]);

    for (bob, stage) in [("", -1), (r#"ability: "clearbody""#, 0)] {
        let mut table = minimon(r#"ability: "intimidate""#, bob, "");
        table.battle().start();
        assert_eq!(Side::BOTH.map(|side| table.active(side).stages[1]), [0, stage]);
    }
}
