//! The players' ships.

use super::find::Radar;
use crate::{Body, FIELD, Fuse, Input, Ship, Shot, View, angle_of};
use castwork::glam::{Vec2, vec2};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The hits that a ship can take.
pub const SHIP_HP: u32 = 5;
const MAX_NOVAS: u8 = 3;

/// Gives a new ship to each player who has none.
pub fn launch_missing(view: &mut View) {
    let seats = view.globals.seats;
    for (player, seat) in (0..).zip(seats.iter()) {
        if seat.get() && view.ships.iter().all(|ship| ship.player != player) {
            launch(view, player);
        }
    }
}

/// Gives the player a new ship.
pub fn launch(view: &mut View, player: u8) {
    let at = vec2(16.0 * f32::from(player), 12.0);
    let body = Body::new(at, 2.0, SHIP_HP).launched(-FRAC_PI_2, 0.0);
    _ = view.spawn_with(Ship { player, ..Ship::default() }, body);
}

/// Between waves, each ship regains a heart and a nova, and a player whose ship was lost returns.
pub fn refit(view: &mut View) {
    for (ship, body) in view.ships.actors_mut() {
        ship.novas = ship.novas.saturating_add(1).min(MAX_NOVAS);
        body.hp = body.hp.saturating_add(1).min(SHIP_HP);
    }
    launch_missing(view);
}

/// Every ship does as its player says.
pub fn fly(view: &mut View, radar: &Radar, inputs: &[Input]) {
    view.each::<Ship>(|me, rest| {
        let input = inputs.get(usize::from(me.player)).copied().unwrap_or_default();
        me.shield = me.shield.saturating_sub(1);
        me.reload = me.reload.saturating_sub(1);

        me.body.steer(input.steer.direction(), 0.65, 0.2);
        me.body.glide();
        me.body.confine();

        let aim = input.aim.direction();
        if aim != Vec2::ZERO && me.reload == 0 {
            me.reload = 13;
            me.body.angle = assisted_aim(radar, me.body.at, aim);
            for spread in barrels(me.gems) {
                shoot(rest, me.body.at, me.body.angle + spread);
            }
        }
        if input.nova.get() && me.novas > 0 {
            me.novas -= 1;
            me.shield = me.shield.max(30);
            rest.bullets.clear();
            for spoke in 0..48 {
                shoot(rest, me.body.at, TAU * spoke as f32 / 48.0);
            }
        }
    });
}

/// The angle to the nearest enemy within 45° of `aim`, so that four keys cover the whole field.
fn assisted_aim(radar: &Radar, from: Vec2, aim: Vec2) -> f32 {
    let enemy = radar.near.nearest(from, f32::INFINITY, |(kind, _), at| {
        let (offset, is_in_field) =
            (Vec2::from(at) - from, Vec2::from(at).abs().cmplt(FIELD).all());
        kind.is_enemy() && is_in_field && offset.dot(aim) >= offset.perp_dot(aim).abs()
    });
    angle_of(enemy.map_or(aim, |(_, at)| Vec2::from(at) - from))
}

/// The angles of a ship's shots, off its aim.
fn barrels(gems: u8) -> &'static [f32] {
    match gems {
        0..25 => &[0.0],
        25..75 => &[-0.06, 0.06],
        75.. => &[-0.16, 0.0, 0.16],
    }
}

fn shoot(view: &mut View, from: Vec2, angle: f32) {
    _ = view.spawn_with(Shot { fuse: Fuse(24) }, Body::new(from, 1.0, 1).launched(angle, 1.8));
}
