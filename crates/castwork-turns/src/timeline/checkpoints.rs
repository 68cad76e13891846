//! Undo through a cast's own history.

use super::Steps;
use crate::CastMutation;
use alloc::vec::Vec;
use castwork_core::{AnyCast, Arena, Checkpoint, History, HistoryError};

/// The history of [`Engine::on_cast`](crate::Engine::on_cast): the cast's own, in which each
/// checkpoint's [note](Checkpoint::note) counts the actions that led to it.
///
/// A direct write to `engine.state` joins the action before it: it is undone and redone with that
/// action, and outlasts the undo of any later one. Like a commit, it drops the redo history.
/// Assigning another cast to `engine.state` drops the undo history too.
pub struct Checkpoints<M> {
    history: History,
    draft: Vec<M>,
}

impl<M> Checkpoints<M> {
    pub(crate) fn start(arena: &mut Arena, history: History) -> Result<Self, HistoryError> {
        arena.keep_history(history).map(|_| Self { history, draft: Vec::new() })
    }

    /// Takes in whatever the game has done to the cast directly.
    #[inline]
    fn catch_up(&self, arena: &mut Arena) {
        if arena.current_checkpoint().is_none() {
            must(arena.keep_history(self.history));
        } else if arena.has_changes() {
            // A step of its own for each write would push the actions out of the history.
            must(arena.amend());
        }
    }

    /// Goes to the last checkpoint of an earlier or a later action, if one is held.
    fn step(&self, arena: &mut Arena, direction: i64) -> bool {
        self.catch_up(arena);
        let Some(count) = actions(arena).checked_add_signed(direction) else { return false };
        let last = last_of(arena, count).map(|position| arena.checkpoints()[position]);
        last.is_some_and(|checkpoint| arena.restore(checkpoint).is_ok())
    }
}

/// How many actions have led to the present.
#[inline]
fn actions(arena: &Arena) -> u64 {
    arena.current_checkpoint().map_or(0, Checkpoint::note)
}

/// The position of the last checkpoint that this many actions have led to.
#[inline]
fn last_of(arena: &Arena, count: u64) -> Option<usize> {
    let held = arena.checkpoints();
    let is_of = |position: usize| held.get(position).is_some_and(|it| it.note() == count);
    // Each action has one checkpoint, unless the game has taken some of its own.
    let earliest = usize::try_from(count.checked_sub(held.front()?.note())?).ok()?;
    let first = (earliest..held.len()).find(|&position| is_of(position))?;
    (first..).take_while(|&position| is_of(position)).last()
}

/// The engine owns the cast, so no attempt is running. Only memory can be lacking.
fn must(result: Result<Checkpoint, HistoryError>) {
    result.unwrap_or_else(|error| panic!("{error}"));
}

impl<C: AnyCast, M: CastMutation<C>> Steps<C, M> for Checkpoints<M> {
    #[inline]
    fn attempt<R>(&mut self, cast: &mut C, change: impl FnOnce(&mut Self, &mut C) -> R) -> R {
        self.draft.clear();
        cast.attempt(|cast| change(self, cast))
    }

    fn transact(
        &mut self,
        cast: &mut C,
        change: impl FnOnce(&mut Self, &mut C) -> Option<bool>,
    ) -> bool {
        self.catch_up(cast.arena_mut());
        self.draft.clear();
        let kept = cast.transact(|cast| change(self, cast).ok_or(())).is_ok();
        if kept && !self.draft.is_empty() {
            let arena = cast.arena_mut();
            must(arena.checkpoint_with(actions(arena) + 1));
            if !self.draft.iter().all(M::is_reversible) {
                arena.limit_undo_depth(0);
            }
        }
        kept
    }

    #[inline]
    fn draft(&mut self, cast: &mut C, mutation: &M) {
        mutation.apply(cast);
        self.draft.push(mutation.clone());
    }

    #[inline]
    fn drafted(&self) -> usize {
        self.draft.len()
    }

    #[inline]
    fn is_draft(&self, mutations: &[M]) -> bool {
        self.draft == mutations
    }

    fn undo(&mut self, cast: &mut C) -> bool {
        self.step(cast.arena_mut(), -1)
    }

    fn redo(&mut self, cast: &mut C) -> bool {
        self.step(cast.arena_mut(), 1)
    }

    fn undo_depth(&self, cast: &C) -> usize {
        let oldest = cast.arena().checkpoints().front();
        oldest.map_or(0, |oldest| actions(cast.arena()).saturating_sub(oldest.note()) as usize)
    }

    fn redo_depth(&self, cast: &C) -> usize {
        let newest = cast.arena().checkpoints().back().filter(|_| cast.arena().can_redo());
        newest.map_or(0, |newest| newest.note().saturating_sub(actions(cast.arena())) as usize)
    }

    fn keep_last(&mut self, cast: &mut C, steps: usize) {
        let arena = cast.arena_mut();
        let oldest = actions(arena).checked_sub(steps as u64);
        if let Some(position) = oldest.and_then(|count| last_of(arena, count)) {
            arena.limit_undo_depth(arena.undo_depth().saturating_sub(position));
        }
    }

    fn restart(&mut self, cast: &mut C, snapshot: C) {
        // Unlike assigning, this keeps the history's memory.
        cast.clone_from(&snapshot);
        let arena = cast.arena_mut();
        must(arena.forget_history().or_else(|_| arena.keep_history(self.history)));
    }
}
