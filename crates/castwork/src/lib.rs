//! An arena-backed actor runtime for games.
//!
//! Declare each actor kind once, in [`cast!`]. The whole game is then one fixed block of plain
//! bytes, so its [`Budget`], checksum, [`History`] and [`Diff`] need no registration and cost only
//! what changed. Behaviour is the game's own loops over the cast's view: there is no scheduler.
//!
//! ```
//! use castwork::{History, cast};
//!
//! cast! {
//!     spinners: Spinner [8] { angle: f32, rate: f32 }
//! }
//!
//! let mut cast = Cast::new();
//! let spinner = cast.spawn(Spinner { angle: 0.0, rate: 0.5 })?;
//! let start = cast.keep_history(History::rollback(8))?;
//!
//! for spinner in cast.view().spinners.iter_mut() {
//!     spinner.angle += spinner.rate;
//! }
//! assert_eq!(cast.get(spinner).unwrap().angle, 0.5);
//!
//! cast.restore(start)?;
//! assert_eq!(cast.get(spinner).unwrap().angle, 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`example`] shows everything that `cast!` generates.
//!
//! With its default features this crate is the core alone, which has no proc macro and does no I/O.
//! Each other part is a feature, and a module of the same name.
//!
//! | Feature | Adds |
//! |---|---|
//! | `save` | Save files that survive edits to the game. |
//! | `sim` | Deterministic rules: a runner, the sync test and replays. It includes `save`. |
//! | `net` | Lockstep and rollback matches. It includes `sim`. |
//! | `turns` | A turn engine with preview and undo. It works without `std`. |
//! | `rules` | Battle rules as data. |
//! | `glam` | glam 0.34 as `castwork::glam`: field types whose maths is the same on every platform. |
//! | `rand_core` | [`Rng`] as a generator for the `rand` crates. |
//! | `serde` | `Serialize` for the budget. |
//! | `std` (default) | Run-time SIMD detection for the checksum. Without it the core needs only `alloc`. |
#![no_std]
#![forbid(unsafe_code)]

#[cfg(doc)]
pub mod example;

#[doc(inline)]
pub use castwork_core::*;
#[cfg(feature = "net")]
#[doc(inline)]
pub use castwork_net as net;
#[cfg(feature = "rules")]
#[doc(inline)]
pub use castwork_rules as rules;
#[cfg(feature = "save")]
#[doc(inline)]
pub use castwork_save as save;
#[doc(inline)]
pub use castwork_scene as scene;
#[cfg(feature = "sim")]
#[doc(inline)]
pub use castwork_sim as sim;
#[cfg(feature = "turns")]
#[doc(inline)]
pub use castwork_turns as turns;
