use crate::game::{Game, Post};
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
    let [desync] = &peer.desyncs[..] else { panic!("{:?}", peer.desyncs) };
    desync
}

#[test]
fn every_peer_keeps_its_state_of_the_same_tick_and_the_match_goes_on() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..6).map(move |seed| (mode, seed))) {
        let players = 2 + seed as usize % 2;
        let mut table = faulty(Link::new(seed, rough()), mode, players, Settings::default(), 500);
        table.run(800);
        table.finish_alike(&[0, 1]);
        let right = offline(players, 2, 500, &[]).checksum();
        for peer in &table.peers {
            let desync = desync(peer);
            assert_eq!((desync.tick, desync.checksums[0]), (500, Some(right)));
            assert!(desync.checksums[1] != Some(right) && desync.is_ours == (peer.number == 1));
        }
        let [ours, theirs] = [0, 1].map(|peer| desync(&table.peers[peer]).state.as_ref().unwrap());
        let [ours, theirs] = [ours, theirs].map(|bytes| SaveFile::parse(bytes).unwrap());
        assert_eq!(
            ours.image.diff(&theirs.image).to_string().trim_end(),
            "Post 0v1 height: 10 -> 11"
        );
        assert!(table.peers[1].events.iter().any(|event| matches!(event, Event::CaughtUp { .. })));
    }
}

#[test]
fn a_host_that_is_outvoted_takes_a_guests_state() {
    let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 3, Settings::default());
    let mut game = Game::new();
    game.fault_at = Some(100);
    table.peers[0] =
        join(&table.link, Mode::Rollback, Runner::new(game, SEED), (0, 3), Settings::default());
    table.run(400);
    table.finish_alike(&[0, 1, 2]);
    assert!(desync(&table.peers[0]).is_ours && !desync(&table.peers[1]).is_ours);
    assert!(table.peers[0].game.sim().cast.pool::<Post>().iter().all(|post| post.height == 10));
}

#[test]
fn one_that_keeps_desyncing_is_removed_even_if_it_hosts() {
    for wrong in [0, 1] {
        let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 3, Settings::default());
        let mut game = Game::new();
        (game.fault_at, game.stays_faulty) = (Some(100), true);
        table.peers[wrong] = join(
            &table.link,
            Mode::Rollback,
            Runner::new(game, SEED),
            (wrong, 3),
            Settings::default(),
        );
        table.run(700);
        table.finish_alike(&[2, 1 - wrong]);
        assert!(matches!(
            table.peers[wrong].error(),
            MatchError::Desync(Desync { state: Some(_), .. })
        ));
        assert_eq!((table.peers[wrong].desyncs.len(), table.peers[2].leavers().len()), (3, 1));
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
fn a_game_without_a_cast_gets_the_tick_alone_and_cannot_recover() {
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
        table.finish_at(200);
        assert_eq!((&table.peers[0].outcome, table.peers[0].desyncs[0].tick), (&Some(Ok(())), 40));
        let error = table.peers[1].error();
        assert!(matches!(error, MatchError::Desync(Desync { tick: 40, state: None, .. })));
        assert!(
            error.to_string().starts_with("the peers' states differ at tick 40: player 0 has ")
        );
    }
}
