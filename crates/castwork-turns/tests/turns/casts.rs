//! Engines on a cast: its bounded history, and a game that uses the cast behind the engine's back.

use crate::games::Op::Add;
use crate::games::{Cast, Crate, Game, State, observe, panic_message};
use castwork::turns::{Action, CastEngine, CastMutation, CastPreview, Outcome};
use castwork::{History, HistoryError};

#[derive(Clone, PartialEq)]
enum Edit {
    /// Writes to this many crates, half a KiB each.
    Fill(usize, u64),
    Assign,
    CloneFrom,
}

impl CastMutation<Cast> for Edit {
    fn apply(&self, cast: &mut Cast) {
        match *self {
            Edit::Fill(crates, value) => {
                cast.view().crates.iter_mut().take(crates).for_each(|c| c.contents = [value; 64]);
            }
            Edit::Assign => *cast = Cast::new(),
            Edit::CloneFrom => cast.clone_from(&Cast::new()),
        }
    }
}

type Warehouse = CastEngine<Cast, Edit, (), u8>;

fn full_cast() -> Cast {
    let mut cast = Cast::new();
    while cast.spawn(Crate { contents: [0; 64] }).is_ok() {}
    cast
}

fn fill(crates: usize, value: u64) -> Action<Edit> {
    Action::of([Edit::Fill(crates, value)])
}

fn total(cast: &Cast) -> u64 {
    cast.pool::<Crate>().iter().map(|c| c.contents[0]).sum()
}

/// A game that has added 1 to the first counter this many times.
fn game_after(steps: usize) -> Game<Cast> {
    let mut game = Cast::game();
    (0..steps).for_each(|_| _ = game.dispatch(0, Action::of([Add(0, 1)])));
    game
}

#[test]
fn by_default_even_a_step_that_changes_everything_can_be_undone() {
    mod large {
        castwork::cast! { slabs: Slab [1536] { bytes: [u8; 4096] } }
    }

    #[derive(Clone, PartialEq)]
    struct Pave;

    impl CastMutation<large::Cast> for Pave {
        fn apply(&self, cast: &mut large::Cast) {
            while cast.spawn(large::Slab { bytes: [1; 4096] }).is_ok() {}
        }
    }

    let mut engine: CastEngine<_, _, (), u8> = CastEngine::on_cast(large::Cast::new());
    engine.dispatch((), Action::of([Pave]));
    engine.undo();
    assert_eq!(engine.checksum(), large::Cast::new().checksum());
}

#[test]
fn the_oldest_steps_fall_out_of_the_bound_and_the_depth_says_so() {
    let mut engine = Warehouse::on_cast_with(full_cast(), History::undo(16 << 10)).unwrap();
    (1..=100).for_each(|value| _ = engine.dispatch((), fill(1, value)));
    let depth = engine.undo_depth();
    assert!((7..=16).contains(&depth), "{depth}");
    (0..100).for_each(|_| engine.undo());
    assert_eq!((total(&engine.state), engine.redo_depth()), (100 - depth as u64, depth));
}

#[test]
fn a_step_larger_than_the_bound_commits_as_a_barrier() {
    let mut engine = Warehouse::on_cast_with(full_cast(), History::undo(16 << 10)).unwrap();
    engine.dispatch((), fill(1, 1));
    assert_eq!(engine.preview((), fill(1024, 2), |preview| total(preview.state())), 2048);
    assert_eq!((total(&engine.state), engine.undo_depth()), (1, 1));

    assert_eq!(engine.dispatch((), fill(1024, 2)), Outcome::Committed);
    assert!(!engine.can_undo());
    engine.dispatch((), fill(1, 3));
    (0..3).for_each(|_| engine.undo());
    assert_eq!(total(&engine.state), 2048);
}

#[test]
fn a_bound_that_memory_cannot_meet_is_an_error() {
    let result = Warehouse::on_cast_with(Cast::new(), History::undo(usize::MAX));
    assert_eq!(result.err(), Some(HistoryError::TooLarge));
}

#[test]
fn a_deep_search_that_changes_everything_at_each_level_is_exact() {
    fn descend(node: &mut CastPreview<Cast, Edit, (), u8>, value: u64) {
        if value < 6 {
            node.preview((), fill(1024, value + 1), |next| descend(next, value + 1));
        }
        assert_eq!(total(node.state()), 1024 * value);
    }

    let mut engine = Warehouse::on_cast(full_cast());
    engine.dispatch((), fill(1, 9));
    let checksum = engine.checksum();
    engine.preview((), fill(1024, 1), |first| descend(first, 1));
    assert_eq!((engine.checksum(), engine.undo_depth()), (checksum, 1));
}

#[test]
fn an_action_that_changes_nothing_is_still_a_step() {
    let mut game = game_after(1);
    game.dispatch(0, Action::of([Add(0, 0)]));
    game.undo();
    assert_eq!((game.state.counters(), game.undo_depth(), game.redo_depth()), ([1, 0, 0, 0], 1, 1));
}

#[test]
fn a_checkpoint_of_the_games_own_is_no_action() {
    let mut game = game_after(2);
    game.state.globals_mut().counters[1] = 7;
    game.state.checkpoint().unwrap();
    game.dispatch(0, Action::of([Add(0, 1)]));
    game.set_history_limit(Some(2));
    let (undo, redo): (fn(&mut _), fn(&mut _)) = (Game::<Cast>::undo, Game::<Cast>::redo);
    let seen = [undo, undo, undo, redo].map(|step| {
        step(&mut game);
        (game.state.counters()[..2].to_vec(), game.undo_depth())
    });
    assert_eq!(seen, [(vec![2, 7], 1), (vec![1, 0], 0), (vec![1, 0], 0), (vec![2, 7], 1)]);
}

