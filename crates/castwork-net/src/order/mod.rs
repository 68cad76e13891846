//! The ordering side: it admits members, confirms each tick's inputs, and judges their checksums.
//!
//! It has no game, socket or clock. Its owner tells it what each line said, calls [`Orderer::tick`]
//! once a tick, and carries away what it has to say. Lateness is the only part that keeps time.

mod admission;
mod handover;
mod hearing;
mod log;
mod member;
mod pacing;
mod states;
mod ticks;

pub(crate) use member::Line;

use crate::invite::Secret;
use crate::protocol::{Card, Down, Entry, MAX_UNPLAYED, Packed, Place, Seats};
use crate::terms::Terms;
use crate::{Cause, Settings};
use log::Log;
use member::{Member, Step};
use pacing::Pacing;
use states::Sharing;
use std::time::Duration;

/// The line of the game that the ordering side is embedded in, if any.
pub(crate) const HOME: Line = 0;

/// A cast's log goes back this far. Whoever was away for longer is sent a state.
const KEPT: Duration = Duration::from_secs(10);
/// How many who have gone are remembered, to give them their seats again or to keep them out.
const MAX_FORMER: usize = 256;

/// What the owner must do, in order.
pub(crate) enum Order {
    Send(Line, Down),
    HangUp(Line),
    Report(Option<usize>, Cause),
}

/// Who must be ready before ticks are confirmed.
#[derive(Clone, Copy, PartialEq)]
enum Gathering {
    /// Anyone, or with a list of addresses everyone.
    Start,
    /// Whoever played under the last host, for a while.
    Handover,
}

pub(crate) struct Orderer {
    settings: Settings,
    terms: Terms,
    input_bytes: usize,
    /// By seat, the address that may take it with no secret.
    listed: Vec<String>,
    pub secret: Secret,
    /// The oldest first, which wins a tied vote.
    members: Vec<Member>,
    former: Vec<Card>,
    log: Log,
    /// No tick up to this one awaits a verdict.
    judged: u64,
    gathering: Option<Gathering>,
    /// Changed inputs that have come since the last were passed on: tick, seat and input.
    early: Vec<(u64, usize, Packed)>,
    pacing: Pacing,
    sharing: Sharing,
    /// The game at home has ended.
    is_retiring: bool,
    /// What the next host is told, and what the others are.
    farewells: Option<(Secret, Down, Down)>,
    orders: Vec<Order>,
    born: Duration,
    now: Duration,
}

impl Orderer {
    pub fn new(
        settings: Settings,
        terms: Terms,
        input_bytes: usize,
        listed: Vec<String>,
        start: Place,
        now: Duration,
    ) -> Self {
        Self {
            settings,
            terms,
            input_bytes,
            listed,
            secret: Secret::random(),
            members: Vec::new(),
            former: Vec::new(),
            judged: start.tick,
            log: Log::new(start),
            gathering: Some(Gathering::Start),
            early: Vec::new(),
            pacing: Pacing::new(now),
            sharing: Sharing::default(),
            is_retiring: false,
            farewells: None,
            orders: Vec::new(),
            born: now,
            now,
        }
    }

    /// Says how a line is doing, and gives whether it is a member's.
    pub fn note(&mut self, line: Line, heard_at: Duration, trip: Duration, is_busy: bool) -> bool {
        let Some(at) = self.on(line) else { return false };
        let member = &mut self.members[at];
        (member.heard_at, member.visit.trip, member.visit.is_busy) = (heard_at, trip, is_busy);
        true
    }

    /// Whether the line has been told its last, and is about to be hung up.
    pub fn is_parting(&self, line: Line) -> bool {
        self.orders.iter().any(|order| matches!(order, Order::HangUp(it) if *it == line))
    }

    /// Whether the line is a member's. One that has spoken and is not is about to be hung up.
    pub fn knows(&self, line: Line) -> bool {
        self.on(line).is_some()
    }

    /// The line has closed. Its member keeps its seats until `timeout`, and may call again.
    pub fn lose(&mut self, line: Line) {
        if let Some(at) = self.on(line) {
            self.members[at].visit = Default::default();
            self.members[at].is_late = false;
        }
    }

    /// Lets a tick's time pass.
    pub fn tick(&mut self, now: Duration) {
        self.now = now;
        let timeout = self.settings.timeout.max(self.settings.at_least(0));
        while let Some(at) = self.members.iter().position(|it| now > it.heard_at + timeout) {
            self.dismiss(at, Cause::Silent);
        }
        let first = self.log.first.entry;
        let is_left_behind = |it: &Member| it.visit.entry.is_some_and(|entry| entry < first);
        while let Some(at) = self.members.iter().position(is_left_behind) {
            self.dismiss(at, Cause::TooLate);
        }
        if self.farewells.is_none() {
            self.seat_the_ready();
            self.confirm();
            self.keep_pace();
            self.share_states();
            self.retire();
        }
        let kept = if self.terms.is_cast() { self.settings.ticks_in(KEPT) } else { u64::MAX };
        let unsent = self.members.iter().filter_map(|it| it.visit.entry).min().unwrap_or(u64::MAX);
        self.log.trim(self.confirmed().saturating_sub(kept.max(MAX_UNPLAYED)), unsent);
    }

