//! A tick as it went the first time, for the trials to be compared with.

use super::{SyncError, Trial};
use crate::hasher::Fed;
use crate::runner::Progress;
use crate::{Effects, Hasher, Runner, Sim};
use castwork_core::Arena;

pub(super) struct Played<I> {
    pub inputs: Vec<I>,
    pub progress: Progress,
    checksum: u64,
    effects: Effects,
    /// Enough to say where another game differs: a cast's arena, or else what the game hashes.
    arena: Option<Arena>,
    hashed: Vec<Fed>,
}

impl<I: Clone> Played<I> {
    /// Reuses the memory of `spare`.
    pub fn new<S: Sim>(runner: &Runner<S>, inputs: &[I], spare: Option<Self>) -> Self {
        let mut arena = spare.and_then(|spare| spare.arena);
        match (&mut arena, runner.arena()) {
            (Some(copy), Some(source)) => copy.clone_from(source),
            (_, source) => arena = source.cloned(),
        }
        Self {
            inputs: inputs.to_vec(),
            progress: runner.progress(),
            checksum: runner.checksum(),
            effects: runner.effects().clone(),
            hashed: if arena.is_some() { Vec::new() } else { trace(runner) },
            arena,
        }
    }

    /// Plays this tick on a runner that is at the one before, and compares the result.
    pub fn repeat<S>(&self, runner: &mut Runner<S>, trial: Trial) -> Result<(), SyncError>
    where
        S: Sim<Input = I>,
    {
        super::step(runner, &self.inputs, self.progress.departed)?;
        self.compare_state(runner, trial)?;
        if self.effects == *runner.effects() {
            return Ok(());
        }
        let (first, second) = (self.effects.clone(), runner.effects().clone());
        Err(SyncError::Effects { tick: runner.tick(), trial, first, second })
    }

    pub fn compare_state<S: Sim>(&self, runner: &Runner<S>, trial: Trial) -> Result<(), SyncError> {
        if runner.checksum() == self.checksum {
            return Ok(());
        }
        let mut differences = match self.arena.as_ref().zip(runner.arena()) {
            Some((first, second)) => {
                first.diff(second).changes.iter().map(ToString::to_string).collect()
            }
            None => Fed::differences(&self.hashed, &trace(runner)),
        };
        let (first, second) = (self.progress.rng, runner.rng());
        if first != second {
            differences.push(format!("runner rng: {first:?} -> {second:?}"));
        }
        Err(SyncError::Diverged { tick: self.progress.tick, trial, differences })
    }
}

fn trace<S: Sim>(runner: &Runner<S>) -> Vec<Fed> {
    Hasher::trace(|h| runner.sim().hash(h))
}
