//! A runner's saves: those of `castwork-save`, with the tick and the `Rng` beside the cast.

use super::{Progress, Runner};
use crate::Sim;
use castwork_core::{HistoryError, Pinned};
use castwork_save::unpinned;
use std::any::Any;
use std::fmt;
use std::path::Path;

/// Why a runner could not be saved or loaded. The game is unchanged.
#[non_exhaustive]
pub enum SaveError {
    /// The game has no [`cast_state!`](crate::cast_state), or its cast is of another type.
    NotItsCast,
    /// The save holds a cast alone, with no tick or `Rng` to carry on from.
    NoRunner,
    /// The file could not be written, read or migrated.
    File(castwork_save::Error),
}

impl SaveError {
    /// Whether there is no such file, as on a game's first run.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::File(error) if error.is_not_found())
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotItsCast => f.write_str(
                "the game's state is not that cast: write `cast_state!` in its `impl Sim`",
            ),
            Self::NoRunner => f.write_str(
                "the save has no tick or random numbers: load it with `castwork_save` \
                 and give the cast to `Runner::new`",
            ),
            Self::File(error) => error.fmt(f),
        }
    }
}

/// The message, so that an `unwrap`, or a `?` in `main`, says what to do.
impl fmt::Debug for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(error) => fmt::Debug::fmt(error, f),
            _ => fmt::Display::fmt(self, f),
        }
    }
}

impl std::error::Error for SaveError {}

impl From<castwork_save::Error> for SaveError {
    fn from(error: castwork_save::Error) -> Self {
        Self::File(error)
    }
}

/// Saving a game that has [`cast_state!`](crate::cast_state). `C` is its `Cast`, which must be
/// pinned. The `castwork` tool reads these saves.
impl<S: Sim> Runner<S> {
    /// A save of the cast, the tick, the seed, the `Rng` and the departures.
    pub fn to_bytes<C: Pinned>(&self) -> Result<Vec<u8>, SaveError> {
        Ok(unpinned::to_bytes_with_runner(self.cast::<C>()?, &self.progress))
    }

    /// Saves to a file. A crash or a full disk leaves the previous file whole.
    pub fn write_file<C: Pinned>(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        Ok(castwork_save::write_atomic(path.as_ref(), &self.to_bytes::<C>()?)?)
    }

    /// Carries on from a save, through the game's [`migration`](Sim::migration). The game's fields
    /// outside the cast stay as they are, and a history starts again from the loaded tick.
    pub fn load_bytes<C: Pinned>(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        self.cast::<C>()?;
        let (loaded, progress) =
            unpinned::load_with_runner::<C, Progress>(&self.sim.migration(), bytes)?;
        let progress = progress.ok_or(SaveError::NoRunner)?;
        let cast = self.sim.dyn_cast_mut().ok_or(SaveError::NotItsCast)?;
        // Unlike a move, this keeps the cast's history and tells a renderer of the rewind.
        cast.arena_mut().clone_from(loaded.arena());
        self.resume(progress);
        Ok(())
    }

    /// [`load_bytes`](Self::load_bytes) from a file. [`SaveError::is_not_found`] tells whether
    /// there is no save yet.
    pub fn read_file<C: Pinned>(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        self.load_bytes::<C>(&castwork_save::read_bytes(path)?).map_err(|error| match error {
            SaveError::File(error) => error.in_file(path).into(),
            error => error,
        })
    }

    /// The state as a save that `castwork diff` reads, if it is a cast. It need not be pinned,
    /// since a snapshot is for the build that took it.
    pub fn snapshot(&self) -> Option<Vec<u8>> {
        Some(self.sim.dyn_cast()?.snapshot(&self.progress))
    }

    /// Carries on from `progress`, with a game that has just been replaced.
    pub(crate) fn resume(&mut self, progress: Progress) {
        self.progress = progress;
        self.effects.clear();
        self.checkpoints.start_again();
        // With no history there is nothing to start again, and one that fails is reported by the
        // game's next checkpoint.
        let _: Result<(), HistoryError> = self.checkpoint();
    }

    fn cast<C: Pinned>(&self) -> Result<&C, SaveError> {
        let cast = self.sim.dyn_cast().and_then(|cast| (cast as &dyn Any).downcast_ref());
        cast.ok_or(SaveError::NotItsCast)
    }
}
