//! What a member and its host must agree on, at every join.

use crate::{MatchError, Mismatch, Settings, Term};
use bytes::Bytes;
use castwork_sim::{Constants, Encode, RUNNER_CHECKSUM_VERSION, Runner, Sim};
use serde::{Deserialize, Serialize};

/// Rises whenever peers of two releases could no longer play together.
const PROTOCOL_VERSION: u64 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// One for each of `Term::ALL`, or `None` where the host's will do.
    values: [Option<u64>; Term::ALL.len()],
    constants: Bytes,
}

impl Terms {
    /// `seats` is unknown to one who joins by invite. If its game is a cast, that one takes the
    /// host's seed and state too.
    pub fn of<S: Sim>(runner: &Runner<S>, seats: Option<usize>, settings: &Settings) -> Self {
        let has_start = seats.is_some() || runner.arena().is_none();
        let values = Term::ALL.map(|term| match term {
            Term::Protocol => Some(PROTOCOL_VERSION),
            Term::ChecksumVersion => Some(RUNNER_CHECKSUM_VERSION.into()),
            Term::Players => seats.map(|seats| seats as u64),
            Term::Cast => Some(runner.cast_schema().map_or(0, |schema| schema.fingerprint())),
            Term::Input => Some(S::Input::fingerprint()),
            Term::Seed => has_start.then(|| runner.seed()),
            Term::TickRate => Some(settings.tick_rate.into()),
            Term::CheckEvery => Some(settings.check_every.into()),
            Term::StartState => has_start.then(|| runner.checksum()),
        });
        Self { values, constants: runner.sim().constants().to_bytes().into() }
    }

    /// Whether it states a start, from which the whole log can be played.
    pub fn has_start(&self) -> bool {
        self.values[Term::StartState as usize].is_some()
    }

    /// Whether the game's state can be sent.
    pub fn is_cast(&self) -> bool {
        self.values[Term::Cast as usize] != Some(0)
    }

    pub fn refusal(&self, theirs: &Self, player: usize) -> Option<MatchError> {
        let mismatch = Term::ALL.into_iter().find_map(|term| {
            let (ours, theirs) = self.values[term as usize].zip(theirs.values[term as usize])?;
            (ours != theirs).then_some(Mismatch { player, term, ours, theirs })
        });
        let [ours, theirs] =
            [self, theirs].map(|terms| Constants::from_bytes(&terms.constants).unwrap_or_default());
        match ours.difference(&theirs) {
            // Another level or table is often why the starting states differ.
            Some(name) if mismatch.is_none_or(|mismatch| mismatch.term == Term::StartState) => {
                Some(MatchError::OtherConstant { player, name: name.into() })
            }
            _ => mismatch.map(MatchError::Refused),
        }
    }
}
