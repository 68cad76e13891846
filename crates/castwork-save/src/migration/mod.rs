//! What a game declares about its past, and how saved values become today's.

mod conversion;
mod matching;
mod plan;

pub(crate) use plan::Plan;

use crate::{Error, ErrorKind};
use castwork_core::schema::{Shape, Type};
use castwork_core::{Plain, Pool, StoreName};
use conversion::Conversion;

/// The changes to a game that loading cannot work out alone: renames, drops and conversions.
///
/// Keep one migration for all of a game's versions, and add to its end. Each declaration applies,
/// in order, only to the saves that need it. Types are named as they are today, and a declaration
/// holds wherever its type is stored.
///
/// ```
/// mod old {
///     castwork::cast! { chasers: Chaser [8] { speed: f32, hp: u32, mood: u32 } }
///     castwork::pin_stores! { Chaser = 0 }
/// }
/// castwork::cast! { chasers: Chaser [8] { pace: f32, hp: f32 } }
/// castwork::pin_stores! { Chaser = 0 }
///
/// let mut game = old::Cast::new();
/// game.spawn(old::Chaser { speed: 2.0, hp: 50, mood: 1 })?;
///
/// let migration = castwork::save::Migration::new()
///     .rename::<Chaser>("speed", "pace")
///     .drop::<Chaser>("mood")
///     .convert::<Chaser, u32, f32>("hp", |hp| hp as f32 / 100.0);
/// let game: Cast = migration.load(&castwork::save::to_bytes(&game))?;
/// assert_eq!(game.pool::<Chaser>().iter().next(), Some(&Chaser { pace: 2.0, hp: 0.5 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Migration {
    /// Each with the type that it edits.
    edits: Vec<(&'static Type, Edit)>,
    wholes: Vec<Conversion>,
    pub(crate) pools: Vec<(StoreName, &'static Type)>,
    pub(crate) sizes: Vec<(StoreName, usize)>,
    pub(crate) dropped: Vec<StoreName>,
}

#[derive(Clone, Debug)]
enum Edit {
    Rename { old: &'static str, new: &'static str },
    Drop(&'static str),
    Convert(&'static str, Conversion),
}

impl Migration {
    /// Declares nothing, and so loads what [`from_bytes`](crate::from_bytes) does.
    pub fn new() -> Self {
        Self::default()
    }

    /// A field of the struct `T` was renamed. With `Stored<E>` as `T`, a variant was renamed, or
    /// was removed in favour of another.
    pub fn rename<T: Plain>(mut self, old: &'static str, new: &'static str) -> Self {
        self.edits.push((T::TYPE, Edit::Rename { old, new }));
        self
    }

    /// A field of `T` was removed, and its saved values can go.
    pub fn drop<T: Plain>(mut self, field: &'static str) -> Self {
        self.edits.push((T::TYPE, Edit::Drop(field)));
        self
    }

    /// A field of `T` changed type from `Old` to `New`.
    ///
    /// `convert` runs on saves in which the field is an `Old`, or an earlier type that loads as one.
    /// A saved type that could as well be a later one is refused, until it has a conversion too.
    pub fn convert<T: Plain, Old: Plain, New: Plain>(
        mut self,
        field: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.edits.push((T::TYPE, Edit::Convert(field, Conversion::new(convert))));
        self
    }

    /// Like [`convert`](Self::convert) for a whole type, wherever it is stored: for fields that were
    /// split, merged or given another meaning. Declare `Old` with `pod!`, under any name.
    pub fn convert_whole<Old: Plain, New: Plain>(
        mut self,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.wholes.push(Conversion::new(convert));
        self
    }

    /// Loads without a store and all that it holds: a retired kind, one of the game's own pools or
    /// carves, or [`StoreName::RUNNER`]. Handles into it are dead. A kind in use is never dropped.
    pub fn drop_store(mut self, name: StoreName) -> Self {
        self.dropped.push(name);
        self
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

    /// Refuses a declaration that could never apply, on every load: a slip should not wait to show
    /// until a player brings the one save that needs it.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let edits = (0..self.edits.len()).map(|index| self.check_edit(index));
        let mut checks = edits.chain(self.wholes.iter().map(Conversion::check));
        checks
            .try_for_each(|check| check.map_err(|problem| ErrorKind::BadMigration(problem).into()))
    }

    fn check_edit(&self, index: usize) -> Result<(), String> {
        let (ty, edit) = &self.edits[index];
        let name = match edit {
            Edit::Drop(_) => return Ok(()),
            Edit::Rename { new, .. } => new,
            Edit::Convert(field, conversion) => conversion.check().map(|()| field)?,
        };
        let goes_later = edits_of(&self.edits[index + 1..], ty)
            .any(|edit| matches!(edit, Edit::Rename { old, .. } | Edit::Drop(old) if old == name));
        if declares(ty, name) || goes_later {
            return Ok(());
        }
        Err(format!("`{ty}` has no `{name}`, and no later `rename` or `drop` says where it went"))
    }
}

fn edits_of<'a>(edits: &'a [(&Type, Edit)], ty: &'a Type) -> impl Iterator<Item = &'a Edit> {
    edits.iter().filter(move |(edited, _)| same_type(edited, ty)).map(|(_, edit)| edit)
}

/// One type's constant can lie at several addresses, so this compares what it holds.
fn same_type(a: &Type, b: &Type) -> bool {
    a.name == b.name && a.same_shape(b)
}

/// Whether a type has a field or a variant of this name.
fn declares(ty: &Type, name: &str) -> bool {
    match &ty.shape {
        Shape::Struct(fields) => fields.iter().any(|field| field.name == name),
        Shape::Enum(variants) => variants.iter().any(|variant| variant == name),
        _ => false,
    }
}
