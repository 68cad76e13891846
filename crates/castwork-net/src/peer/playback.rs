//! Playing frames and guesses on the runner, and playing again what was guessed wrong.

use super::inputs::{pack, unpack};
use crate::effects::Reported;
use crate::protocol::{Packed, Seats};
use crate::recording::{Recording, Sink};
use crate::{Event, Settings};
use castwork_core::HistoryError;
use castwork_sim::{Recorder, ReplayError, Runner, Sim};
use std::collections::{BTreeMap, VecDeque};

/// However rarely peers compare checksums, a replay gets one this often.
const REPLAY_CHECK_EVERY: u64 = 60;
/// The recorder counts populations this often. Showing it a settled state costs a rewind.
const OBSERVE_EVERY: u64 = 60;

/// Starts a history of that depth, and says whether the game can have one.
pub(crate) type KeepHistory<S> = fn(&mut Runner<S>, usize) -> Result<bool, HistoryError>;

/// One tick's players, and their inputs by seat.
#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub present: Seats,
    pub inputs: Vec<Packed>,
}

pub(crate) struct Playback<S: Sim> {
    pub runner: Runner<S>,
    pub recording: Recording<S::Input>,
    /// The tick of the last state that the recording was shown.
    observed: u64,
    /// Every tick before this one has been played from its frame.
    pub(super) settled: u64,
    /// The last frame that was settled.
    pub(super) last: Row,
    /// The frames from `settled` on.
    pub(super) frames: VecDeque<Row>,
    /// What was played from `settled` on, each with the checksum that it led to if that was taken.
    played: VecDeque<(Row, Option<u64>)>,
    /// Others' inputs for ticks that have no frame yet, by tick and seat.
    pub(super) early: BTreeMap<(u64, usize), Packed>,
    keep_history: KeepHistory<S>,
    has_history: bool,
    pub(super) depth: u64,
    pub(super) effects: Reported,
    /// Kept for its memory.
    inputs: Vec<S::Input>,
}

impl<S: Sim> Playback<S> {
    pub fn new(runner: Runner<S>, keep_history: KeepHistory<S>) -> Self {
        Self {
            observed: runner.tick(),
            settled: runner.tick(),
            runner,
            recording: Recording::OFF,
            last: Row { present: Seats::NONE, inputs: Vec::new() },
            frames: VecDeque::new(),
            played: VecDeque::new(),
            early: BTreeMap::new(),
            keep_history,
            has_history: false,
            depth: 0,
            effects: Reported::new(),
            inputs: Vec::new(),
        }
    }

    /// The tick of the next frame to come.
    pub(super) fn confirmed(&self) -> u64 {
        self.settled + self.frames.len() as u64
    }

    /// The runner's tick, guesses included.
    pub(super) fn reached(&self) -> u64 {
        self.settled + self.played.len() as u64
    }

    /// Takes the seats to be as the runner has them.
    pub(super) fn seat(&mut self, seats: usize) {
        let present = (0..seats).filter(|&seat| !self.runner.departed().contains(seat)).collect();
        self.last = Row { present, inputs: vec![Packed::new(); seats] };
    }

    /// Returns the runner to the settled tick, and forgets the guesses.
    pub fn drop_guesses(&mut self) -> Result<(), HistoryError> {
        if !std::mem::take(&mut self.played).is_empty() {
            self.runner.restore(self.settled)?;
        }
        Ok(())
    }

    /// Starts the history anew at the settled tick, if it is shallower than this.
    pub(super) fn deepen(&mut self, depth: u64) -> Result<(), HistoryError> {
        if depth > self.depth {
            self.drop_guesses()?;
            self.has_history = (self.keep_history)(&mut self.runner, depth as usize)?;
            self.depth = depth;
        }
        Ok(())
    }

    /// Plays up to `target`, from the first tick that would now be played otherwise. `own` gives
    /// this machine's inputs for a tick. Gives the number of ticks that were played again.
    pub(super) fn play<'a>(
        &mut self,
        target: u64,
        (seats, own): (Seats, impl Fn(u64) -> Option<&'a [Packed]>),
        settings: &Settings,
        events: &mut Vec<Event>,
    ) -> Result<u32, HistoryError> {
        let (had, mut replayed) = (self.played.len(), 0);
        for index in 0..had.max(target.saturating_sub(self.settled) as usize) {
            let tick = self.settled + index as u64;
            let row = self.frames.get(index).cloned().unwrap_or_else(|| {
                let before = index.checked_sub(1).map_or(&self.last, |it| &self.played[it].0);
                self.guess(tick, before, seats, own(tick))
            });
            match self.played.get(index) {
                Some((played, _)) if *played == row => continue,
                Some(_) => {
                    self.runner.restore(tick)?;
                    self.played.truncate(index);
                    replayed = (had - index) as u32;
                }
                None => {}
            }
            self.unpack(&row);
            self.runner.step_with(&self.inputs, row.present.players());
            self.effects.report(tick, self.runner.effects(), events);
            let is_checked =
                settings.checks(tick + 1) || (tick + 1).is_multiple_of(REPLAY_CHECK_EVERY);
            self.played.push_back((row, is_checked.then(|| self.runner.checksum())));
            if self.has_history {
                self.runner.checkpoint()?;
            }
        }
        Ok(replayed)
    }

