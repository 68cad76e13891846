//! Plays many battles on every core, and counts who wins.

use super::battle::stock;
use crate::output::Output;
use castwork_rules::{BattleState, Outcome, Rules, Side};
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{num::NonZeroU8, thread};

/// Battles that a thread takes at a time.
const BATCH: u64 = 64;

const OUTCOMES: [(&str, Outcome); 3] = [
    ("player", Outcome::Won(Side::Player)),
    ("opponent", Outcome::Won(Side::Opponent)),
    ("draw", Outcome::Draw),
];

/// Sums only, so that it does not matter which thread played which battle.
#[derive(Default)]
pub struct Tally {
    /// In the order of `OUTCOMES`.
    counts: [u64; 3],
    turns: u64,
}

/// `opening` gives the battle of each number below `runs`.
pub fn play(
    rules: &Rules,
    opening: impl Fn(u64) -> BattleState + Sync,
    runs: u64,
    threads: Option<NonZeroU8>,
) -> Tally {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = threads.map_or_else(cores, |threads| threads.get().into());
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} battles, {eta} left");
    let bar = ProgressBar::new(runs).with_style(style.expect("the template is valid"));
    let next = AtomicU64::new(0);

    let work = || {
        let mut tally = Tally::default();
        loop {
            let first = next.fetch_add(BATCH, Ordering::Relaxed);
            if first >= runs {
                return tally;
            }
            let count = BATCH.min(runs - first);
            for run in first..first + count {
                let mut state = opening(run);
                let outcome = stock(rules, &mut state).finish();
                let counts = OUTCOMES.map(|(_, other)| u64::from(outcome == other));
                tally.add(&Tally { counts, turns: state.turns().into() });
            }
            bar.inc(count);
        }
    };
    let mut total = Tally::default();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            total.add(&worker.join().expect("no battle panics"));
        }
    });
    bar.finish_and_clear();
    total
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.turns += other.turns;
    }

    pub fn print(&self, out: &mut Output) {
        let runs: u64 = self.counts.iter().sum();
        let mean = |total: u64| total as f64 / runs as f64;
        out.line(format_args!("battles: {runs}, of {:.1} turns on average", mean(self.turns)));
        for ((name, _), count) in OUTCOMES.iter().zip(self.counts) {
            out.line(format_args!("{name:<9}{:>6.2}% {count:>10}", 100.0 * mean(count)));
        }
    }
}
