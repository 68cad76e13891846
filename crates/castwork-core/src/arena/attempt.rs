//! Running a change that may be discarded.

use super::Arena;
use crate::HistoryError;
use crate::block::Block;
use crate::history::Attempts;

impl Arena {
    /// Runs `change`, then discards whatever it did, even if it panics. Attempts nest, leave every
    /// history as it was, and cost what they change. The first copies the state, and allocates
    /// unless a history has been started.
    ///
    /// # Panics
    /// If `change` assigns to the whole arena or cast, which leaves nothing to go back to. Use
    /// `clone_from` there.
    pub fn attempt<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        attempt(self, |arena| arena, change, |_| false)
    }

    /// `None` if their memory is not to be had.
    #[inline]
    pub(super) fn attempts(&mut self) -> Option<(&mut Attempts, &Block)> {
        if self.attempts.is_none() {
            self.attempts = Attempts::new(&self.block);
        }
        Some((self.attempts.as_mut()?, &self.block))
    }

    #[inline]
    pub(super) fn check_no_attempt(&self) -> Result<(), HistoryError> {
        let is_running = self.attempts.as_ref().is_some_and(|attempts| attempts.depth > 0);
        if is_running { Err(HistoryError::InAttempt) } else { Ok(()) }
    }

    /// False if this is not the arena that the attempt began on.
    #[inline]
    fn end_attempt(&mut self, (id, height): (usize, usize), keep: bool) -> bool {
        let attempts = self.attempts.as_mut().filter(|_| self.id == id);
        let Some(attempts) = attempts else { return false };
        attempts.end(height, keep, &mut self.block);
        self.own.refresh(&self.block);
        true
    }
}

/// Runs `change` on something that owns an arena, and discards its changes unless `keep` says so.
#[inline]
pub(crate) fn attempt<S, R>(
    owner: &mut S,
    arena: fn(&mut S) -> &mut Arena,
    change: impl FnOnce(&mut S) -> R,
    keep: impl FnOnce(&R) -> bool,
) -> R {
    /// Discards the attempt if `change` panics.
    struct Running<'a, S>(&'a mut S, fn(&mut S) -> &mut Arena, (usize, usize));

    impl<S> Drop for Running<'_, S> {
        fn drop(&mut self) {
            (self.1)(self.0).end_attempt(self.2, false);
        }
    }

    let (attempts, block) = arena(owner).attempts().expect("there is no memory for an attempt");
    let height = attempts.begin(block);
    let begun = (arena(owner).id, height);
    let running = Running(owner, arena, begun);
    let result = change(running.0);
    core::mem::forget(running);
    assert!(
        arena(owner).end_attempt(begun, keep(&result)),
        "an attempt, a transaction or a turn assigned to the whole cast, so it could not be taken \
         back: write `cast.clone_from(&other)` in place of `*cast = other`"
    );
    result
}
