//! A runner's checkpoints: through the core's history for a cast, and by cloning for anything else.

use super::{Progress, Runner};
use crate::Sim;
use castwork_core::{Checkpoint, History, HistoryError};
use std::collections::VecDeque;

pub(super) struct Checkpoints<S> {
    /// In rising order of tick, and empty only if no history is kept.
    held: VecDeque<(Progress, State<S>)>,
    /// How many of `held` lead up to the present. The rest were rewound past.
    past: usize,
    /// Whether the game may differ from the last of those.
    changed: bool,
    /// Dropped clones, whose memory the next ones reuse.
    spare: Vec<S>,
    /// Kept here so that only `keep_history` needs `S: Clone`.
    cloner: Option<Cloner<S>>,
}

enum State<S> {
    InArena(Checkpoint),
    Cloned(S),
}

struct Cloner<S> {
    clone: fn(&S) -> S,
    clone_from: fn(&mut S, &S),
    depth: usize,
}

impl<S> Checkpoints<S> {
    pub fn new() -> Self {
        let (held, spare) = (VecDeque::new(), Vec::new());
        Self { held, past: 0, changed: false, spare, cloner: None }
    }

    #[inline]
    pub fn note_change(&mut self) {
        self.changed = true;
    }

    /// Makes the next checkpoint drop all the others.
    pub fn start_again(&mut self) {
        (self.past, self.changed) = (0, true);
    }

    fn position(&self, tick: u64) -> Result<usize, HistoryError> {
        if self.held.is_empty() {
            return Err(HistoryError::NotKept);
        }
        self.held.binary_search_by_key(&tick, |held| held.0.tick).map_err(|_| HistoryError::Dropped)
    }

    fn drop_held(&mut self, positions: std::ops::Range<usize>) {
        self.spare.extend(self.held.drain(positions).filter_map(|(_, state)| match state {
            State::InArena(_) => None,
            State::Cloned(sim) => Some(sim),
        }));
    }

    fn clone_of(&mut self, sim: &S) -> Result<S, HistoryError> {
        let cloner = self.cloner.as_ref().ok_or(HistoryError::NotKept)?;
        let Some(mut clone) = self.spare.pop() else { return Ok((cloner.clone)(sim)) };
        (cloner.clone_from)(&mut clone, sim);
        Ok(clone)
    }
}

impl<S: Sim> Runner<S> {
    /// Starts a history that can go back `depth` checkpoints, with a first one at this tick.
    ///
    /// A game with [`cast_state!`](crate::cast_state) is never cloned: its checkpoints cost what
    /// changed, and replace any history that the cast had. Any other is copied with `clone_from`.
    pub fn keep_history(&mut self, depth: usize) -> Result<(), HistoryError>
    where
        S: Clone,
    {
        if self.sim.dyn_cast().is_some() {
            return self.keep_cast_history(History::rollback(depth));
        }
        let cloner = Cloner { clone: S::clone, clone_from: S::clone_from, depth };
        self.start_history(State::Cloned(self.sim.clone()), Some(cloner));
        Ok(())
    }

    /// Starts a history with any of the core's bounds, for a game that need not be `Clone`. It
    /// fails with [`HistoryError::NotKept`] unless the game has [`cast_state!`](crate::cast_state).
    pub fn keep_cast_history(&mut self, history: History) -> Result<(), HistoryError> {
        let cast = self.sim.dyn_cast_mut().ok_or(HistoryError::NotKept)?;
        let first = cast.arena_mut().keep_history(history)?;
        self.start_history(State::InArena(first), None);
        Ok(())
    }

    fn start_history(&mut self, first: State<S>, cloner: Option<Cloner<S>>) {
        let held = [(self.progress, first)].into();
        self.checkpoints = Checkpoints { held, past: 1, cloner, ..Checkpoints::new() };
    }

    /// Records the present tick, and drops the checkpoints of later ones. Asking again with
    /// nothing changed takes no room.
    pub fn checkpoint(&mut self) -> Result<(), HistoryError> {
        let checkpoints = &mut self.checkpoints;
        if checkpoints.held.is_empty() {
            return Err(HistoryError::NotKept);
        }
        if !checkpoints.changed {
            checkpoints.drop_held(checkpoints.past..checkpoints.held.len());
            return Ok(());
        }
        let in_arena = self.sim.dyn_cast_mut().map(|cast| cast.arena_mut().checkpoint());
        let in_arena = in_arena.transpose()?;

        let earlier = checkpoints.held.partition_point(|held| held.0.tick < self.progress.tick);
        checkpoints.drop_held(earlier.min(checkpoints.past)..checkpoints.held.len());
        let expired = match (self.sim.dyn_cast(), &checkpoints.cloner) {
            (_, Some(cloner)) => checkpoints.held.len().saturating_sub(cloner.depth),
            (cast, None) => {
                let holds = |state: &State<S>| match (state, cast) {
                    (State::InArena(checkpoint), Some(cast)) => cast.arena().holds(*checkpoint),
                    _ => false,
                };
                checkpoints.held.iter().take_while(|(_, state)| !holds(state)).count()
            }
        };
        checkpoints.drop_held(0..expired);
        let state = match in_arena {
            Some(checkpoint) => State::InArena(checkpoint),
            None => State::Cloned(checkpoints.clone_of(&self.sim)?),
        };
        checkpoints.held.push_back((self.progress, state));
        (checkpoints.past, checkpoints.changed) = (checkpoints.held.len(), false);
        Ok(())
    }

    /// Returns the game, the `Rng` and the departures to the checkpoint taken at `tick`. Later
    /// checkpoints stay held until the next is taken, so this can go forward again.
    pub fn restore(&mut self, tick: u64) -> Result<(), HistoryError> {
        let checkpoints = &mut self.checkpoints;
        let position = checkpoints.position(tick)?;
        let (progress, state) = &checkpoints.held[position];
        match (state, self.sim.dyn_cast_mut(), &checkpoints.cloner) {
            (State::InArena(checkpoint), Some(cast), _) => cast.arena_mut().restore(*checkpoint)?,
            (State::Cloned(sim), _, Some(cloner)) => (cloner.clone_from)(&mut self.sim, sim),
            _ => return Err(HistoryError::Foreign),
        }
        self.progress = *progress;
        (checkpoints.past, checkpoints.changed) = (position + 1, false);
        self.effects.clear();
        Ok(())
    }
}
