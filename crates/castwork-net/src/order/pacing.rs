//! Keeping time: when a member begins to play, who must let a call go by, and who is benched.

use super::member::{Member, Step, Turns};
use super::{Gathering, Orderer};
use crate::protocol::{Down, MAX_LEAD, Millis, Packed, Seats};
use std::time::Duration;

/// How long a member can hold the others up before it is benched.
const PATIENCE_MILLIS: u64 = 500;
/// How long a new host waits for the players of the old one.
const REGATHER_MILLIS: u64 = 2000;
/// One who is benched again within `PROBATION` sits out twice as long, up to `MAX_BENCH`. So a link
/// that keeps failing costs the others a few percent of their time.
const PROBATION: Duration = Duration::from_secs(10);
const MAX_BENCH: Duration = Duration::from_secs(16);
/// A longer round trip is taken to be this long, so that nobody can claim more time with one.
const MAX_TRIP: Duration = Duration::from_secs(1);
/// Paces are set once in this many calls, from the last `SAMPLES` of them.
const PERIOD: u64 = 30;
const SAMPLES: u64 = 8;
/// A lead of this many ticks is left alone, since it is as large as the error in measuring it.
const SLACK: i64 = 2;

pub(super) struct Pacing {
    calls: u64,
    /// Time that has passed and has not been charged. A call charges at most a tick, so that when
    /// every machine is slow, none is late.
    uncharged: Duration,
    called_at: Duration,
    confirmed_at: Duration,
    has_stalled: bool,
}

impl Pacing {
    pub fn new(now: Duration) -> Self {
        let uncharged = Duration::ZERO;
        Self { calls: 0, uncharged, called_at: now, confirmed_at: now, has_stalled: false }
    }
}

fn trip(member: &Member) -> Duration {
    member.visit.trip.min(MAX_TRIP)
}

impl Orderer {
    fn is_ready(&self, member: &Member) -> bool {
        let visit = &member.visit;
        visit.is_ready
            && visit.step == Step::In
            && visit.sent == self.confirmed()
            && member.card.end > self.confirmed()
            && member.card.seats != Seats::NONE
            && member.bench.1.is_none_or(|until| self.now >= until)
    }

    /// The seats that must be ready before the first tick, and are not.
    fn ungathered(&self) -> Seats {
        let ready = self.members.iter().filter(|it| self.is_ready(it)).map(|it| it.card.seats);
        let present = self.members.iter().filter(|it| it.is_present(self.confirmed()));
        let expected: Seats = match self.gathering {
            Some(Gathering::Start) => (0..self.listed.len()).collect(),
            Some(Gathering::Handover) => present.map(|member| member.card.seats).collect(),
            None => Seats::NONE,
        };
        expected.without(ready.collect())
    }

    pub(super) fn seat_the_ready(&mut self) {
        let waited = self.now - self.born;
        if let Some(missing) = self.ungathered().first() {
            if self.awaits_the_listed() && waited >= self.settings.connect_timeout {
                self.abandon(&Down::NoAnswer(missing as u8));
            }
            if self.awaits_the_listed() || waited < self.settings.at_least(REGATHER_MILLIS) {
                return;
            }
        }
        let ready =
            Vec::from_iter((0..self.members.len()).filter(|&at| self.is_ready(&self.members[at])));
        let Some(farthest) = ready.iter().map(|&at| trip(&self.members[at])).max() else {
            self.gathering.take_if(|gathering| *gathering == Gathering::Handover);
            return;
        };
        let (together, confirmed) = (self.gathering.take().is_some(), self.confirmed());
        let mut plays = Vec::new();
        for &at in &ready {
            let member = &mut self.members[at];
            // Those who begin together wait for the farthest to hear of it. A later one begins at
            // a tick that its first input will be in time for.
            let (lead, wait) = match together {
                true => (0, self.settings.ticks_in((farthest - trip(member)) / 2)),
                false => (self.settings.ticks_in(trip(member)) + 2, 0),
            };
            let from = confirmed + lead.min(MAX_LEAD / 2);
            let last = vec![Packed::new(); member.card.seats.len()];
            member.visit.turns = Some(Turns { from, inputs: Default::default(), last, lead: None });
            // An earlier host may have promised it a later tick. No frame takes the inputs of
            // one who is not present yet, so they would never be in step again.
            member.card.since = Some(member.card.since.map_or(from, |since| since.min(from)));
            (member.visit.is_ready, member.debt) = (false, Duration::ZERO);
            member.excused_until = self.now + farthest;
            plays.push(Down::Play { from, wait: wait.min(u8::MAX.into()) as u8 });
        }
        self.pacing.has_stalled = true;
        self.send_paces();
        ready.into_iter().zip(plays).for_each(|(at, play)| self.members[at].send(play));
    }

