//! The record of what happened in a battle, and why.

use crate::{BattlerRef, Cause, EffectId, Outcome};

/// Collects a battle's entries, when given to [`Battle::with_log`](crate::Battle::with_log).
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// Oldest first. Drain them as you show them.
    pub entries: Vec<Entry>,
    pub(crate) is_tracing: bool,
}

impl Log {
    /// A log of what players would see.
    pub fn new() -> Self {
        Self::default()
    }

    /// A log that also holds each change to a relay and each silent veto.
    pub fn tracing() -> Self {
        Self { entries: Vec::new(), is_tracing: true }
    }
}

/// One thing that happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What happened.
    pub what: Happening,
    /// The hook that did it, or `None` if the driver did.
    pub cause: Option<Cause>,
}

/// What an [`Entry`] records. Stats, statuses, volatiles and resources are given by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Happening {
    /// The turn of this number, from 1, began.
    Turn(u32),
    /// A battler entered.
    SwitchedIn { who: BattlerRef },
    /// A battler left by choice.
    SwitchedOut { who: BattlerRef },
    /// A battler began a move.
    Used { who: BattlerRef, effect: EffectId },
    /// A battler had too little of a resource for a cost or a `PayResource`.
    CannotPay { who: BattlerRef, resource: usize },
    /// A battler paid some of a resource.
    Paid { who: BattlerRef, resource: usize, amount: u16 },
    /// A battler regained some of a resource.
    Restored { who: BattlerRef, resource: usize, amount: u16 },
    /// A battler's move missed.
    Missed { who: BattlerRef },
    /// The move about to land on a battler is a critical hit.
    Critical { who: BattlerRef },
    /// The type chart scaled the move about to land on a battler.
    Effective { who: BattlerRef, num: u32, den: u32 },
    /// A battler was immune to a move.
    Immune { who: BattlerRef },
    /// A battler lost HP, and has `hp` left.
    Damaged { who: BattlerRef, amount: u16, hp: u16 },
    /// The bindings took a loss of HP in a battler's place.
    Redirected { who: BattlerRef, amount: u16 },
    /// A battler regained HP, and has `hp`.
    Healed { who: BattlerRef, amount: u16, hp: u16 },
    /// A stat's stage moved by `stages`, which is 0 if it was at its limit.
    Boosted { who: BattlerRef, stat: usize, stages: i8 },
    /// A battler got a status.
    StatusSet { who: BattlerRef, status: usize },
    /// A battler lost its status.
    StatusEnded { who: BattlerRef, status: usize },
    /// A battler got a volatile.
    VolatileSet { who: BattlerRef, volatile: usize },
    /// A battler lost a volatile.
    VolatileEnded { who: BattlerRef, volatile: usize },
    /// A weather began.
    WeatherSet(EffectId),
    /// A weather ended.
    WeatherEnded(EffectId),
    /// A hook of a battler's vetoed its event. A silent veto is only traced.
    Vetoed { who: BattlerRef, silent: bool },
    /// A hook changed its event's relay. This is only traced.
    Relay { from: i64, to: i64 },
    /// Hooks set each other off past the limit on depth or on steps, and were cut short.
    Overrun,
    /// A battler fainted.
    Fainted { who: BattlerRef },
    /// The battle ended.
    Ended(Outcome),
}