#[test]
fn a_direct_write_joins_the_action_before_it() {
    let mut game = game_after(1);
    game.state.globals_mut().counters[1] = 7;
    assert_eq!(game.preview(0, Action::new(), |preview| preview.state().counters()), [1, 7, 0, 0]);
    game.dispatch(0, Action::of([Add(0, 1)]));
    game.state.globals_mut().counters[2] = 8;
    assert_eq!(game.undo_depth(), 2);

    let (undo, redo): (fn(&mut _), fn(&mut _)) = (Game::<Cast>::undo, Game::<Cast>::redo);
    let seen = [undo, undo, redo, redo].map(|step| {
        step(&mut game);
        game.state.counters()
    });
    assert_eq!(seen, [[1, 7, 0, 0], [0; 4], [1, 7, 0, 0], [2, 7, 8, 0]]);
}

#[test]
fn a_direct_write_is_never_lost_to_a_redo_or_an_idle_undo() {
    let mut game = game_after(1);
    game.undo();
    game.state.globals_mut().counters[1] = 0;
    assert!(game.can_redo(), "writing what was there is no change");

    game.state.globals_mut().counters[1] = 7;
    assert!(!game.can_redo());
    game.redo();
    game.undo();
    assert_eq!(game.state.counters(), [0, 7, 0, 0]);
}

#[test]
fn assigning_another_cast_starts_the_history_afresh() {
    for counters in [[2, 0, 0, 0], [5, 5, 5, 5]] {
        let mut game = game_after(2);
        game.state = Cast::holding(counters);
        assert_eq!(game.dispatch_preview(0, Action::of([Add(0, 1)])), Outcome::Committed);
        assert_eq!((game.state.counters(), game.can_undo()), (counters, false));

        game.dispatch(0, Action::of([Add(0, 1)]));
        assert_eq!(game.undo_depth(), 1);
        (0..3).for_each(|_| game.undo());
        assert_eq!(game.state.counters(), counters);
    }
}

#[test]
fn the_game_may_take_and_restore_checkpoints_of_its_own() {
    let mut game = game_after(1);
    let bookmark = game.state.checkpoint().unwrap();
    (0..3).for_each(|_| _ = game.dispatch(0, Action::of([Add(0, 1)])));
    game.state.restore(bookmark).unwrap();

    game.dispatch(0, Action::of([Add(1, 1)]));
    game.undo();
    assert_eq!(game.state.counters(), [1, 0, 0, 0]);
    (0..game.undo_depth()).for_each(|_| game.undo());
    assert_eq!(game.state.counters(), [0; 4]);
}

#[test]
fn write_tells_a_renderer_that_its_handles_are_stale() {
    let mut game = game_after(2);
    let rewinds = game.state.rewinds();
    game.write(Cast::new());
    assert_ne!(game.state.rewinds(), rewinds);
    assert_eq!(observe(&game), observe(&Cast::game()));
}

#[test]
fn a_mutation_overwrites_the_cast_with_clone_from_and_is_told_so() {
    let mut engine = Warehouse::on_cast(full_cast());
    engine.dispatch((), Action::of([Edit::CloneFrom]));
    assert_eq!(engine.state.pool::<Crate>().len(), 0);
    engine.undo();
    assert_eq!(engine.checksum(), full_cast().checksum());

    let message = panic_message(|| engine.dispatch((), Action::of([Edit::Assign])));
    assert!(message.contains("`cast.clone_from(&other)`"), "{message}");
}

#[test]
fn once_warm_the_engine_allocates_nothing_of_its_own() {
    let mut game = Game::<Cast>::on_cast_with(Cast::new(), History::undo(5 << 10)).unwrap();
    let round = |game: &mut Game<Cast>, [a, b, c]: [Action<_>; 3]| {
        game.preview(0, a, |first| first.preview(0, b, |_| ()));
        game.dispatch(0, c);
        game.undo();
        game.redo();
    };
    let actions = || [1, 2, 3].map(|amount| Action::of([Add(0, amount)]));
    (0..8).for_each(|_| round(&mut game, actions()));

    let rounds: Vec<_> = (0..100).map(|_| actions()).collect();
    let counts = allocation_counter::measure(|| {
        rounds.into_iter().for_each(|actions| round(&mut game, actions));
    });
    assert_eq!(counts.count_total, 0);
}

#[test]
fn direct_writes_use_up_none_of_the_history() {
    let mut game = Warehouse::on_cast_with(full_cast(), History::rollback(2)).unwrap();
    for value in [1, 2] {
        game.dispatch((), fill(1, value));
        for _ in 0..5 {
            game.state.view().crates.iter_mut().last().unwrap().contents[0] += 10;
            game.dispatch((), Action::new());
        }
    }
    let totals = [(); 2].map(|()| {
        game.undo();
        total(&game.state)
    });
    assert_eq!(totals, [51, 0]);
}

#[test]
fn the_engine_follows_an_undo_made_on_the_cast_itself() {
    let mut game = Warehouse::on_cast(full_cast());
    (1..=3).for_each(|value| _ = game.dispatch((), fill(1, value)));
    game.state.undo().unwrap();
    assert_eq!((game.undo_depth(), game.redo_depth()), (2, 1));

    game.undo();
    assert_eq!(total(&game.state), 1);
    (0..2).for_each(|_| game.redo());
    assert_eq!(total(&game.state), 3);
}
