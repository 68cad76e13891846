//! Why a match could not start or go on.

use crate::Mismatch;
use castwork_core::HistoryError;
use std::fmt;
use std::ops::RangeInclusive;

/// Why a match could not start or go on. Once `advance` has returned one, it always will, and the
/// match can be dropped.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchError {
    /// A setting, the number of players or the local player's number is not allowed.
    OutOfRange {
        /// Which.
        what: &'static str,
        /// What it was.
        value: u64,
        /// What it may be.
        allowed: RangeInclusive<u64>,
    },
    /// Two players were given this one address.
    SameAddress(String),
    /// A player did not answer within `connect_timeout`.
    NoAnswer {
        /// The first such player.
        player: usize,
        /// Their address.
        address: String,
        /// The transport's last complaint, if it refused a packet.
        send_error: Option<String>,
    },
    /// A player has another game, seed or settings. No tick was played.
    Refused(Mismatch),
    /// The peers' states differ.
    Desync(Desync),
    /// Those who remain could not agree on a player's leaving tick, because another of them was
    /// silent too.
    Broken {
        /// The last tick that everyone's inputs led to.
        tick: u64,
    },
    /// The checkpoints could not be kept, or the game's own rules disturbed them.
    History(HistoryError),
    /// The protocol's library refused a call, for this reason. That is a fault in castwork.
    Protocol(String),
}

impl fmt::Display for MatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { what, value, allowed } => {
                write!(f, "{what} is {value}: it must be {} to {}", allowed.start(), allowed.end())
            }
            Self::SameAddress(address) => {
                write!(f, "two players have the address {address}: each needs their own")
            }
            Self::NoAnswer { player, address, send_error } => {
                write!(f, "player {player} at {address} did not answer: ")?;
                match send_error {
                    Some(error) => write!(f, "a packet could not be sent: {error}"),
                    None => f.write_str("check that they are running, and list our address"),
                }
            }
            Self::Refused(mismatch) => write!(f, "the match was refused: {mismatch}"),
            Self::Desync(desync) => desync.fmt(f),
            Self::Broken { tick } => write!(
                f,
                "the match broke off at tick {tick}: contact was lost with several players at once"
            ),
            Self::History(error) => write!(f, "the match cannot keep its checkpoints: {error}"),
            Self::Protocol(reason) => write!(f, "the match's protocol failed: {reason}"),
        }
    }
}

/// The message, so that an `unwrap`, or a `?` in `main`, says what to do.
impl fmt::Debug for MatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for MatchError {}

impl From<HistoryError> for MatchError {
    fn from(error: HistoryError) -> Self {
        Self::History(error)
    }
}

/// The first checked tick at which the peers' states differ. Every peer reports the same one.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The tick that was compared.
    pub tick: u64,
    /// Each player's checksum at it, or `None` for one who had left.
    pub checksums: Vec<Option<u64>>,
    /// For a cast, this peer's state at that tick, as the bytes of a save file. `castwork diff`
    /// of two peers' files names what differs.
    pub state: Option<Vec<u8>>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the peers' states differ at tick {}", self.tick)?;
        let mut separator = ':';
        for (player, checksum) in self.checksums.iter().enumerate() {
            if let Some(checksum) = checksum {
                write!(f, "{separator} player {player} has {checksum:016x}")?;
                separator = ',';
            }
        }
        Ok(())
    }
}

/// Leaves the state out, since a failed `main` would print its megabytes.
impl fmt::Debug for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, checksums, .. } = self;
        f.debug_struct("Desync")
            .field("tick", tick)
            .field("checksums", checksums)
            .finish_non_exhaustive()
    }
}
