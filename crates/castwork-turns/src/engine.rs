//! The engine, as users call it.

use crate::behavior::Registered;
use crate::turn::Turn;
use crate::{
    Action, Behavior, CastMutation, Checkpoints, Mutation, Outcome, Preview, Timeline, UndoLog,
};
use alloc::{boxed::Box, vec::Vec};
use castwork_core::{AnyCast, History, HistoryError};

/// A game's state, its rules and its undo history.
///
/// `S` is the state, `M` a mutation of it, `I` the event that says what the player meant, and `P`
/// the behaviours' priority. The constructor settles the kind of history, `H`: [`new`](Self::new)
/// for any state, or [`on_cast`](Self::on_cast).
pub struct Engine<S, M, I, P, H = UndoLog<S, M>> {
    /// The committed state. Writing to it bypasses the behaviours, and is no step of its own:
    /// [`UndoLog`] and [`Checkpoints`] say what undo makes of that. To load a game, use
    /// [`write`](Self::write).
    pub state: S,
    /// In order of priority, then of registration.
    behaviors: Vec<Registered<S, M, I, P>>,
    timeline: H,
    history_limit: Option<usize>,
}

/// An [`Engine`] whose state is a cast, and whose mutations need no `undo`.
pub type CastEngine<C, M, I, P> = Engine<C, M, I, P, Checkpoints<M>>;

impl<S: Clone, M: Mutation<S>, I, P: Copy + Ord> Engine<S, M, I, P> {
    /// An engine with no behaviours, which undoes through [`Mutation::undo`] and previews on clones.
    pub fn new(state: S) -> Self {
        Self::with_timeline(state, UndoLog::new())
    }

    /// A fingerprint of the deterministic mutations committed since `new` or `write`, in order.
    /// Undo and redo restore it.
    pub fn replay_hash(&self) -> u64 {
        self.timeline.replay_hash()
    }
}

impl<C: AnyCast, M: CastMutation<C>, I, P: Copy + Ord> CastEngine<C, M, I, P> {
    /// An engine with no behaviours, which undoes and previews through the cast's history, at the
    /// cost of what changed. It replaces any history that the cast kept.
    ///
    /// Undo gets 4 MiB plus twice the cast's size: thousands of small steps, and any one large one.
    ///
    /// # Panics
    /// If that much memory is not to be had.
    pub fn on_cast(cast: C) -> Self {
        let history = History::undo(cast.arena().bytes().saturating_mul(2).saturating_add(4 << 20));
        Self::on_cast_with(cast, history).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Like [`on_cast`](Self::on_cast), within a bound of your own. An action that changes more than
    /// the bound holds still commits, as an undo barrier.
    pub fn on_cast_with(mut cast: C, history: History) -> Result<Self, HistoryError> {
        let timeline = Checkpoints::start(cast.arena_mut(), history)?;
        Ok(Self::with_timeline(cast, timeline))
    }

    /// The cast's checksum: equal states have equal ones, however they were reached.
    pub fn checksum(&self) -> u64 {
        self.state.arena().checksum()
    }
}

impl<S: Clone, M, I, P: Copy + Ord, H: Timeline<S, M>> Engine<S, M, I, P, H> {
    fn with_timeline(state: S, timeline: H) -> Self {
        Self { state, behaviors: Vec::new(), timeline, history_limit: None }
    }

    /// Registers a behaviour, after those of a lower or equal priority.
    pub fn add_behavior<B: Behavior<S, M, I, P> + 'static>(&mut self, behavior: B) {
        let priority = behavior.priority();
        let place = self.behaviors.partition_point(|other| other.priority <= priority);
        self.behaviors.insert(place, Registered { priority, hooks: Box::new(behavior) });
    }

    /// Removes every behaviour with this id, and says whether there was one. Undo does not bring
    /// it back, and the steps that it shaped are undone and redone as they were committed.
    pub fn remove_behavior(&mut self, id: &str) -> bool {
        let count = self.behaviors.len();
        self.behaviors.retain(|behavior| behavior.hooks.id() != id);
        self.behaviors.len() < count
    }

