//! A history of mutations that undo themselves.

use super::Steps;
use crate::Mutation;
use alloc::{collections::VecDeque, vec::Vec};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// Extends a replay hash by one mutation. Inlined, the compiler can often do without the `Vec`.
#[inline]
fn extend_hash<S>(hash: u64, mutation: &impl Mutation<S>) -> u64 {
    let mix = |hash: u64, value: u64| (hash ^ value).wrapping_mul(FNV_PRIME);
    mix(hash, mutation.hash_bytes().into_iter().map(u64::from).fold(FNV_OFFSET, mix))
}

/// The history of [`Engine::new`](crate::Engine::new): the mutations that were committed.
///
/// Undo and redo run those mutations on the state as it then is, so a direct write to
/// `engine.state` outlasts them.
pub struct UndoLog<S, M> {
    /// The mutations of every step in order, those that can be redone included, then the draft's.
    mutations: VecDeque<M>,
    steps: VecDeque<Step>,
    /// How many of each lead to the present.
    mutations_done: usize,
    steps_done: usize,
    replay_hash: u64,
    draft: Draft,
    /// At most one copy of the state, from before the draft's mutation number `.1`. A `Vec` keeps
    /// its allocation between dispatches.
    backup: Vec<(S, usize)>,
}

struct Step {
    mutations: usize,
    /// The replay hash on the side of the step that the present is not.
    other_hash: u64,
}

#[derive(Default)]
struct Draft {
    mutations: usize,
    replay_hash: u64,
    is_barrier: bool,
    /// An attempt's draft runs on a clone, and needs no way back.
    on_clone: bool,
}

impl<S: Clone, M: Mutation<S>> UndoLog<S, M> {
    /// A copy restores a state exactly, whatever `undo` does, and one like this costs no more.
    const COPY_IS_CHEAP: bool = size_of::<S>() <= 256 && !core::mem::needs_drop::<S>();

    pub(crate) fn new() -> Self {
        Self {
            mutations: VecDeque::new(),
            steps: VecDeque::new(),
            mutations_done: 0,
            steps_done: 0,
            replay_hash: FNV_OFFSET,
            draft: Draft::default(),
            backup: Vec::new(),
        }
    }

    pub(crate) fn replay_hash(&self) -> u64 {
        self.replay_hash
    }

    #[inline]
    fn needs_backup(&self) -> bool {
        Self::COPY_IS_CHEAP || self.draft.is_barrier
    }

    #[inline]
    fn start_draft(&mut self, on_clone: bool) {
        self.draft = Draft { replay_hash: self.replay_hash, on_clone, ..Draft::default() };
    }

    #[inline]
    fn commit_draft(&mut self, deterministic: bool) {
        let mutations = self.draft.mutations;
        if mutations == 0 {
            return;
        }
        let other_hash = self.replay_hash;
        if deterministic {
            self.replay_hash = self.draft.replay_hash;
        }
        if self.draft.is_barrier {
            return self.forget_steps();
        }
        if self.steps_done < self.steps.len() {
            self.forget_redo();
        }
        self.steps.push_back(Step { mutations, other_hash });
        self.steps_done += 1;
        self.mutations_done += mutations;
    }

    #[cold]
    fn forget_redo(&mut self) {
        self.steps.truncate(self.steps_done);
        self.mutations.drain(self.mutations_done..self.mutations.len() - self.draft.mutations);
    }

    #[cold]
    fn discard_draft(&mut self, state: &mut S) {
        let start = self.mutations.len() - self.draft.mutations;
        if let Some((backup, applied_before)) = self.backup.pop() {
            *state = backup;
            self.mutations.truncate(start + applied_before);
        }
        self.mutations.drain(start..).rev().for_each(|mutation| mutation.undo(state));
    }

    fn forget_steps(&mut self) {
        self.mutations.clear();
        self.steps.clear();
        (self.mutations_done, self.steps_done) = (0, 0);
    }
}

impl<S: Clone, M: Mutation<S>> Steps<S, M> for UndoLog<S, M> {
    fn attempt<R>(&mut self, state: &mut S, change: impl FnOnce(&mut Self, &mut S) -> R) -> R {
        self.start_draft(true);
        change(self, &mut state.clone())
    }

    #[inline]
    fn transact(
        &mut self,
        state: &mut S,
        change: impl FnOnce(&mut Self, &mut S) -> Option<bool>,
    ) -> bool {
        /// Discards the draft when dropped, as it is by a panic.
        struct Open<'a, S: Clone, M: Mutation<S>>(&'a mut UndoLog<S, M>, &'a mut S);

        impl<S: Clone, M: Mutation<S>> Drop for Open<'_, S, M> {
            fn drop(&mut self) {
                self.0.discard_draft(self.1);
            }
        }

        self.start_draft(false);
        let open = Open(self, state);
        let Some(deterministic) = change(open.0, open.1) else { return false };
        core::mem::forget(open);
        if self.needs_backup() {
            self.backup.clear();
        }
        self.commit_draft(deterministic);
        true
    }

    #[inline]
    fn draft(&mut self, state: &mut S, mutation: &M) {
        if !self.draft.on_clone {
            self.draft.is_barrier |= !mutation.is_reversible();
            if self.needs_backup() && self.backup.is_empty() {
                self.backup.push((state.clone(), self.draft.mutations));
            }
        }
        mutation.apply(state);
        // Cloned after `apply`, in which a mutation may note in a `Cell` what it overwrote.
        if !self.draft.on_clone {
            self.mutations.push_back(mutation.clone());
        }
        self.draft.mutations += 1;
        self.draft.replay_hash = extend_hash(self.draft.replay_hash, mutation);
    }

    #[inline]
    fn drafted(&self) -> usize {
        self.draft.mutations
    }

    #[inline]
    fn is_draft(&self, mutations: &[M]) -> bool {
        mutations.iter().fold(self.replay_hash, extend_hash) == self.draft.replay_hash
    }

    #[inline]
    fn undo(&mut self, state: &mut S) -> bool {
        let Some(step) = self.steps.get_mut(self.steps_done.wrapping_sub(1)) else { return false };
        let start = self.mutations_done - step.mutations;
        (start..self.mutations_done).rev().for_each(|index| self.mutations[index].undo(state));
        core::mem::swap(&mut self.replay_hash, &mut step.other_hash);
        self.mutations_done = start;
        self.steps_done -= 1;
        true
    }

    #[inline]
    fn redo(&mut self, state: &mut S) -> bool {
        let Some(step) = self.steps.get_mut(self.steps_done) else { return false };
        let end = self.mutations_done + step.mutations;
        (self.mutations_done..end).for_each(|index| self.mutations[index].apply(state));
        core::mem::swap(&mut self.replay_hash, &mut step.other_hash);
        self.mutations_done = end;
        self.steps_done += 1;
        true
    }

    fn undo_depth(&self, _: &S) -> usize {
        self.steps_done
    }

    fn redo_depth(&self, _: &S) -> usize {
        self.steps.len() - self.steps_done
    }

    fn keep_last(&mut self, _: &mut S, steps: usize) {
        let excess = self.steps_done.saturating_sub(steps);
        let mutations: usize = self.steps.drain(..excess).map(|step| step.mutations).sum();
        self.mutations.drain(..mutations);
        self.steps_done -= excess;
        self.mutations_done -= mutations;
    }

    fn restart(&mut self, state: &mut S, snapshot: S) {
        *state = snapshot;
        self.forget_steps();
        self.replay_hash = FNV_OFFSET;
    }
}
