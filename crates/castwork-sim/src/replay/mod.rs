//! Recordings of a game: its start, then every input. docs/replay-format.md specifies the file.

mod error;
mod format;
mod parse;
mod playback;
mod recorder;
mod watcher;
mod writer;

pub use error::ReplayError;
pub use format::{MAX_REPLAY_BYTES, REPLAY_FORMAT_VERSION};
pub use playback::{Playback, Verified};
pub use recorder::Recorder;

use crate::{Constants, Decode, Encode, Players};
use castwork_core::StoreName;
use format::{Count, Header, MAGIC, StateHead};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A recording that has been read and found whole, or whole up to a cut. Cheap to clone.
///
/// ```
/// use castwork::sim::{Hasher, Recorder, Replay, ReplayError, Rng, Runner, Sim};
///
/// #[derive(Clone, Default)]
/// struct Walk(i32);
///
/// impl Sim for Walk {
///     type Input = i8;
///     fn step(&mut self, inputs: &[i8], rng: &mut Rng) {
///         self.0 += i32::from(inputs[0]) * rng.range(1..=6);
///     }
///     fn hash(&self, h: &mut Hasher) {
///         h.i32(self.0);
///     }
/// }
///
/// let mut runner = Runner::new(Walk::default(), 7);
/// let mut recorder = Recorder::new(Vec::new(), "walk 1.0", 1, &runner)?;
/// for _ in 0..100 {
///     recorder.step(&mut runner, &[1])?;
/// }
///
/// let replay = Replay::from_bytes(recorder.finish()?)?;
/// assert_eq!(replay.verify("walk 1.0", Walk::default())?.checksum, runner.checksum());
///
/// let mut playback = replay.play("walk 1.0", Walk::default())?;
/// playback.seek(40)?;
/// assert_eq!(playback.runner().tick(), 40);
/// # Ok::<(), ReplayError>(())
/// ```
#[derive(Clone)]
pub struct Replay(Arc<Contents>, Checking);

#[derive(Clone, Copy, PartialEq)]
enum Checking {
    Required,
    Optional,
}

/// A file's bytes, and where its parts lie.
struct Contents {
    bytes: Vec<u8>,
    version: u32,
    header: Header,
    game: String,
    constants: Option<Constants>,
    /// The start, then the keyframes, in rising order of tick.
    states: Vec<State>,
    /// They cover every tick from the start, in order. None is empty.
    runs: Vec<Run>,
    /// In order of tick, where some counts lie.
    populations: Vec<(u64, Range<usize>)>,
    cut_short: bool,
}

struct State {
    head: StateHead,
    /// A save, or nothing if the game is not a cast.
    save: Range<usize>,
}

/// Consecutive steps that the same players are absent from.
struct Run {
    /// The ticks that the steps start from.
    ticks: Range<u64>,
    departed: Players,
    /// Where the first step's row lies.
    rows: usize,
}

impl Contents {
    fn start_tick(&self) -> u64 {
        self.states[0].head.progress.tick
    }

    fn end_tick(&self) -> u64 {
        self.runs.last().map_or(self.start_tick(), |run| run.ticks.end)
    }
}

impl Replay {
    /// Reads a recording, checking all of it. A file of another kind is refused from its first
    /// bytes, and one over [`MAX_REPLAY_BYTES`] from its size.
    pub fn read_file(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        let path = path.as_ref();
        Self::read(path).map_err(|error| match error {
            ReplayError::Io(error) => ReplayError::in_file(path, error),
            error => error,
        })
    }

