use crate::game::Game;
use crate::table::*;
use castwork_net::*;
use castwork_sim::Runner;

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