    /// Runs the `before` hooks, applies the action, runs the `after` hooks in reverse, and commits
    /// whatever the action has become as one step.
    ///
    /// A commit drops the redo history, and the undo history too if a mutation is not reversible.
    /// Any other outcome, or a panic in `before` or `after`, leaves state and history as they were.
    ///
    /// ```
    /// # use castwork::turns::{Action, CastEngine, CastMutation, Engine, Outcome};
    /// # castwork::cast! { globals: i32; units: Unit [1] {} }
    /// # #[derive(Clone, PartialEq)]
    /// # struct Score(i32);
    /// # impl CastMutation<Cast> for Score {
    /// #     fn apply(&self, cast: &mut Cast) { *cast.globals_mut() += self.0; }
    /// # }
    /// let mut engine: CastEngine<Cast, Score, (), u8> = Engine::on_cast(Cast::new());
    /// assert_eq!(engine.dispatch((), Action::of([Score(2), Score(3)])), Outcome::Committed);
    /// assert_eq!((*engine.state.globals(), engine.undo_depth()), (5, 1));
    /// ```
    #[inline]
    pub fn dispatch(&mut self, event: I, action: Action<M>) -> Outcome {
        let mut turn = Turn::new(&self.behaviors, event, action);
        turn.propose(&self.state);
        while !self.timeline.transact(&mut self.state, |timeline, state| {
            turn.settle(state, timeline).then_some(turn.action.deterministic)
        }) {}

        let outcome = turn.outcome();
        if outcome.is_committed() {
            self.stepped_forward();
        }
        outcome
    }

    /// What [`dispatch`](Self::dispatch) would return, with nothing changed.
    pub fn dispatch_preview(&mut self, event: I, action: Action<M>) -> Outcome {
        self.preview(event, action, |preview| preview.outcome())
    }

    /// Runs an action as `dispatch` would, shows `look` the result, then discards it, even on a
    /// panic. `look` can score the state, or preview further moves from it.
    ///
    /// No `on_dispatch` runs. It costs what the action changes on a cast, and a clone otherwise.
    ///
    /// ```
    /// # use castwork::turns::{Action, CastEngine, CastMutation, Engine, Outcome};
    /// # castwork::cast! { globals: i32; units: Unit [1] {} }
    /// # #[derive(Clone, PartialEq)]
    /// # struct Score(i32);
    /// # impl CastMutation<Cast> for Score {
    /// #     fn apply(&self, cast: &mut Cast) { *cast.globals_mut() += self.0; }
    /// # }
    /// let mut engine: CastEngine<Cast, Score, (), u8> = Engine::on_cast(Cast::new());
    /// let score = engine.preview((), Action::of([Score(2)]), |after| *after.state().globals());
    /// assert_eq!((score, *engine.state.globals()), (2, 0));
    /// ```
    #[inline]
    pub fn preview<R>(
        &mut self,
        event: I,
        action: Action<M>,
        look: impl FnOnce(&mut Preview<'_, S, M, I, P, H>) -> R,
    ) -> R {
        let Self { state, timeline, behaviors, .. } = self;
        crate::preview::run(state, timeline, behaviors, event, action, look)
    }

    /// Takes back the last committed action, if there is one, and runs every `on_undo`.
    #[inline]
    pub fn undo(&mut self) {
        if self.timeline.undo(&mut self.state) {
            self.behaviors.iter_mut().for_each(|behavior| behavior.hooks.on_undo());
        }
    }

    /// Makes the last undone action again, if there is one, and runs every `on_dispatch`. The
    /// other hooks do not run again.
    #[inline]
    pub fn redo(&mut self) {
        if self.timeline.redo(&mut self.state) {
            self.stepped_forward();
        }
    }

    /// Whether there is an action to undo.
    pub fn can_undo(&self) -> bool {
        self.undo_depth() > 0
    }

    /// Whether there is an action to redo.
    pub fn can_redo(&self) -> bool {
        self.redo_depth() > 0
    }

    /// How many actions can be undone.
    pub fn undo_depth(&self) -> usize {
        self.timeline.undo_depth(&self.state)
    }

    /// How many actions can be redone.
    pub fn redo_depth(&self) -> usize {
        self.timeline.redo_depth(&self.state)
    }

    /// Keeps at most this many actions to undo, dropping the oldest now and from now on. `None`,
    /// the default, sets no limit.
    pub fn set_history_limit(&mut self, limit: Option<usize>) {
        self.history_limit = limit;
        self.keep_to_limit();
    }

    /// A clone of the state.
    pub fn read(&self) -> S {
        self.state.clone()
    }

    /// Replaces the state, and starts the history and the replay hash afresh. Behaviours stay.
    pub fn write(&mut self, snapshot: S) {
        self.timeline.restart(&mut self.state, snapshot);
    }

    #[inline]
    fn stepped_forward(&mut self) {
        self.keep_to_limit();
        self.behaviors.iter_mut().for_each(|behavior| behavior.hooks.on_dispatch());
    }

    #[inline]
    fn keep_to_limit(&mut self) {
        if let Some(limit) = self.history_limit {
            self.timeline.keep_last(&mut self.state, limit);
        }
    }
}
