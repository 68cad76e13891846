//! Why a match could not start or go on.

use crate::Mismatch;
use castwork_core::HistoryError;
use std::fmt;
use std::ops::RangeInclusive;

/// Why a match could not start or go on. Once `advance` has returned one, it always will, and the
/// match can be dropped.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// A setting, the number of players or the local player's number is not allowed.
    #[error("{what} is {value}: it must be {} to {}", allowed.start(), allowed.end())]
    OutOfRange {
        /// Which.
        what: &'static str,
        /// What it was.
        value: u64,
        /// What it may be.
        allowed: RangeInclusive<u64>,
    },
    /// Two players were given this one address.
    #[error("two players have the address {0}: each needs their own")]
    SameAddress(String),
    /// A player did not answer within `connect_timeout`.
    #[error("player {player} at {address} did not answer: {}", advice(send_error.as_ref()))]
    NoAnswer {
        /// The first such player.
        player: usize,
        /// Their address.
        address: String,
        /// The transport's last complaint, if it refused a packet.
        send_error: Option<String>,
    },
    /// A player has another game, seed or settings. No tick was played.
    #[error("the match was refused: {0}")]
    Refused(Mismatch),
    /// A player has other data under a name of `Sim::constants`. No tick was played.
    #[error("the match was refused: player {player} differs in the constant {name:?}")]
    OtherConstant {
        /// The other player.
        player: usize,
        /// The name. It may come from that player: escape it to show it.
        name: String,
    },
    /// The peers' states differ.
    #[error("{0}")]
    Desync(Desync),
    /// Those who remain could not agree on a player's leaving tick, because another of them was
    /// silent too.
    #[error("the match broke off at tick {tick}: contact was lost with several players at once")]
    Broken {
        /// The last tick that everyone's inputs led to.
        tick: u64,
    },
    /// The checkpoints could not be kept.
    #[error("the match cannot keep its checkpoints: {0}")]
    History(#[from] HistoryError),
    /// The protocol's library refused a call, for this reason. That is a fault in castwork.
    #[error("the match's protocol failed: {0}")]
    Protocol(String),
}

castwork_core::__debug_as_display!(MatchError);

fn advice(send_error: Option<&String>) -> String {
    match send_error {
        Some(error) => format!("a packet could not be sent: {error}"),
        None => "check that they are running, and list our address".into(),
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
