//! Getting a state from one member for those who lack one.

use super::member::{Line, Step};
use super::{HOME, Orderer};
use crate::Cause;
use crate::protocol::{Down, Entry, State, require};
use std::time::Duration;

/// A member's third desync within this time is its last.
const MEMORY: Duration = Duration::from_secs(60);
/// A state costs its giver a copy of the game, so all who want one in this time share it.
const INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Sharing {
    /// Who was last asked, and when.
    asked: Option<(Line, Duration)>,
    is_awaited: bool,
    /// It waits for the verdict on its tick.
    state: Option<State>,
    /// Who gave the last state that went home.
    home_giver: Option<Line>,
}

impl Orderer {
    /// Whether the line may send a message as large as a state.
    pub fn awaits_state(&self, line: Line) -> bool {
        self.sharing.is_awaited && self.sharing.asked.is_some_and(|asked| asked.0 == line)
    }

    pub(super) fn hear_lost(&mut self, at: usize, bad_state: bool) -> Result<(), Cause> {
        let (now, member) = (self.now, &mut self.members[at]);
        require(self.terms.is_cast(), Cause::Desyncs)?;
        if member.visit.step == Step::Lost {
            return Ok(());
        }
        member.bench();
        member.visit.checksums.clear();
        member.visit.step = Step::Lost;
        // Only the game at home is believed, or anyone could have a giver dropped.
        if bad_state && member.visit.line == Some(HOME) {
            member.visit.entry = None;
            if let Some(giver) = self.sharing.home_giver.take().and_then(|line| self.on(line)) {
                self.dismiss(giver, Cause::BadState);
            }
            return Ok(());
        }
        member.desyncs.retain(|&then| now < then + MEMORY);
        member.desyncs.push_back(now);
        require(member.desyncs.len() < 3, Cause::Desyncs)
    }

    pub(super) fn hear_state(&mut self, at: usize, state: State) -> Result<(), Cause> {
        let visit = &self.members[at].visit;
        require(visit.line.is_some_and(|line| self.awaits_state(line)), Cause::OutOfTurn)?;
        require(state.tick <= visit.sent, Cause::BadState)?;
        (self.sharing.is_awaited, self.sharing.state) = (false, Some(state));
        Ok(())
    }

    pub(super) fn share_states(&mut self) {
        let (line, asked_at) = self.sharing.asked.unzip();
        let giver = self.in_step().find(|(_, it)| it.visit.line == line).map(|(at, _)| at);
        let waited = asked_at.map_or(Duration::MAX, |asked_at| self.now - asked_at);
        match giver {
            None => self.sharing.state = None,
            Some(at) if self.sharing.is_awaited => {
                if waited > self.settings.connect_timeout.max(self.settings.timeout) {
                    self.dismiss(at, Cause::BadState);
                }
                return;
            }
            Some(at) => {
                if let Some(state) = self.sharing.state.take_if(|state| state.tick <= self.judged) {
                    self.hand_out(at, &state);
                }
            }
        }
        // A giver who went wrong meanwhile still answers, and nobody else is asked until it has.
        self.sharing.is_awaited &=
            line.and_then(|line| self.on(line)).is_some() && waited < self.settings.timeout;
        let is_wanted = self.members.iter().any(|it| it.visit.step == Step::Lost);
        if !is_wanted
            || self.sharing.is_awaited
            || self.sharing.state.is_some()
            || waited < INTERVAL
        {
            return;
        }
        let rank = |visit: &super::member::Visit| (visit.turns.is_none(), visit.line != Some(HOME));
        match self.in_step().min_by_key(|(_, member)| rank(&member.visit)) {
            Some((at, member)) => {
                self.sharing.asked = member.visit.line.map(|line| (line, self.now));
                self.sharing.is_awaited = true;
                self.members[at].send(Down::Share);
            }
            None if self.members.iter().all(|member| member.visit.step == Step::Lost) => {
                self.abandon(&Down::Dismissed(Cause::BadState));
            }
            None => {}
        }
    }

    fn hand_out(&mut self, giver: usize, state: &State) {
        let differs = |entry: &Entry| {
            matches!(entry, Entry::Verdict(verdict)
            if verdict.tick == state.tick && verdict.checksum.is_some_and(|it| it != state.checksum))
        };
        let place = self.log.find(|place| place.tick == state.tick);
        let (Some(place), false) = (place, self.log.entries.iter().any(differs)) else { return };
        let giver = self.members[giver].visit.line;
        for member in &mut self.members {
            let visit = &mut member.visit;
            if visit.step != Step::Lost || visit.played > state.tick {
                continue;
            }
            // One who has the frames up to the state reads on, and so keeps its recording whole.
            let place = (visit.entry.is_none() || visit.sent < state.tick).then(|| place.clone());
            if let Some(place) = &place {
                (visit.entry, visit.sent) = (Some(place.entry), place.tick);
            }
            (visit.step, visit.played) = (Step::In, state.tick);
            if visit.line == Some(HOME) {
                self.sharing.home_giver = giver;
            }
            member.send(Down::Load { place, state: Some(state.clone()) });
        }
    }
}
