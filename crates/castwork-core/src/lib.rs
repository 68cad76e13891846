//! The core of castwork: arenas, pools, [`cast!`], histories and checksums, `no_std` with `alloc`.
//!
//! Games depend on the `castwork` crate, which re-exports all of this and describes the features.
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
mod grid;
mod handle;
mod history;
pub mod image;
mod layout;
mod macros;
pub mod math;
mod name;
mod plain;
mod policy;
mod pool;
mod rng;
pub mod schema;
mod stats;

pub use arena::{Arena, ArenaError, Keys, Pool, Spare, Timeline};
pub use block::CHECKSUM_VERSION;
pub use budget::{Budget, ByteSize, Section};
pub use cast::{ActorKind, AnyCast, Globals, Pinned, Target};
pub use encode::{Decode, DecodeError, Encode};
#[cfg(feature = "glam")]
pub use glam;
pub use grid::{Grid, GridMut};
pub use handle::{Actor, Handle};
pub use history::{Checkpoint, History, HistoryError};
pub use image::{Change, ChangeKind, Diff, Nan};
pub use name::{ActorTag, GAME_BASE, GAME_NAMES, StoreName};
pub use plain::{Bool, List, ListFull, Plain, PodEnum, Storable, Stored, Text, TextError};
pub use policy::Policy;
pub use pool::{Iter, MAX_CAPACITY, Me, PoolFull, PoolMut, PoolRef};
pub use rng::Rng;
pub use stats::Stats;

/// What the macros expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::cast::checks::{check_cast, check_padding, check_pins, list_header};
    pub use crate::cast::{IsMigration, direct, parts, view};
    pub use crate::layout::CastLayout;
    pub use crate::plain::{DefaultFor, Sealed, variants};
    pub use crate::pool::{RawMut, each};
    pub use alloc::vec::Vec;
    pub use bytemuck::{Pod, Zeroable, bytes_of};
}
