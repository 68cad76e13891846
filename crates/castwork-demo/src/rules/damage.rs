//! What hits what, and what is left afterwards.

use super::arrivals::{self, Gate};
use super::enemies::BULLET_SPEED;
use super::find::Radar;
use super::{pickups, runs_out};
use crate::{Body, Bullet, Fuse, Kind, Ship, Shot, Spark, View};
use castwork::sim::{Effects, Rng};
use castwork::{Actor, Handle};
use std::f32::consts::TAU;

/// Every shot flies until it meets an enemy or leaves the field.
pub fn fly_shots(view: &mut View, radar: &Radar, rng: &mut Rng, effects: &mut Effects) {
    view.each::<Shot>(|me, rest| {
        me.body.glide();
        if let Some(enemy) = radar.touching(rest, &me.body, Kind::is_enemy) {
            if let Some((kind, wreck)) = hurt(rest, enemy, rng) {
                pickups::reward(rest, kind, &wreck, effects);
            }
            me.despawn();
        } else if !me.body.is_in_field() {
            me.despawn();
        }
    });
}

/// Every bullet damages an actor of another kind, and may despawn it and itself.
pub fn fly_bullets(view: &mut View, rng: &mut Rng) {
    view.each::<Bullet>(|me, rest| {
        me.body.glide();
        if let Some(target) = rest.body(me.target) {
            me.body.steer(target.at - me.body.at, BULLET_SPEED, f32::from(me.homing) / 1000.0);
            if me.body.touches(target) {
                hurt(rest, me.target, rng);
                me.despawn();
            }
        }
    });
}

/// A ship and a danger that touch both take a hit.
pub fn crash_ships(view: &mut View, radar: &Radar, rng: &mut Rng) {
    let first_crash = |view: &View| {
        let ships = view.ships.actors().with_handles();
        ships.filter(|(_, (ship, _))| ship.shield == 0).find_map(|(handle, (_, body))| {
            Some((handle, radar.touching(view, body, Kind::is_dangerous)?))
        })
    };
    // This ends, since a ship that survives a hit raises its shield.
    while let Some((ship, danger)) = first_crash(view) {
        hurt(view, ship.into(), rng);
        hurt(view, danger, rng);
    }
}

/// Every spark slows, and whatever has a fuse fades when that runs out.
pub fn fade(view: &mut View) {
    for (_, body) in view.sparks.bodies_mut() {
        body.glide();
        body.velocity *= 0.93;
    }
    view.retain_parts(|_, Fuse(ticks)| !runs_out(ticks));
}

/// Hits an actor of any kind. If that destroys it, gives what it was.
fn hurt(view: &mut View, victim: Handle<Actor>, rng: &mut Rng) -> Option<(Kind, Body)> {
    let kind = view.kind_of(victim)?;
    if let Some(ship) = victim.downcast::<Ship>().and_then(|ship| view.get_mut(ship)) {
        if ship.shield > 0 {
            return None;
        }
        ship.shield = Ship::default().shield;
        ship.gems /= 2;
    }

    let body = view.body_mut(victim)?;
    body.hp = body.hp.saturating_sub(1);
    let body = *body;
    if body.hp > 0 {
        scatter_sparks(view, kind, &body, 3, rng);
        return None;
    }

    view.despawn(victim);
    scatter_sparks(view, kind, &body, (body.radius * 6.0) as u8, rng);
    if kind == Kind::Spinner && body.radius > 4.0 {
        for _ in 0..3 {
            arrivals::spinner(view, Gate::scattering(body.at, rng), rng);
        }
    }
    Some((kind, body))
}

fn scatter_sparks(view: &mut View, kind: Kind, from: &Body, count: u8, rng: &mut Rng) {
    for _ in 0..count {
        let spark = Spark { fuse: Fuse(rng.range(12..36)), of: kind.tag() };
        let (angle, speed) = (rng.range_f32(0.0..TAU), rng.range_f32(0.3..1.4));
        _ = view.spawn_with(spark, Body::new(from.at, 0.5, 1).launched(angle, speed));
    }
}
