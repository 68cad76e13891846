//! A state as its schema describes it, for tools that do not have the game's types.
//!
//! [`Arena::image`](crate::Arena::image) describes a running game, and a save file's reader builds
//! an [`Image`] over the file's bytes. Budgets and diffs work on either, and a [`Loader`] puts one
//! back into an arena. Games do not need this module.
//!
//! Whoever builds an image makes its sizes agree: the methods here may panic if they do not.

mod describe;
mod diff;
mod grid;
mod load;
mod nans;
mod value;

pub use grid::{GridImage, Run};
pub use load::Loader;
pub use value::{Reading, Step, Value};

pub use diff::{Change, ChangeKind, Diff};
pub use nans::Nan;

use crate::bits::word_of;
use crate::handle::first_place;
use crate::pool::{PoolLayout, Sizes, is_live};
use crate::schema::{Name, Shared, Type};
use crate::{Actor, Handle, Policy, Stats, StoreName};
use alloc::{string::ToString, vec::Vec};
use core::{fmt, ops::Range};

/// A whole state.
#[derive(Clone, Debug)]
pub struct Image<'a> {
    /// The arena's size.
    pub bytes: usize,
    /// The memory that change marks and the checksum take beside the arena.
    pub tracking_bytes: usize,
    /// The memory reserved for history beside the arena.
    pub history_bytes: usize,
    /// Every store, in the order that they lie: globals, grid, kinds, then the game's own, each carve
    /// followed by what it holds. Their names are distinct.
    pub stores: Vec<Store<'a>>,
}

/// One named part of a state.
#[derive(Clone, Debug)]
pub enum Store<'a> {
    /// Something that there is one of.
    Value(ValueImage<'a>),
    /// A kind's pool, or one of the game's own.
    Pool(PoolImage<'a>),
    /// A sub-arena.
    Carve(CarveImage),
    /// The grid.
    Grid(GridImage<'a>),
}

/// The globals, or a value kept beside the arena such as a save's extra value.
#[derive(Clone, Debug)]
pub struct ValueImage<'a> {
    /// One of the library's names.
    pub name: StoreName,
    /// The value's type.
    pub ty: Shared<Type>,
    /// The value.
    pub value: &'a [u8],
    /// What it takes of the arena: 0 if it is kept beside it.
    pub bytes: usize,
}

/// A pool and its actors.
#[derive(Clone, Debug)]
pub struct PoolImage<'a> {
    /// Its name, label, capacity and counts.
    pub stats: Stats,
    /// Whether `cast!` declares it. If not, the game reserved it.
    pub is_kind: bool,
    /// The carve that holds it.
    pub carve: Option<StoreName>,
    /// What a spawn does when it is full.
    pub policy: Policy,
    /// An even number that all its generations are above: 0 unless a carve was reset before it was
    /// reserved.
    pub floor: u32,
    /// The type of a record.
    pub record: Shared<Type>,
    /// The type of a body.
    pub body: Shared<Type>,
    /// A little-endian `u32` for each slot that has ever been used: odd if the slot is live.
    pub generations: &'a [[u8; 4]],
    /// The live slots from oldest to newest under `EvictOldest`. Empty under `Reject`.
    pub by_age: Vec<u32>,
    /// Whether `records` and `bodies` leave out the dead slots.
    pub packed: bool,
    /// The records, in order of slot.
    pub records: &'a [u8],
    /// The bodies, in order of slot.
    pub bodies: &'a [u8],
}

/// A sub-arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CarveImage {
    /// Its name.
    pub name: StoreName,
    /// The carve that holds it.
    pub carve: Option<StoreName>,
    /// The room in it.
    pub bytes: usize,
    /// An even number at or above every generation that its resets have removed.
    pub floor: u32,
}

/// A live actor of a [`PoolImage`].
#[derive(Clone, Copy, Debug)]
pub struct ActorImage<'a> {
    /// Its handle.
    pub handle: Handle<Actor>,
    /// Its record.
    pub record: Value<'a>,
    /// Its body, which has no size if the cast has none.
    pub body: Value<'a>,
}

