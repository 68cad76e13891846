//! Plays many battles on every core, and counts who wins.

use super::{battle::stock, dealer::Card};
use crate::output::Output;
use castwork::rules::{BattleState, Outcome, Rules, Side};
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{collections::HashMap, num::NonZeroU8, thread};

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
    /// For each card, the losses, draws and wins of the side that was dealt more of it.
    cards: HashMap<Card, [u64; 3]>,
}

/// `opening` gives the battle of each number below `runs`. If its teams `are_dealt`, each card
/// gets a win rate too.
pub fn play(
    rules: &Rules,
    opening: impl Fn(u64) -> BattleState + Sync,
    runs: u64,
    threads: Option<NonZeroU8>,
    are_dealt: bool,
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
                add(&mut tally.counts, counts);
                tally.turns += u64::from(state.turns());
                if are_dealt {
                    tally.score_cards(&state, outcome);
                }
            }
            bar.inc(count);
        }
    };
    let mut total = Tally::default();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        for worker in workers {
            total.merge(worker.join().expect("no battle panics"));
        }
    });
    bar.finish_and_clear();
    total
}

fn add(counts: &mut [u64; 3], more: [u64; 3]) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
}

impl Tally {
    fn score_cards(&mut self, state: &BattleState, outcome: Outcome) {
        let mut leads: Vec<(Card, i8)> = Vec::with_capacity(64);
        for (side, sign) in [(Side::Player, 1), (Side::Opponent, -1)] {
            for card in state.team(side).iter().flat_map(Card::all_of) {
                match leads.iter_mut().find(|(other, _)| *other == card) {
                    Some((_, lead)) => *lead += sign,
                    None => leads.push((card, sign)),
                }
            }
        }
        for (card, lead) in leads.into_iter().filter(|&(_, lead)| lead != 0) {
            let side = if lead > 0 { Side::Player } else { Side::Opponent };
            let results = [Outcome::Won(side.foe()), Outcome::Draw, Outcome::Won(side)];
            add(self.cards.entry(card).or_default(), results.map(|it| u64::from(it == outcome)));
        }
    }

    fn merge(&mut self, other: Self) {
        add(&mut self.counts, other.counts);
        self.turns += other.turns;
        for (card, results) in other.cards {
            add(self.cards.entry(card).or_default(), results);
        }
    }

    pub fn print(&self, rules: &Rules, out: &mut Output) {
        let runs: u64 = self.counts.iter().sum();
        let mean = |total: u64| total as f64 / runs as f64;
        out.line(format_args!("battles: {runs}, of {:.1} turns on average", mean(self.turns)));
        for ((name, _), count) in OUTCOMES.iter().zip(self.counts) {
            out.line(format_args!("{name:<9}{:>6.2}% {count:>10}", 100.0 * mean(count)));
        }

        let rate = |(card, &[losses, draws, wins]): (&Card, &[u64; 3])| {
            let battles = losses + draws + wins;
            ((wins as f64 + draws as f64 / 2.0) / battles as f64, battles, card.label(rules))
        };
        let mut rates: Vec<_> = self.cards.iter().map(rate).collect();
        rates.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (&a.2, a.1).cmp(&(&b.2, b.1))));
        if !rates.is_empty() {
            out.line("");
            out.line("   wins    battles  of the side dealt more of");
        }
        for (rate, battles, label) in rates {
            out.line(format_args!("{:>6.2}% {battles:>10}  {label}", 100.0 * rate));
        }
    }
}
