//! One seeded match with everything in it: joins, leaves, crashes, freezes, one-way outages, a narrow
//! path and planted desyncs.

use crate::game::{Game, Tally};
use crate::table::{Disk, Peer, SEED, TICK, dead};
use castwork::net::*;
use castwork::sim::{Replay, ReplayError, Rng, Runner};
use std::collections::BTreeMap;
use std::ops::Range;

/// Things go wrong for this many calls. The match ends a while later.
const STORM: u32 = 600;
const END: u64 = 900;

struct Machine {
    peer: Peer,
    disk: Disk,
    /// The calls in which it is frozen, and in which a route of its is out.
    frozen: Range<u32>,
    outage: (Range<u32>, bool),
    has_crashed: bool,
    has_left: bool,
    is_faulty: bool,
    compared: u64,
}

struct World {
    rng: Rng,
    link: Link,
    conditions: Conditions,
    seats: usize,
    machines: Vec<Machine>,
    /// What the inputs, arrivals and departures up to each confirmed tick came to.
    confirmed: BTreeMap<u64, Tally>,
    has_lost_host: bool,
}

/// How the machines of a match ended, and the packets that they sent.
#[derive(Debug, Default, PartialEq)]
pub struct Endings {
    pub finished: u64,
    pub crashed: u64,
    pub told_why_not: u64,
    pub desyncs: u64,
    pub handovers: u64,
    pub packets: u64,
}

