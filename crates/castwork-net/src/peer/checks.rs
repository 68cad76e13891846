//! Telling the host this peer's checksums, and acting on its verdicts.

use super::{Peer, Standing};
use crate::protocol::{State, Up, Verdict};
use crate::{Desync, MatchError};
use castwork_sim::{Runner, Sim};

impl<S: Sim> Peer<S> {
    /// Settles the frames that have been played, and judges every check that has its verdict.
    pub(super) fn settle(&mut self) {
        while !self.is_lost
            && self.playback.settled < self.stop
            && let Some(checksum) = self.playback.settle(&mut self.news.events)
        {
            if let Some(checksum) =
                checksum.filter(|_| self.settings().checks(self.playback.settled))
            {
                self.check(checksum);
            }
            self.judge();
        }
        // The last state is always checked.
        let is_due = self.playback.settled == self.stop && self.last_checked < self.stop;
        if is_due && !self.is_lost && self.settings().check_every != 0 {
            if let Some(checksum) = self.playback.at(self.stop, Runner::checksum) {
                self.check(checksum);
            }
            self.judge();
        }
    }

    fn check(&mut self, checksum: u64) {
        self.last_checked = self.playback.settled;
        self.checks.push_back((self.last_checked, checksum));
        self.unreported += 1;
    }

    pub(super) fn judge(&mut self) {
        while !self.is_lost
            && let Some(verdict) = self.verdicts.front()
        {
            let mut ours = None;
            while let Some((tick, sum)) = self.checks.pop_front_if(|check| check.0 <= verdict.tick)
            {
                ours = (tick == verdict.tick).then_some(sum);
            }
            let is_to_come = verdict.tick > self.playback.settled
                || verdict.tick == self.stop && self.last_checked < self.stop;
            let Some(verdict) = self.verdicts.pop_front_if(|_| !is_to_come) else { return };
            if let Some(ours) = ours {
                self.compare(ours, verdict);
            }
        }
    }

    fn compare(&mut self, ours: u64, Verdict { tick, checksum, dispute: mut checksums }: Verdict) {
        let is_ours = checksum.is_some_and(|right| right != ours);
        if !is_ours && checksums.is_empty() {
            return;
        }
        if checksums.is_empty() {
            let present = self.playback.last.present;
            checksums
                .extend((0..self.seat_count).map(|it| checksum.filter(|_| present.contains(it))));
        }
        let own = checksums.iter_mut().enumerate().filter(|(seat, _)| self.seats.contains(*seat));
        own.for_each(|(_, checksum)| *checksum = Some(ours));
        let state = self.playback.at(tick, Runner::snapshot).flatten();
        let desync = Desync { tick, checksums, is_ours, state };
        if is_ours {
            (self.is_lost, self.fault) = (true, Some(desync.clone()));
            self.send(Up::Lost { played: self.playback.settled, bad_state: false });
            if self.standing == Standing::Playing {
                self.standing = Standing::Following { has_asked: false };
            }
            if !self.terms.is_cast() {
                self.end(Err(MatchError::Desync(desync.clone())));
            }
        }
        if is_ours || self.news.desync.is_none() {
            self.news.desync = Some(desync);
        }
    }

    pub(super) fn report(&mut self) {
        let tick = self.playback.settled;
        if self.standing == Standing::Away
            || self.is_lost
            || (tick, 0) == (self.reported, self.unreported)
        {
            return;
        }
        let unsent = self.checks.iter().skip(self.checks.len().saturating_sub(self.unreported));
        let checksums = unsent.map(|&(checked, sum)| ((tick - checked) as u32, sum.to_le_bytes()));
        self.outbox.push(Up::Played { tick, checksums: checksums.collect() });
        (self.reported, self.unreported) = (tick, 0);
    }

    /// One whose state has gone wrong answers too, with nothing, and the host asks another.
    pub(super) fn share(&mut self) {
        if std::mem::take(&mut self.is_asked_to_share) {
            let tick = self.playback.settled;
            let take =
                |runner: &Runner<S>| (runner.checksum(), runner.snapshot().unwrap_or_default());
            let taken = if self.is_lost { None } else { self.playback.at(tick, take) };
            let (checksum, bytes) = taken.unwrap_or_default();
            self.send(Up::State(State { tick, checksum, bytes: bytes.into() }));
        }
    }
}
