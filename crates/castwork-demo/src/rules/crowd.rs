//! A scene to fill the pools with: the same rules, with 20,000 small actors and no end.

use super::arrivals::{Arrival, Gate, bobber, boid, chaser, spinner, turret};
use super::{find::Radar, ships};
use crate::View;
use castwork::glam::Vec2;
use castwork::sim::Rng;

const ELBOW_ROOM: f32 = 0.6;

/// Replaces every actor that has died.
pub fn replenish(view: &mut View, rng: &mut Rng) {
    let quotas: [(Arrival, _); _] = [
        (spinner, view.spinners.len()..8000),
        (bobber, view.bobbers.len()..8000),
        (chaser, view.chasers.len()..3800),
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

/// Every two actors that are too close push each other away.
pub fn jostle(view: &mut View, radar: &Radar) {
    radar.near.pairs(ELBOW_ROOM).for_each(|[((_, a), here), ((_, b), there)]| {
        let push = (Vec2::from(here) - Vec2::from(there)) * 0.05;
        for (actor, push) in [(a, push), (b, -push)] {
            view.body_mut(actor).into_iter().for_each(|body| body.at += push);
        }
    });
}
