//! A scene to fill the pools with: the same rules, with thousands of actors and no end.

use super::arrivals::{Arrival, Gate, bobber, boid, chaser, spinner, turret};
use super::ships;
use crate::View;
use castwork::sim::Rng;

/// Replaces every actor that has died.
pub fn replenish(view: &mut View, rng: &mut Rng) {
    let quotas: [(Arrival, _); _] = [
        (spinner, view.spinners.len()..1800),
        (bobber, view.bobbers.len()..1800),
        (chaser, view.chasers.len()..900),
        (boid, view.boids.len()..48),
        (turret, view.turrets.len()..200),
    ];
    for (arrive, missing) in quotas {
        for _ in missing {
            arrive(view, Gate::anywhere(rng), rng);
        }
    }
    ships::launch_missing(view);
}
