//! The game's waves, and its end.

use super::arrivals::{Arrival, Gate, boulder, chaser, flock, queen, snake, train, turret};
use super::{runs_out, ships};
use crate::{Phase, View, WAVE_BREAK};
use castwork::sim::Rng;

/// Groups of enemies that arrive one after another. It is over when all are destroyed.
pub struct Wave {
    /// Its title.
    pub name: &'static str,
    /// The ticks between its groups.
    gap: u16,
    groups: &'static [Arrival],
}

/// Every wave, in order.
pub const WAVES: [Wave; 10] = [
    wave("Tumble", 70, &[boulder, boulder, boulder]),
    wave("Ripple", 60, &[train, boulder, train, train]),
    wave("Follow the leader", 70, &[chaser, chaser, snake, boulder, snake]),
    wave("Crossfire", 50, &[turret, train, turret, boulder, turret, train]),
    wave("Murmuration", 80, &[flock, boulder, flock, turret, flock]),
    wave("Her Majesty", 200, &[queen, train, boulder, train]),
    wave("Rockfall", 25, &[boulder, boulder, boulder, boulder, train, boulder, boulder, flock]),
    wave("Snake pit", 45, &[snake, turret, snake, turret, snake, train, snake, snake]),
    wave("Full cast", 30, &[turret, boulder, train, turret, boulder, snake, flock, train, snake]),
    wave("Curtain call", 40, &[queen, turret, boulder, train, queen, boulder, snake, train]),
];

const fn wave(name: &'static str, gap: u16, groups: &'static [Arrival]) -> Wave {
    Wave { name, gap, groups }
}

/// Sends the next group when it is due, starts the next wave, or ends the game.
pub fn advance(view: &mut View, rng: &mut Rng) {
    if view.ships.is_empty() {
        return view.globals.phase.set(Phase::Lost);
    }
    let Some(wave) = WAVES.get(usize::from(view.globals.wave)) else {
        return view.globals.phase.set(Phase::Won);
    };

    if !runs_out(&mut view.globals.lull) {
        return;
    }
    if let Some(arrive) = wave.groups.get(usize::from(view.globals.groups_sent)) {
        arrive(view, Gate::at_edge(rng), rng);
        view.globals.groups_sent += 1;
        view.globals.lull = wave.gap;
    } else if !view.bodies().any(|(kind, ..)| kind.is_enemy()) {
        view.globals.wave += 1;
        view.globals.groups_sent = 0;
        view.globals.lull = WAVE_BREAK;
        view.bullets.clear();
        ships::refit(view);
    }
}
