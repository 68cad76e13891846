//! Why a match could not start or go on.

use crate::Mismatch;
use castwork_core::HistoryError;
use serde::{Deserialize, Serialize};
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
    /// This address, from an invite or for one, is none that the transport can read back.
    #[error("{0:?} is no address that this transport can reach")]
    BadAddress(String),
    /// The host, or a listed player, did not answer within `connect_timeout`, or the host went
    /// silent before this joiner had a state.
    #[error("player {player} at {address} did not answer: {}", advice(send_error.as_ref()))]
    NoAnswer {
        /// The first such player, or 0 for the host.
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
    /// The machine at the invite's address does not have the invite's key.
    #[error("the invite is for another match than the one at {0}: ask the host for a new one")]
    WrongHost(String),
    /// The host refused this peer, or dropped it.
    #[error("the host turned this player away: {0}")]
    Dismissed(Cause),
    /// The host sent what no host should, so this peer left it.
    #[error("the host was dropped: {0}")]
    BadHost(Cause),
    /// This peer's state went wrong and could not be put right: it happened a third time in a
    /// minute, the game is no cast, or the match was ending.
    #[error("{0}")]
    Desync(Desync),
    /// The host has been silent for `timeout`. The runner is back at the confirmed tick, from
    /// which this peer can host.
    #[error("the match broke off at tick {tick}: contact with the host was lost")]
    Broken {
        /// The last confirmed tick.
        tick: u64,
    },
    /// The checkpoints could not be kept.
    #[error("the match cannot keep its checkpoints: {0}")]
    History(#[from] HistoryError),
}

/// Why a connection was refused or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It had no invite, or one that has been replaced.
    #[error("the invite is not, or is no longer, this match's")]
    Uninvited,
    /// It has another game, seed or settings, and has been told which.
    #[error("the game or its settings differ")]
    Mismatch,
    /// Its address has another place in the host's list.
    #[error("the list of addresses is in another order")]
    WrongPlace,
    /// Too few seats are free, or 64 are watching.
    #[error("the match is full")]
    Full,
    /// The match is ending.
    #[error("the match is over")]
    Over,
    /// The host called `remove`.
    #[error("the host removed the player")]
    Removed,
    /// The same player connected again.
    #[error("the player joined again from elsewhere")]
    Replaced,
    /// Nothing came from it for `timeout`. It can come back.
    #[error("the connection fell silent")]
    Silent,
    /// It needs ticks that the host no longer has, and no state can be sent in their place.
    #[error("the player is too far behind to catch up")]
    TooLate,
    /// It desynced three times in a minute.
    #[error("the player's state keeps going wrong")]
    Desyncs,
    /// A message could not be read, or holds a value that is out of range.
    #[error("a message was malformed")]
    Malformed,
    /// A message or a state is larger than any of this game can be.
    #[error("a message was too large")]
    Oversized,
    /// A message came that nothing had called for.
    #[error("a message came out of turn")]
    OutOfTurn,
    /// It sent messages faster than `say` allows.
    #[error("messages came too fast")]
    Flood,
    /// A state that it was asked for did not come, did not load, or has another checksum.
    #[error("a state was missing or malformed")]
    BadState,
}

/// Why [`Match::say`](crate::Match::say) did not take a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SayError {
    /// It is over [`MAX_MESSAGE_BYTES`](crate::MAX_MESSAGE_BYTES).
    #[error("a message can be at most 4 KiB")]
    TooLong,
    /// Too much has been said lately, or has yet to reach the host. Try again later.
    #[error("messages are being sent too fast: the limit is 16 KiB a second")]
    TooFast,
}

castwork_core::__debug_as_display!(MatchError);

fn advice(send_error: Option<&String>) -> String {
    match send_error {
        Some(error) => format!("a packet could not be sent: {error}"),
        None => "check that they are running, and that the address reaches them".into(),
    }
}

/// The first checked tick at which the peers' states differ. Every player who is in step reports
/// the same one.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The tick that was compared.
    pub tick: u64,
    /// Each player's checksum at it, or `None` for one who had left or fallen behind.
    pub checksums: Vec<Option<u64>>,
    /// Whether this peer's state was the wrong one.
    pub is_ours: bool,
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
