//! The two kinds of history, behind the one interface that the pipeline needs.

mod checkpoints;
mod log;

pub use checkpoints::Checkpoints;
pub use log::UndoLog;

/// How an [`Engine`](crate::Engine) takes changes back: an [`UndoLog`] or [`Checkpoints`].
///
/// Name it to write code that serves both.
pub trait Timeline<S, M>: Steps<S, M> {}

impl<S, M, T: Steps<S, M>> Timeline<S, M> for T {}

/// What the engine needs of a [`Timeline`]. No other crate can name it.
pub trait Steps<S, M>: Sized {
    /// Runs `change` with an empty draft, then discards what it did, even if it panics. It nests.
    fn attempt<R>(&mut self, state: &mut S, change: impl FnOnce(&mut Self, &mut S) -> R) -> R;

    /// Runs `change` with an empty draft. If that gives `Some(deterministic)`, whatever it drafted
    /// becomes a step and the result is true. On `None` or a panic, the draft is discarded.
    fn transact(
        &mut self,
        state: &mut S,
        change: impl FnOnce(&mut Self, &mut S) -> Option<bool>,
    ) -> bool;

    /// Applies a mutation, inside `attempt` or `transact`.
    fn draft(&mut self, state: &mut S, mutation: &M);

    /// How many mutations are in the draft.
    fn drafted(&self) -> usize;

    /// Whether these are the mutations in the draft.
    fn is_draft(&self, mutations: &[M]) -> bool;

    /// False if there was no step to undo.
    fn undo(&mut self, state: &mut S) -> bool;

    /// False if there was no step to redo.
    fn redo(&mut self, state: &mut S) -> bool;

    fn undo_depth(&self, state: &S) -> usize;

    fn redo_depth(&self, state: &S) -> usize;

    /// Drops the oldest steps until at most this many can be undone.
    fn keep_last(&mut self, state: &mut S, steps: usize);

    /// Forgets every step, and goes on from `snapshot`.
    fn restart(&mut self, state: &mut S, snapshot: S);
}
