//! What [`cast!`](crate::cast!) generates, for this declaration. It exists only in the docs.
//!
//! ```text
//! pod! {
//!     pub struct Body { pub x: f32, pub y: f32 }
//!     pub struct Score { pub points: u32 }
//! }
//! cast! {
//!     body: Body;
//!     globals: Score;
//!     spinners: Spinner [8] { rate: f32 }
//!     chasers: Chaser [4] { target: Handle<Actor>, speed: f32 = 1.0 }
//! }
//! pin_stores! { Spinner = 0, Chaser = 1 }
//! ```
#![allow(missing_docs, unsafe_code)]

use crate::{Actor, Handle};

crate::pod! {
    pub struct Body { pub x: f32, pub y: f32 }
    pub struct Score { pub points: u32 }
}
crate::cast! {
    body: Body;
    globals: Score;
    spinners: Spinner [8] { rate: f32 }
    chasers: Chaser [4] { target: Handle<Actor>, speed: f32 = 1.0 }
}
crate::pin_stores! { Spinner = 0, Chaser = 1 }
