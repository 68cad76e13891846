//! An arena's history, as users call it.

use super::Arena;
use crate::block::Block;
use crate::history::{Attempt, Recorder};
use crate::{Checkpoint, History, HistoryError};

impl Arena {
    /// Starts a history, in place of any earlier one, and gives its first checkpoint: the state as
    /// it is now. This reserves all the history's memory; nothing allocates afterwards.
    pub fn keep_history(&mut self, history: History) -> Result<Checkpoint, HistoryError> {
        if self.history.as_ref().is_some_and(Recorder::in_attempt) {
            return Err(HistoryError::InAttempt);
        }
        let recorder = Recorder::new(history, &self.block).ok_or(HistoryError::TooLarge)?;
        Ok(self.history.insert(recorder).current())
    }

    /// Records the state, at the cost of what changed since the last checkpoint. Anything that
    /// could have been redone is dropped.
    pub fn checkpoint(&mut self) -> Result<Checkpoint, HistoryError> {
        self.history.as_mut().ok_or(HistoryError::NotKept)?.checkpoint(&self.block)
    }

    /// Takes a checkpoint in place of the current one, so that the changes since then join its step
    /// rather than making another: for a drag that should undo as one move.
    pub fn amend(&mut self) -> Result<Checkpoint, HistoryError> {
        self.history.as_mut().ok_or(HistoryError::NotKept)?.amend(&self.block)
    }

    /// The checkpoint that was last taken or returned to, if a history is kept.
    pub fn current_checkpoint(&self) -> Option<Checkpoint> {
        self.history.as_ref().map(Recorder::current)
    }

    /// Returns to a checkpoint exactly, discarding the changes since the last one. Later
    /// checkpoints stay held until the next is taken, so this can go forward too.
    pub fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), HistoryError> {
        self.rewind(|recorder, block| recorder.restore(checkpoint, block))
    }

    /// Goes back one checkpoint. Changes since the last one count as a step of their own.
    pub fn undo(&mut self) -> Result<(), HistoryError> {
        self.rewind(Recorder::undo)
    }

    /// Goes forward one checkpoint, unless the state has changed since the undo.
    pub fn redo(&mut self) -> Result<(), HistoryError> {
        self.rewind(Recorder::redo)
    }

    /// Takes a checkpoint and drops all the others: a barrier that undo cannot cross.
    pub fn forget_history(&mut self) -> Result<Checkpoint, HistoryError> {
        self.history.as_mut().ok_or(HistoryError::NotKept)?.forget(&self.block)
    }

    /// Whether the history still holds a checkpoint.
    pub fn holds(&self, checkpoint: Checkpoint) -> bool {
        self.history.as_ref().is_some_and(|recorder| recorder.position(checkpoint).is_ok())
    }

    /// Whether there is a step to undo: an earlier checkpoint, or changes since the last one.
    pub fn can_undo(&self) -> bool {
        self.undo_depth() > 0 || self.has_changes()
    }

    /// Whether there is a later checkpoint, and no change that redoing would lose.
    pub fn can_redo(&self) -> bool {
        self.redo_depth() > 0 && !self.has_changes()
    }

    /// Whether a history is kept and the state differs from its current checkpoint.
    pub fn has_changes(&self) -> bool {
        self.history.as_ref().is_some_and(|recorder| recorder.has_changes(&self.block))
    }

    /// How many checkpoints are held before the current one.
    pub fn undo_depth(&self) -> usize {
        self.history.as_ref().map_or(0, |recorder| recorder.depths().0)
    }

    /// How many checkpoints are held after the current one.
    pub fn redo_depth(&self) -> usize {
        self.history.as_ref().map_or(0, |recorder| recorder.depths().1)
    }

    /// A number that changes on every restore, undo, redo and `clone_from`, and differs between
    /// arenas. After any of those, a handle from the abandoned timeline can name a different actor.
    /// Code that keeps handles outside the state, such as a renderer, should look its actors up
    /// afresh when it changes. It is not state.
    pub fn rewinds(&self) -> u64 {
        self.rewinds
    }

    /// Runs `change`, then discards whatever it did, even if it panics. Attempts nest, leave undo
    /// and redo as they were, and cost what they change.
    pub fn attempt<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> Result<R, HistoryError> {
        attempt(self, |arena| arena, change, |_| false)
    }

    fn rewind(
        &mut self,
        step: impl FnOnce(&mut Recorder, &mut Block) -> Result<(), HistoryError>,
    ) -> Result<(), HistoryError> {
        step(self.history.as_mut().ok_or(HistoryError::NotKept)?, &mut self.block)?;
        self.own.refresh(&self.block);
        self.rewinds += 1;
        Ok(())
    }

    fn end_attempt(&mut self, attempt: Attempt, keep: bool) -> Result<(), HistoryError> {
        let recorder = self.history.as_mut().ok_or(HistoryError::Replaced)?;
        recorder.end_attempt(attempt, keep, &mut self.block)?;
        self.own.refresh(&self.block);
        Ok(())
    }
}

/// Runs `change` on something that owns an arena, and discards its changes unless `keep` says so.
#[inline]
pub(crate) fn attempt<S, R>(
    owner: &mut S,
    arena: fn(&mut S) -> &mut Arena,
    change: impl FnOnce(&mut S) -> R,
    keep: impl FnOnce(&R) -> bool,
) -> Result<R, HistoryError> {
    /// Discards the attempt if `change` panics.
    struct Running<'a, S>(&'a mut S, fn(&mut S) -> &mut Arena, Option<Attempt>);

    impl<S> Drop for Running<'_, S> {
        fn drop(&mut self) {
            if let Some(attempt) = self.2 {
                // The only error is a replaced history, which leaves nothing to discard into.
                let _ = (self.1)(self.0).end_attempt(attempt, false);
            }
        }
    }

    let Arena { history, block, .. } = arena(owner);
    let attempt = history.as_mut().ok_or(HistoryError::NotKept)?.begin_attempt(block)?;
    let mut running = Running(owner, arena, Some(attempt));
    let result = change(running.0);
    let keep = keep(&result);
    running.2 = None;
    arena(running.0).end_attempt(attempt, keep)?;
    Ok(result)
}
