//! The bytes of a replay file, shared by the recorder and the parser.
//!
//! The `pod!` structs here, and `Progress`, are the format: changing one is a new version.

use crate::Players;
use crate::runner::Progress;
use castwork_core::Bool;
use twox_hash::XxHash3_64;

/// The version of the replay files that this release writes. It reads every version up to it.
pub const REPLAY_FORMAT_VERSION: u32 = 2;

/// The largest replay that is read or written: 1 GiB.
pub const MAX_REPLAY_BYTES: usize = 1 << 30;

pub const MAGIC: [u8; 8] = *b"CWREPLAY";
pub const MAX_GAME_BYTES: usize = 255;
/// The size of the check that ends each block.
pub const CHECK_BYTES: usize = 8;
/// The size of the checksum that ends each step's row.
pub const SHORT_CHECKSUM_BYTES: usize = 4;

castwork_core::pod! {
    /// What precedes each block's payload.
    pub struct BlockHead {
        pub kind: u32,
        pub len: u32,
        /// Covers the two above, so that a damaged length is not taken for a cut.
        pub check: u32,
    }

    /// The start of a `HEADER` block. The game's name follows.
    pub struct Header {
        pub cast_fingerprint: u64,
        pub input_fingerprint: u64,
        pub checksum_version: u32,
        pub has_cast: Bool,
        pub players: u8,
        pub input_bytes: u16,
    }

    /// The start of a `STATE` block. A save follows, if the game is a cast.
    pub struct StateHead {
        pub progress: Progress,
        pub checksum: u64,
    }

    /// The start of a `STEPS` block. A row for each step follows.
    pub struct StepsHead {
        pub first_tick: u64,
        pub departed: Players,
    }

    /// An entry of a `POPULATIONS` block, which starts with its tick.
    pub struct Count {
        pub store: u32,
        pub live: u32,
    }
}

pub const HEADER: u32 = 1;
pub const STATE: u32 = 2;
pub const STEPS: u32 = 3;
pub const END: u32 = 4;
/// Follows the header, from version 2.
pub const CONSTANTS: u32 = 5;
/// From version 2.
pub const POPULATIONS: u32 = 6;

impl BlockHead {
    pub fn new(kind: u32, len: u32) -> Self {
        let check = XxHash3_64::oneshot([kind.to_le_bytes(), len.to_le_bytes()].as_flattened());
        Self { kind, len, check: check as u32 }
    }
}

impl Header {
    /// Every player's input, then the short checksum.
    pub fn row_bytes(&self) -> usize {
        usize::from(self.players) * usize::from(self.input_bytes) + SHORT_CHECKSUM_BYTES
    }
}

/// The check of a block's head and payload. Chaining it shows a block that is missing or moved.
pub fn block_check(previous: u64, block: &[u8]) -> u64 {
    XxHash3_64::oneshot_with_seed(previous, block)
}

/// A checksum as a row holds it. It is never 0, which means that the step has none.
pub fn short_checksum(checksum: u64) -> u32 {
    (checksum as u32).max(1)
}
