//! A history of a cast's checkpoints, one for each action.

use super::Timeline;
use crate::CastMutation;
use alloc::{collections::VecDeque, vec::Vec};
use castwork_core::{AnyCast, Arena, Checkpoint, History, HistoryError};
use core::ops::Range;

/// The history of [`Engine::on_cast`](crate::Engine::on_cast): the cast as it was before each action.
///
/// A direct write to `engine.state` joins the action before it: it is undone and redone with that
/// action, and outlasts the undo of any later one. Like a commit, it drops the redo history.
/// Assigning another cast to `engine.state` drops the undo history too.
pub struct Checkpoints<M> {
    /// Oldest first. The game may use the cast's history too, so any of these may have been dropped.
    line: VecDeque<Checkpoint>,
    /// Where in `line` the engine left the cast.
    present: usize,
    history: History,
    draft: Vec<M>,
}

impl<M> Checkpoints<M> {
    pub(crate) fn start(arena: &mut Arena, history: History) -> Result<Self, HistoryError> {
        let line = VecDeque::from([arena.keep_history(history)?]);
        Ok(Self { line, present: 0, history, draft: Vec::new() })
    }

    /// Where in `line` the cast's history stands, unless it is at a checkpoint of the game's own.
    fn position(&self, arena: &Arena) -> Option<usize> {
        let current = arena.current_checkpoint()?;
        if self.line[self.present] == current {
            return Some(self.present);
        }
        self.line.iter().position(|&checkpoint| checkpoint == current)
    }

    /// Takes in whatever the game has done to the cast directly.
    fn catch_up(&mut self, arena: &mut Arena) {
        let Some(position) = self.position(arena) else {
            return self.record(self.present, arena, Arena::checkpoint);
        };
        self.present = position;
        if arena.has_changes() {
            // A step of its own for each write would push the actions out of the history.
            self.record(position, arena, Arena::amend);
        }
    }

    /// Makes the cast as it is the present, after the first `kept` checkpoints and with no future.
    fn record(
        &mut self,
        kept: usize,
        arena: &mut Arena,
        take: impl FnOnce(&mut Arena) -> Result<Checkpoint, HistoryError>,
    ) {
        // A cast that was assigned to `engine.state` may have no history yet.
        let present = take(arena).or_else(|_| arena.keep_history(self.history));
        self.line.truncate(kept);
        let held = self.held(0..kept, arena);
        self.line.truncate(held.end);
        self.line.drain(..held.start);
        self.present = self.line.len();
        self.line.push_back(present.unwrap_or_else(|error| panic!("{error}")));
    }

    /// The part of a stretch of `line` that is still held. A history drops only its oldest or its
    /// newest checkpoints.
    fn held(&self, stretch: Range<usize>, arena: &Arena) -> Range<usize> {
        let holds = |index: &usize| arena.holds(self.line[*index]);
        let start = stretch.clone().find(holds).unwrap_or(stretch.end);
        start..(start..stretch.end).rfind(holds).map_or(start, |last| last + 1)
    }

    /// Goes one action back or forward, if that checkpoint is still held.
    fn step(&mut self, direction: isize, arena: &mut Arena) -> bool {
        self.catch_up(arena);
        let to = self.present.wrapping_add_signed(direction);
        let went = self.line.get(to).is_some_and(|&checkpoint| arena.restore(checkpoint).is_ok());
        if went {
            self.present = to;
        }
        went
    }
}

/// Runs `change` on a cast, and keeps what it did only if it gives `Ok`.
#[inline]
fn keep_if_ok<C: AnyCast, T, E>(
    cast: &mut C,
    change: impl FnOnce(&mut C) -> Result<T, E>,
) -> Result<T, E> {
    let mut unrun = Some(change);
    match (cast.transact(|cast| unrun.take().expect("it runs once")(cast)), unrun) {
        (Ok(result), _) => result,
        // The history has no room for a search this deep, or there is none. A copy is only slower.
        (Err(_), Some(change)) => {
            let mut copy = cast.clone();
            change(&mut copy).inspect(|_| cast.clone_from(&copy))
        }
        (Err(_), None) => panic!(
            "a mutation assigned to the whole cast, which dropped its history: \
             write `cast.clone_from(&other)` in place of `*cast = other`"
        ),
    }
}

impl<C: AnyCast, M: CastMutation<C>> Timeline<C, M> for Checkpoints<M> {
    #[inline]
    fn attempt<R>(&mut self, cast: &mut C, change: impl FnOnce(&mut Self, &mut C) -> R) -> R {
        self.draft.clear();
        let Err(result) =
            keep_if_ok::<_, core::convert::Infallible, _>(cast, |cast| Err(change(self, cast)));
        result
    }

    fn transact(
        &mut self,
        cast: &mut C,
        change: impl FnOnce(&mut Self, &mut C) -> Option<bool>,
    ) -> bool {
        self.catch_up(cast.arena_mut());
        self.draft.clear();
        let kept = keep_if_ok(cast, |cast| change(self, cast).ok_or(())).is_ok();
        if kept && !self.draft.is_empty() {
            let reversible = self.draft.iter().all(M::is_reversible);
            let earlier = if reversible { self.present + 1 } else { 0 };
            self.record(earlier, cast.arena_mut(), Arena::checkpoint);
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
        self.step(-1, cast.arena_mut())
    }

    fn redo(&mut self, cast: &mut C) -> bool {
        self.step(1, cast.arena_mut())
    }

    fn undo_depth(&self, cast: &C) -> usize {
        self.held(0..self.position(cast.arena()).unwrap_or(self.present), cast.arena()).len()
    }

    fn redo_depth(&self, cast: &C) -> usize {
        let arena = cast.arena();
        let unchanged = self.position(arena).filter(|_| !arena.has_changes());
        unchanged.map_or(0, |position| self.held(position + 1..self.line.len(), arena).len())
    }

    fn keep_last(&mut self, steps: usize) {
        let excess = self.present.saturating_sub(steps);
        self.line.drain(..excess);
        self.present -= excess;
    }

    fn restart(&mut self, cast: &mut C, snapshot: C) {
        // Unlike assigning, this keeps the history's memory.
        cast.clone_from(&snapshot);
        self.record(0, cast.arena_mut(), Arena::checkpoint);
    }
}
