//! What peers can differ in, as a refusal names it.

use std::fmt;

/// Something that must be the same on every peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// The version of castwork's packets.
    Protocol,
    /// The version of castwork's checksum.
    ChecksumVersion,
    /// The number of players.
    Players,
    /// The fingerprint of the cast's schema, or 0 for a game without a cast.
    Cast,
    /// The fingerprint of the input's type.
    Input,
    /// The seed.
    Seed,
    /// `Settings::tick_rate`.
    TickRate,
    /// `Settings::check_every`.
    CheckEvery,
    /// The checksum of the state before the first step.
    StartState,
}

impl Term {
    /// In the order of the packet, and of comparing: a cause comes before what follows from it.
    pub(crate) const ALL: [Self; 9] = [
        Self::Protocol,
        Self::ChecksumVersion,
        Self::Players,
        Self::Cast,
        Self::Input,
        Self::Seed,
        Self::TickRate,
        Self::CheckEvery,
        Self::StartState,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Protocol => "castwork's protocol version",
            Self::ChecksumVersion => "castwork's checksum version",
            Self::Players => "the number of players",
            Self::Cast => "the cast's schema",
            Self::Input => "the input's type",
            Self::Seed => "the seed",
            Self::TickRate => "`tick_rate`",
            Self::CheckEvery => "`check_every`",
            Self::StartState => "the starting state",
        }
    }

    fn show(self, value: u64) -> String {
        match self {
            Self::Cast | Self::Input | Self::StartState => format!("{value:016x}"),
            _ => value.to_string(),
        }
    }
}

/// The first thing that another player has set up differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The other player.
    pub player: usize,
    /// What differs.
    pub term: Term,
    /// Its value here.
    pub ours: u64,
    /// Its value there.
    pub theirs: u64,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { player, term, ours, theirs } = *self;
        let (name, ours, theirs) = (term.name(), term.show(ours), term.show(theirs));
        write!(f, "player {player} differs in {name}: {ours} here, {theirs} there")
    }
}
