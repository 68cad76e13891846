//! Looking around the field. Each search walks every body, so only a few actors a tick do one.

use crate::{Bobber, Body, Cast, Kind, Scene, Ship, Spinner, View};
use castwork::glam::Vec2;
use castwork::sim::Rng;
use castwork::{Actor, ActorKind, Handle};

/// The first actor of a wanted kind that `body` touches.
pub fn touching(view: &View, body: &Body, wanted: fn(Kind) -> bool) -> Option<Handle<Actor>> {
    let found = view.bodies().find(|&(kind, _, other)| other.touches(body) && wanted(kind));
    found.map(|(_, actor, _)| actor)
}

/// The body that is closest to a point.
pub fn nearest<'a>(point: Vec2, bodies: impl Iterator<Item = &'a Body>) -> Option<&'a Body> {
    bodies.min_by(|a, b| a.at.distance_squared(point).total_cmp(&b.at.distance_squared(point)))
}

/// The ship that is closest to a point.
pub fn nearest_ship<'a>(view: &'a View, point: Vec2) -> Option<&'a Body> {
    nearest(point, view.ships.actors().map(|(_, body)| body))
}

/// Something for an enemy to go after: a ship in the game, and a spinner or bobber in the crowd.
pub fn prey(view: &View, rng: &mut Rng) -> Handle<Actor> {
    match view.globals.scene.get() {
        Scene::Waves => any::<Ship>(view, rng),
        Scene::Crowd if rng.chance(0.5) => any::<Spinner>(view, rng),
        Scene::Crowd => any::<Bobber>(view, rng),
    }
}

/// A random actor of one kind, or `Handle::NONE` if there is none.
fn any<K: ActorKind<Cast = Cast>>(view: &View, rng: &mut Rng) -> Handle<Actor> {
    let pool = view.pool::<K>();
    let index = rng.range(0..pool.len().max(1));
    pool.iter().with_handles().nth(index).map_or(Handle::NONE, |(handle, _)| handle.into())
}
