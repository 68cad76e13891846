//! Peers on one link, and the offline game that they must all equal.

use crate::game::Game;
use castwork::net::*;
use castwork::sim::{Players, Runner, Sim};
use std::time::Duration;

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
pub const SEED: u64 = 7;
pub const MODES: [Mode; 2] = [Mode::Lockstep, Mode::Rollback];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Lockstep,
    Rollback,
}

pub fn latency(ticks: u32) -> Conditions {
    Conditions { latency: TICK * ticks, ..Conditions::default() }
}

pub fn rough() -> Conditions {
    Conditions { jitter: TICK * 3, loss: 0.1, repeats: 0.05, corruption: 0.01, ..latency(2) }
}

pub fn dead() -> Conditions {
    Conditions { loss: 1.0, ..Conditions::default() }
}

/// Changes every tick, so that every guess is wrong.
pub fn script(player: usize, tick: u64) -> u8 {
    ((tick * 7 + player as u64 * 3) % 11) as u8
}

/// The game at `end`, played on one machine, with players who leave at given ticks.
pub fn offline(players: usize, delay: u32, end: u64, leavers: &[(usize, u64)]) -> Runner<Game> {
    let mut runner = Runner::new(Game::new(), SEED);
    for tick in 0..end {
        let input = |player| if tick < delay.into() { 0 } else { script(player, tick) };
        let gone: Players =
            leavers.iter().filter(|left| left.1 <= tick).map(|left| left.0).collect();
        runner.step_without(&(0..players).map(input).collect::<Vec<_>>(), gone);
    }
    runner
}

pub struct Peer<S: Sim = Game> {
    pub game: Match<S, LinkSocket>,
    pub number: usize,
    pub status: Status,
    pub events: Vec<Event>,
    pub replayed: Vec<u32>,
    /// Once it has one, the peer is never advanced again, like a program that has exited.
    pub outcome: Option<Result<(), MatchError>>,
    pub paused: bool,
}

impl<S: Sim<Input = u8>> Peer<S> {
    pub fn new(game: Match<S, LinkSocket>, number: usize) -> Self {
        let (events, replayed) = (Vec::new(), Vec::new());
        let status = Status::Connecting { waiting_for: Players::NONE };
        Self { game, number, status, events, replayed, outcome: None, paused: false }
    }

    pub fn advance(&mut self) {
        let (number, tick) = (self.number, self.game.input_tick());
        self.advance_with(|| script(number, tick));
    }

    pub fn advance_with(&mut self, input: impl FnOnce() -> u8) {
        if self.paused || self.outcome.is_some() {
            return;
        }
        match self.game.advance(|_| input()) {
            Ok(progress) => {
                self.status = progress.status;
                self.events.extend(progress.events);
                self.replayed.push(progress.replayed);
                self.outcome = (progress.status == Status::Ended).then_some(Ok(()));
            }
            Err(error) => self.outcome = Some(Err(error)),
        }
    }

    pub fn tick(&self) -> u64 {
        self.game.runner().tick()
    }

    pub fn leavers(&self) -> Vec<(usize, u64)> {
        let left = |event: &Event| match *event {
            Event::Left { player, tick } => Some((player, tick)),
            _ => None,
        };
        self.events.iter().filter_map(left).collect()
    }

    #[track_caller]
    pub fn error(&self) -> &MatchError {
        self.outcome.as_ref().expect("no outcome").as_ref().expect_err("no error")
    }
}

pub fn join<S: Sim<Input = u8> + Clone>(
    link: &Link,
    mode: Mode,
    runner: Runner<S>,
    (number, players): (usize, usize),
    settings: Settings,
) -> Peer<S> {
    let start = if mode == Mode::Lockstep { Match::lockstep } else { Match::rollback };
    let addresses: Vec<usize> = (0..players).collect();
    Peer::new(start(runner, link.socket(number), &addresses, number, settings).unwrap(), number)
}

pub struct Table<S: Sim = Game> {
    pub link: Link,
    pub peers: Vec<Peer<S>>,
}

impl Table {
    pub fn new(link: Link, mode: Mode, players: usize, settings: Settings) -> Self {
        let seat = |n| join(&link, mode, Runner::new(Game::new(), SEED), (n, players), settings);
        Self { peers: (0..players).map(seat).collect(), link }
    }

    /// Checks that a peer ended cleanly at `end`, in the state of the offline game.
    #[track_caller]
    pub fn check(&self, peer: usize, delay: u32, end: u64, leavers: &[(usize, u64)]) {
        let (players, peer) = (self.peers.len(), &self.peers[peer]);
        assert_eq!(peer.outcome, Some(Ok(())), "peer {}", peer.number);
        assert_eq!((peer.tick(), peer.leavers().as_slice()), (end, leavers));
        assert_eq!(peer.game.runner().checksum(), offline(players, delay, end, leavers).checksum());
    }

    /// Ends the match at `end`, and checks that everyone got there with nobody leaving.
    #[track_caller]
    pub fn finish_and_check(&mut self, delay: u32, end: u64) {
        self.finish_at(end);
        (0..self.peers.len()).for_each(|peer| self.check(peer, delay, end, &[]));
    }
}

impl<S: Sim<Input = u8>> Table<S> {
    pub fn tick(&mut self) {
        self.peers.iter_mut().for_each(Peer::advance);
        self.link.advance(TICK);
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Gives the number of ticks that it took.
    #[track_caller]
    pub fn run_until(&mut self, done: impl Fn(&[Peer<S>]) -> bool) -> u32 {
        for ticks in 0..30_000 {
            if done(&self.peers) {
                return ticks;
            }
            self.tick();
        }
        let state = |peer: &Peer<S>| (peer.tick(), peer.status, peer.outcome.clone());
        panic!("the match hung: {:?}", self.peers.iter().map(state).collect::<Vec<_>>());
    }

    #[track_caller]
    pub fn finish(&mut self) -> u32 {
        self.run_until(|peers| peers.iter().all(|peer| peer.paused || peer.outcome.is_some()))
    }

    #[track_caller]
    pub fn finish_at(&mut self, end: u64) -> u32 {
        self.peers.iter_mut().for_each(|peer| _ = peer.game.end_at(end));
        self.finish()
    }
}
