//! Plays many seeds of the simulator, and fails with each that breaks a promise.
//!
//! `cargo run --release -p castwork-net --example soak [SEEDS [FIRST]]`

#[path = "../tests/net/game.rs"]
mod game;
#[path = "../tests/net/simulator.rs"]
mod simulator;
#[allow(dead_code)]
#[path = "../tests/net/table.rs"]
mod table;

use simulator::{Endings, play};
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |at, default| std::env::args().nth(at).map_or(Ok(default), |it| it.parse());
    let (count, first): (u64, u64) = (argument(1, 2000)?, argument(2, 0)?);
    let (started, mut all, mut failed) = (Instant::now(), Endings::default(), Vec::new());
    for seed in first..first + count {
        let Ok(endings) = std::panic::catch_unwind(|| play(seed)) else {
            failed.push(seed);
            continue;
        };
        all.finished += endings.finished;
        all.crashed += endings.crashed;
        all.told_why_not += endings.told_why_not;
        all.desyncs += endings.desyncs;
        all.handovers += endings.handovers;
        all.packets += endings.packets;
    }
    println!("{count} matches in {:.0?}: {all:?}", started.elapsed());
    if failed.is_empty() { Ok(()) } else { Err(format!("these seeds failed: {failed:?}").into()) }
}
