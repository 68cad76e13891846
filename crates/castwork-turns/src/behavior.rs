//! A game's rules, and the order in which they run.

use crate::Action;
use alloc::boxed::Box;

/// A rule that sees every action: over the state `S`, mutations `M`, events `I` and priorities `P`.
///
/// Whatever a behaviour keeps in itself is outside the state, so previews do not advance it and undo
/// does not restore it. On a cast, keep durations and charges in the cast instead.
#[allow(unused_variables)]
pub trait Behavior<S, M, I, P> {
    /// Names the behaviour in a refusal, and for [`remove_behavior`](crate::Engine::remove_behavior).
    fn id(&self) -> &'static str;

    /// Lower runs earlier in `before` and later in `after`. It is read once, at registration.
    fn priority(&self) -> P;

    /// Whether `before` and `after` run.
    fn is_active(&self) -> bool {
        true
    }

    /// Runs before anything is applied, even if the action is already cancelled.
    fn before(&self, state: &S, event: &mut I, action: &mut Action<M>) {}

    /// Runs with the action applied, unless it is cancelled. Whatever it does to the action still
    /// counts: it may add mutations, change or remove them, cancel, or clear `cancelled`.
    fn after(&self, state: &S, event: &I, action: &mut Action<M>) {}

    /// Runs after each commit and each redo, active or not.
    fn on_dispatch(&mut self) {}

    /// Runs after each undo, active or not.
    fn on_undo(&mut self) {}
}

/// A behaviour with `is_active` folded into its hooks, so that each takes one dynamic call.
pub(crate) trait Hooks<S, M, I, P>: Behavior<S, M, I, P> {
    fn before_if_active(&self, state: &S, event: &mut I, action: &mut Action<M>) {
        if self.is_active() {
            self.before(state, event, action);
        }
    }

    fn after_if_active(&self, state: &S, event: &I, action: &mut Action<M>) {
        if self.is_active() {
            self.after(state, event, action);
        }
    }
}

impl<S, M, I, P, B: Behavior<S, M, I, P>> Hooks<S, M, I, P> for B {}

/// A behaviour as an engine holds it.
pub(crate) struct Registered<S, M, I, P> {
    pub priority: P,
    pub hooks: Box<dyn Hooks<S, M, I, P>>,
}
