//! A runner's checkpoints, each of which carries its tick and its `Rng`.

use super::copies::Copies;
use super::{Progress, Rewind, Runner, rewind};
use crate::Sim;
use crate::sim::arena_mut;
use castwork_core::{History, HistoryError, Timeline};
use std::collections::VecDeque;

pub(super) enum Past<S> {
    Cast(Box<Timeline<Progress>>),
    Copied(Copies<S>),
}

impl<S: Sim> Past<S> {
    /// Every checkpoint, in rising order of tick, and how many of them lead up to the present.
    #[inline]
    fn held(&self) -> (&VecDeque<Progress>, usize) {
        match self {
            Self::Cast(timeline) => (timeline.notes(), timeline.position() + 1),
            Self::Copied(copies) => (&copies.notes, copies.position + 1),
        }
    }
}

impl<S: Sim> Runner<S> {
    /// Starts a history, with a first checkpoint at this tick. Give it the number of checkpoints
    /// to be able to go back, or any [`History`].
    ///
    /// A cast's checkpoints cost what changed, and are the runner's alone: neither the rules nor
    /// the cast's own `undo` can tell that they are kept. Any other game is copied with
    /// `clone_from`, and under a bound in bytes each copy counts as its size plus all it hashes.
    pub fn keep_history(&mut self, history: impl Into<History>) -> Result<(), HistoryError>
    where
        S: Rewind,
    {
        rewind::check::<S, _>(self.sim.__cast());
        let history = history.into();
        if let (false, Some(copier)) = (self.__keep_history_if_cast(history)?, S::COPIER) {
            self.past = Some(Past::Copied(Copies::new(&self.sim, history, self.progress, copier)));
        }
        Ok(())
    }

    /// For a lockstep match, which takes any game, and looks back only to report a desync.
    #[doc(hidden)]
    pub fn __keep_history_if_cast(&mut self, history: History) -> Result<bool, HistoryError> {
        let Some(arena) = arena_mut(&mut self.sim) else { return Ok(false) };
        self.past = Some(Past::Cast(Box::new(Timeline::new(arena, history, self.progress)?)));
        Ok(true)
    }

    /// Records the present tick, in place of any checkpoint of this tick or a later one.
    pub fn checkpoint(&mut self) -> Result<(), HistoryError> {
        let (notes, past) = self.past.as_ref().ok_or(HistoryError::NotKept)?.held();
        self.record(past - usize::from(notes[past - 1].tick == self.progress.tick));
        Ok(())
    }

    /// Returns the game, the `Rng` and the departures to the checkpoint taken at `tick`. Later
    /// checkpoints stay held until the next is taken, so this can go forward again.
    ///
    /// ```
    /// # use castwork::sim::{Rng, Runner, Sim, cast_state};
    /// # castwork::cast! { coins: Coin [64] {} }
    /// # impl Sim for Cast {
    /// #     type Input = ();
    /// #     cast_state!();
    /// #     fn step(&mut self, _: &[()], _: &mut Rng) { let _ = self.spawn(Coin {}); }
    /// # }
    /// let mut runner = Runner::new(Cast::new(), 7);
    /// runner.keep_history(2)?;
    /// for _ in 0..5 {
    ///     runner.step(&[()]);
    ///     runner.checkpoint()?;
    /// }
    /// assert!(runner.checkpoints().eq([3, 4, 5]));
    /// runner.restore(3)?;
    /// assert_eq!(runner.sim().pool::<Coin>().len(), 3);
    /// # Ok::<(), castwork::HistoryError>(())
    /// ```
    pub fn restore(&mut self, tick: u64) -> Result<(), HistoryError> {
        let past = self.past.as_mut().ok_or(HistoryError::NotKept)?;
        let position = past.held().0.binary_search_by_key(&tick, |note| note.tick);
        let position = position.map_err(|_| HistoryError::Dropped)?;
        self.progress = *match past {
            Past::Cast(timeline) => timeline.go_to(arena_mut(&mut self.sim).expect(CAST), position),
            Past::Copied(copies) => copies.go_to(&mut self.sim, position),
        };
        self.effects.clear();
        Ok(())
    }

    /// The ticks that [`restore`](Self::restore) can go to, in rising order.
    pub fn checkpoints(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.past.iter().flat_map(|past| past.held().0).map(|note| note.tick)
    }

    /// Takes a checkpoint after the first `kept`, if a history is kept, and drops the rest.
    pub(crate) fn record(&mut self, kept: usize) {
        match &mut self.past {
            Some(Past::Cast(timeline)) => {
                timeline.record(arena_mut(&mut self.sim).expect(CAST), kept, self.progress);
            }
            Some(Past::Copied(copies)) => copies.record(&self.sim, kept, self.progress),
            None => {}
        }
    }

    pub(crate) fn drop_history(&mut self) {
        if let Some(Past::Cast(timeline)) = self.past.take() {
            timeline.close(arena_mut(&mut self.sim).expect(CAST));
        }
    }
}

const CAST: &str = "only a cast has a timeline";
