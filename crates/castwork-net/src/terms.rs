//! What peers must agree on before the first step, and the packet that states it.

use crate::settings::Mode;
use crate::{MatchError, Mismatch, Settings, Term};
use castwork_sim::{Constants, Encode, RUNNER_CHECKSUM_VERSION, Runner, Sim};

/// Rises whenever peers of two releases could no longer play together.
const PROTOCOL_VERSION: u64 = 2;

#[derive(Clone, Default)]
pub(crate) struct Terms {
    /// One for each of `Term::ALL`.
    values: [u64; Term::ALL.len()],
    constants: Constants,
}

impl Terms {
    pub fn of<S: Sim>(runner: &Runner<S>, players: usize, mode: Mode, settings: &Settings) -> Self {
        let values = Term::ALL.map(|term| match term {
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
        });
        Self { values, constants: runner.sim().constants() }
    }

    /// The same terms, between the players `local` and `remote`.
    pub fn between(&self, local: usize, remote: usize) -> Self {
        let mut terms = self.clone();
        terms.values[Term::LocalNumber as usize] = local as u64;
        terms.values[Term::RemoteNumber as usize] = remote as u64;
        terms
    }

    pub fn refusal(&self, theirs: &Self, player: usize) -> Option<MatchError> {
        let mismatch = Term::ALL.into_iter().find_map(|term| {
            let [ours, theirs] = [self, theirs].map(|terms| terms.values[term as usize]);
            (ours != theirs).then_some(Mismatch { player, term, ours, theirs })
        });
        match self.constants.difference(&theirs.constants) {
            // Another level or table is often why the starting states differ.
            Some(name) if mismatch.is_none_or(|mismatch| mismatch.term == Term::StartState) => {
                Some(MatchError::OtherConstant { player, name: name.into() })
            }
            _ => mismatch.map(MatchError::Refused),
        }
    }
}

/// One byte for `asks`, then the terms as the receiver should have them, eight bytes each, then
/// the constants.
pub(crate) struct Hello {
    /// The sender lacks the receiver's terms.
    pub asks: bool,
    pub terms: Terms,
}

impl Hello {
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.asks.into());
        bytes.extend(self.terms.values.iter().flat_map(|value| value.to_le_bytes()));
        bytes.extend(self.terms.constants.to_bytes());
    }

    /// Takes any number of terms, so that another release is refused by its version.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (&asks, values) = bytes.split_first()?;
        let mut terms = Terms::default();
        for (term, value) in terms.values.iter_mut().zip(values.as_chunks().0) {
            *term = u64::from_le_bytes(*value);
        }
        if terms.values[Term::Protocol as usize] == PROTOCOL_VERSION {
            terms.constants = Constants::from_bytes(values.get(size_of_val(&terms.values)..)?)?;
        }
        Some(Self { asks: asks != 0, terms })
    }
}
