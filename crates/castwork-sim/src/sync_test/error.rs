//! What a sync test reports.

use crate::Effects;
use crate::effects::UNDECLARED;
use castwork_core::{HistoryError, Nan};
use std::fmt::Display;

/// How many lines of a failure's list are shown.
const LINES_SHOWN: usize = 8;

/// One of the ways in which a [`SyncTest`](crate::SyncTest) reaches a tick, to compare it with
/// playing straight there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trial {
    /// Making the game a second time, as each peer does.
    Start,
    /// Going back, and playing the same inputs again.
    Rewind,
    /// Playing other inputs first and going back, as rollback does while an input is late.
    WrongGuess,
    /// Loading a save into a fresh game, as a replay or a player who returns does.
    Load,
}

impl Trial {
    fn when(self) -> &'static str {
        match self {
            Self::Start => "in a second new game",
            Self::Rewind => "after a rewind",
            Self::WrongGuess => "after a wrong guess",
            Self::Load => "after a load into a fresh game",
        }
    }

    fn suspects(self) -> &'static str {
        match self {
            Self::Start => {
                "set-up that reads a clock, outside random numbers or a hash map's order"
            }
            Self::Rewind => {
                "state that checkpoints miss, a clock, or random numbers from outside the `Rng`"
            }
            Self::WrongGuess => {
                "a cache that checkpoints miss, such as one keyed by handle, or a hash map's order"
            }
            Self::Load => {
                "a field beside the cast that the rules fill in and read later: keep it in the \
                 cast, or compute it in each step"
            }
        }
    }
}

/// What a [`SyncTest`](crate::SyncTest) found. Tick N is the state after N steps.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyncError {
    /// A trial gave another state.
    #[error(
        "tick {tick} differs {} (first time -> second time): look for {}{}",
        trial.when(), trial.suspects(), list(differences)
    )]
    Diverged {
        /// The first tick that differs.
        tick: u64,
        /// Which way of reaching it.
        trial: Trial,
        /// A line for each field that differs, as `first time -> second time`. For a state that is
        /// not a cast, the field is the line of `Sim::hash` that feeds it.
        differences: Vec<String>,
    },
    /// A trial raised other effects.
    #[error(
        "tick {tick} raised {:?} the first time, and {:?} {}: look for {}",
        &first[..], &second[..], trial.when(), trial.suspects()
    )]
    Effects {
        /// The first tick that differs.
        tick: u64,
        /// Which way of reaching it.
        trial: Trial,
        /// What it raised the first time.
        first: Effects,
        /// What it raised the second time.
        second: Effects,
    },
    /// The cast holds a NaN, whose bits, and so the checksum, depend on the processor.
    #[error("tick {tick} stores a NaN, whose bits differ between processors{}", list(nans))]
    Nan {
        /// The first tick that holds one.
        tick: u64,
        /// Each of them.
        nans: Vec<Nan>,
    },
    /// The step into this tick left effects in a queue that the game has not declared.
    #[error("in tick {0}, {UNDECLARED}")]
    UndeclaredEffects(u64),
    /// The game could not be rewound.
    #[error("the game cannot be rewound: {0}")]
    History(#[from] HistoryError),
}

castwork_core::__debug_as_display!(SyncError);

fn list(lines: &[impl Display]) -> String {
    let shown = lines.iter().take(LINES_SHOWN).map(|line| format!("\n  {line}"));
    let more = lines.len().saturating_sub(LINES_SHOWN);
    shown.chain((more > 0).then(|| format!("\n  and {more} more"))).collect()
}
