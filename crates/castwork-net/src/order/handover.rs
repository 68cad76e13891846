//! When the game at home ends: the match ends too, or another player takes it over.

use super::member::{Member, Step};
use super::{Gathering, HOME, MAX_FORMER, Orderer};
use crate::protocol::{Down, Entry, Handover, Seats, require};
use crate::{Cause, MAX_PEERS, MAX_SPECTATORS, Settings};
use std::time::Duration;

/// How long an answer to an offer of the match holds.
const OFFER_MILLIS: u64 = 500;

impl Orderer {
    /// Carries on from another host, which is not trusted.
    pub fn take_over(
        handover: Handover,
        settings: Settings,
        input_bytes: usize,
        now: Duration,
    ) -> Result<Self, Cause> {
        let Handover { terms, listed, members, former, first, entries, .. } = handover;
        let seats = first.inputs.len();
        let taken = members.iter().map(|card| card.seats);
        let is_sound = seats <= MAX_PEERS
            && first.fits(seats, input_bytes)
            && listed.len() <= seats
            && members.len() <= MAX_PEERS + MAX_SPECTATORS
            && former.len() <= MAX_FORMER
            && taken.clone().collect::<Seats>().are_below(seats)
            && taken.clone().map(Seats::len).sum::<usize>() == taken.collect::<Seats>().len();
        require(is_sound, Cause::Malformed)?;
        let mut orderer = Self::new(settings, terms, input_bytes, listed, first, now);
        for entry in entries {
            require(orderer.log.end.admits(&entry, input_bytes), Cause::Malformed)?;
            if let Entry::Verdict(verdict) = &entry {
                orderer.judged = verdict.tick;
            }
            orderer.log.push(entry);
        }
        orderer.members = members.into_iter().map(|card| Member::new(card, now)).collect();
        (orderer.former, orderer.gathering) = (former, Some(Gathering::Handover));
        Ok(orderer)
    }

    /// Whether the game at home has ended, and nobody needs this side any more.
    pub fn is_over(&self) -> bool {
        self.is_retiring && self.members.iter().all(|member| member.visit.line == Some(HOME))
    }

    /// The game at home stays a member if its state is right, to give that to whoever lacks it.
    pub(super) fn home_leaves(&mut self, at: usize) {
        let (confirmed, member) = (self.confirmed(), &mut self.members[at]);
        member.card.end = member.card.end.min(confirmed);
        member.bench();
        self.is_retiring = true;
        if member.visit.step != Step::In {
            self.part(at, None);
        }
        if self.awaits_the_listed() {
            self.abandon(&Down::Dismissed(Cause::Over));
        }
    }

    pub(super) fn retire(&mut self) {
        if !self.is_retiring {
            return;
        }
        let confirmed = self.confirmed();
        let plays_on = |it: &Member| it.card.end > confirmed && it.card.seats != Seats::NONE;
        // An heir must have answered lately. One who has crashed, or cannot hear, would lose the match.
        let lasts = self.settings.at_least(OFFER_MILLIS);
        for member in self.members.iter_mut().filter(|it| plays_on(it)) {
            let visit = &mut member.visit;
            if visit.offered_at.is_none_or(|then| self.now > then + visit.trip + lasts) {
                (visit.offered_at, visit.is_willing) = (Some(self.now), false);
                member.send(Down::Offer);
            }
        }
        // Those who know the players by a list can read no other address.
        let is_listed =
            |it: &Member| it.visit.line != Some(HOME) && self.listed.contains(&it.visit.address);
        let can_be_found = |it: &Member| is_listed(it) || !self.members.iter().any(is_listed);
        let heirs = self.in_step().filter(|(_, it)| {
            plays_on(it) && it.card.since.is_some() && it.visit.is_willing && can_be_found(it)
        });
        if let Some((heir, _)) = heirs.min_by_key(|(_, member)| member.visit.turns.is_none()) {
            self.hand_over(heir);
        } else if !self.members.iter().any(plays_on) {
            for member in self.members.iter_mut().filter(|member| member.card.end > confirmed) {
                if member.visit.line.is_some() {
                    member.card.end = confirmed;
                    member.send(Down::Over(confirmed));
                }
            }
        }
    }

    fn hand_over(&mut self, heir: usize) {
        let heir = self.members.remove(heir);
        let (secret, address, key) = (heir.card.secret, heir.visit.address.clone(), heir.visit.key);
        self.members.insert(0, heir);
        if let Some(home) = self.on(HOME) {
            self.part(home, None);
        }
        let handover = Handover {
            address: address.clone(),
            terms: self.terms.clone(),
            listed: self.listed.clone(),
            members: self.members.iter().map(|member| member.card).collect(),
            former: self.former.clone(),
            first: self.log.first.clone(),
            entries: self.log.entries.iter().cloned().collect(),
        };
        self.farewells =
            Some((secret, Down::TakeOver(handover.into()), Down::Moved { address, key }));
        (0..self.members.len()).for_each(|at| self.say_farewell(at));
    }

    /// Tells a member where the match has gone, if it has.
    pub(super) fn say_farewell(&mut self, at: usize) {
        if let Some((heir, to_heir, to_others)) = &self.farewells {
            let member = &mut self.members[at];
            member.send(if member.card.secret == *heir { to_heir } else { to_others }.clone());
        }
    }
}
