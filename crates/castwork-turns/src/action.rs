//! What is asked of an engine, and what came of it.

use alloc::{borrow::Cow, vec::Vec};
use core::fmt;

/// The mutations of one move, which behaviours may add to, rewrite or refuse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action<M> {
    /// Applied in order, and undone as one step.
    pub mutations: Vec<M>,
    /// Whether the mutations count toward [`replay_hash`](crate::Engine::replay_hash). A cast's
    /// checksum covers its whole state regardless.
    pub deterministic: bool,
    /// If this is set once every hook has run, nothing changes.
    pub cancelled: bool,
    /// Why it is cancelled, if [`refuse`](Self::refuse) did that.
    pub reason: Option<Cow<'static, str>>,
}

impl<M> Action<M> {
    /// An empty, deterministic action, for the caller or the behaviours to fill.
    pub const fn new() -> Self {
        Self { mutations: Vec::new(), deterministic: true, cancelled: false, reason: None }
    }

    /// An action of these mutations: `Action::of([first, second])`.
    pub fn of(mutations: impl Into<Vec<M>>) -> Self {
        Self { mutations: mutations.into(), ..Self::new() }
    }

    /// Cancels the action with a reason for the caller. If it is already cancelled, the earlier
    /// refusal stands.
    pub fn refuse(&mut self, reason: impl Into<Cow<'static, str>>) {
        if !self.cancelled {
            self.cancelled = true;
            self.reason = Some(reason.into());
        }
    }

    /// The mutations that the action would make as it stands.
    pub(crate) fn effects(&self) -> &[M] {
        if self.cancelled { &[] } else { &self.mutations }
    }
}

impl<M> Default for Action<M> {
    fn default() -> Self {
        Self::new()
    }
}

/// What came of a dispatch, or would come of a previewed one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every mutation was applied.
    Committed,
    /// The action ended with no mutations, or the caller had cancelled it.
    NoChange,
    /// A behaviour cancelled the action, so nothing changed.
    Refused {
        /// The [`id`](crate::Behavior::id) of the behaviour.
        by: &'static str,
        /// What it passed to [`Action::refuse`], or `None` if it only set `cancelled`.
        reason: Option<Cow<'static, str>>,
    },
}

impl Outcome {
    /// Whether the action happened.
    pub const fn is_committed(&self) -> bool {
        matches!(self, Self::Committed)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Committed => f.write_str("committed"),
            Self::NoChange => f.write_str("no change"),
            Self::Refused { by, reason: None } => write!(f, "refused by {by}"),
            Self::Refused { by, reason: Some(reason) } => write!(f, "refused by {by}: {reason}"),
        }
    }
}
