//! A game with bindings of its own: a shield, sleep with a duration, and mana.
//!
//! `cargo run -p castwork --features rules --example duel [SEED]`

mod bindings;

use bindings::{Duel, VOCABULARY};
use castwork::rules::{Battle, Log, Rules, Teams};
use std::io::{self, Write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(0), |seed| seed.parse())?;
    let rules = Rules::load_with(include_str!("rules.ron"), VOCABULARY)?;
    let teams = Teams::load(&rules, include_str!("teams.ron"))?;

    let (mut state, mut log) = (teams.battle(seed), Log::new());
    Battle::new(&rules, &Duel, &mut state)?.with_log(&mut log).finish();
    for entry in &log.entries {
        writeln!(io::stdout(), "{}", entry.narrate(&rules, |who| teams.name(who)))?;
    }
    Ok(())
}
