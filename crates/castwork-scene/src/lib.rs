//! Neighbours and parents for the actors of a castwork game.
//!
//! [`Near`] finds actors by position, and [`Tree`] by parent. Each is rebuilt from the cast when it is
//! needed, so checkpoints, saves and replays know nothing of it.
#![no_std]

extern crate alloc;

mod near;
mod parents;

pub use near::Near;
pub use parents::{AttachError, Family, Parent, Tree};
