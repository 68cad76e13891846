//! How a match is played.

use crate::MatchError;
use std::ops::RangeInclusive;
use std::time::Duration;

/// The most players in a match.
pub const MAX_PEERS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Lockstep,
    Rollback,
}

/// How a match is played. All but the timeouts must be the same for every player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// How many times a second the game calls `advance`: 60 by default, and 1 to 1,000.
    pub tick_rate: u32,
    /// The ticks from giving an input to playing it, which hide that much latency: 2 by default,
    /// and 0 to 16.
    pub input_delay: u32,
    /// The most ticks that a peer goes on past the inputs it has, before it stalls: 8 by default,
    /// and 1 to 40. No rollback is longer.
    pub window: u32,
    /// Peers compare checksums once in this many ticks: 1 by default, and 0 for never.
    pub check_every: u32,
    /// A player who is silent this long has left: 10 s by default, and at least 1 s.
    pub timeout: Duration,
    /// How long to wait for everyone at the start: 60 s by default.
    pub connect_timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: 60,
            input_delay: 2,
            window: 8,
            check_every: 1,
            timeout: Duration::from_secs(10),
            connect_timeout: Duration::from_secs(60),
        }
    }
}

impl Settings {
    /// Whoever gives an input for a tick already has everyone's inputs up to this many ticks before.
    pub(crate) fn lag(&self) -> u64 {
        u64::from(self.input_delay + self.window)
    }

    pub(crate) fn checks(&self, frame: u64) -> bool {
        frame.checked_rem(self.check_every.into()) == Some(0)
    }

    pub(crate) fn validate(&self) -> Result<(), MatchError> {
        within("`tick_rate`", self.tick_rate.into(), 1..=1000)?;
        // Twice their sum can go unanswered, and fortress drops a player at 128 unanswered inputs.
        within("`input_delay`", self.input_delay.into(), 0..=16)?;
        within("`window`", self.window.into(), 1..=40)?;
        within("`timeout`, in seconds,", self.timeout.as_secs(), 1..=86_400)
    }
}

pub(crate) fn within(
    what: &'static str,
    value: u64,
    allowed: RangeInclusive<u64>,
) -> Result<(), MatchError> {
    if allowed.contains(&value) {
        return Ok(());
    }
    Err(MatchError::OutOfRange { what, value, allowed })
}
