//! What a match tells the game each tick.

use crate::{Cause, Desync};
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
    /// What was [said](crate::Match::say), by this peer too, in the same order on every peer.
    pub messages: Vec<Message>,
    /// The evidence, if the peers' states were found to differ. The match goes on.
    pub desync: Option<Desync>,
}

/// What a peer [said](crate::Match::say).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// The sender's first seat, or `None` for a spectator.
    pub player: Option<usize>,
    /// They come from another machine: escape them to show them.
    pub bytes: Vec<u8>,
}

impl Progress {
    pub(crate) fn new() -> Self {
        let (events, messages) = (Vec::new(), Vec::new());
        Self { status: Status::Closing, replayed: 0, events, messages, desync: None }
    }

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
    /// It has not begun, or this peer is still joining.
    Connecting {
        /// The listed players who have yet to answer.
        waiting_for: Players,
    },
    /// It is going on.
    Playing,
    /// It could not step, for want of inputs.
    Stalled {
        /// Whose inputs are late or, if the host has not said, the host's seats.
        waiting_for: Players,
        /// The time since the last step.
        waited: Duration,
    },
    /// No new tick will be played, but the other peers may still need this one. Keep calling
    /// `advance`, usually for a round trip or two.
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
    /// A seat became empty, or was so at the start. Every peer reports the same tick.
    Left {
        /// Who.
        player: usize,
        /// The first tick that is played without them.
        tick: u64,
    },
    /// An empty seat was taken, by this peer or another. Every peer reports the same tick.
    Joined {
        /// Which.
        player: usize,
        /// The first tick that is played with them.
        tick: u64,
    },
    /// This peer was too slow, or went wrong. Its seats play the default input for now.
    FellBehind {
        /// The first tick without its input.
        tick: u64,
    },
    /// Its inputs are played again.
    CaughtUp {
        /// The first tick with its input.
        tick: u64,
    },
    /// This peer took its state from another, to join or to recover. Any handle that the renderer
    /// kept can name another actor. The ticks in between are not played, and raise no effects.
    Loaded {
        /// The state's tick.
        tick: u64,
    },
    /// The host left, and this peer hosts now. It has a new [invite](crate::Match::invite).
    Hosting,
    /// This peer, as host, refused or dropped a connection.
    Dropped {
        /// Its first seat, or `None` for a spectator or a stranger.
        player: Option<usize>,
        /// Why.
        cause: Cause,
    },
    /// The replay could not be written, and ends here. The match goes on, and
    /// [`Match::recording_error`](crate::Match::recording_error) has the cause.
    RecordingFailed,
}

/// Tells apart the effects of one match on one peer, equal ones too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EffectId(pub(crate) u64);
