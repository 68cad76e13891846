//! Save files for castwork games that survive edits to the game.
//!
//! A save carries the schema that it was written with, and values follow their names. So a later
//! version of the game loads it after fields are reordered, added or widened, and a [`Migration`]
//! declares whatever would otherwise lose or invent data.
//!
//! ```
//! mod old {
//!     castwork::cast! { chasers: Chaser [8] { speed: f32, hp: u16, mood: u16 } }
//!     castwork::pin_stores! { Chaser = 0 }
//! }
//! castwork::cast! { chasers: Chaser [64] { mood: u32, hp: u32, speed: f32, armour: u32 = 5 } }
//! castwork::pin_stores! { Chaser = 0 }
//!
//! let mut game = old::Cast::new();
//! game.spawn(old::Chaser { speed: 2.0, hp: 90, mood: 1 })?;
//! let save = castwork::save::to_bytes(&game);
//!
//! let game: Cast = castwork::save::from_bytes(&save)?;
//! let chaser = game.pool::<Chaser>().iter().next();
//! assert_eq!(chaser, Some(&Chaser { mood: 1, hp: 90, speed: 2.0, armour: 5 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A file is untrusted: every invariant is checked before use, and loading takes no more memory than
//! the cast, the file and its schema.
#![forbid(unsafe_code)]

mod disk;
mod error;
mod format;
mod load;
mod lock;
mod migration;
#[cfg(test)]
mod model;
#[doc(hidden)]
pub mod unpinned;

pub use disk::{read_bytes, write_atomic};
pub use error::{Error, ErrorKind};
pub use format::SaveFile;
pub use lock::check_lock;
pub use migration::Migration;

use castwork_core::{Pinned, image::Image, schema::CastSchema};
use std::path::Path;

/// The version of the format that this release writes. It reads every earlier one too.
pub const FORMAT_VERSION: u32 = 2;

/// Saves the whole state: globals, actors, the game's own pools and the budget's figures, but no
/// history. The size follows the population and the slots ever used.
///
/// # Panics
/// If the game's types pass a limit of the format, so that no save of it could load: 32 levels of
/// nesting, 255 bytes in a name, 1 MiB of schema, or thousands of values of no size in one type.
pub fn to_bytes<C: Pinned>(cast: &C) -> Vec<u8> {
    write(C::SCHEMA, cast.arena().image())
}

fn write(cast: &CastSchema, image: Image<'_>) -> Vec<u8> {
    let marks: Vec<_> = Migration::of(cast).iter().flat_map(Migration::marks).collect();
    format::write(cast, &marks, image)
}

/// Loads a save as a new cast, through its [`Migration`]. If the cast's declaration is unchanged, it has the saved one's
/// checksum, handles, order and future handles.
///
/// It fails if the file is damaged, or if loading would lose or invent data. The error then says
/// what to declare in a [`Migration`].
pub fn from_bytes<C: Pinned>(bytes: &[u8]) -> Result<C, Error> {
    Migration::new().load(bytes)
}

/// Saves to a file through [`write_atomic`], so a crash or a full disk leaves the previous save whole.
///
/// # Panics
/// As [`to_bytes`] does, before the file is touched.
pub fn write_file<C: Pinned>(path: impl AsRef<Path>, cast: &C) -> Result<(), Error> {
    write_atomic(path, &to_bytes(cast))
}

/// Loads a file as [`from_bytes`] does. [`Error::is_not_found`] tells whether there is no save yet.
///
/// ```no_run
/// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
/// # castwork::pin_stores! { Orc = 0 }
/// let cast = match castwork::save::read_file("game.save") {
///     Err(error) if error.is_not_found() => Cast::new(),
///     loaded => loaded?,
/// };
/// castwork::save::write_file("game.save", &cast)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_file<C: Pinned>(path: impl AsRef<Path>) -> Result<C, Error> {
    Migration::new().load_file(path)
}
