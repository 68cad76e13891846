//! Peers on one link, and the offline game that they must all equal.

use crate::game::Game;
use castwork::net::*;
use castwork::sim::{Players, Replay, Runner, Sim};
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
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
    pub messages: Vec<Message>,
    pub desyncs: Vec<Desync>,
    pub replayed: Vec<u32>,
    /// Once it has one, the peer is never advanced again, like a program that has exited.
    pub outcome: Option<Result<(), MatchError>>,
    pub paused: bool,
}

impl<S: Sim<Input = u8>> Peer<S> {
    pub fn new(game: Match<S, LinkSocket>, number: usize) -> Self {
        let (events, messages, desyncs, replayed) = Default::default();
        let status = Status::Connecting { waiting_for: Players::NONE };
        Self {
            game,
            number,
            status,
            events,
            messages,
            desyncs,
            replayed,
            outcome: None,
            paused: false,
        }
    }

    pub fn advance(&mut self) {
        let tick = self.game.input_tick();
        self.advance_each(|seat| script(seat, tick));
    }

    pub fn advance_with(&mut self, mut input: impl FnMut() -> u8) {
        self.advance_each(|_| input());
    }

    fn advance_each(&mut self, mut input: impl FnMut(usize) -> u8) {
        if self.paused || self.outcome.is_some() {
            return;
        }
        match self.game.advance_each(|_, seat| input(seat)) {
            Ok(progress) => {
                self.status = progress.status;
                self.events.extend(progress.events);
                self.messages.extend(progress.messages);
                self.desyncs.extend(progress.desync);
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

    pub fn arrivals(&self) -> Vec<(usize, u64)> {
        let joined = |event: &Event| match *event {
            Event::Joined { player, tick } => Some((player, tick)),
            _ => None,
        };
        self.events.iter().filter_map(joined).collect()
    }

    pub fn fell_behind(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::FellBehind { .. }))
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

    /// A host that plays alone, as yet.
    pub fn hosted(link: Link, seats: usize, settings: Settings) -> Self {
        let host = Match::host(Runner::new(Game::new(), SEED), link.socket(0), 0, seats, settings);
        Self { peers: vec![Peer::new(host.unwrap(), 0)], link }
    }

    /// Adds a machine that joins with this invite, and gives its number.
    pub fn join_with(&mut self, invite: &Invite, settings: Settings) -> usize {
        let number = self.peers.len();
        let game =
            Match::join(Runner::new(Game::new(), 0), self.link.socket(number), invite, settings);
        self.peers.push(Peer::new(game.unwrap(), number));
        number
    }

    /// Adds a machine with so many players, and waits until it plays or is refused.
    pub fn join(&mut self, local_players: u32) -> usize {
        let invite = self.peers.iter().find_map(|peer| peer.game.invite()).unwrap();
        let number = self.join_with(&invite, Settings { local_players, ..Settings::default() });
        self.run_until(|peers| {
            peers[number].status == Status::Playing || peers[number].outcome.is_some()
        });
        number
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

    /// Ends the match in two seconds, and checks that these peers reach one state.
    #[track_caller]
    pub fn finish_alike(&mut self, these: &[usize]) {
        let end = self.peers[these[0]].tick() + 120;
        self.finish_at(end);
        let checksum = self.peers[these[0]].game.runner().checksum();
        for peer in these.iter().map(|&peer| &self.peers[peer]) {
            let ending = (&peer.outcome, peer.tick(), peer.game.runner().checksum());
            assert_eq!(ending, (&Some(Ok(())), end, checksum), "peer {}", peer.number);
        }
    }

    /// How many ticks a peer plays in so many calls.
    pub fn speed(&mut self, peer: usize, calls: u32) -> u64 {
        let before = self.peers[peer].tick();
        self.run(calls);
        self.peers[peer].tick() - before
    }

    #[track_caller]
    pub fn finish_at(&mut self, end: u64) -> u32 {
        self.peers.iter_mut().for_each(|peer| _ = peer.game.end_at(end));
        self.finish()
    }
}

/// A file in memory, with room for so many bytes.
#[derive(Clone)]
pub struct Disk(pub Arc<Mutex<Vec<u8>>>, usize);

impl Disk {
    pub fn recording<S: Sim>(peer: &mut Peer<S>, room: usize) -> Self {
        let disk = Self(Arc::default(), room);
        peer.game.record(disk.clone(), "test").unwrap();
        disk
    }

    pub fn replay(&self) -> Replay {
        Replay::from_bytes(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = self.0.lock().unwrap();
        let room = self.1 - written.len();
        written.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
