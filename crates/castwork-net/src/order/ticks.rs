//! Confirming each tick's inputs, and judging the states that they lead to.

use super::Orderer;
use super::member::Step;
use crate::protocol::{Changes, Entry, Frame, Packed, Seats, Verdict};

impl Orderer {
    /// Adds every verdict and frame that waits for nobody. With nobody playing, the match pauses.
    pub(super) fn confirm(&mut self) {
        while self.gathering.is_none() && {
            let (tick, members) = (self.confirmed(), &self.members);
            members.iter().any(|it| it.turns_from(tick).is_some())
                && !members.iter().any(|it| it.owes(tick))
        } {
            self.add_frame();
        }
        if self.gathering.is_none() {
            self.judge();
        }
    }

    fn add_frame(&mut self) {
        let tick = self.confirmed();
        let (mut present, mut given) = (Seats::NONE, Seats::NONE);
        let mut inputs = vec![Packed::new(); self.seats()];
        for member in self.members.iter_mut().filter(|member| member.is_present(tick)) {
            let seats = member.card.seats;
            present = present.union(seats);
            if let Some(turns) = member.visit.turns.as_mut().filter(|turns| turns.from == tick) {
                let own = turns.inputs.pop_front().unwrap_or_default();
                seats.iter().zip(own).for_each(|(seat, input)| inputs[seat] = input);
                (turns.from, given) = (tick + 1, given.union(seats));
            }
        }
        let changes = Changes::between(&self.log.end.inputs, &inputs);
        self.log.push(Entry::Frame(Frame { present, given, changes }));
        self.credit_a_tick();
    }

    fn judge(&mut self) {
        while self.judged < self.confirmed() {
            let voters = self.members.iter().filter(|member| member.votes(self.judged));
            let Some(played) = voters.map(|member| member.visit.played).min() else {
                // Those who are catching up must not wait for verdicts that will never come.
                self.judge_tick(self.confirmed());
                return;
            };
            if played <= self.judged {
                return;
            }
            let reported = self.members.iter().filter_map(|it| it.visit.checksums.front());
            match reported.map(|report| report.0).min().filter(|&tick| tick <= played) {
                Some(tick) => self.judge_tick(tick),
                None if self.settings.checks(played) => self.judge_tick(played),
                None => self.judged = played,
            }
        }
    }

    /// The checksum that most members have is right, and of several such the oldest member's.
    fn judge_tick(&mut self, tick: u64) {
        let mut votes = Vec::new();
        for (at, member) in self.members.iter_mut().enumerate() {
            while let Some((checked, sum)) = member.visit.checksums.pop_front_if(|it| it.0 <= tick)
            {
                votes.extend((checked == tick).then_some((at, sum)));
            }
        }
        let support = |sum: &u64| votes.iter().filter(|vote| vote.1 == *sum).count();
        let checksum = votes.iter().rev().map(|vote| vote.1).max_by_key(support);
        let mut dispute = Vec::new();
        if votes.iter().any(|vote| Some(vote.1) != checksum) {
            dispute.resize(self.seats(), None);
            for (at, sum) in votes {
                let member = &mut self.members[at];
                member.card.seats.iter().for_each(|seat| dispute[seat] = Some(sum));
                if Some(sum) != checksum {
                    member.bench();
                    member.visit.checksums.clear();
                    member.visit.step = Step::Outvoted;
                }
            }
        }
        self.judged = tick;
        self.log.push(Entry::Verdict(Verdict { tick, checksum, dispute }));
    }
}
