use super::format::MAX_GAME_BYTES;
use super::{MAX_REPLAY_BYTES, REPLAY_FORMAT_VERSION};
use crate::{DecodeError, MAX_PLAYERS};
use castwork_core::ByteSize;
use std::{io, path::Path};

/// Why a replay could not be recorded, read or played.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// Reading or writing failed. A file that would not open or read is named in the message.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// The bytes do not begin as a replay does.
    #[error("not a castwork replay")]
    NotAReplay,
    /// A later release wrote it, in this version of the format.
    #[error(
        "the replay is in format {0}, and this program reads up to {REPLAY_FORMAT_VERSION}: use a \
         newer one"
    )]
    NewerFormat(u32),
    /// It is, or would become, larger than [`MAX_REPLAY_BYTES`].
    #[error("a replay can be at most {}", ByteSize(MAX_REPLAY_BYTES))]
    TooLarge,
    /// It ends before its start state does, so there is nothing to play.
    #[error("the replay is cut short before the end of its start state")]
    NoStart,
    /// It fails a check or breaks the format.
    #[error("the replay is damaged at byte {offset}: {problem}")]
    Damaged {
        /// Where the block at fault starts. The bytes before it read as a replay cut short.
        offset: usize,
        /// What is wrong.
        problem: &'static str,
    },
    /// A state in it does not load.
    #[error("a state in the replay does not load: {0}")]
    BadState(#[source] castwork_save::Error),
    /// It holds bytes that are no value of the game's input type.
    #[error("the replay's input for player {player} at tick {tick} is invalid: {error}")]
    BadInput {
        /// The tick that the step starts from.
        tick: u64,
        /// Whose input it is.
        player: usize,
        /// What is wrong.
        #[source]
        error: DecodeError,
    },
    /// It was recorded under another game's name.
    #[error("the replay is of the game {recorded:?}, not {expected:?}")]
    OtherGame {
        /// The name in the file.
        recorded: String,
        /// The name that was asked for.
        expected: String,
    },
    /// Only one of the replay and the game is a cast.
    #[error("the replay was recorded with another cast: play it with the build that recorded it")]
    OtherCast,
    /// It was recorded with another input type.
    #[error(
        "the replay was recorded with another input type: play it with the build that recorded it"
    )]
    OtherInput,
    /// It was recorded with other data under this name of [`Sim::constants`](crate::Sim::constants).
    #[error("the replay differs in the constant {0:?}: play it with the data that recorded it")]
    OtherConstant(String),
    /// The state at this tick, given by the caller or loaded from the file, is not the recorded one.
    #[error("the game's state at tick {0} is not the one that the replay recorded")]
    OtherState(u64),
    /// Its checksums do not apply to this version of the game, and it holds no state after this
    /// tick to compare by value.
    #[error(
        "the replay was recorded by another version, and cannot be checked after tick {0}: \
         `allow_unchecked` plays it all the same"
    )]
    Unchecked(u64),
    /// The game no longer plays as it was recorded. Tick N is the state after N steps.
    #[error("{}", mismatch(*tick, *last_match))]
    Mismatch {
        /// The first tick that was found to differ.
        tick: u64,
        /// The last that was found to match: the one before, unless some went unchecked.
        last_match: u64,
    },
    /// A seek asked for this tick, which the recording does not reach.
    #[error("the replay does not include tick {0}")]
    NoSuchTick(u64),
    /// The game's name is over 255 bytes.
    #[error("a game's name can be at most {MAX_GAME_BYTES} bytes")]
    NameTooLong,
    /// The recorder was started with more than [`MAX_PLAYERS`], or given inputs or departures that
    /// do not fit this many.
    #[error("{}", wrong_players(*.0))]
    WrongPlayers(usize),
    /// The game reached this tick by a load, an edit or steps that the recorder did not see.
    #[error(
        "the game reached tick {0} by a load, an edit or a step that was not recorded: start a \
         new recording"
    )]
    Unrecorded(u64),
    /// An earlier error ended the recording. What was written before it still plays.
    #[error("the recording stopped at an earlier error")]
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

castwork_core::__debug_as_display!(ReplayError);

fn mismatch(tick: u64, last_match: u64) -> String {
    if tick.saturating_sub(last_match) <= 1 {
        return format!("the game first differs from the replay at tick {tick}");
    }
    format!(
        "the game differs from the replay at tick {tick}, and last matched at tick {last_match}"
    )
}

fn wrong_players(players: usize) -> String {
    if players > MAX_PLAYERS {
        return format!("a replay can have at most {MAX_PLAYERS} players, not {players}");
    }
    format!(
        "the recording is of {players} players: give it an input for each, and departures of \
         those alone"
    )
}