    /// Confirms what it can, and gives all that is to be done.
    pub fn orders(&mut self) -> Vec<Order> {
        if self.farewells.is_none() {
            self.confirm();
            (0..self.members.len()).for_each(|at| self.feed(at));
        }
        self.early.clear();
        (0..self.members.len()).for_each(|at| self.post(at));
        std::mem::take(&mut self.orders)
    }

    /// The tick of the next frame.
    fn confirmed(&self) -> u64 {
        self.log.end.tick
    }

    fn seats(&self) -> usize {
        self.log.end.inputs.len()
    }

    fn on(&self, line: Line) -> Option<usize> {
        self.members.iter().position(|member| member.visit.line == Some(line))
    }

    fn home_seats(&self) -> Seats {
        self.on(HOME).map_or(Seats::NONE, |at| self.members[at].card.seats)
    }

    /// Sends a member what it lacks of the log, and what is known of the ticks after it.
    fn feed(&mut self, at: usize) {
        let (confirmed, member) = (self.confirmed(), &mut self.members[at]);
        let visit = &mut member.visit;
        let (Some(next), false) = (&mut visit.entry, visit.is_busy) else { return };
        for entry in (*next..*next + 4 * MAX_UNPLAYED).map_while(|number| self.log.get(number)) {
            if matches!(entry, Entry::Frame(_)) {
                if visit.sent >= visit.played + MAX_UNPLAYED {
                    break;
                }
                visit.sent += 1;
            }
            visit.outbox.push(Down::Entry(entry.clone()));
            *next += 1;
        }
        for &(tick, seat, ref input) in self.early.iter().filter(|_| visit.turns.is_some()) {
            if tick >= confirmed && !member.card.seats.contains(seat) {
                visit.outbox.push(Down::Early { tick, seat: seat as u8, input: input.clone() });
            }
        }
    }

    fn post(&mut self, at: usize) {
        let visit = &mut self.members[at].visit;
        if let Some(line) = visit.line {
            self.orders.extend(visit.outbox.drain(..).map(|message| Order::Send(line, message)));
        }
    }

    /// Ends a member's connection with these words, and frees its seats.
    fn part(&mut self, at: usize, last_words: Option<Down>) {
        self.post(at);
        let Member { card, visit, .. } = self.members.remove(at);
        if let Some(line) = visit.line {
            self.orders.extend(last_words.map(|words| Order::Send(line, words)));
            self.orders.push(Order::HangUp(line));
            self.is_retiring |= line == HOME;
        }
        if self.former.len() == MAX_FORMER {
            self.former.remove(0);
        }
        self.former.push(Card { since: None, ..card });
    }

    fn dismiss(&mut self, at: usize, cause: Cause) {
        let card = &mut self.members[at].card;
        if !matches!(cause, Cause::Silent | Cause::TooLate) {
            card.barred = Some(cause);
        }
        self.orders.push(Order::Report(card.seats.first(), cause));
        self.part(at, Some(Down::Dismissed(cause)));
    }

    /// Refuses a stranger's line, or drops a member's.
    pub fn reject(&mut self, line: Line, cause: Cause) {
        match self.on(line) {
            Some(at) => self.dismiss(at, cause),
            None => self.turn_away(line, Down::Dismissed(cause), cause),
        }
    }

    fn turn_away(&mut self, line: Line, words: Down, cause: Cause) {
        self.orders.extend([
            Order::Send(line, words),
            Order::HangUp(line),
            Order::Report(None, cause),
        ]);
    }

    /// Drops whoever has this seat, unless that is the game at home, and changes the secret.
    pub fn remove(&mut self, seat: usize) -> bool {
        let has_it = |it: &Member| it.card.seats.contains(seat) && it.visit.line != Some(HOME);
        let Some(at) = self.members.iter().position(has_it) else { return false };
        self.listed.get_mut(seat).into_iter().for_each(String::clear);
        self.secret = Secret::random();
        self.dismiss(at, Cause::Removed);
        true
    }

    fn in_step(&self) -> impl Iterator<Item = (usize, &Member)> {
        let is_in_step = |it: &Member| it.visit.line.is_some() && it.visit.step == Step::In;
        self.members.iter().enumerate().filter(move |(_, member)| is_in_step(member))
    }
}
