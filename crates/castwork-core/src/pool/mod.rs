//! Pools: fixed numbers of slots whose records never move.
//!
//! `layout` says where a pool's columns lie, `raw` and `slots` do the work on bytes, compiled once
//! for all kinds, and `PoolRef` and `PoolMut` are thin typed wrappers.
//!
//! A release build inlines that work, so that a kind's constant sizes and offsets fold into it. A
//! debug build calls the larger pieces instead, which a game that optimises only its dependencies
//! then gets at full speed.

mod ages;
mod columns;
mod each;
mod iter;
mod layout;
mod load;
mod marking;
mod parts;
mod pool_mut;
mod pool_ref;
mod raw;
mod slots;

pub use each::{Me, each};
pub use iter::Iter;
pub use layout::PoolLayout;
pub use pool_mut::PoolMut;
pub use pool_ref::PoolRef;
pub use raw::RawMut;

pub(crate) use columns::{typed, typed_mut};
pub(crate) use layout::{LAST_GENERATION, Sizes, after, is_live};
pub(crate) use raw::{Counters, RawRef};

use crate::StoreName;
use core::fmt;

/// The most slots that a pool can have.
pub const MAX_CAPACITY: usize = 2_000_000;

/// A spawn found no free slot. Only the pool's `rejected` count has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolFull {
    /// The pool's name.
    pub name: StoreName,
    /// The name of the type that it holds.
    pub label: &'static str,
    /// How many slots it has.
    pub capacity: usize,
}

impl fmt::Display for PoolFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, label, capacity } = self;
        write!(f, "the `{label}` pool ({name}) is full: raise its capacity of {capacity}")
    }
}

impl core::error::Error for PoolFull {}
