//! What [`cast!`](crate::cast!) generates, for this declaration. It exists only in the docs.
//!
//! ```
//! use castwork::{Actor, Handle, cast, pin_stores, pod};
//!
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
//!
//! # fn main() -> Result<(), castwork::PoolFull> {
//! let mut cast = Cast::new();
//! let spinner = cast.spawn_with(Spinner { rate: 0.5 }, Body { x: 4.0, y: 0.0 })?;
//! let chaser = cast.spawn(Chaser { target: spinner.into(), ..Chaser::default() })?;
//! cast.get_mut(chaser).unwrap().speed = 0.25;
//! cast.globals_mut().points += 10;
//!
//! cast.each::<Chaser>(|me, rest| me.body.x += rest.body(me.target).unwrap().x * me.speed);
//! assert_eq!(cast.body(chaser), Some(&Body { x: 1.0, y: 0.0 }));
//!
//! assert!(cast.despawn(spinner));
//! assert!(cast.bodies().map(|(kind, _, _)| kind).eq([Kind::Chaser]));
//! # Ok(())
//! # }
//! ```
#![allow(missing_docs)]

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
