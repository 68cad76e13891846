//! Who gets in, to which seats, and where in the log they begin.

use super::member::{Line, Member, Step, Visit};
use super::{Gathering, HOME, Order, Orderer};
use crate::invite::Secret;
use crate::protocol::{Card, Down, Hello, Seats, require};
use crate::{Cause, MAX_SPECTATORS};

impl Orderer {
    pub(super) fn admit(&mut self, line: Line, address: &str, hello: Hello) -> Result<(), Cause> {
        let own = self.recognise(line, address, &hello)?;
        let is_own = |card: &Card| Some(card.secret) == own;
        let former = self.former.iter().position(is_own);
        if let Some(cause) = former.and_then(|at| self.former[at].barred) {
            return Err(cause);
        }
        // Whoever calls a host that is ending may be looking for its next match, and calls again.
        let is_ending =
            self.on(HOME).is_some_and(|at| self.members[at].card.end <= self.confirmed());
        let is_returning = own.is_some() && own == hello.secret;
        require(is_returning || !is_ending && !self.is_retiring, Cause::Over)?;
        if self.terms.refusal(&hello.terms, 0).is_some() {
            self.refuse(line, &hello);
            return Ok(());
        }

        let at = self.members.iter().position(|member| is_own(&member.card));
        let had = at.map(|at| &self.members[at].card).or(former.map(|at| &self.former[at]));
        let listed = hello.listed_at.filter(|_| own.is_none() && self.is_listed(address, &hello));
        let wanted = had.map_or(listed.map(usize::from).into_iter().collect(), |card| card.seats);
        let seats = self.find_seats(at, wanted, hello.players.into()).ok_or(Cause::Full)?;

        let carries_on = hello.entry.filter(|_| is_returning);
        let place = carries_on.and_then(|entry| self.log.find(|place| place.entry == entry));
        let place = place.filter(|place| hello.played <= place.tick);
        let from_start = hello.terms.has_start() && self.log.first.entry == 0;
        let start = (place.is_none() && from_start && hello.played == self.log.first.tick)
            .then(|| self.log.first.clone());
        let place = place.or(start.clone());
        let is_lost = place.is_none() || hello.is_lost;
        require(!is_lost || self.terms.is_cast(), Cause::TooLate)?;

        let at = at.unwrap_or_else(|| {
            let (secret, since, barred) = (Secret::random(), None, None);
            let new = Card { secret, seats, since, end: hello.end, said: 0, barred };
            let card = former.map_or(new, |at| self.former.remove(at));
            self.members.push(Member::new(card, self.now));
            self.members.len() - 1
        });
        if let Some(old) = self.members[at].visit.line {
            self.orders
                .extend([Order::Send(old, Down::Dismissed(Cause::Replaced)), Order::HangUp(old)]);
        }
        let (confirmed, member) = (self.confirmed(), &mut self.members[at]);
        if member.card.seats != seats || member.card.end < confirmed {
            member.card.since = None;
        }
        (member.card.seats, member.card.end, member.heard_at) = (seats, hello.end, self.now);
        member.visit = Visit {
            line: Some(line),
            address: address.into(),
            key: hello.key,
            entry: place.as_ref().map(|place| place.entry),
            sent: place.as_ref().map_or(0, |place| place.tick),
            played: place.map_or(0, |_| hello.played),
            step: if is_lost { Step::Lost } else { Step::In },
            ..Visit::default()
        };
        let (Card { secret, said, .. }, of) = (member.card, self.seats() as u8);
        let welcome = Down::Welcome { secret, seats, of, host: self.home_seats(), said, is_lost };
        self.members[at].send(welcome);
        if start.is_some() {
            self.members[at].send(Down::Load { place: start, state: None });
        }
        self.say_farewell(at);
        Ok(())
    }

    fn is_listed(&self, address: &str, hello: &Hello) -> bool {
        let listed = hello.listed_at.and_then(|at| self.listed.get(usize::from(at)));
        listed.is_some_and(|listed| listed == address && !listed.is_empty())
    }

    /// The caller's own secret if it has been here before, or `None` for one who is invited.
    fn recognise(&self, line: Line, address: &str, hello: &Hello) -> Result<Option<Secret>, Cause> {
        let cards = || self.members.iter().map(|member| &member.card).chain(&self.former);
        if cards().any(|card| Some(card.secret) == hello.secret) {
            return Ok(hello.secret);
        }
        if self.is_listed(address, hello) {
            let seat = hello.listed_at.map(usize::from);
            let holder = self.members.iter().find(|it| it.card.seats.first() == seat);
            let holder = holder.filter(|it| it.visit.line.is_none() || it.visit.address == address);
            return Ok(holder.map(|member| member.card.secret));
        }
        if line == HOME || hello.secret == Some(self.secret) {
            return Ok(None);
        }
        let is_elsewhere = hello.listed_at.is_some() && self.listed.iter().any(|it| it == address);
        Err(if is_elsewhere { Cause::WrongPlace } else { Cause::Uninvited })
    }

    /// A listed player who differs stops a match that has not begun, and everyone is told why.
    fn refuse(&mut self, line: Line, hello: &Hello) {
        let player = self.home_seats().first().unwrap_or(0) as u8;
        self.turn_away(line, Down::Refused { player, terms: self.terms.clone() }, Cause::Mismatch);
        if let Some(player) = hello.listed_at.filter(|_| self.awaits_the_listed()) {
            self.abandon(&Down::Refused { player, terms: hello.terms.clone() });
        }
    }

    pub(super) fn awaits_the_listed(&self) -> bool {
        self.gathering == Some(Gathering::Start) && !self.listed.is_empty()
    }

    pub(super) fn abandon(&mut self, words: &Down) {
        (0..self.members.len()).rev().for_each(|at| self.part(at, Some(words.clone())));
    }

    /// Its own seats where they are free, then those that nobody may come back to, then any.
    fn find_seats(&self, caller: Option<usize>, own: Seats, count: usize) -> Option<Seats> {
        let others = self.members.iter().enumerate().filter(|(at, _)| Some(*at) != caller);
        let others = others.map(|(_, member)| member.card.seats);
        if count == 0 {
            let watching = others.filter(|&seats| seats == Seats::NONE).count();
            return (watching < MAX_SPECTATORS).then_some(Seats::NONE);
        }
        let free = (0..self.seats()).collect::<Seats>().without(others.collect());
        let may_return = self.former.iter().filter(|card| card.barred.is_none());
        let missed: Seats = may_return.map(|card| card.seats).collect();
        let mut free =
            Vec::from_iter(free.iter().filter(|&it| own.contains(it) || !self.awaits_the_listed()));
        free.sort_by_key(|&seat| (!own.contains(seat), missed.contains(seat)));
        Some(free.get(..count)?.iter().copied().collect())
    }
}
