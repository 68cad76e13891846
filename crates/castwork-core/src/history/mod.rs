//! A bounded history of a block: checkpoints, undo and attempts. It knows nothing about stores.

mod attempts;
mod pages;
mod timeline;

use crate::block::{Block, CHUNK, Reader};
use attempts::Attempts;
use core::fmt;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use pages::Pages;
use timeline::Timeline;

/// How much history to keep. All its memory is reserved by `keep_history`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct History {
    bound: Bound,
    search_bytes: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bound {
    Frames(usize),
    Bytes(usize),
}

impl History {
    /// Can always go back `frames` checkpoints. It reserves a whole state for each, but touches
    /// only as much of that memory as the game changes.
    pub const fn rollback(frames: usize) -> Self {
        Self { bound: Bound::Frames(frames), search_bytes: None }
    }

    /// Keeps as many steps as fit in `bytes`, dropping the oldest. A step takes about 1 KiB for
    /// each place that it changed; one larger than the bound cannot be undone.
    pub const fn undo(bytes: usize) -> Self {
        Self { bound: Bound::Bytes(bytes), search_bytes: None }
    }

    /// Sets the room in which attempts keep the changes made since the last checkpoint, those of
    /// enclosing attempts included. The default, a whole state plus 256 KiB, suits most searches.
    pub const fn with_search_bytes(self, bytes: usize) -> Self {
        Self { search_bytes: Some(bytes), ..self }
    }
}

/// Names a state that a history can return to, for as long as the history holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checkpoint {
    history: usize,
    serial: u64,
}

/// Why the history did nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HistoryError {
    /// `keep_history` has not been called.
    NotKept,
    /// The memory for the bound is not to be had.
    TooLarge,
    /// The checkpoint fell out of the bound, or was undone and then written over.
    Dropped,
    /// The checkpoint is another cast's, or from before the last `keep_history`.
    Foreign,
    /// There is no earlier checkpoint.
    NothingToUndo,
    /// There is no later checkpoint, or the state has changed since the undo.
    NothingToRedo,
    /// Only another attempt can use the history inside an attempt.
    InAttempt,
    /// The changes that an attempt must keep do not fit the room for searching.
    SearchFull,
    /// The attempt replaced the whole cast, history and all, so its changes stand.
    Replaced,
}

impl fmt::Display for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotKept => "no history is being kept: call `keep_history` first",
            Self::TooLarge => "there is not enough memory for that history: lower its bound",
            Self::Dropped => {
                "the checkpoint is no longer held: it fell out of the history's bound, \
                 or was undone and written over"
            }
            Self::Foreign => "the checkpoint belongs to another cast or to an earlier history",
            Self::NothingToUndo => "there is nothing to undo",
            Self::NothingToRedo => "there is nothing to redo",
            Self::InAttempt => "an attempt is running: only a nested attempt can use the history",
            Self::SearchFull => {
                "the nested attempts have changed more than the history can set aside: \
                 raise `History::with_search_bytes`"
            }
            Self::Replaced => {
                "the attempt replaced the cast and its history, so it cannot be discarded: \
                 use `clone_from` to overwrite a cast inside one"
            }
        })
    }
}

/// The message, so that an `unwrap`, or a `?` in `main`, says what to do.
impl fmt::Debug for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for HistoryError {}

/// A running attempt.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    history: usize,
    height: usize,
}

/// The history of one block, which every method must be given.
pub(crate) struct Recorder {
    id: usize,
    bound: Bound,
    pages: Pages,
    timeline: Timeline,
    attempts: Attempts,
}

impl Recorder {
    /// Starts a history whose first checkpoint is the block as it is.
    pub fn new(history: History, block: &Block) -> Option<Self> {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);

        let chunks = block.chunks.all();
        let (max_steps, max_edits) = match history.bound {
            Bound::Frames(frames) => (frames, frames.checked_mul(chunks.len())?),
            Bound::Bytes(bytes) => (bytes / Timeline::EDIT_BYTES, bytes / Timeline::EDIT_BYTES),
        };
        let max_aside = history.search_bytes.map_or(chunks.len() + 256, |bytes| bytes / CHUNK);
        let mut pages = Pages::new(chunks.len(), max_edits.checked_add(max_aside)?)?;
        let timeline = Timeline::new(max_steps, max_edits)?;
        let attempts = Attempts::new(chunks.len(), max_aside)?;

