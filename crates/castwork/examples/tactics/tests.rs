use crate::ai::choose;
use crate::board::{Cast, Side, Square, Unit};
use crate::rules::{Die, Game, Order, new_game};
use castwork::Handle;
use castwork::turns::Action;

/// Units of power 4 in a row from the corner, each given as its side, hit points and armour.
fn line_up<const N: usize>(units: [(Side, i8, i8); N]) -> (Game, [Handle<Unit>; N]) {
    let mut cast = Cast::new();
    let handles = std::array::from_fn(|index| {
        let ((side, hp, armour), at) = (units[index], Square { x: index as i8, y: 0 });
        cast.spawn(Unit { letter: b'u', side: side.into(), at, hp, power: 4, armour }).unwrap()
    });
    (new_game(cast), handles)
}

#[test]
fn armour_softens_a_blow_and_a_survivor_strikes_back() {
    let (mut game, [blue, red]) = line_up([(Side::Blue, 2, 9), (Side::Red, 10, 1)]);
    game.dispatch(Order::Attack(blue, red, Die::Average), Action::new());
    assert_eq!((game.state.get(red).unwrap().hp, game.state.get(blue)), (5, None));
    game.undo();
    assert_eq!([blue, red].map(|unit| game.state.get(unit).unwrap().hp), [2, 10]);
}

#[test]
fn a_roll_is_an_undo_barrier() {
    let (mut game, [blue, red]) = line_up([(Side::Blue, 20, 0), (Side::Red, 20, 0)]);
    game.dispatch(Order::Wait, Action::new());
    assert!(game.can_undo());
    assert!(game.dispatch(Order::Attack(red, blue, Die::Rolled), Action::new()).is_committed());
    assert!(!game.can_undo());
}

#[test]
fn searching_ahead_shuns_a_blow_that_the_reply_would_punish() {
    let (mut game, [blue, red]) = line_up([(Side::Blue, 7, 0), (Side::Red, 20, 5)]);
    let checksum = game.checksum();
    assert_eq!(choose(&mut game, 0), Order::Attack(blue, red, Die::Rolled));
    assert!(matches!(choose(&mut game, 1), Order::Move(..)));
    assert_eq!(game.checksum(), checksum);
}

#[test]
fn a_bad_command_is_explained_and_changes_nothing() {
    let mut game = new_game(Cast::deployed(1));
    let checksum = game.checksum();
    for (line, message) in [
        ("move K -128 127", "Order refused by orders: that is too far."),
        ("move k 4 2", "Order refused by orders: that is not one of your units."),
        ("attack K z", "There is no unit \"z\"."),
        ("dance", crate::HELP),
    ] {
        assert_eq!(crate::command(&mut game, line).unwrap_err(), message);
    }
    assert_eq!(game.checksum(), checksum);
}