/// A value or an actor, as diffs and reports name it: `Chaser 3v1`, or `globals`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    /// The store.
    pub store: StoreName,
    /// The kind's name, or what else the store is called.
    pub label: Name,
    /// The actor, unless the store itself is meant.
    pub actor: Option<Handle<Actor>>,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)?;
        self.actor.map_or(Ok(()), |actor| write!(f, " {actor}"))
    }
}

impl<'a> Image<'a> {
    /// Its pools, in order.
    pub fn pools(&self) -> impl Iterator<Item = &PoolImage<'a>> {
        self.stores.iter().filter_map(|store| match store {
            Store::Pool(pool) => Some(pool),
            _ => None,
        })
    }

    /// What would have to change to turn this state into `after`. Stores are matched by name, and
    /// so are fields, so the two may come from different versions of a game.
    pub fn diff(&self, after: &Image<'_>) -> Diff {
        let mut changes = Vec::new();
        self.diff_each(after, |change| changes.push(change));
        Diff { changes }
    }

    /// Like [`diff`](Self::diff), but hands over each change as it is found and keeps none.
    pub fn diff_each(&self, after: &Image<'_>, mut found: impl FnMut(Change)) {
        diff::diff(self, after, &mut found);
    }

    /// Every stored NaN.
    pub fn nans(&self) -> Vec<Nan> {
        nans::nans(self)
    }
}

impl Store<'_> {
    /// The store's name.
    pub fn name(&self) -> StoreName {
        match self {
            Self::Value(value) => value.name,
            Self::Pool(pool) => pool.stats.name,
            Self::Carve(carve) => carve.name,
            Self::Grid(_) => StoreName::GRID,
        }
    }

    fn subject(&self) -> Subject {
        let label = match self {
            Self::Value(_) | Self::Grid(_) => self.name().to_string().into(),
            Self::Pool(pool) if pool.is_kind => pool.stats.label.clone(),
            // Several of the game's own pools may hold one type.
            Self::Pool(pool) => alloc::format!("{} ({})", pool.stats.label, pool.stats.name).into(),
            Self::Carve(carve) => alloc::format!("carve {}", carve.name).into(),
        };
        Subject { store: self.name(), label, actor: None }
    }
}

impl ValueImage<'_> {
    /// The value with its type.
    pub fn value(&self) -> Value<'_> {
        Value { ty: &self.ty, bytes: self.value }
    }
}

impl PoolImage<'_> {
    /// Its live actors, in order of slot.
    pub fn actors(&self) -> impl Iterator<Item = ActorImage<'_>> {
        self.live_runs().flatten().enumerate().map(|(rank, slot)| {
            let index = if self.packed { rank } else { slot };
            let place = first_place(self.stats.name) + slot as u32;
            ActorImage {
                handle: Handle::new(place, u32::from_le_bytes(self.generations[slot])),
                record: Value::item(&self.record, self.records, index),
                body: Value::item(&self.body, self.bodies, index),
            }
        })
    }

    /// What it would take of the arena with another capacity.
    pub fn bytes_with(&self, capacity: usize) -> usize {
        let sizes = Sizes { record: self.record.size, body: self.body.size };
        let bytes = PoolLayout::new(self.stats.name, capacity, self.policy, sizes, 0).bytes();
        bytes.saturating_add(if self.is_kind { 0 } else { crate::arena::TAG_BYTES })
    }

    /// Its live slots as runs, in order, for copying many records at once. Runs may touch.
    #[inline]
    pub fn live_runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.generations.chunks(64).enumerate().flat_map(|(word, generations)| {
            let mut live = word_of(generations, |bytes| is_live(u32::from_le_bytes(bytes)));
            core::iter::from_fn(move || {
                let first = live & live.wrapping_neg();
                // Adding a run's first bit carries to just past its last.
                let past = live.wrapping_add(first);
                let run = first.trailing_zeros() as usize..past.trailing_zeros() as usize;
                live &= past;
                (first != 0).then_some(word * 64 + run.start..word * 64 + run.end)
            })
        })
    }
}
