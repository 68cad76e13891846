//! How each enemy enters the field. All have one signature, so that tables can list them.

use crate::{Bobber, Body, Boid, Chaser, FIELD, Queen, Spinner, Turret, View, angle_of, heading};
use castwork::Handle;
use castwork::glam::{Vec2, vec2};
use castwork::sim::Rng;
use std::f32::consts::TAU;

/// Spawns one enemy or a group of them, coming in through a gate.
pub type Arrival = fn(&mut View, Gate, &mut Rng);

/// A place to enter the field, and the direction to take from there.
#[derive(Clone, Copy)]
pub struct Gate {
    pub at: Vec2,
    pub angle: f32,
    /// What it multiplies each radius by.
    scale: f32,
}

impl Gate {
    /// Just beyond a random edge, facing inward, so that nothing appears on top of a ship.
    pub fn at_edge(rng: &mut Rng) -> Self {
        let along = rng.range_f32(-0.7..0.7);
        let side = if rng.chance(0.5) { 1.0 } else { -1.0 };
        let at =
            (FIELD + 6.0) * if rng.chance(0.5) { vec2(side, along) } else { vec2(along, side) };
        Self { at, angle: angle_of(-at), scale: 1.0 }
    }

    /// Anywhere in the field, facing any way, and small enough for a crowd.
    pub fn anywhere(rng: &mut Rng) -> Self {
        let at = FIELD * vec2(rng.range_f32(-1.0..1.0), rng.range_f32(-1.0..1.0));
        Self { scale: 0.1, ..Self::scattering(at, rng) }
    }

    /// At a point, facing any way.
    pub fn scattering(at: Vec2, rng: &mut Rng) -> Self {
        Self { at, angle: rng.range_f32(0.0..TAU), scale: 1.0 }
    }

    /// The same way in, further back in the queue.
    fn behind(self, distance: f32) -> Self {
        Self { at: self.at - heading(self.angle) * distance, ..self }
    }

    fn body(self, radius: f32, hp: u32, speed: f32) -> Body {
        Body::new(self.at, radius * self.scale, hp).launched(self.angle, speed)
    }
}

/// A spinner that is large enough to break in three.
pub fn boulder(view: &mut View, gate: Gate, rng: &mut Rng) {
    _ = view.spawn_with(Spinner { rate: rng.range_f32(0.02..0.05) }, gate.body(6.5, 4, 0.22));
}

/// A small, quick spinner.
pub fn spinner(view: &mut View, gate: Gate, rng: &mut Rng) {
    _ = view.spawn_with(Spinner { rate: rng.range_f32(-0.15..-0.08) }, gate.body(3.5, 1, 0.38));
}

/// One bobber, with a weave of its own.
pub fn bobber(view: &mut View, gate: Gate, rng: &mut Rng) {
    let bobber = Bobber { amplitude: 1.5, rate: rng.range_f32(0.03..0.08), phase: 0.0 };
    _ = view.spawn_with(bobber, gate.body(2.5, 1, 0.3));
}

/// Seven bobbers in a line, which ripples as it goes.
pub fn train(view: &mut View, gate: Gate, _: &mut Rng) {
    for place in (0..7_u8).map(f32::from) {
        let bobber = Bobber { amplitude: 1.5, rate: 0.05, phase: -0.8 * place };
        _ = view.spawn_with(bobber, gate.behind(7.0 * place).body(2.5, 1, 0.3));
    }
}

/// One chaser, which picks its own target.
pub fn chaser(view: &mut View, gate: Gate, rng: &mut Rng) {
    let chaser = Chaser { target: Handle::NONE, speed: rng.range_f32(0.3..0.45) };
    _ = view.spawn_with(chaser, gate.body(3.0, 2, 0.0));
}

/// Six chasers, each following the one ahead. Cut it, and both parts come for you.
pub fn snake(view: &mut View, gate: Gate, _: &mut Rng) {
    let mut target = Handle::NONE;
    for place in (0..6_u8).map(f32::from) {
        let body = gate.behind(6.0 * place).body(3.0, 2, 0.0);
        let link = view.spawn_with(Chaser { target, speed: 0.42 }, body);
        target = link.map_or(Handle::NONE, Handle::into);
    }
}

/// One boid.
pub fn boid(view: &mut View, gate: Gate, _: &mut Rng) {
    _ = view.spawn_with(Boid {}, gate.body(2.0, 1, 0.5));
}

/// Twelve boids together.
pub fn flock(view: &mut View, gate: Gate, rng: &mut Rng) {
    for _ in 0..12 {
        let gate = gate.behind(rng.range_f32(0.0..20.0));
        boid(view, Gate { angle: gate.angle + rng.range_f32(-0.5..0.5), ..gate }, rng);
    }
}

/// One turret.
pub fn turret(view: &mut View, gate: Gate, rng: &mut Rng) {
    let turret = Turret { target: Handle::NONE, reload: 50, period: rng.range(70..110) };
    _ = view.spawn_with(turret, gate.body(3.5, 6, 0.7));
}

/// The boss.
pub fn queen(view: &mut View, gate: Gate, _: &mut Rng) {
    _ = view.spawn_with(Queen { age: 0 }, gate.behind(6.0).body(10.0, 80, 0.18));
}
