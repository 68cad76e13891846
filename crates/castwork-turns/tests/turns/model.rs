//! Random play on an engine and on plain copies of the state, which must agree.

use crate::games::{Counters, Op, State, after, before, observe, on_every_state};
use castwork::turns::{Action, Mutation, Outcome, Preview};
use fastrand::Rng;

on_every_state!(random_play_agrees_with_cloned_states);

type Hook = fn(&mut Action<Op>);

/// Each fires when its bit of the event is set: the first three before, and the rest after.
const HOOKS: [(&str, Hook); 9] = [
    ("tax", |action| action.mutations.push(Op::Add(3, -1))),
    ("early veto", |action| action.cancelled = true),
    ("early pardon", |action| action.cancelled = false),
    ("bonus", |action| action.mutations.push(Op::Add(2, 5))),
    ("late veto", |action| action.cancelled = true),
    ("late pardon", |action| action.cancelled = false),
    ("reverse", |action| action.mutations.reverse()),
    ("drop", |action| _ = action.mutations.pop()),
    ("prepend", |action| action.mutations.insert(0, Op::Swap(0, 3))),
];
const BEFORE_HOOKS: usize = 3;

#[derive(Clone, Copy, Default)]
struct Position {
    counters: Counters,
    /// The replay hash, or `None` for that of no mutations.
    hash: Option<u64>,
}

impl Position {
    fn replay_hash(&self) -> u64 {
        self.hash.unwrap_or(0xcbf29ce484222325)
    }

    /// The outcome, the position after it, and whether that is past a barrier.
    fn play(mut self, event: u32, mut action: Action<Op>) -> (Outcome, Self, bool) {
        let mut by = None;
        for (_, (id, hook)) in HOOKS.iter().enumerate().filter(|(bit, _)| event >> bit & 1 == 1) {
            hook(&mut action);
            by = if action.cancelled { by.or(Some(*id)) } else { None };
        }
        if let Some(by) = by {
            return (Outcome::Refused { by, reason: None }, self, false);
        }
        for op in &action.mutations {
            op.run(&mut self.counters);
            if action.deterministic {
                let mut fnv = Position::default().replay_hash();
                for byte in Mutation::<Counters>::hash_bytes(op) {
                    fnv = (fnv ^ u64::from(byte)).wrapping_mul(0x100000001b3);
                }
                self.hash = Some((self.replay_hash() ^ fnv).wrapping_mul(0x100000001b3));
            }
        }
        let outcome =
            if action.mutations.is_empty() { Outcome::NoChange } else { Outcome::Committed };
        (outcome, self, action.mutations.iter().any(Op::is_roll))
    }
}

fn random_move(rng: &mut Rng) -> (u32, Action<Op>) {
    let ops = (0..rng.usize(..4)).map(|_| match rng.u8(..40) {
        0 => Op::Roll(rng.usize(..4), rng.i64(1..7)),
        1..15 => Op::Swap(rng.usize(..4), rng.usize(..4)),
        _ => Op::Add(rng.usize(..4), rng.i64(-9..10)),
    });
    let action = Action::of(ops.collect::<Vec<_>>());
    (rng.u32(..) & rng.u32(..), Action { deterministic: rng.u8(..8) > 0, ..action })
}

fn search<S: State>(
    node: &mut Preview<S, Op, u32, u8, S::Timeline>,
    (outcome, position, _): (Outcome, Position, bool),
    depth: usize,
    rng: &mut Rng,
) {
    for _ in 0..rng.usize(..=depth) {
        let (event, action) = random_move(rng);
        let expected = position.play(event, action.clone());
        node.preview(event, action, |next| search(next, expected, depth - 1, rng));
    }
    assert_eq!((node.outcome(), node.state().counters()), (outcome, position.counters));
}

fn random_play_agrees_with_cloned_states<S: State>() {
    for seed in 0..20 {
        let (rng, mut game) = (&mut Rng::with_seed(seed), S::game());
        for (bit, (id, hook)) in HOOKS.into_iter().enumerate() {
            let hook = move |_, event: u32, action: &mut _| {
                if event >> bit & 1 == 1 {
                    hook(action);
                }
            };
            game.add_behavior(match bit {
                ..BEFORE_HOOKS => before(id, bit as u8, hook),
                _ => after(id, 99 - bit as u8, hook),
            });
        }

        let (mut past, mut present, mut future) = (Vec::new(), Position::default(), Vec::new());
        let mut limit = None;
        for step in 0..400 {
            let (event, action) = random_move(rng);
            let expected = present.play(event, action.clone());
            match rng.u8(..100) {
                0..40 => {
                    let (outcome, next, is_barrier) = expected;
                    assert_eq!(game.dispatch(event, action), outcome);
                    if outcome.is_committed() {
                        past.push(std::mem::replace(&mut present, next));
                        past.retain(|_| !is_barrier);
                        future.clear();
                    }
                }
                40..55 => game.preview(event, action, |node| search(node, expected, 3, rng)),
                55..78 => {
                    game.undo();
                    future.extend(past.pop().map(|to| std::mem::replace(&mut present, to)));
                }
                78..97 => {
                    game.redo();
                    past.extend(future.pop().map(|to| std::mem::replace(&mut present, to)));
                }
                97..99 => {
                    limit = rng.bool().then(|| rng.usize(..5));
                    game.set_history_limit(limit);
                }
                _ => {
                    present = Position { counters: [rng.i64(0..9); 4], hash: None };
                    (past, future) = (Vec::new(), Vec::new());
                    game.write(S::holding(present.counters));
                }
            }
            past.drain(..past.len().saturating_sub(limit.unwrap_or(usize::MAX)));

            let hash = S::expected_hash(present.counters, present.replay_hash());
            let expected = (present.counters, hash, past.len(), future.len());
            assert_eq!(observe(&game), expected, "seed {seed}, step {step}");
        }
    }
}
