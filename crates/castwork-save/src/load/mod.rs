//! Putting a checked save into today's cast: [`dating`] it, finding how its stores [`fit`], and then
//! [`fill`]ing an arena.

mod dating;
mod fill;
mod fit;
mod handles;
mod kinds;

pub(crate) use dating::place_of;
pub(crate) use fit::{Coverage, Game, Past, Prepared, prepare};

use crate::{Error, Migration, SaveFile, read_bytes};
use castwork_core::schema::Type;
use castwork_core::{AnyCast, Arena, Pinned};
use std::path::Path;

impl Migration {
    /// [`from_bytes`](crate::from_bytes), with this migration added to the cast's own.
    ///
    /// If the cast has no `migration:` line, its saves record no place in this list, and so are
    /// refused where their names could be read in two ways.
    pub fn load<C: Pinned>(&self, bytes: &[u8]) -> Result<C, Error> {
        Ok(load(bytes, self, None)?.cast)
    }

    /// [`read_file`](crate::read_file), as [`load`](Self::load) is to `from_bytes`.
    pub fn load_file<C: Pinned>(&self, path: impl AsRef<Path>) -> Result<C, Error> {
        self.load(&read_bytes(&path)?).map_err(|error| error.in_file(path))
    }
}

pub(crate) struct Loaded<C> {
    pub cast: C,
    /// The value beside the cast, if the caller wants one and the save has one.
    pub extra: Option<Vec<u8>>,
    /// Whether a declaration changed anything.
    pub is_edited: bool,
    pub coverage: Coverage,
}

pub(crate) fn load<C: AnyCast>(
    bytes: &[u8],
    added: &Migration,
    extra: Option<&'static Type>,
) -> Result<Loaded<C>, Error> {
    let own = Migration::of(C::SCHEMA).map(|own| added.added_to(own)).transpose()?;
    let migration = own.as_ref().unwrap_or(added);
    load_into(bytes, &Game { cast: C::SCHEMA, migration, extra }, C::default, C::arena_mut)
}

/// Loads into what `empty` makes, which holds an arena.
pub(crate) fn load_into<C>(
    bytes: &[u8],
    game: &Game<'_>,
    empty: impl Fn() -> C,
    arena_of: impl Fn(&mut C) -> &mut Arena,
) -> Result<Loaded<C>, Error> {
    game.migration.check(game.cast)?;
    let file = SaveFile::parse_expecting(bytes, Some(game.cast))?;
    let build = |mut prepared: Prepared<'_>| {
        let coverage = prepared.coverage();
        let (mut cast, is_edited) = (empty(), !prepared.turns.is_empty());
        let extra = fill::fill(arena_of(&mut cast), game.cast, prepared)?;
        Ok(Loaded { cast, extra, is_edited, coverage })
    };
    match place_of(&file, game)? {
        Some(done) => build(prepare(file, game, Past::Dated(done))?),
        None => dating::only_reading(&file, game, build, |cast| arena_of(cast).checksum()),
    }
}
