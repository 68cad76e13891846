//! Looking at what an action would do, and at the moves after it.

use crate::behavior::Registered;
use crate::turn::Turn;
use crate::{Action, Checkpoints, Outcome, Timeline, UndoLog};

/// The game as a previewed action leaves it. See [`Engine::preview`](crate::Engine::preview).
pub struct Preview<'a, S, M, I, P, H = UndoLog<S, M>> {
    state: &'a mut S,
    timeline: &'a mut H,
    behaviors: &'a [Registered<S, M, I, P>],
    turn: &'a Turn<'a, S, M, I, P>,
}

/// The [`Preview`] of a [`CastEngine`](crate::CastEngine).
pub type CastPreview<'a, C, M, I, P> = Preview<'a, C, M, I, P, Checkpoints<M>>;

impl<S, M, I, P, H: Timeline<S, M>> Preview<'_, S, M, I, P, H> {
    /// The resulting state: as it was, unless the outcome is `Committed`.
    pub fn state(&self) -> &S {
        self.state
    }

    /// The action as the behaviours left it.
    pub fn action(&self) -> &Action<M> {
        &self.turn.action
    }

    /// The event as the behaviours left it.
    pub fn event(&self) -> &I {
        &self.turn.event
    }

    /// What dispatching the action would return.
    pub fn outcome(&self) -> Outcome {
        self.turn.outcome()
    }

    /// Previews a further action from here, to any depth.
    pub fn preview<R>(
        &mut self,
        event: I,
        action: Action<M>,
        look: impl FnOnce(&mut Preview<'_, S, M, I, P, H>) -> R,
    ) -> R {
        run(self.state, self.timeline, self.behaviors, event, action, look)
    }
}

#[inline]
pub(crate) fn run<S, M, I, P, H: Timeline<S, M>, R>(
    state: &mut S,
    timeline: &mut H,
    behaviors: &[Registered<S, M, I, P>],
    event: I,
    action: Action<M>,
    look: impl FnOnce(&mut Preview<'_, S, M, I, P, H>) -> R,
) -> R {
    let mut turn = Turn::new(behaviors, event, action);
    turn.propose(state);
    let mut look = Some(look);
    loop {
        let seen = timeline.attempt(state, |timeline, state| {
            let look = look.take_if(|_| turn.settle(state, timeline))?;
            Some(look(&mut Preview { state, timeline, behaviors, turn: &turn }))
        });
        if let Some(seen) = seen {
            return seen;
        }
    }
}
