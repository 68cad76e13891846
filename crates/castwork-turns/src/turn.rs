//! The pipeline that every dispatch and preview runs, whatever the kind of history.

use crate::behavior::Registered;
use crate::{Action, Outcome, Timeline};

/// One action on its way through the behaviours.
pub(crate) struct Turn<'a, S, M, I, P> {
    pub event: I,
    pub action: Action<M>,
    /// The behaviours whose `after` has yet to run, the last of them first.
    waiting: &'a [Registered<S, M, I, P>],
    /// `action.cancelled` as the last hook left it, and the behaviour that set it.
    cancelled: bool,
    refused_by: Option<&'static str>,
}

impl<'a, S, M, I, P> Turn<'a, S, M, I, P> {
    #[inline]
    pub fn new(behaviors: &'a [Registered<S, M, I, P>], event: I, action: Action<M>) -> Self {
        Self { cancelled: action.cancelled, refused_by: None, waiting: behaviors, event, action }
    }

    /// Runs the `before` hooks.
    #[inline]
    pub fn propose(&mut self, state: &S) {
        for behavior in self.waiting {
            behavior.hooks.before_if_active(state, &mut self.event, &mut self.action);
            self.note_cancelling(behavior);
        }
    }

    /// Applies the action and runs the waiting `after` hooks, so that each sees the state that the
    /// action then makes.
    ///
    /// False if a hook took back something already applied. The caller then discards the draft and
    /// calls again, which goes on from the next hook, so no hook runs twice.
    #[inline(always)]
    pub fn settle(&mut self, state: &mut S, timeline: &mut impl Timeline<S, M>) -> bool {
        loop {
            for mutation in &self.action.effects()[timeline.drafted()..] {
                timeline.draft(state, mutation);
            }
            let Some(behavior) = self.waiting.split_off_last() else { return true };
            behavior.hooks.after_if_active(state, &self.event, &mut self.action);
            self.note_cancelling(behavior);
            let kept = self.action.effects().get(..timeline.drafted());
            if !kept.is_some_and(|kept| timeline.is_draft(kept)) {
                return false;
            }
        }
    }

    #[inline]
    fn note_cancelling(&mut self, behavior: &Registered<S, M, I, P>) {
        if self.action.cancelled != self.cancelled {
            self.flip_cancelled(behavior);
        }
    }

    #[cold]
    fn flip_cancelled(&mut self, behavior: &Registered<S, M, I, P>) {
        self.cancelled = self.action.cancelled;
        self.refused_by = self.cancelled.then(|| behavior.hooks.id());
        if !self.cancelled {
            self.action.reason = None;
        }
    }

    /// What the action comes to, once it has settled.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        match self.refused_by {
            Some(by) => Outcome::Refused { by, reason: self.action.reason.clone() },
            None if self.action.effects().is_empty() => Outcome::NoChange,
            None => Outcome::Committed,
        }
    }
}
