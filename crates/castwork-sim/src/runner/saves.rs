//! A runner's saves: those of `castwork-save`, with the tick and the `Rng` beside the cast.

use super::{Progress, Runner};
use crate::Sim;
use crate::sim::is_cast;
use castwork_core::AnyCast;
use castwork_save::{Error, unpinned};
use std::path::Path;

/// Why a runner could not be saved or loaded. The game is unchanged.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The save holds a cast alone, with no tick or `Rng` to carry on from.
    #[error(
        "the save has no tick or random numbers: load it with `castwork::save` and give the cast \
         to `Runner::new`"
    )]
    NoRunner,
    /// The file could not be written, read or migrated.
    #[error("{0}")]
    File(#[from] Error),
}

impl SaveError {
    /// Whether there is no such file, as on a game's first run.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::File(error) if error.is_not_found())
    }
}

/// The message, with a line for each thing that a migration must declare.
impl std::fmt::Debug for SaveError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File(error) => error.fmt(f),
            _ => write!(f, "{self}"),
        }
    }
}

/// Saving a game that has [`cast_state!`](crate::cast_state) and `pin_stores!`. For any other, a
/// program that calls these fails to build. The `castwork` tool reads these saves.
///
/// ```compile_fail,E0080
/// # use castwork::sim::{Rng, Runner, Sim, cast_state};
/// castwork::cast! { coins: Coin [64] {} } // With no pins.
/// # impl Sim for Cast {
/// #     type Input = ();
/// #     cast_state!();
/// #     fn step(&mut self, _: &[()], _: &mut Rng) { let _ = self.spawn(Coin {}); }
/// # }
/// Runner::new(Cast::new(), 7).to_bytes();
/// ```
impl<S: Sim> Runner<S> {
    /// A save of the cast, the tick, the seed, the `Rng` and the departures.
    ///
    /// ```
    /// # use castwork::sim::{Rng, Runner, Sim, cast_state};
    /// # castwork::cast! { coins: Coin [64] {} }
    /// # castwork::pin_stores! { Coin = 0 }
    /// # impl Sim for Cast {
    /// #     type Input = ();
    /// #     cast_state!();
    /// #     fn step(&mut self, _: &[()], _: &mut Rng) { let _ = self.spawn(Coin {}); }
    /// # }
    /// let mut runner = Runner::new(Cast::new(), 7);
    /// runner.step(&[()]);
    ///
    /// let mut loaded = Runner::new(Cast::new(), 0);
    /// loaded.load_bytes(&runner.to_bytes())?;
    /// assert_eq!((loaded.tick(), loaded.checksum()), (1, runner.checksum()));
    /// # Ok::<(), castwork::sim::SaveError>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        unpinned::to_bytes(pinned(self.sim.__cast()).arena(), &self.progress)
    }

    /// Saves to a file. A crash or a full disk leaves the previous file whole.
    pub fn write_file(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        Ok(castwork_save::write_atomic(path.as_ref(), &self.to_bytes())?)
    }

    /// Carries on from a save, through the cast's migration. The game's fields
    /// outside the cast stay as they are, and a history starts again from the loaded tick.
    pub fn load_bytes(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        pinned(self.sim.__cast());
        self.load(bytes)
    }

    /// [`load_bytes`](Self::load_bytes) from a file. [`SaveError::is_not_found`] tells whether
    /// there is no save yet.
    pub fn read_file(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        self.load_bytes(&castwork_save::read_bytes(path)?).map_err(|error| match error {
            SaveError::File(error) => error.in_file(path).into(),
            error => error,
        })
    }

    /// The state as a save that `castwork diff` reads, if it is a cast. It need not be pinned,
    /// since a snapshot is for the build that took it.
    pub fn snapshot(&self) -> Option<Vec<u8>> {
        Some(unpinned::to_bytes(self.arena()?, &self.progress))
    }

    /// Carries on from a [`snapshot`](Self::snapshot) of this build, as a player who joins a match
    /// does. Its bytes need not be trusted.
    pub fn resume_snapshot(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        self.load(bytes)
    }

    /// Carries on from `progress` and a snapshot, and tells whether the migration edited it. A game
    /// that is no cast stays as it is.
    pub(crate) fn load_snapshot(
        &mut self,
        bytes: &[u8],
        progress: Progress,
    ) -> Result<bool, Error> {
        let mut is_edited = false;
        if let Some(cast) = self.sim.__cast_mut() {
            let loaded = unpinned::load::<_, Progress>(bytes)?;
            is_edited = loaded.is_edited;
            overwrite(cast, &loaded.cast);
        }
        self.resume(progress);
        Ok(is_edited)
    }

    /// Whether the game has every value that a snapshot from an earlier version has.
    pub(crate) fn agrees_with(&self, bytes: &[u8]) -> Result<bool, Error> {
        let Some(cast) = self.sim.__cast() else { return Ok(false) };
        let loaded = unpinned::load(bytes)?;
        Ok(loaded.extra == Some(self.progress) && loaded.agrees_with(cast))
    }

    fn load(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        let cast = self.sim.__cast_mut().ok_or(SaveError::NoRunner)?;
        let loaded = unpinned::load(bytes)?;
        let progress = loaded.extra.ok_or(SaveError::NoRunner)?;
        overwrite(cast, &loaded.cast);
        self.resume(progress);
        Ok(())
    }

    fn resume(&mut self, progress: Progress) {
        self.progress = progress;
        self.effects.clear();
        self.record(0);
    }
}

/// Unlike a move, this keeps the cast's own history, and what it has reserved for attempts.
fn overwrite<C: AnyCast>(cast: &mut C, loaded: &C) {
    cast.clone_from(loaded);
}

/// The game's cast, in a program that builds.
fn pinned<C: AnyCast>(cast: Option<&C>) -> &C {
    const {
        assert!(
            is_cast::<C>(),
            "only a runner of a cast can be saved or loaded: write `cast_state!` in its `impl Sim`"
        );
        assert!(
            C::IS_PINNED,
            "a runner is saved or loaded, but its cast is not pinned, so its kinds' numbers could \
             move: add `pin_stores! {{ FirstKind = 0, SecondKind = 1 }}` after `cast!`"
        );
    }
    cast.expect("`cast_state!` always gives its cast")
}
