use super::format::MAX_GAME_BYTES;
use super::{MAX_REPLAY_BYTES, REPLAY_FORMAT_VERSION};
use crate::{DecodeError, MAX_PLAYERS, RUNNER_CHECKSUM_VERSION};
use castwork_core::ByteSize;
use std::{fmt, io, path::Path};

/// Why a replay could not be recorded, read or played.
#[non_exhaustive]
pub enum ReplayError {
    /// Reading or writing failed. A file that would not open or read is named in the message.
    Io(io::Error),
    /// The bytes do not begin as a replay does.
    NotAReplay,
    /// A later release wrote it, in this version of the format.
    NewerFormat(u32),
    /// It is, or would become, larger than [`MAX_REPLAY_BYTES`].
    TooLarge,
    /// It ends before its start state does, so there is nothing to play.
    NoStart,
    /// It fails a check or breaks the format.
    Damaged {
        /// Where the block at fault starts. The bytes before it read as a replay cut short.
        offset: usize,
        /// What is wrong.
        problem: &'static str,
    },
    /// A state in it does not load.
    BadState(castwork_save::Error),
    /// It holds bytes that are no value of the game's input type.
    BadInput {
        /// The tick that the step starts from.
        tick: u64,
        /// Whose input it is.
        player: usize,
        /// What is wrong.
        error: DecodeError,
    },
    /// It was recorded under another game's name.
    OtherGame {
        /// The name in the file.
        recorded: String,
        /// The name that was asked for.
        expected: String,
    },
    /// It was recorded with other kinds, fields or capacities, or only one side is a cast.
    OtherCast,
    /// It was recorded with another input type.
    OtherInput,
    /// The state at this tick, given by the caller or loaded from the file, is not the recorded one.
    OtherState(u64),
    /// Its checksums are of this version, so it can be played but not verified.
    OtherChecksumVersion(u32),
    /// The game no longer plays as it was recorded. Tick N is the state after N steps.
    Mismatch {
        /// The first tick that was found to differ.
        tick: u64,
        /// The last that was found to match: the one before, unless some went unchecked.
        last_match: u64,
    },
    /// A seek asked for this tick, which the recording does not reach.
    NoSuchTick(u64),
    /// The game's name is over 255 bytes.
    NameTooLong,
    /// The recorder was started with more than [`MAX_PLAYERS`], or given inputs or departures that
    /// do not fit this many.
    WrongPlayers(usize),
    /// The game reached this tick by a load, an edit or steps that the recorder did not see.
    Unrecorded(u64),
    /// An earlier error ended the recording. What was written before it still plays.
    Stopped,
}

impl ReplayError {
    /// Whether the file does not exist.
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Io(error) if error.kind() == io::ErrorKind::NotFound)
    }

    pub(super) fn in_file(path: &Path, error: io::Error) -> Self {
        Self::Io(io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::NotAReplay => f.write_str("not a castwork replay"),
            Self::NewerFormat(version) => write!(
                f,
                "the replay is in format {version}, and this program reads up to \
                 {REPLAY_FORMAT_VERSION}: use a newer one"
            ),
            Self::TooLarge => {
                write!(f, "a replay can be at most {}", ByteSize(MAX_REPLAY_BYTES as _))
            }
            Self::NoStart => f.write_str("the replay is cut short before the end of its start state"),
            Self::Damaged { offset, problem } => {
                write!(f, "the replay is damaged at byte {offset}: {problem}")
            }
            Self::BadState(error) => write!(f, "a state in the replay does not load: {error}"),
            Self::BadInput { tick, player, error } => {
                write!(f, "the replay's input for player {player} at tick {tick} is invalid: {error}")
            }
            Self::OtherGame { recorded, expected } => {
                write!(f, "the replay is of the game {recorded:?}, not {expected:?}")
            }
            Self::OtherCast => f.write_str(
                "the replay was recorded with another cast: play it with the build that recorded it",
            ),
            Self::OtherInput => f.write_str(
                "the replay was recorded with another input type: play it with the build that \
                 recorded it",
            ),
            Self::OtherState(tick) => {
                write!(f, "the game's state at tick {tick} is not the one that the replay recorded")
            }
            Self::OtherChecksumVersion(version) => write!(
                f,
                "the replay's checksums are of version {version:#x}, and this program's of \
                 {RUNNER_CHECKSUM_VERSION:#x}: it can be played, but not verified"
            ),
            Self::Mismatch { tick, last_match } if tick.saturating_sub(*last_match) <= 1 => {
                write!(f, "the game first differs from the replay at tick {tick}")
            }
            Self::Mismatch { tick, last_match } => write!(
                f,
                "the game differs from the replay at tick {tick}, and last matched at tick {last_match}"
            ),
            Self::NoSuchTick(tick) => write!(f, "the replay does not include tick {tick}"),
            Self::NameTooLong => write!(f, "a game's name can be at most {MAX_GAME_BYTES} bytes"),
            Self::WrongPlayers(players) if *players > MAX_PLAYERS => {
                write!(f, "a replay can have at most {MAX_PLAYERS} players, not {players}")
            }
            Self::WrongPlayers(players) => write!(
                f,
                "the recording is of {players} players: give it an input for each, \
                 and departures of those alone"
            ),
            Self::Unrecorded(tick) => write!(
                f,
                "the game reached tick {tick} by a load, an edit or a step that was not recorded: \
                 start a new recording"
            ),
            Self::Stopped => f.write_str("the recording stopped at an earlier error"),
        }
    }
}

/// The message, so that an `unwrap`, or a `?` in `main`, says what to do.
impl fmt::Debug for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ReplayError {}

impl From<io::Error> for ReplayError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
