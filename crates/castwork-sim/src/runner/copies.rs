//! Going back in a game that is no cast: a copy of it for each checkpoint.

use super::Progress;
use crate::{Hasher, Sim};
use castwork_core::History;
use std::collections::VecDeque;

/// `Clone::clone` and `Clone::clone_from`, so that only starting a history needs the bound.
pub type Copier<S> = (fn(&S) -> S, fn(&mut S, &S));

/// What a [`Timeline`](castwork_core::Timeline) is to a cast, under the same names.
pub(super) struct Copies<S> {
    pub notes: VecDeque<Progress>,
    pub position: usize,
    /// One for each note, then the dropped ones, whose memory later checkpoints reuse.
    games: VecDeque<S>,
    history: History,
    copier: Copier<S>,
}

impl<S: Sim> Copies<S> {
    pub fn new(sim: &S, history: History, note: Progress, copier: Copier<S>) -> Self {
        Self { notes: [note].into(), position: 0, games: [copier.0(sim)].into(), history, copier }
    }

    pub fn record(&mut self, sim: &S, kept: usize, note: Progress) {
        // Only its hash can tell how much a game holds on the heap.
        let steps = self.history.steps(|| size_of::<S>() + Hasher::count(|h| sim.hash(h)));
        let expired = kept.saturating_sub(steps);
        self.notes.truncate(kept);
        self.notes.drain(..expired);
        self.games.rotate_left(expired);

        self.position = self.notes.len();
        self.notes.push_back(note);
        match self.games.get_mut(self.position) {
            Some(dropped) => self.copier.1(dropped, sim),
            None => self.games.push_back(self.copier.0(sim)),
        }
        self.games.truncate(steps.saturating_add(1));
    }

    pub fn go_to(&mut self, sim: &mut S, position: usize) -> &Progress {
        self.copier.1(sim, &self.games[position]);
        self.position = position;
        &self.notes[position]
    }
}
