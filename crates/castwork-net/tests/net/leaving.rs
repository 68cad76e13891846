use crate::desyncs::faulty;
use crate::table::*;
use castwork::net::*;

fn table(seed: u64, conditions: Conditions, mode: Mode, players: usize) -> Table {
    Table::new(Link::new(seed, conditions), mode, players, Settings::default())
}

#[test]
fn survivors_agree_on_the_tick_when_the_last_packets_reach_only_one() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..10).map(move |seed| (mode, seed))) {
        let conditions = if seed == 0 { latency(2) } else { rough() };
        let mut table = table(seed, conditions, mode, 3);
        table.run(100);
        table.link.set_route(2, 1, dead());
        table.link.set_route(2, 0, latency(2));
        table.run(4);
        table.peers[2].paused = true;
        let last_sent = table.peers[2].game.input_tick();
        table.finish_at(400);
        table.check(0, 2, 400, &[(2, last_sent)]);
        table.check(1, 2, 400, &[(2, last_sent)]);
        assert_eq!(u64::from(table.peers[1].game.sim().cast.globals().left_at[2]), last_sent);
    }
}

#[test]
fn the_last_player_plays_on_after_ten_seconds_of_silence() {
    for mode in MODES {
        let mut table = table(1, latency(2), mode, 2);
        table.run(100);
        table.peers[1].paused = true;
        let waited = table.run_until(|peers| !peers[0].leavers().is_empty());
        assert!((600..620).contains(&waited), "{waited}");
        table.finish_at(300);
        table.check(0, 2, 300, &[(1, table.peers[1].game.input_tick())]);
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
    // At seed 64 a removal ends during a stall, after which fortress leaves a guess uncorrected.
    for seed in (0..30).chain([64]) {
        let mut rng = castwork::sim::Rng::new(seed);
        let players = rng.range(3..=5);
        let mut table =
            table(seed, Conditions { loss: 0.3, ..rough() }, MODES[seed as usize % 2], players);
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
fn the_first_to_finish_waits_for_one_who_cannot_hear_it() {
    for (mode, cut_at) in MODES.into_iter().flat_map(|mode| (95..125).map(move |at| (mode, at))) {
        // Only a peer that gets every last packet can find a fault in the last tick.
        let mut table = faulty(Link::new(1, latency(1)), mode, 2, Settings::default(), 100);
        table.peers.iter_mut().for_each(|peer| _ = peer.game.end_at(100));
        table.run_until(|peers| peers[0].game.input_tick() >= cut_at);
        table.link.set_route(0, 1, dead());
        table.run(20);
        if cut_at % 2 == 0 {
            table.link.set_conditions(dead());
        }
        table.run(3 * 60);
        table.link.set_conditions(latency(1));
        table.finish();
        for peer in &table.peers {
            assert!(matches!(peer.error(), MatchError::Desync(Desync { tick: 100, .. })));
        }
    }
}

#[test]
fn a_clean_end_takes_about_a_second_and_stays_ended() {
    let mut table = table(1, latency(2), Mode::Rollback, 4);
    table.peers.iter_mut().for_each(|peer| _ = peer.game.end_at(100));
    table.run_until(|peers| peers[0].status == Status::Closing);
    assert!(table.finish() < 100);
    let progress = table.peers[0].game.advance(|_| unreachable!()).unwrap();
    assert_eq!((progress.status, table.peers[0].game.confirmed_tick()), (Status::Ended, 100));
}

#[test]
fn losing_two_players_at_once_is_an_error_and_no_hang() {
    let mut table = table(1, latency(2), Mode::Rollback, 4);
    table.run(100);
    table.peers[2].paused = true;
    table.peers[3].paused = true;
    table.finish();
    for peer in &table.peers[..2] {
        assert_eq!(*peer.error(), MatchError::Broken { tick: peer.game.confirmed_tick() });
    }
}

#[test]
fn players_time_out_one_after_another() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..5).map(move |seed| (mode, seed))) {
        let mut table = table(seed, rough(), mode, 5);
        for leaver in [4, 0, 2] {
            table.run(100);
            table.peers[leaver].paused = true;
            table.run_until(|peers| peers[1].leavers().iter().any(|left| left.0 == leaver));
        }
        table.finish_at(500);
        let leavers = table.peers[1].leavers();
        table.check(1, 2, 500, &leavers);
        table.check(3, 2, 500, &leavers);
    }
}

#[test]
fn a_crash_around_the_start_ends_in_agreement_or_an_error() {
    let mut played_on = 0;
    for (players, crash_at) in [2, 3].into_iter().flat_map(|n| (0..24).map(move |at| (n, at))) {
        let settings = Settings { connect_timeout: TICK * 120, ..Settings::default() };
        let mut table = Table::new(Link::new(1, latency(2)), Mode::Rollback, players, settings);
        table.run(crash_at);
        table.peers[players - 1].paused = true;
        table.finish_at(60);
        let leavers = table.peers[0].leavers();
        for peer in 0..players - 1 {
            match table.peers[peer].outcome.as_ref().unwrap() {
                Ok(()) => {
                    table.check(peer, 2, 60, &leavers);
                    played_on += 1;
                }
                Err(error) => {
                    assert!(
                        matches!(
                            error,
                            MatchError::NoAnswer { .. } | MatchError::Broken { tick: 0 }
                        ),
                        "{error}"
                    );
                }
            }
        }
    }
    assert!(played_on >= 40, "{played_on}");
}

#[test]
fn a_player_whom_one_peer_cannot_hear_is_removed_by_all() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..3).map(move |seed| (mode, seed))) {
        let mut table = table(seed, rough(), mode, 3);
        table.run(60);
        table.link.set_route(2, 0, dead());
        table.finish_at(200);
        let leavers = table.peers[0].leavers();
        assert!(matches!(leavers[..], [(2, _)]));
        table.check(0, 2, 200, &leavers);
        table.check(1, 2, 200, &leavers);
        assert!(matches!(table.peers[2].error(), MatchError::Broken { .. }));
    }
}

#[test]
fn a_leavers_late_packets_do_not_upset_their_removal() {
    for (near, far) in (1..=3).flat_map(|near| (7..=12).map(move |far| (near, far))) {
        let settings = Settings { window: 20, ..Settings::default() };
        let mut table = Table::new(Link::new(1, latency(near)), Mode::Rollback, 4, settings);
        (0..3).for_each(|to| table.link.set_route(to, 3, latency(4)));
        // Player 1, who has left too, takes part in the removal without having asked for it.
        table.link.set_route(0, 1, latency(far));
        table.peers[0].game.end_at(50);
        table.peers[1].game.end_at(60);
        assert!(table.finish_at(200) < 600, "somebody waited for a timeout");
        table.check(2, 2, 200, &[(0, 50), (1, 60)]);
    }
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
