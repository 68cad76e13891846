use crate::game::Game;
use crate::playing::Log;
use crate::table::*;
use castwork::net::*;
use castwork::save::SaveFile;
use castwork::sim::{Hasher, Rng, Runner, Sim};

/// A match in which player 1's post grows at tick `fault_at`.
pub fn faulty(link: Link, mode: Mode, players: usize, settings: Settings, fault_at: u32) -> Table {
    let seat = |number| {
        let mut game = Game::new();
        game.fault_at = (number == 1).then_some(fault_at);
        join(&link, mode, Runner::new(game, SEED), (number, players), settings)
    };
    Table { peers: (0..players).map(seat).collect(), link }
}

#[track_caller]
fn desync(peer: &Peer) -> &Desync {
    let MatchError::Desync(desync) = peer.error() else { panic!("{}", peer.error()) };
    desync
}

#[test]
fn every_peer_reports_the_same_tick_and_its_own_state() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..6).map(move |seed| (mode, seed))) {
        let link = Link::new(seed, Conditions { loss: 0.3, ..rough() });
        let players = 2 + seed as usize % 2;
        let mut table = faulty(link, mode, players, Settings::default(), 500);
        table.finish();
        let right = offline(players, 2, 500, &[]).checksum();
        for peer in &table.peers {
            let desync = desync(peer);
            assert_eq!((desync.tick, desync.checksums[0]), (500, Some(right)));
            assert_eq!(desync.checksums[peer.number], Some(peer.game.runner().checksum()));
            assert_ne!(desync.checksums[1], Some(right));
        }
        let [ours, theirs] = [0, 1].map(|peer| desync(&table.peers[peer]).state.as_ref().unwrap());
        let [ours, theirs] = [ours, theirs].map(|bytes| SaveFile::parse(bytes).unwrap());
        assert_eq!(
            ours.image.diff(&theirs.image).to_string().trim_end(),
            "Post 0v1 height: 10 -> 11"
        );
    }
}

#[test]
fn sparse_checks_report_the_next_checked_tick_and_always_the_last() {
    for mode in MODES {
        for (end, expected) in [(1000, 120), (105, 105)] {
            let settings = Settings { check_every: 30, ..Settings::default() };
            let mut table = faulty(Link::new(1, rough()), mode, 2, settings, 105);
            table.finish_at(end);
            assert!(table.peers.iter().all(|peer| desync(peer).tick == expected));
        }
    }
}

#[test]
fn checks_can_be_turned_off() {
    let settings = Settings { check_every: 0, ..Settings::default() };
    let mut table = faulty(Link::new(1, rough()), Mode::Rollback, 2, settings, 50);
    table.finish_at(100);
    assert!(table.peers.iter().all(|peer| peer.outcome == Some(Ok(()))));
}

#[test]
fn a_game_without_a_cast_gets_the_tick_alone() {
    /// Hashes differently from tick 40 on, if it is the faulty copy.
    #[derive(Clone)]
    struct Drifting(Log, bool);
    impl Sim for Drifting {
        type Input = u8;
        fn step(&mut self, inputs: &[u8], rng: &mut Rng) {
            self.0.step(inputs, rng);
        }
        fn hash(&self, h: &mut Hasher) {
            h.bool(self.1 && self.0.0.len() >= 3 * 40);
        }
    }
    for mode in MODES {
        let link = Link::new(1, rough());
        let runner = |number| Runner::new(Drifting(Log::default(), number == 1), SEED);
        let seat = |number| join(&link, mode, runner(number), (number, 2), Settings::default());
        let mut table = Table { peers: vec![seat(0), seat(1)], link };
        table.finish();
        for peer in &table.peers {
            assert!(matches!(
                peer.error(),
                MatchError::Desync(Desync { tick: 40, state: None, .. })
            ));
            assert!(
                peer.error()
                    .to_string()
                    .starts_with("the peers' states differ at tick 40: player 0 has ")
            );
        }
    }
}
