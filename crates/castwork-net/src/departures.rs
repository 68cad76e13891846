//! Who has left, and when nobody needs them any more.
//!
//! A player who leaves at a frame goes on sending empty moves. Those of the next `lag` frames carry
//! the checksums of their last states. Once another `lag` frames are confirmed, everyone must have
//! had those, or could not have sent so far: the player is released, and the survivors remove them.
//! All of this follows from confirmed moves alone, so every peer decides it at the same frame.

use crate::moves::Move;

#[derive(Clone, Copy, Default)]
struct Seat {
    left_at: Option<u64>,
    dropped: bool,
}

pub(crate) struct Departures {
    seats: Vec<Seat>,
    lag: u64,
    confirmed: u64,
    /// The next removal waits for this frame. A peer that misses the end of one takes part in no
    /// other for two seconds, which is also as long as fortress lets a removal take.
    next_removal: u64,
}

impl Departures {
    pub fn new(players: usize, lag: u64) -> Self {
        Self { seats: vec![Seat::default(); players], lag, confirmed: 0, next_removal: 0 }
    }

    /// Takes in the next confirmed frame, and calls `left` for each player who leaves at it.
    pub fn confirm(&mut self, moves: &[Move], mut left: impl FnMut(usize)) {
        for (player, (seat, sent)) in self.seats.iter_mut().zip(moves).enumerate() {
            if sent.gone && seat.left_at.is_none() {
                seat.left_at = Some(self.confirmed);
                left(player);
            }
            if sent.dropped && !seat.dropped {
                seat.dropped = true;
                self.next_removal = self.confirmed + 2 * self.lag;
            }
        }
        self.confirmed += 1;
    }

    /// Ends the match for everyone, as if they had all left at `frame`.
    pub fn all_leave(&mut self, frame: u64) {
        for seat in &mut self.seats {
            seat.left_at.get_or_insert(frame);
        }
    }

    /// Whether the player has left, and their last state has been compared.
    pub fn is_finished(&self, player: usize) -> bool {
        self.seats[player].left_at.is_some_and(|frame| self.confirmed > frame + self.lag)
    }

    /// Whether the player is finished, and every peer knows it.
    pub fn is_released(&self, player: usize) -> bool {
        let seat = self.seats[player];
        seat.dropped || seat.left_at.is_some_and(|frame| self.confirmed > frame + 2 * self.lag)
    }

    /// The player that `local` should now remove, if it is playing on.
    pub fn take_removal(&mut self, local: usize) -> Option<usize> {
        if self.seats[local].left_at.is_some() || self.confirmed < self.next_removal {
            return None;
        }
        let due = |&player: &usize| !self.seats[player].dropped && self.is_released(player);
        let player = (0..self.seats.len()).find(due)?;
        self.next_removal = u64::MAX;
        Some(player)
    }
}
