//! An arena's own history, as users call it.

use super::{Arena, Timeline};
use crate::block::Reader;
use crate::history::unique;
use crate::{Checkpoint, History, HistoryError};
use alloc::{boxed::Box, collections::VecDeque};

pub(super) struct OwnHistory {
    timeline: Timeline<Checkpoint>,
    newest: Checkpoint,
    /// The last checkpoint found nothing to record, so an `amend` has a step to begin, not to join.
    step_is_due: bool,
    fence: Option<Fence>,
}

/// Bars the checkpoints up to a serial number, but for one that equals the state at the fence.
struct Fence {
    newest: u64,
    open: Option<Checkpoint>,
}

impl OwnHistory {
    fn current(&self) -> Checkpoint {
        self.timeline.notes()[self.timeline.position()]
    }

    fn position(&self, checkpoint: Checkpoint) -> Result<usize, HistoryError> {
        if checkpoint.history != self.newest.history {
            return Err(HistoryError::Foreign);
        }
        let held = self.timeline.notes();
        held.binary_search_by_key(&checkpoint.serial, |held| held.serial)
            .map_err(|_| HistoryError::Dropped)
    }

    /// Whether an undo history would gain only a step that does nothing.
    fn is_idle(&self, arena: &Arena, note: u64) -> bool {
        self.timeline.history.is_undo()
            && note == self.current().note
            && !self.timeline.has_changes(&arena.block)
    }

    fn add_step(&mut self, arena: &mut Arena, note: u64) -> Checkpoint {
        self.step_is_due = self.is_idle(arena, note);
        if self.step_is_due {
            return self.current();
        }
        self.record(arena, self.timeline.position() + 1, note)
    }

    fn record(&mut self, arena: &mut Arena, kept: usize, note: u64) -> Checkpoint {
        self.newest = Checkpoint { serial: self.newest.serial + 1, note, ..self.newest };
        self.timeline.record(arena, kept, self.newest);
        self.step_is_due = false;
        self.newest
    }

    fn go_to(&mut self, arena: &mut Arena, position: usize) {
        let to = self.timeline.notes()[position];
        assert!(
            self.fence.as_ref().is_none_or(|it| to.serial > it.newest || it.open == Some(to)),
            "a step of the rules went back to a checkpoint of an earlier one, which no save, replay \
             or rollback would hold: keep what can be taken back in the cast, or rewind from outside"
        );
        self.timeline.go_to(arena, position);
        self.step_is_due = false;
    }
}

impl Arena {
    /// Starts a history, in place of any earlier one, and gives its first checkpoint: the state as
    /// it is now. This reserves all the history's memory.
    pub fn keep_history(&mut self, history: History) -> Result<Checkpoint, HistoryError> {
        self.check_no_attempt()?;
        let newest = Checkpoint { history: unique(), serial: 0, note: 0 };
        let timeline = Timeline::start(Reader::History, self, history, newest);
        let timeline = timeline.ok_or(HistoryError::TooLarge)?;
        self.history =
            Some(Box::new(OwnHistory { timeline, newest, step_is_due: false, fence: None }));
        Ok(newest)
    }

    /// Records the state, at the cost of what changed since the last checkpoint, and drops anything
    /// that could have been redone. If nothing changed, an undo history stays as it is.
    pub fn checkpoint(&mut self) -> Result<Checkpoint, HistoryError> {
        self.use_history(|own, arena| Ok(own.add_step(arena, own.current().note)))
    }

    /// A [`checkpoint`](Self::checkpoint) that carries a number, as the later ones then do too. A
    /// new number is a step even if nothing else changed.
    pub fn checkpoint_with(&mut self, note: u64) -> Result<Checkpoint, HistoryError> {
        self.use_history(|own, arena| Ok(own.add_step(arena, note)))
    }

