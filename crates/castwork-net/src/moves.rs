//! What each player sends for each frame, and the table of recent frames.
//!
//! A frame is a tick counted from the start of the match. Whatever the peers must agree on travels
//! beside the input, in fortress's one reliable and ordered stream: then they all act on it at the
//! same frame. Fortress's own checksum reports are sent only once, so after a lost packet two peers
//! would report different ticks.

use crate::MAX_PEERS;
use castwork_sim::{Decode, Encode, MAX_INPUT_BYTES, Players};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

type Words = [u64; MAX_INPUT_BYTES / 8];

/// One player's part in one frame. Fortress needs a fixed width, and compresses the unused bytes
/// away. It fills the frames of the input delay with the default.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Move {
    /// The input's bytes XOR those of the default input, so that zeroes mean "no input". They are
    /// in words, since serde's arrays end at 32 items.
    input: Words,
    /// The player left at this frame or before it.
    pub gone: bool,
    /// And fortress no longer listens to them.
    #[serde(skip)]
    pub dropped: bool,
    has_checksum: bool,
    checksum: u64,
}

impl Move {
    pub fn playing<I: Encode + Default>(input: &I) -> Self {
        Self { input: xor_default::<I>(words(input)), ..Self::default() }
    }

    pub fn gone() -> Self {
        Self { gone: true, ..Self::default() }
    }

    /// Fortress repeats a dropped player's last move for ever.
    pub fn unless_dropped(self, dropped: bool) -> Self {
        if dropped { Self { dropped, ..Self::gone() } } else { self }
    }

    pub fn with_checksum(self, checksum: Option<u64>) -> Self {
        Self { has_checksum: checksum.is_some(), checksum: checksum.unwrap_or(0), ..self }
    }

    /// The player's checksum of the state `Settings::lag` frames earlier, if that one is checked.
    pub fn checksum(&self) -> Option<u64> {
        self.has_checksum.then_some(self.checksum)
    }

    /// Bytes that are no `I` count as no input, on every peer alike.
    pub fn input<I: Decode + Default>(&self) -> I {
        I::decode(&bytemuck::bytes_of(&xor_default::<I>(self.input))[..I::SIZE]).unwrap_or_default()
    }

    fn plays_like(&self, other: &Self) -> bool {
        (self.input, self.gone) == (other.input, other.gone)
    }
}

fn words<I: Encode>(input: &I) -> Words {
    let mut words = Words::default();
    input.encode(&mut bytemuck::bytes_of_mut(&mut words)[..I::SIZE]);
    words
}

fn xor_default<I: Encode + Default>(input: Words) -> Words {
    let default = words(&I::default());
    std::array::from_fn(|index| input[index] ^ default[index])
}

pub(crate) fn absent(moves: &[Move]) -> Players {
    (0..moves.len()).filter(|&player| moves[player].gone).collect()
}

/// Everyone's moves, real or guessed, from the first frame that the match has yet to settle.
pub(crate) struct Moves {
    players: usize,
    first: u64,
    /// How many frames have everyone's real moves.
    pub confirmed: u64,
    frames: VecDeque<[Move; MAX_PEERS]>,
    /// The first frame that would play differently since `take_corrected`.
    corrected: Option<u64>,
}

impl Moves {
    pub fn new(players: usize) -> Self {
        Self { players, first: 0, confirmed: 0, frames: VecDeque::new(), corrected: None }
    }

    pub fn players(&self) -> usize {
        self.players
    }

    /// How many frames are settled and gone from the table.
    pub fn first(&self) -> u64 {
        self.first
    }

    pub fn end(&self) -> u64 {
        self.first + self.frames.len() as u64
    }

    pub fn at(&self, frame: u64) -> &[Move] {
        &self.frames[(frame - self.first) as usize][..self.players]
    }

    /// Adds the next frame, or corrects an earlier one. A settled frame stays as it was.
    pub fn set(&mut self, frame: u64, sent: impl Iterator<Item = Move>) {
        let mut moves = [Move::default(); MAX_PEERS];
        moves.iter_mut().zip(sent).for_each(|(slot, sent)| *slot = sent);
        let Some(index) = frame.checked_sub(self.first) else { return };
        let Some(old) = self.frames.get_mut(index as usize) else {
            return self.frames.push_back(moves);
        };
        if !old.iter().zip(&moves).all(|(old, new)| old.plays_like(new)) {
            self.corrected = Some(self.corrected.map_or(frame, |earlier| earlier.min(frame)));
        }
        *old = moves;
    }

    pub fn take_corrected(&mut self) -> Option<u64> {
        self.corrected.take()
    }

    pub fn drop_first(&mut self) {
        self.frames.pop_front();
        self.first += 1;
    }
}