    fn read(path: &Path) -> Result<Self, ReplayError> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == MAGIC {
            let size = file.metadata()?.len();
            if size > MAX_REPLAY_BYTES as u64 {
                return Err(ReplayError::TooLarge);
            }
            bytes.try_reserve_exact(size as usize).map_err(std::io::Error::from)?;
            // A pipe has no size to go by.
            file.take(MAX_REPLAY_BYTES as u64).read_to_end(&mut bytes)?;
        }
        Self::from_bytes(bytes)
    }

    /// Reads a recording from untrusted bytes, in time and memory in proportion to them.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, ReplayError> {
        parse::parse(bytes.into()).map(|contents| Self(Arc::new(contents), Checking::Required))
    }

    /// Lets it play ticks that cannot be checked, which are otherwise an
    /// [`Unchecked`](ReplayError::Unchecked) error. All that can be checked still is.
    #[must_use]
    pub fn allow_unchecked(self) -> Self {
        Self(self.0, Checking::Optional)
    }

    /// The version of the format that it was written in.
    pub fn format_version(&self) -> u32 {
        self.0.version
    }

    /// The name that the game gave its recorder. It comes from the file: escape it to show it.
    pub fn game(&self) -> &str {
        &self.0.game
    }

    /// What the game declared. A file of format 1 does not say. The names come from the file too.
    pub fn constants(&self) -> Option<&Constants> {
        self.0.constants.as_ref()
    }

    /// How many inputs each step has. Check it if the game's rules need a certain number.
    pub fn players(&self) -> usize {
        self.0.header.players.into()
    }

    /// The size of one encoded input.
    pub fn input_bytes(&self) -> usize {
        self.0.header.input_bytes.into()
    }

    /// The seed that the game began with.
    pub fn seed(&self) -> u64 {
        self.0.states[0].head.progress.seed
    }

    /// The tick at which recording began.
    pub fn start_tick(&self) -> u64 {
        self.0.start_tick()
    }

    /// The last tick that can be reached.
    pub fn end_tick(&self) -> u64 {
        self.0.end_tick()
    }

    /// Whether the recorder never finished, as after a crash. What is there still plays.
    pub fn is_cut_short(&self) -> bool {
        self.0.cut_short
    }

    /// The [`RUNNER_CHECKSUM_VERSION`](crate::RUNNER_CHECKSUM_VERSION) that recorded it. Under any
    /// other, a cast is checked by value.
    pub fn checksum_version(&self) -> u32 {
        self.0.header.checksum_version
    }

    /// Each player who left while it was recording, and the tick of their first step absent.
    pub fn departures(&self) -> Vec<(usize, u64)> {
        self.seat_changes(|before, after| after.without(before))
    }

    /// Each time that an empty seat was taken, and the tick of the first step that it played.
    pub fn arrivals(&self) -> Vec<(usize, u64)> {
        self.seat_changes(Players::without)
    }

    /// `changed` picks players, given who is absent before a step and who is absent from it.
    fn seat_changes(&self, changed: fn(Players, Players) -> Players) -> Vec<(usize, u64)> {
        let mut before = self.0.states[0].head.progress.departed;
        let mut changes = Vec::new();
        for run in &self.0.runs {
            let players = changed(before, run.departed).iter();
            changes.extend(players.map(|player| (player, run.ticks.start)));
            before = run.departed;
        }
        changes
    }

    /// The start state as a save, if the game is a cast. `castwork_save::SaveFile` reads it.
    pub fn start_state(&self) -> Option<&[u8]> {
        let save = &self.0.bytes[self.0.states[0].save.clone()];
        self.0.header.has_cast.get().then_some(save)
    }

    /// The ticks after the start whose whole state the file holds, to seek from.
    pub fn keyframes(&self) -> impl Iterator<Item = u64> {
        self.0.states[1..].iter().map(|state| state.head.progress.tick)
    }

    /// The start state and each keyframe, as its tick and a save. A game that is no cast has none.
    pub fn states(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let saves = self.0.states.iter().filter(|state| !state.save.is_empty());
        saves.map(|state| (state.head.progress.tick, &self.0.bytes[state.save.clone()]))
    }

    /// A tick, a pool and the number alive in it, about every 60 ticks if that has changed. A file
    /// of format 1 has none.
    pub fn populations(&self) -> impl Iterator<Item = (u64, StoreName, usize)> {
        self.0.populations.iter().flat_map(|(tick, counts)| {
            self.0.bytes[counts.clone()].chunks_exact(Count::SIZE).filter_map(|count| {
                let Count { store, live } = Count::decode(count).ok()?;
                Some((*tick, StoreName::from_u16(store.try_into().ok()?)?, live as usize))
            })
        })
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("game", &self.game())
            .field("ticks", &(self.start_tick()..self.end_tick()))
            .finish_non_exhaustive()
    }
}