/// Panics, with the seed, if a promise is broken.
pub fn play(seed: u64) -> Endings {
    std::panic::catch_unwind(|| {
        let mut world = World::new(seed);
        for now in 0.. {
            assert!(
                now < 12_000,
                "it hung: {:#?}",
                Vec::from_iter(world.running().map(|it| world.describe(it)))
            );
            if (90..STORM).contains(&now) && world.rng.chance(0.02) {
                world.strike(now);
            }
            world.tick(now);
            if world.running().next().is_none() {
                break;
            }
        }
        world.check_endings()
    })
    .unwrap_or_else(|_| panic!("the simulator failed at seed {seed}"))
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let conditions = Conditions {
            latency: TICK * rng.range(0..=6),
            jitter: TICK * rng.range(0..=2),
            loss: *rng.pick(&[0.0, 0.02, 0.1]).unwrap(),
            repeats: 0.02,
            corruption: 0.01,
        };
        let link = Link::new(seed, conditions);
        link.set_max_packet_bytes(1200);
        let seats = if rng.chance(0.2) { rng.range(2..=MAX_PEERS) } else { rng.range(2..=5) };
        let (machines, confirmed) = Default::default();
        let mut world =
            Self { rng, link, conditions, seats, machines, confirmed, has_lost_host: false };
        let (is_listed, list) = (world.rng.chance(0.4), Vec::from_iter(0..seats));
        for number in 0..if is_listed { seats } else { world.rng.range(1..=seats) } {
            let (runner, socket, settings) = world.parts(1);
            let game = match number {
                _ if is_listed => Match::rollback(runner, socket, &list, number, settings),
                0 => Match::host(runner, socket, 0, seats, settings),
                _ => Match::join(
                    runner,
                    socket,
                    &world.machines[0].peer.game.invite().unwrap(),
                    settings,
                ),
            };
            world.add(game.unwrap());
        }
        world
    }

    /// Half of them play in lockstep. A host never goes wrong, since it wins a tied vote.
    fn parts(&mut self, local_players: u32) -> (Runner<Game>, LinkSocket, Settings) {
        let (number, mut game) = (self.machines.len(), Game::new());
        if number > 0 && !self.is_handing_over() && self.rng.chance(0.15) {
            game.fault_at = Some(self.rng.range(1..END as u32));
            (game.growth, game.stays_faulty) = (number as i32, self.rng.chance(0.3));
        }
        let window = *self.rng.pick(&[0, 8]).unwrap();
        let settings = Settings { window, local_players, ..Settings::default() };
        (Runner::new(game, SEED), self.link.socket(number), settings)
    }

    fn add(&mut self, mut game: Match<Game, LinkSocket>) {
        game.end_at(END);
        let is_faulty = game.sim().fault_at.is_some();
        let mut peer = Peer::new(game, self.machines.len());
        let disk = Disk::recording(&mut peer, usize::MAX);
        let (frozen, outage, has_crashed, has_left, compared) = Default::default();
        self.machines.push(Machine {
            peer,
            disk,
            frozen,
            outage,
            has_crashed,
            has_left,
            is_faulty,
            compared,
        });
    }

    fn running(&self) -> impl Iterator<Item = usize> {
        let runs = |it: &Machine| !it.has_crashed && it.peer.outcome.is_none();
        (0..self.machines.len()).filter(move |&it| runs(&self.machines[it]))
    }

    fn host(&self) -> Option<usize> {
        self.running().filter(|&it| self.machines[it].peer.game.invite().is_some()).last()
    }

    fn join(&mut self, invite: &Invite, local_players: u32) {
        let (runner, socket, settings) = self.parts(local_players);
        let game = Match::join(runner, socket, invite, settings).unwrap();
        self.add(game);
    }

    fn strike(&mut self, now: u32) {
        let running = Vec::from_iter(self.running());
        let (Some(&victim), Some(host)) = (self.rng.pick(&running), self.host()) else { return };
        let span = now..now + *self.rng.pick(&[5, 25, 60, 150, 400, 800]).unwrap();
        let is_host = victim == host;
        let may_leave = !matches!(self.machines[victim].peer.status, Status::Connecting { .. })
            && (victim != host || self.has_no_faulty());
        // Whoever is struck now may be the next host.
        let may_host = self.is_handing_over();
        let machine = &mut self.machines[victim];
        if machine.peer.game.confirmed_tick() == 0 || machine.peer.status == Status::Closing {
            return;
        }
        let blow = self.rng.range(0..7);
        self.has_lost_host |= may_host && !is_host && (blow == 3 || blow > 3 && span.len() >= 400);
        match blow {
            0 | 1 => {
                let players = *self.rng.pick(&[0, 1, 1, 2]).unwrap();
                self.join(&self.machines[host].peer.game.invite().unwrap(), players);
            }
            2 if may_leave => {
                self.machines[victim].peer.game.leave();
                self.machines[victim].has_left = true;
            }
            3 if !is_host || self.rng.chance(0.3) => {
                (machine.has_crashed, self.has_lost_host) = (true, self.has_lost_host || is_host);
                let players = machine.peer.game.settings().local_players;
                if let Some(ticket) = machine.peer.game.ticket().filter(|_| self.rng.chance(0.7)) {
                    self.join(&ticket, players);
                }
            }
            4 if is_host && machine.frozen.is_empty() => {
                machine.frozen = now..span.end.min(now + 150)
            }
            4 if !is_host && machine.frozen.is_empty() => machine.frozen = span,
            5 | 6 if !is_host && machine.outage.0.is_empty() => {
                machine.outage = (span, self.rng.chance(0.5))
            }
            _ => {}
        }
    }

    fn is_handing_over(&self) -> bool {
        self.machines.iter().any(|it| it.has_left && it.peer.game.invite().is_some())
    }

    /// A host that goes wrong wins a tied vote, so none is let take over.
    fn has_no_faulty(&self) -> bool {
        self.running().all(|it| !self.machines[it].is_faulty)
    }

    fn tick(&mut self, now: u32) {
        self.link.set_conditions(self.conditions);
        for (number, Machine { outage: (calls, is_uplink), .. }) in self.machines.iter().enumerate()
        {
            for other in (0..self.machines.len()).filter(|_| calls.contains(&now)) {
                let (from, to) = if *is_uplink { (number, other) } else { (other, number) };
                self.link.set_route(from, to, dead());
            }
        }
        for machine in &mut self.machines {
            machine.peer.paused = machine.has_crashed || machine.frozen.contains(&now);
            machine.peer.advance();
            let game = &mut machine.peer.game;
            let confirmed = game.confirmed_tick();
            if confirmed > machine.compared
                && let Some(tally) =
                    game.confirmed(confirmed, |runner| *runner.sim().cast.globals())
            {
                machine.compared = confirmed;
                let first = *self.confirmed.entry(confirmed).or_insert(tally);
                assert_eq!(
                    first, tally,
                    "peers confirm different inputs by tick {confirmed}, in call {now}"
                );
            }
            machine
                .peer
                .events
                .retain(|it| !matches!(it, Event::Effect { .. } | Event::Cancelled { .. }));
        }
        self.link.advance(TICK);
    }

    fn describe(&self, number: usize) -> String {
        let Machine { peer, frozen, outage, is_faulty, has_crashed, .. } = &self.machines[number];
        let Peer { game, status, outcome, events, .. } = peer;
        let fault = (game.sim().fault_at, game.sim().stays_faulty);
        format!(
            "{number}: {game:?} {status:?} {outcome:?} {frozen:?} {outage:?} {is_faulty} {fault:?} {has_crashed} {events:?}"
        )
    }

    /// The checksum at each tick, from every recording played on one machine.
    fn offline(&self) -> BTreeMap<u64, u64> {
        let mut checksums = BTreeMap::new();
        for machine in &self.machines {
            let Ok(replay) = Replay::from_bytes(machine.disk.0.lock().unwrap().clone()) else {
                continue;
            };
            let mut playback = replay.play("test", Game::new()).unwrap();
            loop {
                let (tick, checksum) = (playback.runner().tick(), playback.runner().checksum());
                assert_eq!(
                    *checksums.entry(tick).or_insert(checksum),
                    checksum,
                    "recordings differ at {tick}"
                );
                match playback.step() {
                    Err(ReplayError::Mismatch { .. }) if machine.is_faulty => {}
                    stepped if stepped.as_ref().is_ok_and(|&more| !more) => break,
                    stepped => _ = stepped.unwrap(),
                }
            }
        }
        checksums
    }

    fn check_endings(&self) -> Endings {
        let (offline, mut endings) = (self.offline(), Endings::default());
        let all = || Vec::from_iter((0..self.machines.len()).map(|it| self.describe(it)));
        let hosts = Vec::from_iter(
            self.machines.iter().filter(|it| it.peer.events.contains(&Event::Hosting)),
        );
        let is_ill = |it: &Machine| it.frozen.len().max(it.outage.0.len()) >= 400 || it.has_crashed;
        let has_lost_host = self.has_lost_host || hosts.iter().any(|it| is_ill(it));
        let has_moved = !hosts.is_empty() || self.machines[0].peer.tick() < END;
        let wanted: u32 =
            self.machines.iter().map(|it| it.peer.game.settings().local_players).sum();
        endings.handovers = hosts.len() as u64;
        for (number, machine) in self.machines.iter().enumerate() {
            let (peer, runner) = (&machine.peer, machine.peer.game.runner());
            let never_got_in = peer.game.confirmed_tick() == 0;
            let was_away =
                is_ill(machine) || !machine.outage.0.is_empty() && !machine.frozen.is_empty();
            endings.packets += peer.game.traffic().sent;
            endings.desyncs += peer.desyncs.iter().filter(|desync| desync.is_ours).count() as u64;
            let is_true = match &peer.outcome {
                None => machine.has_crashed,
                Some(Ok(())) => {
                    let host_left = self.machines[0].has_left;
                    let is_early = runner.tick() < END && !machine.has_left && !host_left;
                    !is_early && offline.get(&runner.tick()) == Some(&runner.checksum())
                }
                Some(Err(MatchError::Desync(_))) => machine.is_faulty,
                Some(Err(MatchError::Broken { .. })) => {
                    has_lost_host || was_away || never_got_in && has_moved
                }
                Some(Err(MatchError::NoAnswer { .. })) => {
                    has_lost_host || never_got_in && has_moved
                }
                Some(Err(MatchError::Dismissed(Cause::Full))) => {
                    wanted as usize > self.seats && (never_got_in || was_away)
                }
                Some(Err(MatchError::Dismissed(Cause::Over))) => never_got_in && has_moved,
                Some(Err(MatchError::Dismissed(Cause::TooLate))) => was_away,
                Some(Err(MatchError::Dismissed(Cause::BadState))) => has_lost_host,
                Some(Err(_)) => false,
            };
            assert!(is_true, "machine {number} ended wrongly: {:#?}", all());
            *match peer.outcome {
                None => &mut endings.crashed,
                Some(Ok(())) => &mut endings.finished,
                Some(Err(_)) => &mut endings.told_why_not,
            } += 1;
        }
        endings
    }
}
