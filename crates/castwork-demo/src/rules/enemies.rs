//! What each kind of enemy does in a tick.

use super::arrivals::{self, Gate};
use super::find::{Radar, nearest};
use super::runs_out;
use crate::{Body, Boid, Bullet, Chaser, Fuse, Queen, Turret, View, angle_of, heading};
use castwork::glam::Vec2;
use castwork::sim::{Rng, math};
use castwork::{Actor, Handle};
use std::f32::consts::TAU;

pub const BULLET_SPEED: f32 = 0.5;

/// Every spinner turns its own body.
pub fn spin(view: &mut View) {
    for (spinner, body) in view.spinners.bodies_mut() {
        body.angle += spinner.rate;
        body.roam();
    }
}

/// Every bobber sways across its course.
pub fn bob(view: &mut View) {
    for (bobber, body) in view.bobbers.actors_mut() {
        bobber.phase += bobber.rate;
        body.at += body.velocity.perp() * bobber.amplitude * math::cos(bobber.phase);
        body.roam();
    }
}

/// Every chaser reads the body of a target of any kind, and moves its own.
pub fn chase(view: &mut View, radar: &Radar, rng: &mut Rng) {
    view.each::<Chaser>(|me, rest| match rest.body(me.target) {
        Some(target) => {
            // Easing off when close is what keeps a snake strung out.
            let speed = if me.body.touches(target) { me.speed / 2.0 } else { me.speed };
            me.body.steer(target.at - me.body.at, speed, 0.06);
            me.body.face_ahead();
            me.body.glide();
        }
        None => me.target = radar.prey(rest, me.body.at, rng),
    });
}

/// Every boid scans the rest of its own pool: it keeps pace with its neighbours, out of their way.
pub fn flock(view: &mut View) {
    view.each::<Boid>(|me, rest| {
        let ships = rest.ships.actors().map(|(_, ship)| ship);
        let quarry = nearest(me.body.at, ships).map_or(Vec2::ZERO, |ship| ship.at);
        let mut urge = (quarry - me.body.at).normalize_or_zero();
        for (_, other) in rest.boids.actors() {
            let away = me.body.at - other.at;
            match away.length() {
                ..6.0 => urge += away.normalize_or_zero() * 2.0,
                ..18.0 => urge += other.velocity * 0.5,
                _ => {}
            }
        }
        me.body.steer(urge, 0.55, 0.03);
        me.body.face_ahead();
        me.body.roam();
    });
}

/// Every turret coasts to a halt, tracks its target and spawns bullets.
pub fn snipe(view: &mut View, radar: &Radar, rng: &mut Rng) {
    view.each::<Turret>(|me, rest| {
        me.body.velocity *= 0.97;
        me.body.roam();
        let Some(target) = rest.body(me.target) else {
            me.target = radar.prey(rest, me.body.at, rng);
            return;
        };
        me.body.angle = angle_of(target.at - me.body.at);
        if runs_out(&mut me.reload) {
            me.reload = me.period;
            fire(rest, &me.body, me.body.angle, me.target);
        }
    });
}

/// Every queen drifts about, firing rings of bullets and hatching boids.
pub fn reign(view: &mut View, rng: &mut Rng) {
    view.each::<Queen>(|me, rest| {
        me.age = me.age.wrapping_add(1);
        me.body.angle += 0.015;
        me.body.roam();
        if me.age % 110 == 0 {
            for spoke in 0..10 {
                fire(rest, &me.body, me.body.angle + TAU * spoke as f32 / 10.0, Handle::NONE);
            }
        }
        if me.age % 75 == 0 {
            arrivals::boid(rest, Gate::scattering(me.body.at, rng), rng);
        }
    });
}

fn fire(view: &mut View, gunner: &Body, angle: f32, target: Handle<Actor>) {
    let muzzle = gunner.at + heading(angle) * gunner.radius;
    let body = Body::new(muzzle, 1.0, 1).launched(angle, BULLET_SPEED);
    _ = view.spawn_with(Bullet { target, fuse: Fuse(200), homing: 6 }, body);
}
