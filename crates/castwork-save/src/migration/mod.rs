//! What a game declares about its past, and how saved values become today's.
//!
//! Declarations name today's types, so [`sites`] walks them backwards from today to find where each
//! one applied. [`editing`] then applies them forwards to a [`tree`] of the saved types, and
//! [`matching`] turns what results into a [`plan`] that moves the bytes.

mod check;
mod declaration;
mod doubts;
mod editing;
mod matching;
mod plan;
mod sites;
mod stores;
mod tree;

pub(crate) use declaration::{
    Conversion, Declaration, Edit, in_code, is_declared, name_mark, names_of_kind,
};
pub(crate) use plan::Plan;
pub(crate) use stores::{Column, Columns, SavedStore, could_follow, plan_stores};

use crate::{Error, ErrorKind};
use castwork_core::schema::{CastSchema, Type};
use castwork_core::{Plain, Pool, StoreName};

/// The changes to a game that loading cannot work out alone: renames, drops and conversions.
///
/// It is one list for all of a game's versions, which the cast's `migration:` line names. A save
/// records how long the list was, and loading applies the later declarations, in order. So only
/// ever add to its end. Types are named as they are today, and a declaration holds wherever its type
/// is stored.
///
/// ```
/// use castwork::save::{self, Migration};
///
/// mod old {
///     castwork::cast! { chasers: Chaser [8] { speed: f32, hp: u32, mood: u32 } }
///     castwork::pin_stores! { Chaser = 0 }
/// }
/// castwork::cast! {
///     migration: migration;
///     chasers: Chaser [8] { pace: f32, hp: f32 }
/// }
/// castwork::pin_stores! { Chaser = 0 }
///
/// fn migration() -> Migration {
///     Migration::new()
///         .rename::<Chaser>("speed", "pace")
///         .drop::<Chaser>("mood")
///         .convert::<Chaser, u32, f32>("hp", |hp| hp as f32 / 100.0)
/// }
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let mut game = old::Cast::new();
/// game.spawn(old::Chaser { speed: 2.0, hp: 50, mood: 1 })?;
///
/// let game: Cast = save::from_bytes(&save::to_bytes(&game))?;
/// assert_eq!(game.pool::<Chaser>().iter().next(), Some(&Chaser { pace: 2.0, hp: 0.5 }));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Migration {
    pub(crate) list: Vec<Declaration>,
    // The rest describes the game as it is today, and so has no place in the list.
    pub(crate) pools: Vec<(StoreName, &'static Type)>,
    pub(crate) sizes: Vec<(StoreName, usize)>,
    pub(crate) drops_runner: bool,
    pub(crate) dates: Vec<(u64, usize)>,
}

impl castwork_core::__private::IsMigration for Migration {}

impl Migration {
    /// Declares nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// A field of the struct `T` was renamed or moved. With `Stored<E>` as `T`, a variant was
    /// renamed, or was removed in favour of another.
    ///
    /// Each name may be a path: `"stats.hp"` inside a struct, `"Flee.until"` inside a variant and,
    /// if `T` is a kind, `"body.hp"` or `"globals.gold"`. A kind's own field that is called `body`
    /// is reached as `"self.body.hp"`.
    pub fn rename<T: Plain>(self, old: &'static str, new: &'static str) -> Self {
        self.declare(Declaration::Edit(T::TYPE, old, Edit::Rename(new)))
    }

    /// A field of `T` was removed, and its saved values can go.
    pub fn drop<T: Plain>(self, field: &'static str) -> Self {
        self.declare(Declaration::Edit(T::TYPE, field, Edit::Drop))
    }

    /// A field of `T` changed type from `Old` to `New`, or kept its type and changed its meaning.
    /// A still earlier type is first loaded as an `Old`.
    pub fn convert<T: Plain, Old: Plain, New: Plain>(
        self,
        field: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.declare(Declaration::Edit(T::TYPE, field, Edit::Convert(Conversion::new(convert))))
    }

    /// Like [`convert`](Self::convert) for a whole type, wherever it is stored: for fields that were
    /// split or merged. Declare `Old` with `pod!`, under any name.
    pub fn convert_whole<Old: Plain, New: Plain>(
        self,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.convert::<New, Old, New>("", convert)
    }

    /// A kind took another name. It needs declaring only if another kind that saves already have
    /// then took the old one, which otherwise looks like a change of order.
    pub fn rename_kind(self, old: &'static str, new: &'static str) -> Self {
        self.declare(Declaration::RenameKind(old, new))
    }

    /// A store was removed with all that it held: a kind, the grid, one of the game's own pools or carves, or
    /// [`StoreName::RUNNER`]. Handles into it are dead, and its number is free to use again.
    pub fn drop_store(mut self, name: StoreName) -> Self {
        if name == StoreName::RUNNER {
            return Self { drops_runner: true, ..self };
        }
        self.pools.retain(|&(pool, _)| pool != name);
        self.sizes.retain(|&(store, _)| store != name);
        self.declare(Declaration::DropStore(name))
    }

    /// A pool or the grid has shrunk, and the saved actors or cells that no longer fit can go.
    pub fn drop_overflow(self, store: StoreName) -> Self {
        self.declare(Declaration::DropOverflow(store))
    }

    /// One of the game's own pools now holds `T`, so its records migrate as a kind's do. Without
    /// this, it loads with the type that it was saved with.
    pub fn pool<T: Plain>(mut self, pool: Pool<T>) -> Self {
        self.pools.push((pool.name(), T::TYPE));
        self
    }

    /// One of the game's own pools now has this many slots, or a carve this many bytes.
    pub fn resize(mut self, name: StoreName, size: usize) -> Self {
        self.sizes.push((name, size));
        self
    }

    /// Saves that record no declarations and have this schema were written when the list had this
    /// many. The error for a save that can be read in two ways gives the lines to choose from.
    pub fn date(mut self, schema: u64, declarations: usize) -> Self {
        self.dates.push((schema, declarations));
        self
    }

    fn declare(mut self, declaration: Declaration) -> Self {
        self.list.push(declaration);
        self
    }

    /// What the cast's `migration:` line names.
    pub(crate) fn of(cast: &CastSchema) -> Option<Self> {
        let made = cast.migration?().downcast();
        Some(*made.expect("no other type is allowed in a `migration:` line"))
    }

    /// The cast's own migration, with what this one says about today.
    pub(crate) fn added_to(&self, mut own: Self) -> Result<Self, Error> {
        if !self.list.is_empty() && !self.marks().eq(own.marks()) {
            let problem = "the cast has a `migration:` line, so declare edits in that list";
            return Err(ErrorKind::BadMigration(problem.into()).into());
        }
        own.pools.extend(&self.pools);
        own.sizes.extend(&self.sizes);
        own.dates.extend(&self.dates);
        own.drops_runner |= self.drops_runner;
        Ok(own)
    }

    /// What a save records of the list.
    pub(crate) fn marks(&self) -> impl ExactSizeIterator<Item = u64> {
        self.list.iter().map(Declaration::mark)
    }
}

/// The last thing that a migration says about a store or a schema.
pub(crate) fn last<K: PartialEq, V: Copy>(said: &[(K, V)], key: K) -> Option<V> {
    said.iter().rfind(|(about, _)| *about == key).map(|&(_, value)| value)
}
