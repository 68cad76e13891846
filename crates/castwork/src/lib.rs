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
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | Run-time SIMD detection for the checksum. The crate is otherwise `no_std` with `alloc`. |
//! | `glam` | glam 0.34's vectors, quaternions and matrices as field types. |
//! | `serde` | `Serialize` for the budget. |
#![no_std]

#[cfg(target_endian = "big")]
compile_error!(
    "castwork hashes and saves its state as little-endian bytes, so it needs such a target"
);

extern crate alloc;

mod arena;
mod bits;
mod block;
mod budget;
mod cast;
mod encode;
#[cfg(doc)]
pub mod example;
mod handle;
mod history;
pub mod image;
mod macros;
mod name;
mod plain;
mod pool;
pub mod schema;

pub use arena::{Arena, ArenaError, Keys, Pool, Spare};
pub use block::CHECKSUM_VERSION;
pub use budget::{Budget, ByteSize, Section, Stats};
pub use cast::{ActorKind, AnyCast, Globals, Pinned, Target};
pub use encode::{Decode, DecodeError, Encode};
pub use handle::{Actor, Handle};
pub use history::{Checkpoint, History, HistoryError};
pub use image::{Change, ChangeKind, Diff, Nan};
pub use name::{ActorTag, GAME_BASE, GAME_NAMES, StoreName};
pub use plain::{Bool, List, ListFull, Plain, PodEnum, Stored};
pub use pool::{Iter, MAX_CAPACITY, Me, Policy, PoolFull, PoolMut, PoolRef};

/// What the macros expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::cast::{CastLayout, checks, direct, view};
    pub use crate::plain::{DefaultFor, Sealed};
    pub use crate::pool::{RawMut, each};
    pub use alloc::vec::Vec;
    pub use bytemuck::{Pod, Zeroable, bytes_of};
}
