//! The delay and the window that a link needs.

use crate::Settings;
use crate::protocol::Millis;
use crate::settings::{MAX_DELAY, MAX_WINDOW};
use std::time::Duration;

/// Latency up to this many ticks is hidden by guessing, and only the rest by delay.
const GUESSED: u64 = 16;
/// Ticks of room for a lost packet, jitter, and peers that are not quite level.
const MARGIN: u64 = 6;

pub(super) struct Fit {
    pub settings: Settings,
    can_guess: bool,
    /// The round trips to the host: this peer's, and by seat.
    pub trip: Duration,
    pub trips: Vec<Option<Millis>>,
    /// The ticks from giving an input to seeing its tick confirmed.
    latency: u64,
}

impl Fit {
    pub fn new(settings: Settings, can_guess: bool) -> Self {
        Self { settings, can_guess, trip: Duration::ZERO, trips: Vec::new(), latency: 0 }
    }

    pub fn measure(&mut self, trip: Millis, trips: Vec<Option<Millis>>) {
        (self.trip, self.trips) = (trip.get(), trips);
        let latency = self.settings.ticks_in((self.trip + self.farthest()) / 2) + 1;
        // Each change of delay is a hitch, so it does not follow every small fall.
        if latency > self.latency || latency + 3 <= self.latency {
            self.latency = latency;
        }
    }

    fn farthest(&self) -> Duration {
        self.trips.iter().flatten().max().map_or(Duration::ZERO, |trip| trip.get())
    }

    fn guesses(&self) -> bool {
        self.can_guess && self.settings.window > 0
    }

    fn needed(&self) -> u64 {
        if self.settings.fit_link { self.latency } else { 0 }
    }

    pub fn delay(&self) -> u64 {
        let needed = self.needed().saturating_sub(if self.guesses() { GUESSED } else { 0 });
        needed.clamp(self.settings.input_delay.into(), MAX_DELAY)
    }

    /// How far past the confirmed ticks it may give inputs.
    pub fn lead(&self) -> u64 {
        let needed = if self.settings.fit_link { self.latency + MARGIN } else { 0 };
        let window = needed.saturating_sub(self.delay());
        self.delay() + window.clamp(self.settings.window.max(1).into(), MAX_WINDOW)
    }

    /// How far past them it may play.
    pub fn window(&self) -> u64 {
        if self.guesses() { self.lead() - self.delay() } else { 0 }
    }

    /// The checkpoints that reach from the newest guess back to a tick that awaits its verdict.
    pub fn depth(&self) -> u64 {
        let verdict = self.settings.ticks_in(self.farthest()).min(MAX_WINDOW + MAX_DELAY);
        // A fitted window has its margin in it.
        (self.window().max(MARGIN) + super::CATCH_UP.max(verdict + 2)).next_multiple_of(4)
    }
}
