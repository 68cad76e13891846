//! Engines whose mutations undo themselves.

use crate::games::{Op, State, panic_message};
use castwork::turns::{Action, Behavior, Engine, Mutation, assert_undo};
use std::cell::Cell;

#[derive(Clone, Debug)]
struct Gain(i64);

impl Mutation<i64> for Gain {
    fn apply(&self, state: &mut i64) {
        *state += self.0;
    }

    fn undo(&self, state: &mut i64) {
        *state -= self.0;
    }

    fn hash_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().to_vec()
    }
}

/// Its `undo` loses whatever was too small to survive the sum.
#[derive(Clone, Debug)]
struct Heat(f32);

impl<S: AsMut<[f32]>> Mutation<S> for Heat {
    fn apply(&self, state: &mut S) {
        state.as_mut()[0] += self.0;
    }

    fn undo(&self, state: &mut S) {
        state.as_mut()[0] -= self.0;
    }

    fn hash_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().to_vec()
    }
}

struct Veto;

impl<S, M> Behavior<S, M, (), u8> for Veto {
    fn id(&self) -> &'static str {
        "veto"
    }

    fn priority(&self) -> u8 {
        0
    }

    fn after(&self, _: &S, _: &(), action: &mut Action<M>) {
        action.cancelled = true;
    }
}

#[test]
fn the_replay_hash_has_its_published_values_and_follows_undo_redo_and_write() {
    let [start, one, two] = [0xcbf29ce484222325, 0x9b00d55b09f37f33, 0xb46572056fde1b5c];
    let mut engine: Engine<i64, Gain, (), u8> = Engine::new(0);
    assert_eq!(engine.replay_hash(), start);
    engine.dispatch((), Action::of([Gain(1)]));
    assert_eq!(engine.replay_hash(), one);
    engine.dispatch((), Action { deterministic: false, ..Action::of([Gain(50)]) });
    assert_eq!((engine.state, engine.replay_hash()), (51, one));
    engine.dispatch((), Action::of([Gain(2)]));
    assert_eq!(engine.replay_hash(), two);

    engine.undo();
    assert_eq!(engine.replay_hash(), one);
    engine.redo();
    assert_eq!(engine.replay_hash(), two);
    engine.write(9);
    assert_eq!((engine.read(), engine.replay_hash()), (9, start));
    engine.dispatch((), Action::of([Gain(1), Gain(2)]));
    assert_eq!(engine.replay_hash(), two);
}

#[test]
fn a_preview_is_exact_where_undo_is_not() {
    let mut engine: Engine<Vec<f32>, Heat, (), u8> = Engine::new(vec![0.1]);
    assert_eq!(engine.preview((), Action::of([Heat(1e9)]), |preview| preview.state()[0]), 1e9);
    assert_eq!(engine.state, [0.1]);
}

#[test]
fn a_late_refusal_on_a_small_flat_state_is_exact_where_undo_is_not() {
    let mut engine: Engine<[f32; 1], Heat, (), u8> = Engine::new([0.1]);
    engine.add_behavior(Veto);
    engine.dispatch((), Action::of([Heat(1e9)]));
    assert_eq!(engine.state, [0.1]);
}

#[test]
fn a_direct_write_outlasts_undo_and_redo() {
    let mut game = Vec::game();
    game.dispatch(0, Action::of([Op::Add(0, 1)]));
    game.state[1] = 7;
    game.undo();
    assert_eq!(game.state, [0, 7, 0, 0]);
    game.state[2] = 8;
    game.redo();
    assert_eq!(game.state, [1, 7, 8, 0]);
}

#[test]
fn a_mutation_may_remember_what_it_overwrote() {
    #[derive(Clone)]
    struct Set(i64, Cell<i64>);

    impl Mutation<i64> for Set {
        fn apply(&self, state: &mut i64) {
            self.1.set(std::mem::replace(state, self.0));
        }

        fn undo(&self, state: &mut i64) {
            *state = self.1.get();
        }

        fn hash_bytes(&self) -> Vec<u8> {
            self.0.to_le_bytes().to_vec()
        }
    }

    let mut engine: Engine<i64, Set, (), u8> = Engine::new(3);
    engine.dispatch((), Action::of([Set(8, Cell::new(0))]));
    engine.undo();
    assert_eq!(engine.state, 3);
}

#[test]
fn assert_undo_passes_exact_undos_and_names_an_inexact_one() {
    assert_undo(&vec![1, 2], [Op::Add(0, 4), Op::Roll(1, 6), Op::Swap(0, 1)]);
    assert_eq!(
        panic_message(|| assert_undo(&[0.25], [Heat(0.25), Heat(1e9)])),
        "`undo` does not reverse mutation 1, Heat(1000000000.0)\n\
         before `apply`: [0.5]\n  after `undo`: [0.0]"
    );
}

#[test]
fn assert_undo_catches_a_mutation_that_redoes_differently() {
    #[derive(Clone, Debug)]
    struct Growing(Cell<i64>);

    impl Mutation<i64> for Growing {
        fn apply(&self, state: &mut i64) {
            self.0.set(self.0.get() + 1);
            *state += self.0.get();
        }

        fn undo(&self, state: &mut i64) {
            *state -= self.0.get();
        }

        fn hash_bytes(&self) -> Vec<u8> {
            Vec::new()
        }
    }

    let message = panic_message(|| assert_undo(&0, [Growing(Cell::new(0))]));
    assert!(message.ends_with("redone\n first `apply`: 1\nsecond `apply`: 2"), "{message}");
}
