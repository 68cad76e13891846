//! Timing castwork and its peers side by side.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Runs of the work that every contender does first, after which their results must be equal.
const CHECKED_RUNS: usize = 3;
/// Turns that each contender gets. They interleave, so that a slow moment hits all alike.
const ROUNDS: usize = 15;
/// How long a turn should last.
const TURN: Duration = Duration::from_millis(4);

/// One library doing a case's work.
pub struct Contender<'a> {
    name: &'static str,
    work: Box<dyn Work + 'a>,
}

trait Work {
    fn time(&mut self, runs: usize) -> Duration;
    fn result(&mut self) -> u64;
}

impl<S, R: FnMut(&mut S), D: FnMut(&mut S) -> u64> Work for (S, R, D) {
    fn time(&mut self, runs: usize) -> Duration {
        let start = Instant::now();
        (0..runs).for_each(|_| (self.1)(black_box(&mut self.0)));
        start.elapsed()
    }

    fn result(&mut self) -> u64 {
        (self.2)(&mut self.0)
    }
}

impl<'a> Contender<'a> {
    /// `run` does the work once and is timed. `result` sums up what the work has done, untimed.
    pub fn new<S: 'a>(
        name: &'static str,
        state: S,
        run: impl FnMut(&mut S) + 'a,
        result: impl FnMut(&mut S) -> u64 + 'a,
    ) -> Self {
        Self { name, work: Box::new((state, run, result)) }
    }
}

/// Chooses the cases and prints their figures.
pub struct Bench {
    pub filter: String,
    pub size: Option<usize>,
    pub json: bool,
}

impl Bench {
    /// Times one case at one size, unless it is filtered out. The first contender is castwork's;
    /// with no others, its time is reported alone. Times are medians, for one `run`.
    pub fn compare<'a>(&self, case: &str, size: usize, build: impl FnOnce() -> Vec<Contender<'a>>) {
        self.compare_per(case, size, 1, build);
    }

    /// Like `compare`, where one `run` does `operations` operations and each is reported.
    pub fn compare_per<'a>(
        &self,
        case: &str,
        size: usize,
        operations: usize,
        build: impl FnOnce() -> Vec<Contender<'a>>,
    ) {
        if !case.starts_with(&self.filter) || self.size.is_some_and(|only| only != size) {
            return;
        }
        let mut contenders = build();
        let mut expected = None;
        for Contender { name, work } in &mut contenders {
            work.time(CHECKED_RUNS);
            let result = work.result();
            assert_eq!(result, *expected.get_or_insert(result), "{name} did other work in {case}");
        }

        let runs: Vec<_> = contenders.iter_mut().map(|c| runs_in_a_turn(&mut *c.work)).collect();
        let mut samples = vec![Vec::new(); contenders.len()];
        for _ in 0..ROUNDS {
            for (index, Contender { work, .. }) in contenders.iter_mut().enumerate() {
                // The last contender has just had the caches.
                work.time(runs[index].div_ceil(4));
                let nanos = work.time(runs[index]).as_secs_f64() * 1e9;
                samples[index].push(nanos / (runs[index] * operations) as f64);
            }
        }
        let medians =
            samples.iter_mut().map(|s| *s.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
        let mut times = contenders.iter().map(|contender| contender.name).zip(medians);

        let (_, ours) = times.next().expect("a case has a contender");
        if times.len() == 0 {
            self.print(case, size, ours, None);
        }
        times.for_each(|peer| self.print(case, size, ours, Some(peer)));
    }

    fn print(&self, case: &str, size: usize, ours: f64, peer: Option<(&str, f64)>) {
        if self.json {
            let (peer, peer_ns) = peer.unzip();
            let line = serde_json::json!({
                "case": case, "size": size, "peer": peer, "ours_ns": ours, "peer_ns": peer_ns,
            });
            println!("{line}");
        } else {
            let against = peer.map_or(String::new(), |(name, time)| {
                format!("  {name:<16}{time:>14.2} ns {:>9.2}x", time / ours)
            });
            println!("{case:<18}{size:>9}  castwork {ours:>14.2} ns{against}");
        }
    }
}

fn runs_in_a_turn(work: &mut dyn Work) -> usize {
    let mut runs = 1;
    while work.time(runs) < TURN {
        runs *= 2;
    }
    runs
}