    /// Takes a checkpoint in place of the last one, so that the changes since then join its step
    /// rather than making another: for a drag that should undo as one move.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// cast.keep_history(castwork::History::undo(1 << 20))?;
    /// for hp in 4..9 {
    ///     cast.get_mut(orc).unwrap().hp = hp;
    ///     if hp == 4 { cast.checkpoint()? } else { cast.amend()? };
    /// }
    /// cast.undo()?;
    /// assert_eq!(cast.get(orc), Some(&Orc { hp: 3 }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn amend(&mut self) -> Result<Checkpoint, HistoryError> {
        self.use_history(|own, arena| {
            let (position, note) = (own.timeline.position(), own.current().note);
            if own.is_idle(arena, note) {
                return Ok(own.current());
            } else if !own.step_is_due && position == 0 {
                return Ok(own.record(arena, 0, note));
            } else if !own.step_is_due {
                own.timeline.keep_first(position, &arena.block);
            }
            Ok(own.add_step(arena, note))
        })
    }

    /// Returns to a checkpoint exactly, discarding the changes since the last one. Later
    /// checkpoints stay held until the next is taken, so this can go forward too.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let empty = cast.keep_history(castwork::History::rollback(8))?;
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// let later = cast.checkpoint()?;
    ///
    /// cast.restore(empty)?;
    /// assert!(!cast.contains(orc));
    /// cast.restore(later)?;
    /// assert!(cast.contains(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), HistoryError> {
        self.use_history(|own, arena| own.position(checkpoint).map(|to| own.go_to(arena, to)))
    }

    /// Goes back one checkpoint. Changes since the last one count as a step of their own.
    ///
    /// ```
    /// # castwork::cast! { orcs: Orc [8] { hp: u32 } }
    /// # let mut cast = Cast::new();
    /// let orc = cast.spawn(Orc { hp: 3 })?;
    /// cast.keep_history(castwork::History::undo(1 << 20))?;
    /// cast.despawn(orc);
    /// cast.undo()?;
    /// assert!(cast.contains(orc) && cast.can_redo());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Result<(), HistoryError> {
        self.use_history(|own, arena| {
            let mut back = 1;
            if own.timeline.has_changes(&arena.block) {
                // As a step, the changes can be redone. Too large for that, they are only undone.
                match own.timeline.can_hold_changes(&arena.block) {
                    true => _ = own.add_step(arena, own.current().note),
                    false => back = 0,
                }
            }
            let to = own.timeline.position().checked_sub(back);
            to.map(|to| own.go_to(arena, to)).ok_or(HistoryError::NothingToUndo)
        })
    }

    /// Goes forward one checkpoint, unless the state has changed since the undo.
    pub fn redo(&mut self) -> Result<(), HistoryError> {
        let to = self.can_redo().then_some(self.undo_depth() + 1);
        self.use_history(|own, arena| {
            to.map(|to| own.go_to(arena, to)).ok_or(HistoryError::NothingToRedo)
        })
    }

    /// Takes a checkpoint and drops all the others: a barrier that undo cannot cross.
    pub fn forget_history(&mut self) -> Result<Checkpoint, HistoryError> {
        self.use_history(|own, arena| Ok(own.record(arena, 0, own.current().note)))
    }

    /// Drops the oldest checkpoints, until there are at most `depth` before the current one.
    pub fn limit_undo_depth(&mut self, depth: usize) {
        if let Some(OwnHistory { timeline, .. }) = self.history.as_deref_mut() {
            (depth..timeline.position()).for_each(|_| _ = timeline.drop_oldest());
        }
    }

    /// Every checkpoint that is held, oldest first: [`undo_depth`](Self::undo_depth) of them, then
    /// the current one, then those to redo.
    #[inline]
    pub fn checkpoints(&self) -> &VecDeque<Checkpoint> {
        static NONE: VecDeque<Checkpoint> = VecDeque::new();
        self.history.as_ref().map_or(&NONE, |own| own.timeline.notes())
    }

    /// The checkpoint that was last taken or returned to, if a history is kept.
    #[inline]
    pub fn current_checkpoint(&self) -> Option<Checkpoint> {
        self.history.as_deref().map(OwnHistory::current)
    }

    /// Whether the history still holds a checkpoint.
    pub fn holds(&self, checkpoint: Checkpoint) -> bool {
        self.history.as_ref().is_some_and(|own| own.position(checkpoint).is_ok())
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
        self.history.as_ref().is_some_and(|own| own.timeline.has_changes(&self.block))
    }

    /// How many checkpoints are held before the current one.
    #[inline]
    pub fn undo_depth(&self) -> usize {
        self.history.as_ref().map_or(0, |own| own.timeline.position())
    }

    /// How many checkpoints are held after the current one.
    pub fn redo_depth(&self) -> usize {
        self.checkpoints().len().saturating_sub(self.undo_depth() + 1)
    }

    /// A number that changes on every restore, undo, redo and `clone_from`, and differs between
    /// arenas. After any of those, a handle from the abandoned timeline can name a different actor.
    /// Code that keeps handles outside the state, such as a renderer, should look its actors up
    /// afresh when it changes. It is not state.
    pub fn rewinds(&self) -> u64 {
        self.rewinds
    }

    /// While it is fenced, going to an older checkpoint panics: the caller is running code that
    /// must depend on the state alone.
    #[doc(hidden)]
    #[inline]
    pub fn __fence_history(&mut self, is_fenced: bool) {
        if let Some(own) = self.history.as_deref_mut() {
            let open = || (!own.timeline.has_changes(&self.block)).then(|| own.current());
            own.fence = is_fenced.then(|| Fence { newest: own.newest.serial, open: open() });
        }
    }

    #[inline]
    fn use_history<T>(
        &mut self,
        call: impl FnOnce(&mut OwnHistory, &mut Self) -> Result<T, HistoryError>,
    ) -> Result<T, HistoryError> {
        self.check_no_attempt()?;
        let mut own = self.history.take().ok_or(HistoryError::NotKept)?;
        let result = call(&mut own, self);
        self.history = Some(own);
        result
    }
}
