//! Numbers that stored files depend on.

use castwork::{GAME_BASE, StoreName};

#[test]
fn the_librarys_own_names_do_not_move() {
    let library: Vec<_> = (0..GAME_BASE).filter_map(StoreName::from_u16).collect();
    let numbered: Vec<_> = library.iter().map(|name| format!("{} {name}", name.to_u16())).collect();
    assert_eq!(numbered, ["1 globals", "2 runner", "3 grid"]);
    assert!(!library.iter().any(|name| name.is_game()));
}

#[test]
fn a_games_names_run_from_1024_to_2047() {
    assert_eq!([0, 1023].map(|n| StoreName::game(n).to_u16()), [1024, 2047]);
    assert_eq!(StoreName::from_u16(1024).map(StoreName::is_game), Some(true));
    assert_eq!(StoreName::from_u16(2048), None);
}