        block.marks.ever_marked().for_each(|index| block.marks.mark_for(Reader::History, index));
        pages.take_marked(block, |pages, index| pages.overwrite(index, block));
        Some(Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            bound: history.bound,
            pages,
            timeline,
            attempts,
        })
    }

    pub fn bytes(&self) -> usize {
        self.pages.bytes() + self.timeline.bytes() + self.attempts.bytes()
    }

    pub fn depths(&self) -> (usize, usize) {
        (self.timeline.undo_depth(), self.timeline.redo_depth())
    }

    pub fn current(&self) -> Checkpoint {
        Checkpoint { history: self.id, serial: self.timeline.current() }
    }

    pub fn position(&self, checkpoint: Checkpoint) -> Result<usize, HistoryError> {
        if checkpoint.history != self.id {
            return Err(HistoryError::Foreign);
        }
        self.timeline.position(checkpoint.serial).ok_or(HistoryError::Dropped)
    }

    pub fn has_changes(&self, block: &Block) -> bool {
        self.attempts.differs(&self.pages, block)
    }

    pub fn in_attempt(&self) -> bool {
        self.attempts.depth > 0
    }

    /// Returns the shadow to the current checkpoint, as every use of the timeline needs.
    fn leave_attempts(&mut self, block: &Block) -> Result<(), HistoryError> {
        if self.in_attempt() {
            return Err(HistoryError::InAttempt);
        }
        self.attempts.unwind(0, &mut self.pages, block);
        Ok(())
    }

    /// Unmarks the chunks that were borrowed but not changed, and counts the rest.
    fn count_changes(&mut self, block: &Block) -> usize {
        let mut changes = 0;
        block.marks.drain(Reader::History, |index| {
            if block.chunks.all()[index] != *self.pages.shadow(index) {
                block.marks.mark_for(Reader::History, index);
                changes += 1;
            }
        });
        changes
    }

    pub fn checkpoint(&mut self, block: &Block) -> Result<Checkpoint, HistoryError> {
        self.leave_attempts(block)?;
        // Rollback has room for everything, so comparing would only cost it time.
        if let Bound::Bytes(_) = self.bound {
            self.count_changes(block);
        }
        self.timeline.commit(&mut self.pages, block);
        Ok(self.current())
    }

    pub fn amend(&mut self, block: &Block) -> Result<Checkpoint, HistoryError> {
        self.leave_attempts(block)?;
        let Some(earlier) = self.timeline.undo_depth().checked_sub(1) else {
            return self.forget(block);
        };
        // Without the copy back, this only makes the last step's chunks count as changed again.
        self.timeline.seek(earlier, &mut self.pages, block);
        self.checkpoint(block)
    }

    pub fn restore(&mut self, to: Checkpoint, block: &mut Block) -> Result<(), HistoryError> {
        self.leave_attempts(block)?;
        self.go_to(self.position(to)?, block);
        Ok(())
    }

    pub fn undo(&mut self, block: &mut Block) -> Result<(), HistoryError> {
        self.leave_attempts(block)?;
        match self.count_changes(block) {
            0 => {}
            // Changes since the last checkpoint become a step, so that `redo` can bring them back.
            changes if self.timeline.can_hold(changes) => {
                self.timeline.commit(&mut self.pages, block)
            }
            _ => {
                self.pages.revert(block);
                return Ok(());
            }
        }
        let position = self.timeline.undo_depth().checked_sub(1);
        self.go_to(position.ok_or(HistoryError::NothingToUndo)?, block);
        Ok(())
    }

    pub fn redo(&mut self, block: &mut Block) -> Result<(), HistoryError> {
        self.leave_attempts(block)?;
        if self.timeline.redo_depth() == 0 || self.has_changes(block) {
            return Err(HistoryError::NothingToRedo);
        }
        self.go_to(self.timeline.undo_depth() + 1, block);
        Ok(())
    }

    fn go_to(&mut self, position: usize, block: &mut Block) {
        self.timeline.seek(position, &mut self.pages, block);
        self.pages.revert(block);
    }

    pub fn forget(&mut self, block: &Block) -> Result<Checkpoint, HistoryError> {
        let checkpoint = self.checkpoint(block)?;
        self.timeline.forget(&mut self.pages);
        Ok(checkpoint)
    }

    pub fn begin_attempt(&mut self, block: &Block) -> Result<Attempt, HistoryError> {
        let height = self.attempts.begin(&mut self.pages, block).ok_or(HistoryError::SearchFull)?;
        Ok(Attempt { history: self.id, height })
    }

    pub fn end_attempt(
        &mut self,
        attempt: Attempt,
        keep: bool,
        block: &mut Block,
    ) -> Result<(), HistoryError> {
        if attempt.history != self.id {
            return Err(HistoryError::Replaced);
        }
        self.attempts.unwind(attempt.height, &mut self.pages, block);
        self.attempts.depth -= 1;
        if !keep {
            self.pages.revert(block);
        }
        Ok(())
    }
}
