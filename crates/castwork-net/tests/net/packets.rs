use crate::game::Game;
use crate::table::*;
use castwork::net::*;
use castwork::sim::{Rng, Runner};
use twox_hash::XxHash3_64;

fn dropped(traffic: Traffic) -> (u64, u64, u64) {
    (traffic.unknown, traffic.oversized, traffic.garbage)
}

#[test]
fn damaged_repeated_and_reordered_packets_change_nothing() {
    let conditions = Conditions { jitter: TICK * 6, repeats: 0.3, corruption: 0.3, ..latency(1) };
    for mode in MODES {
        let mut table = Table::new(Link::new(1, conditions), mode, 3, Settings::default());
        table.finish_and_check(2, 400);
        for peer in &table.peers {
            let Traffic { garbage, received, .. } = peer.game.traffic();
            assert!((27..=33).contains(&(100 * garbage / (garbage + received))));
        }
    }
}

#[test]
fn strangers_oversized_packets_and_garbage_are_counted_and_allocate_nothing() {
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
        (Flood(0, 40), (2048, 0, 0)),
        (Flood(1, MAX_PACKET_BYTES + 1), (0, 2048, 0)),
        (Flood(1, MAX_PACKET_BYTES), (0, 0, 2048)),
        (Flood(1, 0), (0, 0, 2048)),
    ] {
        let runner = Runner::new(Game::new(), SEED);
        let mut game = Match::rollback(runner, flood, &[0, 1], 0, Settings::default()).unwrap();
        game.advance(|_| 0).unwrap();
        let allocations = allocation_counter::measure(|| _ = game.advance(|_| 0).unwrap());
        assert_eq!((dropped(game.traffic()), allocations.count_total), (expected, 0));
    }
}

#[test]
fn garbage_under_a_right_hash_does_not_disturb_a_match() {
    let mut table = Table::new(Link::new(1, latency(1)), Mode::Rollback, 2, Settings::default());
    table.run(30);
    let mut rng = Rng::new(1);
    let usage = allocation_counter::measure(|| {
        for _ in 0..5000 {
            // A session packet with a sound header, of any kind, from another connection.
            let mut packet = vec![2, 0xF5, 0x52, 2, 0, 1, 2, 3, 4, rng.range(0..30), 0, 0, 0];
            packet.extend((0..rng.range(0..60)).map(|_| *rng.pick(&[0, 0, 0, 1, 255]).unwrap()));
            packet.extend(XxHash3_64::oneshot(&packet).to_le_bytes());
            table.link.socket(1).send(&0, &packet).unwrap();
            if rng.chance(0.02) {
                table.tick();
            }
        }
    });
    assert!(usage.bytes_max < 1 << 20, "{usage:?}");
    table.finish_and_check(2, 300);
    assert!((1000..5000).contains(&table.peers[0].game.traffic().garbage));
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
    run(500);
    let usage = allocation_counter::measure(|| run(5000));
    assert!(usage.bytes_current < 16 * 1024, "{usage:?}");
}

#[test]
fn udp_counts_strangers_and_oversized_packets() {
    let [socket, mut player, mut stranger] = [(); 3].map(|()| Udp::bind("127.0.0.1:0").unwrap());
    let addresses = [&socket, &player].map(|socket| socket.address().unwrap());
    let runner = Runner::new(Game::new(), SEED);
    let mut game = Match::lockstep(runner, socket, &addresses, 0, Settings::default()).unwrap();
    stranger.send(&addresses[0], b"hello").unwrap();
    player.send(&addresses[0], b"hello").unwrap();
    // Some systems send nothing this large.
    let oversized = player.send(&addresses[0], &[0; MAX_PACKET_BYTES + 1]).is_ok();
    while dropped(game.traffic()) != (1, oversized.into(), 1) {
        game.advance(|_| 0).expect("the packets were not counted before the match timed out");
        std::thread::sleep(TICK);
    }
}
