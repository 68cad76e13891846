//! The rules of a small arena game, which know nothing of the screen, the keyboard or the network.
//!
//! Read `cast.rs` first, which declares the whole state, and then `rules/mod.rs`, which is one tick.
#![forbid(unsafe_code)]
// With `clippy.toml`, this bans whatever could differ between machines.
#![warn(clippy::iter_over_hash_type)]

mod body;
mod bot;
mod cast;
mod input;
mod rules;

pub use body::{FIELD, angle_of, heading};
pub use bot::{bot, tireless_bot};
pub use cast::{
    Bobber, Body, Boid, Bullet, Cast, Chaser, Fuse, Gem, Kind, MAX_PLAYERS, Phase, Progress, Queen,
    Scene, Ship, Shot, Spark, Spinner, Turret, View, WAVE_BREAK,
};
pub use input::{Input, Stick};
pub use rules::{Game, SHIP_HP, Scored, WAVES, Wave};
