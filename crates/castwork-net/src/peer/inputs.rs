//! This machine's own inputs, from when the game gives them until a frame holds them.

use crate::protocol::{Changes, Packed};
use castwork_sim::{Decode, Encode};
use std::collections::VecDeque;

fn bytes<I: Encode>(input: &I) -> Vec<u8> {
    let mut bytes = vec![0; I::SIZE];
    input.encode(&mut bytes);
    bytes
}

fn xor_default<I: Encode + Default>(other: &[u8]) -> Vec<u8> {
    let mut bytes = bytes(&I::default());
    bytes.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
    bytes
}

pub(super) fn pack<I: Encode + Default>(input: &I) -> Packed {
    let mut bytes = xor_default::<I>(&bytes(input));
    bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    bytes.into()
}

/// Bytes that are no `I` count as no input, on every peer alike.
pub(super) fn unpack<I: Decode + Default>(packed: &Packed) -> I {
    if packed.is_empty() {
        I::default()
    } else {
        I::decode(&xor_default::<I>(packed)).unwrap_or_default()
    }
}

/// A row has one input for each of this machine's seats.
#[derive(Default)]
pub(super) struct Inputs {
    /// The tick of the next row.
    pub head: u64,
    /// The rows just before it, which no frame has answered.
    sent: VecDeque<Vec<Packed>>,
    /// Rows that came too late for their tick. They go first, so that no press is lost.
    pub missed: VecDeque<Vec<Packed>>,
    /// What the host takes the last row to be.
    last: Vec<Packed>,
}

impl Inputs {
    pub fn at(&self, tick: u64) -> Option<&[Packed]> {
        let back = usize::try_from(self.head.checked_sub(tick)?).ok()?;
        Some(self.sent.get(self.sent.len().checked_sub(back)?)?)
    }

    pub fn give(&mut self, row: Vec<Packed>) -> Changes {
        let changes = Changes::between(&self.last, &row);
        self.last.clone_from(&row);
        self.sent.push_back(row);
        self.head += 1;
        changes
    }

    /// A frame has come for this tick.
    pub fn answer(&mut self, tick: u64, was_played: bool) {
        if self.at(tick).is_some() {
            let row = self.sent.pop_front().filter(|_| !was_played);
            self.missed.extend(row.filter(|row| row.iter().any(|input| !input.is_empty())));
        }
    }

    /// Starts again at `from`, and gives the rows to send again if they are still in time.
    pub fn restart(&mut self, from: u64, seats: usize) -> VecDeque<Vec<Packed>> {
        if self.head - self.sent.len() as u64 != from {
            self.miss_all();
        }
        (self.head, self.last) = (from, vec![Packed::new(); seats]);
        std::mem::take(&mut self.sent)
    }

    fn miss_all(&mut self) {
        let first = self.head - self.sent.len() as u64;
        (first..self.head).for_each(|tick| self.answer(tick, false));
    }

    /// After a gap in the frames, nobody knows which rows were played.
    pub fn forget(&mut self) {
        self.sent.clear();
    }
}
