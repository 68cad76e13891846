use crate::table::*;
use castwork::net::*;

fn table(seed: u64, conditions: Conditions, mode: Mode, players: usize) -> Table {
    Table::new(Link::new(seed, conditions), mode, players, Settings::default())
}

#[test]
fn those_who_vanish_together_leave_on_one_tick_for_all_the_rest() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..3).map(move |seed| (mode, seed))) {
        let mut table = table(seed, rough(), mode, 8);
        table.run(200);
        for leaver in [2, 5, 7] {
            table.peers[leaver].paused = true;
            table.run(15);
        }
        let waited = table.run_until(|peers| peers[1].leavers().len() == 3);
        assert!((570..630).contains(&waited), "{waited}");
        table.finish_alike(&[0, 1, 3, 4, 6]);
        assert!(
            [1, 3, 4, 6].iter().all(|&it| table.peers[it].leavers() == table.peers[0].leavers())
        );
    }
}

#[test]
fn whoever_is_cut_off_is_told_and_the_rest_play_on() {
    let routes: [&[_]; 3] = [&[(0, 1)], &[(1, 0)], &[(0, 1), (1, 0)]];
    for (seed, routes) in (0..).zip(routes) {
        let mut table = table(seed, rough(), Mode::Rollback, 3);
        table.run(100);
        routes.iter().for_each(|&(from, to)| table.link.set_route(from, to, dead()));
        table.run(1500);
        table.finish_alike(&[0, 2]);
        let cut_off = &table.peers[1];
        assert_eq!(*cut_off.error(), MatchError::Broken { tick: cut_off.tick() });
        assert!(matches!(table.peers[2].leavers()[..], [(1, _)]));
    }
}

#[test]
fn when_the_host_dies_each_peer_holds_a_confirmed_state_from_which_it_can_host() {
    let mut table = table(1, rough(), Mode::Rollback, 3);
    table.run(100);
    table.peers[0].paused = true;
    assert!((600..630).contains(&table.finish()));
    for peer in &table.peers[1..] {
        assert_eq!(*peer.error(), MatchError::Broken { tick: peer.tick() });
        assert_eq!(peer.game.runner().checksum(), offline(3, 2, peer.tick(), &[]).checksum());
    }
    let (runner, socket) = table.peers.remove(1).game.into_parts();
    let host = Match::host(runner, socket, 1, 3, Settings::default()).unwrap();
    table.peers[1] = Peer::new(host, 1);
    table.peers[0].outcome = Some(Ok(()));
    let invite = table.peers[1].game.invite().unwrap();
    let guest = table.join_with(&invite, Settings::default());
    table.run(100);
    table.finish_alike(&[1, guest]);
}

#[test]
fn a_joiner_whose_host_dies_before_its_state_comes_is_not_told_that_it_holds_one() {
    let mut table = Table::hosted(Link::new(1, latency(2)), 3, Settings::default());
    table.run(100);
    // The host gives out a state at most four times a second, so the second joiner waits for its own.
    let invite = table.peers[0].game.invite().unwrap();
    table.join_with(&invite, Settings::default());
    table.run(5);
    let late = table.join_with(&invite, Settings::default());
    table.run_until(|peers| peers[late].game.ticket().is_some());
    table.link.set_conditions(dead());
    table.peers[0].paused = true;
    table.finish();
    assert_eq!(table.peers[late].events, []);
    assert!(matches!(table.peers[late].error(), MatchError::NoAnswer { player: 0, .. }));
}

#[test]
fn a_peer_that_awaits_the_right_state_is_at_a_confirmed_tick_when_its_host_dies() {
    let link = Link::new(1, latency(5));
    let mut table = crate::desyncs::faulty(link, Mode::Rollback, 2, Settings::default(), 100);
    table.run_until(|peers| !peers[1].desyncs.is_empty());
    table.peers[0].paused = true;
    table.finish();
    assert_eq!(*table.peers[1].error(), MatchError::Broken { tick: table.peers[1].tick() });
}

