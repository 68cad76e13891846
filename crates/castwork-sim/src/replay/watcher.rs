//! What a recording holds of a cast besides its steps: keyframes, populations and the last state.

use super::ReplayError;
use super::format::{Count, StateHead};
use super::writer::{STEPS_PER_BLOCK, Writer};
use crate::{Runner, Sim};
use castwork_core::Arena;
use std::io::Write;

/// By default keyframes are at least this many ticks apart...
const MIN_KEYFRAME_TICKS: u64 = 1800;
/// ...and far enough to add no more than this for each tick.
const KEYFRAME_BYTES_PER_TICK: usize = 256;

#[derive(Default)]
pub(super) struct Watcher {
    pub keyframe_every: Option<u64>,
    /// The tick and size of the last state written.
    last_state: (u64, usize),
    /// The state after the last step, for the end of the file. A later version of the game can check
    /// it by value, where the checksums say nothing.
    latest: Option<(StateHead, Arena)>,
    /// The tick of the last count, and its results.
    counted: (u64, Vec<Count>),
    /// Kept for its memory.
    changed: Vec<Count>,
}

impl Watcher {
    pub fn start<S: Sim>(
        runner: &Runner<S>,
        file: &mut Writer<impl Write>,
    ) -> Result<Self, ReplayError> {
        let mut watcher = Self { counted: (runner.tick(), Vec::new()), ..Self::default() };
        watcher.write_state(head_of(runner), runner.arena(), file)?;
        Ok(watcher)
    }

    /// The runner is at the file's tick, or somewhat ahead of it.
    pub fn watch<S: Sim>(
        &mut self,
        runner: &Runner<S>,
        file: &mut Writer<impl Write>,
    ) -> Result<(), ReplayError> {
        let (Some(arena), tick) = (runner.arena(), file.tick()) else { return Ok(()) };
        if tick - self.counted.0 >= STEPS_PER_BLOCK {
            self.count(arena, file)?;
        }
        if runner.tick() != tick || self.keyframe_every == Some(u64::MAX) {
            return Ok(());
        }
        let (head, (last, bytes)) = (head_of(runner), self.last_state);
        let by_size = MIN_KEYFRAME_TICKS.max((bytes / KEYFRAME_BYTES_PER_TICK) as u64);
        if tick - last >= self.keyframe_every.unwrap_or(by_size).max(1) {
            return self.write_state(head, Some(arena), file);
        }
        match &mut self.latest {
            Some((held, copy)) => {
                *held = head;
                copy.__catch_up(arena);
            }
            None => self.latest = Some((head, arena.clone())),
        }
        Ok(())
    }

    /// The file has dropped all that follows this tick.
    pub fn rewind(&mut self, tick: u64) {
        self.last_state.0 = self.last_state.0.min(tick);
        self.counted.0 = self.counted.0.min(tick);
        self.counted.1.clear();
        self.latest.iter_mut().for_each(|(head, _)| head.progress.tick = 0);
    }

    pub fn finish(mut self, file: &mut Writer<impl Write>) -> Result<(), ReplayError> {
        let is_last = |(head, _): &(StateHead, _)| head.progress.tick == file.tick();
        match self.latest.take().filter(is_last).filter(|_| self.last_state.0 < file.tick()) {
            Some((head, arena)) => self.write_state(head, Some(&arena), file),
            None => Ok(()),
        }
    }

    fn write_state(
        &mut self,
        head: StateHead,
        arena: Option<&Arena>,
        file: &mut Writer<impl Write>,
    ) -> Result<(), ReplayError> {
        let save = arena
            .map(|arena| castwork_save::unpinned::to_bytes(arena, &head.progress))
            .unwrap_or_default();
        self.last_state = (head.progress.tick, save.len());
        file.write_state(&head, &save)
    }

    fn count(&mut self, arena: &Arena, file: &mut Writer<impl Write>) -> Result<(), ReplayError> {
        let (tick, counts) = &mut self.counted;
        self.changed.clear();
        for (index, (store, live)) in arena.__populations().enumerate() {
            let count = Count { store: store.to_u16().into(), live: live as u32 };
            if counts.get(index) != Some(&count) {
                counts.resize(counts.len().max(index + 1), count);
                counts[index] = count;
                self.changed.push(count);
            }
        }
        *tick = file.tick();
        if self.changed.is_empty() { Ok(()) } else { file.write_populations(&self.changed) }
    }
}

fn head_of<S: Sim>(runner: &Runner<S>) -> StateHead {
    StateHead { progress: runner.progress(), checksum: runner.checksum() }
}