    fn guess(&self, tick: u64, before: &Row, seats: Seats, own: Option<&[Packed]>) -> Row {
        let present = if own.is_some() { before.present.union(seats) } else { before.present };
        let mut own = own.into_iter().flatten();
        let input = |(seat, last): (usize, &Packed)| match self.early.get(&(tick, seat)) {
            _ if seats.contains(seat) => own.next().cloned().unwrap_or_default(),
            _ if !present.contains(seat) => Packed::new(),
            Some(early) => early.clone(),
            None => pack(&S::guess(&unpack(last))),
        };
        Row { present, inputs: before.inputs.iter().enumerate().map(input).collect() }
    }

    /// Settles the next frame if it has been played, and gives the checksum that was taken after it.
    pub(super) fn settle(&mut self, events: &mut Vec<Event>) -> Option<Option<u64>> {
        let (_, checksum) = self.played.pop_front_if(|_| !self.frames.is_empty())?;
        self.pass(checksum, events);
        if self.settled >= self.observed + OBSERVE_EVERY {
            self.observe(events);
        }
        Some(checksum)
    }

    /// Shows the recording a cast's settled state, for its populations, keyframes and last state.
    pub(super) fn observe(&mut self, events: &mut Vec<Event>) {
        if self.recording.recorder.is_some() && self.runner.arena().is_some() {
            let mut recording = std::mem::replace(&mut self.recording, Recording::OFF);
            self.at(self.settled, |runner| recording.observe(runner, events));
            (self.recording, self.observed) = (recording, self.settled);
        }
    }

    /// Records the next frame, and tells of those who come and go in it.
    fn pass(&mut self, checksum: Option<u64>, events: &mut Vec<Event>) {
        let Some(row) = self.frames.pop_front() else { return };
        if self.recording.recorder.is_some() {
            self.unpack(&row);
            self.recording.record(&self.inputs, row.present.players(), checksum, events);
        }
        let (tick, before) = (self.settled, self.last.present);
        events
            .extend(before.without(row.present).iter().map(|player| Event::Left { player, tick }));
        events.extend(
            row.present.without(before).iter().map(|player| Event::Joined { player, tick }),
        );
        (self.last, self.settled) = (row, tick + 1);
        while self
            .early
            .first_entry()
            .filter(|it| it.key().0 <= tick)
            .map(|it| it.remove())
            .is_some()
        {}
    }

    /// Before it takes the state of `tick`: no guess of an earlier one will be played again, so each
    /// is corrected now if its frame is here, and cancelled if not.
    pub(super) fn close_guesses(
        &mut self,
        tick: u64,
        settings: &Settings,
        events: &mut Vec<Event>,
    ) -> Result<(), HistoryError> {
        let known = self.reached().min(self.confirmed()).min(tick).max(self.settled);
        self.effects.cancel(known..tick, events);
        if !self.played.is_empty() {
            self.played.truncate((known - self.settled) as usize);
            self.play(known, (Seats::NONE, |_| None), settings, events)?;
            self.played.clear();
            self.runner.restore(self.settled)?;
        }
        Ok(())
    }

    /// The runner has been given another peer's state. The frames before it go by unplayed.
    pub(super) fn skip_to_runner(&mut self, seats: usize, events: &mut Vec<Event>) {
        let tick = self.runner.tick();
        (self.settled..tick.min(self.confirmed())).for_each(|_| self.pass(None, events));
        if self.settled != tick {
            let broken = self.recording.recorder.as_ref().map(|_| ReplayError::Unrecorded(tick));
            self.recording.fail(broken, events);
            self.settled = tick;
        }
        self.seat(seats);
        self.begin_recording(events);
    }

    /// Starts the recording that was waiting for a state, if one was.
    pub(super) fn begin_recording(&mut self, events: &mut Vec<Event>) {
        if let Some((out, game)) = self.recording.waiting.take() {
            let error = self.record(out, &game).err();
            self.recording.fail(error, events);
        }
    }

    /// Starts a recording from the settled tick.
    pub fn record(&mut self, out: Sink, game: &str) -> Result<(), ReplayError> {
        let (seats, now) = (self.last.inputs.len(), self.runner.tick());
        let recorder = self.at(self.settled, |runner| Recorder::new(out, game, seats, runner));
        let recorder = recorder.ok_or(ReplayError::Unrecorded(now))??;
        self.recording = Recording { recorder: Some(recorder), ..Recording::OFF };
        self.observed = self.settled;
        Ok(())
    }

    /// Looks at the state of a tick, if the history holds it.
    pub fn at<R>(&mut self, tick: u64, look: impl FnOnce(&Runner<S>) -> R) -> Option<R> {
        let now = self.runner.tick();
        if tick == now {
            return Some(look(&self.runner));
        }
        self.runner.restore(tick).ok()?;
        let seen = look(&self.runner);
        self.runner.restore(now).expect("each tick that is played gets a checkpoint");
        Some(seen)
    }

    fn unpack(&mut self, row: &Row) {
        self.inputs.clear();
        self.inputs.extend(row.inputs.iter().map(unpack));
    }
}
