//! How a match is played.

use crate::MatchError;
use std::ops::RangeInclusive;
use std::time::Duration;

/// The most seats in a match.
pub const MAX_PEERS: usize = 16;

/// The most machines that can watch a match.
pub const MAX_SPECTATORS: usize = 64;

pub(crate) const MAX_DELAY: u64 = 16;
pub(crate) const MAX_WINDOW: u64 = 40;

/// How a match is played. `tick_rate` and `check_every` must be the host's; the rest are each
/// machine's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// How many times a second the game calls `advance`: 60 by default, and 1 to 1,000.
    pub tick_rate: u32,
    /// The ticks from giving an input to playing it, which hide that much latency: 2 by default,
    /// and 0 to 16.
    pub input_delay: u32,
    /// The most ticks that a peer goes on past the confirmed ones, before it stalls: 8 by default,
    /// and up to 40. No rollback is longer. With 0 it never guesses, which is lockstep.
    pub window: u32,
    /// Whether `input_delay` and `window` rise as far as the link needs, and fall back. The
    /// default is `true`.
    pub fit_link: bool,
    /// How many seats this machine plays: 1 by default, and 0 to watch.
    pub local_players: u32,
    /// Peers compare checksums once in this many ticks: 1 by default, and 0 for never.
    pub check_every: u32,
    /// A player or a host that is silent this long has gone: 10 s by default, and at least 1 s.
    pub timeout: Duration,
    /// How long to wait for the host or the listed players at the start, and for a state: 60 s by
    /// default.
    pub connect_timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: 60,
            input_delay: 2,
            window: 8,
            fit_link: true,
            local_players: 1,
            check_every: 1,
            timeout: Duration::from_secs(10),
            connect_timeout: Duration::from_secs(60),
        }
    }
}

impl Settings {
    pub(crate) fn tick(&self) -> Duration {
        Duration::from_secs(1) / self.tick_rate
    }

    /// The nearest whole number of ticks.
    pub(crate) fn ticks_in(&self, time: Duration) -> u64 {
        ((time + self.tick() / 2).as_nanos() / self.tick().as_nanos()) as u64
    }

    /// That many milliseconds or, in a game of few ticks a second, four ticks.
    pub(crate) fn at_least(&self, millis: u64) -> Duration {
        Duration::from_millis(millis).max(self.tick() * 4)
    }

    pub(crate) fn checks(&self, tick: u64) -> bool {
        tick.checked_rem(self.check_every.into()) == Some(0)
    }

    pub(crate) fn validate(&self) -> Result<(), MatchError> {
        within("`tick_rate`", self.tick_rate.into(), 1..=1000)?;
        within("`input_delay`", self.input_delay.into(), 0..=MAX_DELAY)?;
        within("`window`", self.window.into(), 0..=MAX_WINDOW)?;
        within("`local_players`", self.local_players.into(), 0..=MAX_PEERS as u64)?;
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
