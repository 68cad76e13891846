//! One game of four counters, on each kind of state, so that a test can run on all of them.

use castwork::turns::{Action, Behavior, CastEngine, CastMutation, Checkpoints, Engine};
use castwork::turns::{Mutation, Timeline, UndoLog};
use castwork::{cast, pod};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Counters = [i64; 4];

pod! {
    pub struct Table { pub counters: [i64; 4] }
}

cast! {
    globals: Table;
    crates: Crate [1024] { contents: [u64; 64] }
}

/// Swapping and adding do not commute, so a wrong order shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add(usize, i64),
    Swap(usize, usize),
    /// Overwrites a counter, and is not reversible.
    Roll(usize, i64),
    Panic,
}

impl Op {
    pub fn run(self, counters: &mut [i64]) {
        match self {
            Op::Add(index, amount) => counters[index] += amount,
            Op::Swap(a, b) => counters.swap(a, b),
            Op::Roll(index, value) => counters[index] = value,
            Op::Panic => panic!("a broken mutation"),
        }
    }

    pub fn is_roll(&self) -> bool {
        matches!(self, Op::Roll(..))
    }
}

impl<S: AsMut<[i64]>> Mutation<S> for Op {
    fn apply(&self, state: &mut S) {
        self.run(state.as_mut());
    }

    fn undo(&self, state: &mut S) {
        match *self {
            Op::Add(index, amount) => Op::Add(index, -amount).run(state.as_mut()),
            Op::Swap(..) => self.run(state.as_mut()),
            Op::Roll(..) | Op::Panic => unreachable!("{self:?} is never undone"),
        }
    }

    fn hash_bytes(&self) -> Vec<u8> {
        format!("{self:?}").into_bytes()
    }

    fn is_reversible(&self) -> bool {
        !self.is_roll()
    }
}

impl CastMutation<Cast> for Op {
    fn apply(&self, cast: &mut Cast) {
        self.run(&mut cast.globals_mut().counters);
    }

    fn is_reversible(&self) -> bool {
        !self.is_roll()
    }
}

pub type Game<S> = Engine<S, Op, u32, u8, <S as State>::Timeline>;

pub trait State: Clone + 'static {
    type Timeline: Timeline<Self, Op>;

    fn holding(counters: Counters) -> Self;
    fn counters(&self) -> Counters;
    fn game() -> Game<Self>;
    /// The replay hash, or the checksum that stands in for it.
    fn hash(game: &Game<Self>) -> u64;

    /// What `hash` should be, for these counters reached by mutations with this replay hash.
    fn expected_hash(_: Counters, replay_hash: u64) -> u64 {
        replay_hash
    }
}

/// An array is small enough for the engine to copy, and a `Vec` relies on `undo`.
macro_rules! logged {
    ($($State:ty),*) => {$(
        impl State for $State {
            type Timeline = UndoLog<Self, Op>;

            fn holding(counters: Counters) -> Self {
                counters.into()
            }

            fn counters(&self) -> Counters {
                self[..].try_into().unwrap()
            }

            fn game() -> Game<Self> {
                Engine::new(Self::holding([0; 4]))
            }

            fn hash(game: &Game<Self>) -> u64 {
                game.replay_hash()
            }
        }
    )*};
}
logged!(Counters, Vec<i64>);

impl State for Cast {
    type Timeline = Checkpoints<Op>;

    fn holding(counters: Counters) -> Self {
        let mut cast = Cast::new();
        cast.globals_mut().counters = counters;
        cast
    }

    fn counters(&self) -> Counters {
        self.globals().counters
    }

    fn game() -> Game<Self> {
        CastEngine::on_cast(Cast::new())
    }

    fn hash(game: &Game<Self>) -> u64 {
        game.checksum()
    }

    fn expected_hash(counters: Counters, _: u64) -> u64 {
        Self::holding(counters).checksum()
    }
}

/// Everything that a refusal, a preview or a panic must leave alone.
pub fn observe<S: State>(game: &Game<S>) -> (Counters, u64, usize, usize) {
    (game.state.counters(), S::hash(game), game.undo_depth(), game.redo_depth())
}

/// Declares a test for each kind of state from each of these generic functions.
macro_rules! on_every_state {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn array() {
                super::$test::<crate::games::Counters>();
            }

            #[test]
            fn vec() {
                super::$test::<Vec<i64>>();
            }

            #[test]
            fn cast() {
                super::$test::<crate::games::Cast>();
            }
        }
    )*};
}
pub(crate) use on_every_state;

type Hook = Box<dyn Fn(Counters, u32, &mut Action<Op>)>;

/// A behaviour with one hook, given as a closure.
pub struct Rule {
    id: &'static str,
    priority: u8,
    is_after: bool,
    hook: Hook,
}

pub fn before(
    id: &'static str,
    priority: u8,
    hook: impl Fn(Counters, u32, &mut Action<Op>) + 'static,
) -> Rule {
    Rule { id, priority, is_after: false, hook: Box::new(hook) }
}

pub fn after(
    id: &'static str,
    priority: u8,
    hook: impl Fn(Counters, u32, &mut Action<Op>) + 'static,
) -> Rule {
    Rule { is_after: true, ..before(id, priority, hook) }
}

impl<S: State> Behavior<S, Op, u32, u8> for Rule {
    fn id(&self) -> &'static str {
        self.id
    }

    fn priority(&self) -> u8 {
        self.priority
    }

    fn before(&self, state: &S, event: &mut u32, action: &mut Action<Op>) {
        if !self.is_after {
            (self.hook)(state.counters(), *event, action);
        }
    }

    fn after(&self, state: &S, event: &u32, action: &mut Action<Op>) {
        if self.is_after {
            (self.hook)(state.counters(), *event, action);
        }
    }
}

pub fn panic_message<R>(run: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(run)).err().expect("it should have panicked");
    let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
    text.unwrap_or_else(|| *payload.downcast().unwrap())
}