#[test]
fn a_player_or_the_host_can_leave_while_another_freezes() {
    for (leaver, frozen) in [(2, 0), (0, 1), (0, 2), (2, 1)] {
        for (tick_rate, delay) in
            [60, 10].into_iter().flat_map(|it| (0..24).step_by(3).map(move |at| (it, at)))
        {
            let settings = Settings { tick_rate, ..Settings::default() };
            let mut table = Table::new(Link::new(0, latency(2)), Mode::Rollback, 3, settings);
            for call in 0..100 + 5 * tick_rate {
                if call == 60 {
                    table.peers[leaver].game.leave();
                }
                table.peers[frozen].paused =
                    (60 + delay..60 + delay + tick_rate * 5 / 2).contains(&call);
                table.tick();
                table.link.advance(TICK * (60 / tick_rate - 1));
            }
            table.finish_alike(&[frozen, 3 - frozen - leaver]);
            assert_eq!(table.peers[leaver].outcome, Some(Ok(())));
        }
    }
}

#[test]
fn a_player_who_says_goodbye_costs_nobody_a_timeout() {
    for mode in MODES {
        for players in [2, 3, 5] {
            let mut table = table(1, latency(2), mode, players);
            table.run(100);
            let tick = table.peers[0].game.leave();
            assert_eq!(table.peers[0].game.end_at(1000), tick);
            assert!(table.run_until(|peers| peers[0].outcome.is_some()) < 120);
            assert!(table.finish_at(400) < 360);
            table.check(0, 2, tick, &[]);
            (1..players).for_each(|peer| table.check(peer, 2, 400, &[(0, tick)]));
        }
    }
}

#[test]
fn players_leave_together_and_in_close_order_on_a_rough_link() {
    for seed in 0..30 {
        let mut rng = castwork::sim::Rng::new(seed);
        let players = rng.range(3..=5);
        let mut table = table(seed, rough(), MODES[seed as usize % 2], players);
        let ends: Vec<u64> =
            (0..players).map(|_| *rng.pick(&[20, 20, 21, 30, 42, 55, 150, 150]).unwrap()).collect();
        table.peers.iter_mut().zip(&ends).for_each(|(peer, &end)| _ = peer.game.end_at(end));
        table.finish();
        for (peer, &end) in ends.iter().enumerate() {
            let mut leavers: Vec<_> =
                ends.iter().copied().enumerate().filter(|left| left.1 < end).collect();
            leavers.sort_by_key(|left| left.1);
            table.check(peer, 2, end, &leavers);
        }
    }
}

#[test]
fn a_clean_end_is_quick_and_stays_ended() {
    let mut table = table(1, latency(2), Mode::Rollback, 4);
    table.peers.iter_mut().for_each(|peer| _ = peer.game.end_at(100));
    table.run_until(|peers| peers[0].status == Status::Closing);
    assert!(table.finish() < 30);
    let progress = table.peers[0].game.advance(|_| unreachable!()).unwrap();
    assert_eq!((progress.status, table.peers[0].game.confirmed_tick()), (Status::Ended, 100));
}

#[test]
fn leaving_before_the_start_waits_for_nobody() {
    let mut table = table(1, latency(1), Mode::Rollback, 2);
    table.peers[1].paused = true;
    table.run(10);
    assert_eq!(table.peers[0].game.leave(), 0);
    assert_eq!(table.finish(), 1);
    table.check(0, 2, 0, &[]);
}

#[test]
fn a_player_who_is_seated_just_before_a_handover_has_their_inputs_played() {
    for offset in 14..40 {
        let mut table = Table::hosted(Link::new(1, latency(4)), 4, Settings::default());
        let [heir, other] = [table.join(1), table.join(1)];
        table.run(30);
        let invite = table.peers[0].game.invite().unwrap();
        let late = table.join_with(&invite, Settings::default());
        table.run(offset);
        table.peers[0].game.leave();
        table.run(200);
        table.finish_alike(&[heir, other, late]);
        let presses = table.peers[heir].game.sim().cast.globals().presses;
        assert_ne!(presses[3], 0, "the host left {offset} calls after the join began");
    }
}