    /// A tick was confirmed. Each member earns a little more than a tick, since clocks differ.
    pub(super) fn credit_a_tick(&mut self) {
        let tick = self.settings.tick();
        let ends_a_stall = self.now > self.pacing.confirmed_at + tick * 4;
        for member in &mut self.members {
            member.debt = member.debt.saturating_sub(tick + tick / 32);
            if ends_a_stall && !member.is_late {
                member.excused_until = self.now + trip(member) + tick * 3;
            }
        }
        self.pacing.has_stalled |= ends_a_stall;
        self.pacing.confirmed_at = self.now;
    }

    pub(super) fn keep_pace(&mut self) {
        let waiting_for = self.charge_the_late().union(self.ungathered());
        self.pacing.calls += 1;
        let calls = self.pacing.calls;
        for member in &mut self.members {
            if !member.visit.is_busy && member.visit.waiting_for != waiting_for {
                member.visit.waiting_for = waiting_for;
                member.send(Down::Waiting(waiting_for));
            }
            let on_its_way = self.settings.ticks_in(trip(member) / 2);
            if let Some(turns) = &mut member.visit.turns
                && calls.wrapping_neg() % PERIOD < SAMPLES
            {
                turns.lead =
                    turns.lead.max(Some((turns.head() + on_its_way) as i64 - calls as i64));
            }
        }
        if calls.is_multiple_of(PERIOD) && self.members.iter().any(|it| it.visit.turns.is_some()) {
            self.send_paces();
            self.pacing.has_stalled = false;
        }
    }

    /// Charges whoever lacks what another has sent, and gives their seats if that has been a while.
    fn charge_the_late(&mut self) -> Seats {
        let (tick, now, pacing) = (self.settings.tick(), self.now, &mut self.pacing);
        let patience = self.settings.at_least(PATIENCE_MILLIS);
        let passed = now - std::mem::replace(&mut pacing.called_at, now);
        let due = (pacing.uncharged + passed).min(patience);
        let charge = due.min(tick);
        pacing.uncharged = due - charge;
        let stalled_for = now - pacing.confirmed_at;

        let (confirmed, judged) = (self.confirmed(), self.judged);
        let voters = self.members.iter().filter(|member| member.votes(judged));
        let has_report = voters.map(|member| member.visit.played).max() > Some(judged);
        let owes_report = |member: &Member| {
            let is_overdue = stalled_for > trip(member) + tick * 3
                || confirmed - judged > self.settings.ticks_in(trip(member)) + 24;
            has_report && is_overdue && member.votes(judged) && member.visit.played <= judged
        };
        // One who waits for a verdict gives no input, through no fault of its own.
        let blames_inputs = !self.members.iter().any(owes_report)
            && self
                .members
                .iter()
                .any(|it| it.turns_from(confirmed).is_some() && !it.owes(confirmed));
        let mut late = Seats::NONE;
        for member in &mut self.members {
            member.is_late = owes_report(member) || blames_inputs && member.owes(confirmed);
            if !member.is_late || now < member.excused_until {
                continue;
            }
            member.debt += charge;
            late = late.union(member.card.seats);
            if member.debt > patience {
                let (last, until) = member.bench;
                let again = until.is_some_and(|until| now < until + PROBATION);
                let time = if again {
                    (last * 2).clamp(patience, MAX_BENCH.max(patience))
                } else {
                    Duration::ZERO
                };
                member.bench = (time, Some(now + time));
                member.bench();
            }
        }
        if stalled_for > tick * 3 { late } else { Seats::NONE }
    }

    /// Tells each member the round trips, and how far it is ahead of the slowest.
    fn send_paces(&mut self) {
        let mut trips = vec![None; self.seats()];
        for member in self.members.iter().filter(|member| member.visit.turns.is_some()) {
            member.card.seats.iter().for_each(|seat| trips[seat] = Some(Millis::of(trip(member))));
        }
        let playing = self.members.iter().filter_map(|it| it.turns_from(self.confirmed()));
        let slowest =
            playing.filter_map(|turns| turns.lead).min().filter(|_| !self.pacing.has_stalled);
        for member in &mut self.members {
            let lead = member.visit.turns.as_mut().and_then(|turns| turns.lead.take());
            let ahead = lead.zip(slowest).map_or(0, |(own, slowest)| own - slowest);
            let yields = (ahead - SLACK).clamp(0, 4) as u8;
            if !member.visit.is_busy {
                member.send(Down::Pace {
                    yields,
                    trip: Millis::of(trip(member)),
                    trips: trips.clone(),
                });
            }
        }
    }
}
