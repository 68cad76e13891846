use crate::game::Game;
use crate::table::*;
use castwork::net::*;
use castwork::sim::{Rng, Runner};
use std::sync::{Arc, Mutex};

fn dropped(traffic: Traffic) -> (u64, u64, u64) {
    (traffic.unknown, traffic.oversized, traffic.garbage)
}

#[test]
fn damaged_repeated_and_reordered_packets_change_nothing() {
    let conditions = Conditions { jitter: TICK * 6, repeats: 0.3, corruption: 0.3, ..latency(1) };
    for mode in MODES {
        let mut table = Table::new(Link::new(1, conditions), mode, 3, Settings::default());
        table.run(600);
        table.finish_alike(&[0, 1, 2]);
        for peer in &table.peers {
            let Traffic { garbage, received, .. } = peer.game.traffic();
            assert!((35..=55).contains(&(100 * garbage / (garbage + received))));
        }
    }
}

#[test]
fn strangers_oversized_packets_and_garbage_are_counted_and_never_answered() {
    /// Gives one packet for ever.
    struct Flood(usize, usize);
    impl Transport for Flood {
        type Address = usize;
        fn send(&mut self, _: &usize, _: &[u8]) -> std::io::Result<()> {
            Ok(())
        }
        fn receive(&mut self, _: &mut [u8]) -> Option<(usize, usize)> {
            Some((self.0, self.1))
        }
        fn now(&self) -> std::time::Duration {
            TICK
        }
    }

    for (flood, expected) in [
        (Flood(9, 40), (2048, 0, 0)),
        (Flood(1, MAX_PACKET_BYTES + 1), (0, 2048, 0)),
        (Flood(1, MAX_PACKET_BYTES), (2048, 0, 0)),
        (Flood(1, 0), (2048, 0, 0)),
    ] {
        let runner = Runner::new(Game::new(), SEED);
        let mut game = Match::rollback(runner, flood, &[0, 1], 0, Settings::default()).unwrap();
        game.advance(|_| 0).unwrap();
        let allocations = allocation_counter::measure(|| _ = game.advance(|_| 0).unwrap());
        assert_eq!((dropped(game.traffic()), game.traffic().sent), (expected, 0));
        assert!(allocations.bytes_max < 8192, "{allocations:?}");
    }
}

#[test]
fn a_long_match_holds_no_more_memory_than_a_short_one() {
    let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 3, Settings::default());
    let mut run = |ticks| {
        for _ in 0..ticks {
            table.tick();
            table.peers.iter_mut().for_each(|peer| (peer.events, peer.replayed) = (vec![], vec![]));
        }
    };
    run(1500);
    let usage = allocation_counter::measure(|| run(5000));
    assert!(usage.bytes_current < 64 * 1024, "{usage:?}");
}

#[test]
fn forged_packets_from_a_players_address_do_not_disturb_a_match() {
    let mut table = Table::new(Link::new(1, latency(1)), Mode::Rollback, 2, Settings::default());
    table.run(30);
    let mut rng = Rng::new(1);
    for _ in 0..5000 {
        let packet = Vec::from_iter((0..rng.range(0..=1200)).map(|_| rng.range(0..=255u8)));
        table.link.socket(1).send(&0, &packet).unwrap();
        if rng.chance(0.02) {
            table.tick();
        }
    }
    table.finish_and_check(2, 300);
    assert_eq!(table.peers[0].game.traffic().garbage, 5000);
}

/// A socket whose address the test can change, and whose packets it can read.
struct Tapped(Link, Arc<Mutex<(usize, Vec<u8>)>>);

impl Transport for Tapped {
    type Address = usize;
    fn send(&mut self, to: &usize, packet: &[u8]) -> std::io::Result<()> {
        let (address, sent) = &mut *self.1.lock().unwrap();
        sent.extend(packet);
        self.0.socket(*address).send(to, packet)
    }
    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, usize)> {
        self.0.socket(self.1.lock().unwrap().0).receive(buffer)
    }
    fn now(&self) -> std::time::Duration {
        self.0.socket(0).now()
    }
}

#[test]
fn a_player_whose_port_changes_plays_on_and_nothing_is_sent_in_the_clear() {
    let mut table = Table::hosted(Link::new(1, latency(2)), 2, Settings::default());
    let tap = Arc::new(Mutex::new((1, Vec::new())));
    let (socket, invite) =
        (Tapped(table.link.clone(), tap.clone()), table.peers[0].game.invite().unwrap());
    let mut guest =
        Match::join(Runner::new(Game::new(), 0), socket, &invite, Settings::default()).unwrap();
    guest.say("attack at dawn").unwrap();
    for now in 0..400 {
        tap.lock().unwrap().0 = if now < 200 { 1 } else { 9 };
        let events = guest.advance(|_| 1).unwrap().events;
        assert!(!events.iter().any(|event| matches!(event, Event::FellBehind { .. })));
        table.tick();
    }
    assert!(guest.confirmed_tick() > 380 && table.peers[0].messages[0].bytes == b"attack at dawn");
    assert!(!tap.lock().unwrap().1.windows(6).any(|bytes| bytes == b"attack"));
}
