//! Looking around the field.

use crate::{Body, Cast, Kind, Scene, View, heading};
use castwork::glam::Vec2;
use castwork::scene::Near;
use castwork::sim::{Rng, math};
use castwork::{Actor, Handle};
use std::f32::consts::TAU;

/// Nothing dangerous moves further than this in a tick.
const TOP_SPEED: f32 = 1.0;

/// Where the dangers were when the tick began. It is not state: each tick rebuilds it.
#[derive(Clone, Debug)]
pub struct Radar {
    pub near: Near<2, (Kind, Handle<Actor>)>,
    /// The largest radius among them.
    pub reach: f32,
}

impl Radar {
    pub fn new() -> Self {
        Self { near: Near::new(Cast::CAPACITY, 1.0), reach: 0.0 }
    }

    pub fn sweep(&mut self, view: &View) {
        self.reach = 0.0;
        let dangers = view.bodies().filter(|(kind, ..)| kind.is_dangerous());
        self.near.rebuild(dangers.map(|(kind, actor, body)| {
            self.reach = math::max(self.reach, body.radius);
            ((kind, actor), body.at)
        }));
    }

    /// An actor of a wanted kind that `body` touches.
    pub fn touching(
        &self,
        view: &View,
        body: &Body,
        wanted: fn(Kind) -> bool,
    ) -> Option<Handle<Actor>> {
        let close = self.near.within(body.at, body.radius + self.reach + TOP_SPEED);
        let mut close = close.filter_map(|((kind, actor), _)| wanted(kind).then_some(actor));
        close.find(|&actor| view.body(actor).is_some_and(|other| other.touches(body)))
    }

    /// Something for an enemy to go after: a ship in the game, and a spinner in the crowd.
    pub fn prey(&self, view: &View, from: Vec2, rng: &mut Rng) -> Handle<Actor> {
        let found = if view.globals.scene == Scene::Waves {
            let index = rng.range(0..view.ships.len().max(1));
            view.ships.iter().with_handles().nth(index).map(|(ship, _)| ship.into())
        } else {
            let somewhere = from + heading(rng.range_f32(0.0..TAU)) * 20.0;
            self.near.nearest(somewhere, 4.0, |(kind, _), _| kind == Kind::Spinner).map(|it| it.0.1)
        };
        found.unwrap_or(Handle::NONE)
    }
}

/// The body that is closest to a point.
pub fn nearest<'a>(point: Vec2, bodies: impl Iterator<Item = &'a Body>) -> Option<&'a Body> {
    bodies.min_by(|a, b| a.at.distance_squared(point).total_cmp(&b.at.distance_squared(point)))
}
