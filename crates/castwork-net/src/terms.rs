//! What peers must agree on before the first step, and the packet that states it.

use crate::Settings;
use crate::settings::Mode;
use castwork_sim::{Encode, RUNNER_CHECKSUM_VERSION, Runner, Sim};
use std::fmt;

/// Rises whenever peers of two releases could no longer play together.
const PROTOCOL_VERSION: u64 = 1;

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
    /// The local player's place in the list of addresses.
    LocalNumber,
    /// The other player's place in it.
    RemoteNumber,
    /// The fingerprint of the cast's schema, or 0 for a game without a cast.
    Cast,
    /// The fingerprint of the input's type.
    Input,
    /// The seed.
    Seed,
    /// The mode: 0 for lockstep, 1 for rollback.
    Mode,
    /// `Settings::tick_rate`.
    TickRate,
    /// `Settings::input_delay`.
    InputDelay,
    /// `Settings::window`.
    Window,
    /// `Settings::check_every`.
    CheckEvery,
    /// The checksum of the state before the first step.
    StartState,
}

impl Term {
    /// In the order of the packet, and of comparing: a cause comes before what follows from it.
    const ALL: [Self; 14] = [
        Self::Protocol,
        Self::ChecksumVersion,
        Self::Players,
        Self::LocalNumber,
        Self::RemoteNumber,
        Self::Cast,
        Self::Input,
        Self::Seed,
        Self::Mode,
        Self::TickRate,
        Self::InputDelay,
        Self::Window,
        Self::CheckEvery,
        Self::StartState,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Protocol => "castwork's protocol version",
            Self::ChecksumVersion => "castwork's checksum version",
            Self::Players => "the number of players",
            Self::LocalNumber => "our place in the list of addresses",
            Self::RemoteNumber => "their place in the list of addresses",
            Self::Cast => "the cast's schema",
            Self::Input => "the input's type",
            Self::Seed => "the seed",
            Self::Mode => "the mode",
            Self::TickRate => "`tick_rate`",
            Self::InputDelay => "`input_delay`",
            Self::Window => "`window`",
            Self::CheckEvery => "`check_every`",
            Self::StartState => "the starting state",
        }
    }

    fn show(self, value: u64) -> String {
        match self {
            Self::Cast | Self::Input | Self::StartState => format!("{value:016x}"),
            Self::Mode if value == Mode::Lockstep as u64 => "lockstep".into(),
            Self::Mode => "rollback".into(),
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

/// A value for each of `Term::ALL`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms([u64; Term::ALL.len()]);

impl Terms {
    pub fn of<S: Sim>(runner: &Runner<S>, players: usize, mode: Mode, settings: &Settings) -> Self {
        Self(Term::ALL.map(|term| match term {
            Term::Protocol => PROTOCOL_VERSION,
            Term::ChecksumVersion => RUNNER_CHECKSUM_VERSION.into(),
            Term::Players => players as u64,
            Term::LocalNumber | Term::RemoteNumber => 0,
            Term::Cast => runner.cast_schema().map_or(0, |schema| schema.fingerprint()),
            Term::Input => S::Input::fingerprint(),
            Term::Seed => runner.seed(),
            Term::Mode => mode as u64,
            Term::TickRate => settings.tick_rate.into(),
            Term::InputDelay => settings.input_delay.into(),
            Term::Window => settings.window.into(),
            Term::CheckEvery => settings.check_every.into(),
            Term::StartState => runner.checksum(),
        }))
    }

    /// The same terms, between the players `local` and `remote`.
    pub fn between(mut self, local: usize, remote: usize) -> Self {
        self.0[Term::LocalNumber as usize] = local as u64;
        self.0[Term::RemoteNumber as usize] = remote as u64;
        self
    }

    pub fn mismatch(&self, theirs: &Self, player: usize) -> Option<Mismatch> {
        let term = Term::ALL.into_iter().find(|&t| self.0[t as usize] != theirs.0[t as usize])?;
        Some(Mismatch {
            player,
            term,
            ours: self.0[term as usize],
            theirs: theirs.0[term as usize],
        })
    }
}

/// One byte for `asks`, then the terms as the receiver should have them, eight bytes each.
pub(crate) struct Hello {
    /// The sender lacks the receiver's terms.
    pub asks: bool,
    pub terms: Terms,
}

impl Hello {
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.asks.into());
        bytes.extend(self.terms.0.iter().flat_map(|value| value.to_le_bytes()));
    }

    /// Takes any number of terms, so that another release is refused by its version.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (&asks, values) = bytes.split_first()?;
        let mut terms = Terms::default();
        for (term, value) in terms.0.iter_mut().zip(values.as_chunks().0) {
            *term = u64::from_le_bytes(*value);
        }
        Some(Self { asks: asks != 0, terms })
    }
}
