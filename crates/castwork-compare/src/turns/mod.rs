//! The turn engine beside herdingcats, on a board of cells that each move adds to.

mod on_cast;
mod on_vec;

use crate::harness::Bench;
use on_vec::{ours, peer};

/// The moves of one game. Dispatching starts each game with `write`, so that no history grows
/// without end.
const MOVES: usize = 1000;
/// The moves of a game whose history outgrows the caches.
const LONG_GAME: usize = 250_000;
/// The cells of the board in every case but the previews.
const CELLS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
struct Add {
    cell: u32,
    amount: i32,
}

fn moves(count: usize, cells: usize) -> Vec<Add> {
    let mut rng = fastrand::Rng::with_seed(7);
    (0..count).map(|_| Add { cell: rng.u32(..cells as u32), amount: rng.i32(1..9) }).collect()
}

/// A type for each `N`, as a game's rules are. Even ones amend a move, and odd ones check its result.
struct Rule<const N: u8>;

impl<const N: u8> Rule<N> {
    fn amend<'a>(amount: impl FnOnce() -> &'a mut i32) {
        if N.is_multiple_of(2) {
            *amount() += i32::from(N);
        }
    }

    fn objects(cell: impl FnOnce() -> i64) -> bool {
        !N.is_multiple_of(2) && cell() < -i64::from(N)
    }
}

/// Gives an engine of any of the three types no rules, or eight.
macro_rules! with_rules {
    ($engine:expr, $rules:expr) => {{
        let mut engine = $engine;
        if $rules > 0 {
            with_rules!(engine: 0 1 2 3 4 5 6 7);
        }
        engine
    }};
    ($engine:ident: $($n:literal)*) => { $($engine.add_behavior(Rule::<$n>);)* };
}
use with_rules;

fn digest(cells: impl IntoIterator<Item = i64>) -> u64 {
    cells.into_iter().fold(0, |sum, cell| sum.wrapping_mul(31).wrapping_add(cell as u64))
}

pub fn run(bench: &Bench) {
    for rules in [0, 8] {
        let compare = |case, build: fn(usize) -> _, peer: fn(usize) -> _| {
            bench.compare_per(case, rules, MOVES, || vec![build(rules), peer(rules)]);
        };
        compare("turns/dispatch", ours::dispatch::<MOVES>, peer::dispatch::<MOVES>);
        compare("turns/undo", ours::undo, peer::undo);
        compare("turns/cast-dispatch", on_cast::dispatch, peer::dispatch::<MOVES>);
        compare("turns/cast-undo", on_cast::undo, peer::undo);
        bench.compare_per("turns/long-game", rules, LONG_GAME, || {
            vec![ours::dispatch::<LONG_GAME>(rules), peer::dispatch::<LONG_GAME>(rules)]
        });
    }
    let casts =
        [(64 << 10, on_cast::small::preview as fn() -> _), (4 << 20, on_cast::large::preview)];
    for (bytes, on_cast) in casts {
        let cells = bytes / size_of::<i64>();
        bench.compare("turns/preview", bytes, || vec![on_cast(), peer::preview(cells)]);
        bench.compare("turns/vec-preview", bytes, || {
            vec![ours::preview(cells), peer::preview(cells)]
        });
    }
}
