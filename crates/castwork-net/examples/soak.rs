//! Plays many seeded matches on a bad link, and fails if one hangs or ends anywhere but in the
//! state of the same game played offline.
//!
//! `cargo run --release -p castwork-net --example soak [MATCHES]`

#[path = "../tests/net/game.rs"]
mod game;
#[allow(dead_code)]
#[path = "../tests/net/table.rs"]
mod table;

use castwork::net::{Link, Settings};
use std::time::Instant;
use table::{MODES, Table, rough};

const PLAYERS: usize = 4;
const TICKS: u64 = 2000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let matches: u64 = std::env::args().nth(1).map_or(Ok(200), |count| count.parse())?;
    let (started, settings) = (Instant::now(), Settings::default());
    let (mut packets, mut damaged, mut replayed, mut longest) = (0, 0, 0, 0);
    for seed in 0..matches {
        let mode = MODES[seed as usize % MODES.len()];
        eprint!("\rseed {seed} ");
        let mut table = Table::new(Link::new(seed, rough()), mode, PLAYERS, settings);
        longest = longest.max(table.finish_at(TICKS));
        for peer in &table.peers {
            table.check(peer.number, settings.input_delay, TICKS, &[]);
            packets += peer.game.traffic().sent;
            damaged += peer.game.traffic().garbage;
            replayed += u64::from(peer.replayed.iter().sum::<u32>());
        }
    }
    eprint!("\r");
    println!("{matches} matches of {PLAYERS} players and {TICKS} ticks all ended as they should");
    println!("{packets} packets sent, {damaged} dropped as damaged, {replayed} ticks played again");
    println!("the longest took {longest} ticks of link time; all took {:.0?}", started.elapsed());
    Ok(())
}
