//! A history of a cast's checkpoints, one for each action.

use super::Timeline;
use crate::CastMutation;
use alloc::{collections::VecDeque, vec::Vec};
use castwork::{AnyCast, Arena, Checkpoint, History, HistoryError};

/// The history of [`Engine::on_cast`](crate::Engine::on_cast): the cast as it was before each action.
///
/// A direct write to `engine.state` joins the action before it: it is undone and redone with that
/// action, and outlasts the undo of any later one. Like a commit, it drops the redo history.
/// Assigning another cast to `engine.state` drops the undo history too.
pub struct Checkpoints<M> {
    /// Oldest first. The game may use the cast's history too, so any of these may have been dropped.
    past: VecDeque<Checkpoint>,
    present: Checkpoint,
    /// Furthest first.
    future: Vec<Checkpoint>,
    /// The checksum at `present`, which gives a direct write away.
    checksum: u64,
    history: History,
    draft: Vec<M>,
}

impl<M> Checkpoints<M> {
    pub(crate) fn start(arena: &mut Arena, history: History) -> Result<Self, HistoryError> {
        Ok(Self {
            past: VecDeque::new(),
            present: arena.keep_history(history)?,
            future: Vec::new(),
            checksum: arena.checksum(),
            history,
            draft: Vec::new(),
        })
    }

    /// Whether the cast is as the engine left it.
    fn is_current(&self, arena: &Arena) -> bool {
        arena.checksum() == self.checksum && arena.holds(self.present)
    }

    /// Takes in whatever the game has done to the cast directly.
    fn catch_up(&mut self, arena: &mut Arena) {
        if !self.is_current(arena) {
            self.record_present(arena);
        }
    }

    /// Makes the cast as it is the present, with no future.
    fn record_present(&mut self, arena: &mut Arena) {
        // A cast that was assigned to `engine.state` may have no history yet.
        let present = arena.checkpoint().or_else(|_| arena.keep_history(self.history));
        self.present = present.unwrap_or_else(|error| panic!("{error}"));
        self.checksum = arena.checksum();
        self.future.clear();
        let (oldest, newest) = dropped_ends(self.past.iter(), arena);
        self.past.truncate(self.past.len() - newest);
        self.past.drain(..oldest);
    }

    /// Goes to a checkpoint if it is still held, and gives the one that was the present.
    fn go_to(&mut self, checkpoint: Checkpoint, arena: &mut Arena) -> Option<Checkpoint> {
        arena.restore(checkpoint).ok()?;
        self.checksum = arena.checksum();
        Some(core::mem::replace(&mut self.present, checkpoint))
    }
}

/// How many checkpoints at the start and at the end of a run are no longer held. A history drops
/// only its oldest or its newest, so all between are.
fn dropped_ends<'a>(
    mut run: impl DoubleEndedIterator<Item = &'a Checkpoint>,
    arena: &Arena,
) -> (usize, usize) {
    let dropped = |checkpoint: &&Checkpoint| !arena.holds(**checkpoint);
    (run.by_ref().take_while(dropped).count(), run.rev().take_while(dropped).count())
}

fn count_held<'a>(
    run: impl DoubleEndedIterator<Item = &'a Checkpoint> + ExactSizeIterator,
    arena: &Arena,
) -> usize {
    let count = run.len();
    let (start, end) = dropped_ends(run, arena);
    count - start - end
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
            if self.draft.iter().all(M::is_reversible) {
                self.past.push_back(self.present);
            } else {
                self.past.clear();
            }
            self.record_present(cast.arena_mut());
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
        self.catch_up(cast.arena_mut());
        let left = self.past.pop_back().and_then(|earlier| self.go_to(earlier, cast.arena_mut()));
        self.future.extend(left);
        left.is_some()
    }

    fn redo(&mut self, cast: &mut C) -> bool {
        self.catch_up(cast.arena_mut());
        let left = self.future.pop().and_then(|later| self.go_to(later, cast.arena_mut()));
        self.past.extend(left);
        left.is_some()
    }

    fn undo_depth(&self, cast: &C) -> usize {
        count_held(self.past.iter(), cast.arena())
    }

    fn redo_depth(&self, cast: &C) -> usize {
        let arena = cast.arena();
        if self.is_current(arena) { count_held(self.future.iter(), arena) } else { 0 }
    }

    fn keep_last(&mut self, steps: usize) {
        self.past.drain(..self.past.len().saturating_sub(steps));
    }

    fn restart(&mut self, cast: &mut C, snapshot: C) {
        // Unlike assigning, this keeps the history's memory and counts in `rewinds`.
        cast.clone_from(&snapshot);
        self.past.clear();
        self.record_present(cast.arena_mut());
    }
}
