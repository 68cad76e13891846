//! What a player does in a tick.

use castwork::glam::{Vec2, vec2};
use castwork::{Bool, pod};

pod! {
    /// One of eight directions, or none.
    #[derive(Default, Eq)]
    pub struct Stick {
        /// -1 is left and 1 is right.
        pub x: i8,
        /// -1 is up and 1 is down.
        pub y: i8,
    }

    /// What a player does in a tick. It is all that a replay keeps and the network carries.
    #[derive(Default, Eq)]
    pub struct Input {
        /// Where to fly.
        pub steer: Stick,
        /// Where to fire.
        pub aim: Stick,
        /// Spends a nova.
        pub nova: Bool,
        /// Starts another game, once this one is over.
        pub restart: Bool,
    }
}

impl Stick {
    /// The direction nearest to a vector's.
    pub fn toward(direction: Vec2) -> Self {
        // 1.3 is about 0.5 / sin 22.5°, so each of the eight gets an equal share of the circle.
        let rounded = (direction.normalize_or_zero() * 1.3).round();
        Self { x: rounded.x as i8, y: rounded.y as i8 }
    }

    /// A unit vector or zero, whatever numbers another machine sent.
    pub fn direction(self) -> Vec2 {
        vec2(self.x.into(), self.y.into()).normalize_or_zero()
    }
}
