//! What going back is made of: bounds, copies of chunks, and attempts. It knows nothing of stores.

mod attempts;
mod pages;

pub(crate) use attempts::Attempts;
pub(crate) use pages::{Page, Pages};

use core::fmt;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How much history to keep. A number of checkpoints converts to [`rollback`](Self::rollback).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct History(Bound);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bound {
    Frames(usize),
    Bytes(usize),
}

impl History {
    /// Can always go back `frames` checkpoints. It reserves a whole state for each, but touches
    /// only as much of that memory as the game changes.
    pub const fn rollback(frames: usize) -> Self {
        Self(Bound::Frames(frames))
    }

    /// Keeps as many steps as fit in `bytes`, dropping the oldest. A step takes about 1 KiB for
    /// each place that it changed; one larger than the bound cannot be undone.
    pub const fn undo(bytes: usize) -> Self {
        Self(Bound::Bytes(bytes))
    }

    /// How many steps of one size it keeps. Only a bound in bytes asks for the size.
    pub fn steps(self, step_bytes: impl FnOnce() -> usize) -> usize {
        match self.0 {
            Bound::Frames(frames) => frames,
            Bound::Bytes(bytes) => bytes / step_bytes().max(1),
        }
    }

    pub(crate) const fn is_undo(self) -> bool {
        matches!(self.0, Bound::Bytes(_))
    }
}

impl From<usize> for History {
    fn from(frames: usize) -> Self {
        Self::rollback(frames)
    }
}

/// Names a state that a history can return to, for as long as the history holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checkpoint {
    pub(crate) history: usize,
    pub(crate) serial: u64,
    pub(crate) note: u64,
}

impl Checkpoint {
    /// The number that [`checkpoint_with`](crate::Arena::checkpoint_with) last gave, or 0.
    pub const fn note(self) -> u64 {
        self.note
    }
}

/// Why the history did nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HistoryError {
    /// `keep_history` has not been called.
    NotKept,
    /// The memory for the bound is not to be had.
    TooLarge,
    /// The checkpoint was never taken, fell out of the bound, or was undone and then written over.
    Dropped,
    /// The checkpoint is another cast's, or from before the last `keep_history`.
    Foreign,
    /// There is no earlier checkpoint.
    NothingToUndo,
    /// There is no later checkpoint, or the state has changed since the undo.
    NothingToRedo,
    /// The history cannot be used inside an attempt.
    InAttempt,
}

impl fmt::Display for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotKept => "no history is being kept: call `keep_history` first",
            Self::TooLarge => "there is not enough memory for that history: lower its bound",
            Self::Dropped => {
                "no such checkpoint is held: it was never taken, fell out of the history's bound, \
                 or was undone and written over"
            }
            Self::Foreign => "the checkpoint belongs to another cast or to an earlier history",
            Self::NothingToUndo => "there is nothing to undo",
            Self::NothingToRedo => "there is nothing to redo",
            Self::InAttempt => "an attempt is running: use the history before or after it",
        })
    }
}

crate::__debug_as_display!(HistoryError);

impl core::error::Error for HistoryError {}

/// A number that no other call gives.
pub(crate) fn unique() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Relaxed)
}
