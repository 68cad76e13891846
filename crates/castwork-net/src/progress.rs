//! What a match tells the game each tick.

use castwork_sim::{Decode, Effect, Players};
use std::time::Duration;

/// What one call of [`Match::advance`](crate::Match::advance) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Where the match stands.
    pub status: Status,
    /// The ticks that were played again. After any, a handle that the renderer kept from an
    /// unconfirmed tick can name another actor.
    pub replayed: u32,
    /// What happened, in order. Each is reported once.
    pub events: Vec<Event>,
}

impl Progress {
    /// The effects of one type among the events, for a game that need not take any back.
    pub fn effects<E: Decode + 'static>(&self) -> impl Iterator<Item = E> {
        self.events.iter().filter_map(|event| match event {
            Event::Effect { effect, .. } => effect.get(),
            _ => None,
        })
    }
}

/// Where a match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has not begun.
    Connecting {
        /// Who has yet to answer.
        waiting_for: Players,
    },
    /// It is going on.
    Playing,
    /// It could not step, for want of inputs.
    Stalled {
        /// Whose inputs are furthest behind.
        waiting_for: Players,
        /// The time since the last step.
        waited: Duration,
    },
    /// No new tick will be played, but the other peers may still need this one. Keep calling
    /// `advance`, usually for about a second.
    Closing,
    /// The state is final, and the match can be dropped without harm to anyone.
    Ended,
}

/// Something that happened in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The rules raised an effect. Playing its tick again does not repeat it.
    Effect {
        /// Names it, should it be cancelled.
        id: EffectId,
        /// The tick that the step began at.
        tick: u64,
        /// What was raised.
        effect: Effect,
    },
    /// An effect came of a wrong guess, and never happened: stop the sound.
    Cancelled {
        /// The `id` that it was reported with.
        id: EffectId,
        /// The tick that it was reported with.
        tick: u64,
        /// What had been raised.
        effect: Effect,
    },
    /// Another player left or timed out. Everyone who remains reports the same tick.
    Left {
        /// Who.
        player: usize,
        /// The first tick that is played without them.
        tick: u64,
    },
    /// The replay could not be written, and ends here. The match goes on, and
    /// [`Match::recording_error`](crate::Match::recording_error) has the cause.
    RecordingFailed,
}

/// Tells apart the effects of one match on one peer, equal ones too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EffectId(pub(crate) u64);
