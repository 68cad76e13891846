use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// Turns frames of any length into whole ticks, and tells the renderer how far into the next it is.
///
/// It reads no time itself, so it works in a browser and in tests. It counts in integers, and so
/// never drifts.
///
/// ```
/// use std::time::Duration;
///
/// let mut clock = castwork::sim::Clock::new(50);
/// assert_eq!(clock.advance(Duration::from_millis(45)), 2);
/// assert_eq!(clock.fraction(), 0.25);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clock {
    ticks_per_second: u32,
    max_ticks: u32,
    /// The time not yet played, in billionths of a tick.
    remainder: u32,
}

impl Clock {
    /// A clock that catches up by at most a quarter of a second in one frame.
    ///
    /// # Panics
    /// If `ticks_per_second` is 0.
    pub const fn new(ticks_per_second: u32) -> Self {
        assert!(ticks_per_second > 0, "a clock needs at least one tick a second");
        Self { ticks_per_second, max_ticks: ticks_per_second.div_ceil(4), remainder: 0 }
    }

    /// Sets the most ticks that one frame may ask for. Time beyond them is dropped, so a game that
    /// cannot keep up slows down instead of falling ever further behind.
    #[must_use]
    pub const fn with_max_ticks(self, max_ticks: u32) -> Self {
        Self { max_ticks, ..self }
    }

    /// Adds the time since the last call, and gives the number of ticks to step now.
    #[must_use = "these ticks are due now, and are not given again"]
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let due =
            elapsed.as_nanos() * u128::from(self.ticks_per_second) + u128::from(self.remainder);
        self.remainder = (due % NANOS_PER_SECOND) as u32;
        (due / NANOS_PER_SECOND).min(self.max_ticks.into()) as u32
    }

    /// How much of the next tick has passed, from 0 up to but never 1: the weight with which to
    /// blend the previous state into the present one.
    pub fn fraction(&self) -> f32 {
        crate::math::min(self.remainder as f32 / NANOS_PER_SECOND as f32, 1f32.next_down())
    }

    /// How long to sleep until a tick is due.
    pub fn until_next_tick(&self) -> Duration {
        let left = NANOS_PER_SECOND as u32 - self.remainder;
        Duration::from_nanos(left.div_ceil(self.ticks_per_second).into())
    }
}
