//! One machine, as the ordering side sees it.

use crate::allowance::Allowance;
use crate::invite::Key;
use crate::protocol::{Card, Down, Packed, Seats};
use std::collections::VecDeque;
use std::time::Duration;

/// Names a connection.
pub(crate) type Line = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Step {
    /// Its state is right, as far as is known.
    #[default]
    In,
    /// A verdict went against it, which it has yet to see.
    Outvoted,
    /// It waits for a state.
    Lost,
}

/// A member whose inputs the match waits for.
pub(super) struct Turns {
    /// The tick of the first of `inputs`.
    pub from: u64,
    /// For each tick, one for each of its seats.
    pub inputs: VecDeque<Vec<Packed>>,
    pub last: Vec<Packed>,
    /// How far its inputs have lately been ahead of the host's count of calls, at best.
    pub lead: Option<i64>,
}

impl Turns {
    pub fn head(&self) -> u64 {
        self.from + self.inputs.len() as u64
    }
}

/// What lasts as long as one connection.
#[derive(Default)]
pub(super) struct Visit {
    pub line: Option<Line>,
    pub address: String,
    pub key: Key,
    pub outbox: Vec<Down>,
    pub trip: Duration,
    /// Its connection has all that it can take.
    pub is_busy: bool,
    /// The next entry to send it, if it has a place in the log, and the tick of the next frame.
    pub entry: Option<u64>,
    pub sent: u64,
    pub played: u64,
    pub step: Step,
    /// Its checksums that await a verdict, by tick.
    pub checksums: VecDeque<(u64, u64)>,
    pub is_ready: bool,
    pub turns: Option<Turns>,
    pub waiting_for: Seats,
    /// When it was last asked whether it could host, and whether it has answered.
    pub offered_at: Option<Duration>,
    pub is_willing: bool,
}

pub(super) struct Member {
    pub card: Card,
    pub visit: Visit,
    pub heard_at: Duration,
    /// How long it has held the others up, less what it has made good.
    pub debt: Duration,
    pub is_late: bool,
    /// Until then its lateness is the echo of somebody else's.
    pub excused_until: Duration,
    /// How long its last benching was, and when that ends.
    pub bench: (Duration, Option<Duration>),
    pub desyncs: VecDeque<Duration>,
    pub allowance: Allowance,
}

impl Member {
    pub fn new(card: Card, now: Duration) -> Self {
        Self {
            card,
            visit: Visit::default(),
            heard_at: now,
            debt: Duration::ZERO,
            is_late: false,
            excused_until: now,
            bench: (Duration::ZERO, None),
            desyncs: VecDeque::new(),
            allowance: Allowance::default(),
        }
    }

    pub fn send(&mut self, message: Down) {
        if self.visit.line.is_some() {
            self.visit.outbox.push(message);
        }
    }

    pub fn is_present(&self, tick: u64) -> bool {
        self.card.since.is_some_and(|since| (since..self.card.end).contains(&tick))
    }

    /// Its turns, if it has any from this tick on.
    pub fn turns_from(&self, tick: u64) -> Option<&Turns> {
        self.visit.turns.as_ref().filter(|_| tick < self.card.end)
    }

    /// Whether the tick cannot be confirmed until it sends something.
    pub fn owes(&self, tick: u64) -> bool {
        self.turns_from(tick).is_some_and(|turns| turns.head() <= tick)
    }

    /// Whether verdicts wait for it, now that there are none to come up to `judged`.
    pub fn votes(&self, judged: u64) -> bool {
        self.turns_from(judged).is_some()
    }

    pub fn bench(&mut self) {
        if self.visit.turns.take().is_some() {
            self.send(Down::Benched);
        }
        (self.visit.is_ready, self.is_late) = (false, false);
    }
}
