//! Points, and the gems that enemies leave.

use crate::{Body, Fuse, Gem, Kind, View};
use castwork::glam::Vec2;
use castwork::pod;
use castwork::sim::Effects;

pod! {
    /// An effect: something for the screen to show, which the rules never read back.
    pub struct Scored {
        /// Where the points were won.
        pub at: Vec2,
        /// How many.
        pub points: u32,
    }
}

/// A ship draws in the gems that are nearer than this.
const MAGNET: f32 = 16.0;
const MAX_GEMS: u8 = 99;

/// Pays for an enemy that a ship has shot down, and leaves a gem where it was.
pub fn reward(view: &mut View, kind: Kind, wreck: &Body, effects: &mut Effects) {
    score(view, kind.bounty().unwrap_or(0), wreck.at, effects);
    let mut body = Body::new(wreck.at, 1.5, 1);
    body.confine();
    _ = view.spawn_with(Gem { fuse: Fuse(420) }, body);
}

/// Every gem drifts to a ship that is near. Each is worth more than the last, until a ship is hit.
pub fn collect(view: &mut View, effects: &mut Effects) {
    view.each::<Gem>(|me, rest| {
        let mut ships = rest.ships.actors_mut();
        match ships.find(|(_, body)| body.at.distance(me.body.at) < MAGNET) {
            Some((ship, body)) if body.touches(&me.body) => {
                ship.gems = ship.gems.saturating_add(1).min(MAX_GEMS);
                let points = u32::from(ship.gems);
                score(rest, points, me.body.at, effects);
                me.despawn();
            }
            Some((_, body)) => {
                me.body.steer(body.at - me.body.at, 1.2, 0.2);
                me.body.glide();
            }
            None => {}
        }
    });
}

fn score(view: &mut View, points: u32, at: Vec2, effects: &mut Effects) {
    view.globals.score = view.globals.score.saturating_add(points);
    effects.raise(Scored { at, points });
}
