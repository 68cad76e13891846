//! The figures here are in link time, so they are the same on any machine.

use crate::effects::standing_beeps;
use crate::table::*;
use castwork::net::*;

fn started(seed: u64, conditions: Conditions, mode: Mode, players: usize) -> Table {
    let mut table = Table::new(Link::new(seed, conditions), mode, players, Settings::default());
    table.run_until(|peers| peers.iter().all(|peer| peer.status == Status::Playing));
    table
}

#[test]
fn four_distant_players_keep_full_speed_from_the_first_tick() {
    for seed in 0..20 {
        let mut table = started(seed, Conditions { loss: 0.05, ..latency(6) }, Mode::Rollback, 4);
        let before = Vec::from_iter(table.peers.iter().map(Peer::tick));
        table.run(600);
        let least = table.peers.iter().zip(before).map(|(peer, before)| peer.tick() - before).min();
        println!("seed {seed}: {least:?} ticks in 600");
        assert!(least >= Some(595));
    }
}

#[test]
fn one_who_runs_slowly_slows_only_themselves_and_is_told() {
    let [once_a_second, two_in_three]: [fn(u32) -> bool; 2] = [|it| it % 60 == 0, |it| it % 3 != 0];
    for (mode, runs, least) in
        MODES.into_iter().flat_map(|it| [(it, once_a_second, 3500), (it, two_in_three, 3300)])
    {
        let mut table = started(1, latency(3), mode, 3);
        table.run(60);
        let before = table.peers[1].tick();
        for call in 0..3600 {
            table.peers[2].paused = !runs(call);
            table.tick();
        }
        let played = table.peers[1].tick() - before;
        println!("{mode:?}: the others played {played} of 3,600");
        assert!(played >= least);
        assert_eq!([0, 1, 2].map(|peer| table.peers[peer].fell_behind()), [false, false, true]);
        table.peers[2].paused = false;
        table.run(1100);
        let last = table.peers[2]
            .events
            .iter()
            .rfind(|it| matches!(it, Event::CaughtUp { .. } | Event::FellBehind { .. }));
        assert!(
            matches!(last, Some(Event::CaughtUp { .. })) && table.peers[0].leavers().is_empty()
        );
        table.finish_alike(&[0, 1, 2]);
    }
}

#[test]
fn a_stall_names_only_the_player_who_is_late() {
    for mode in MODES {
        let mut table = started(1, latency(1), mode, 4);
        table.peers[2].paused = true;
        table.run(25);
        for peer in [0, 1, 3] {
            let Status::Stalled { waiting_for, .. } = table.peers[peer].status else { panic!() };
            assert!(waiting_for.iter().eq([2]));
        }
    }
}

#[test]
fn a_machine_that_sleeps_comes_back_to_its_seat_and_loses_no_press() {
    for (mode, asleep) in MODES.into_iter().flat_map(|it| [(it, 5 * 60), (it, 60 * 60)]) {
        let mut table = started(1, latency(3), mode, 2);
        let mut pressed = Vec::new();
        for now in 0..asleep + 400 {
            // Its last inputs before it sleeps are lost on the way.
            table.link.set_route(
                1,
                0,
                if (90..100 + asleep).contains(&now) { dead() } else { latency(3) },
            );
            table.peers[1].paused = (100..100 + asleep).contains(&now);
            table.peers[0].advance_with(|| 0);
            table.peers[1].advance_with(|| {
                let input = if (80..asleep + 300).contains(&now) { (now as u8) | 1 } else { 0 };
                pressed.extend((input != 0).then_some(input));
                input
            });
            table.link.advance(TICK);
        }
        assert!(table.peers[0].tick() > asleep + 350 && table.peers[1].fell_behind());
        let played =
            Vec::from_iter(standing_beeps(&table.peers[0].events).iter().map(|it| it.1.input));
        // After a long absence it takes a state, and what it pressed before is stale.
        assert!(played.ends_with(&pressed[if asleep < 600 { 0 } else { 25 }..]));
        table.finish_alike(&[0, 1]);
    }
}

#[test]
fn when_the_host_or_everyone_sleeps_nobody_is_blamed() {
    for (sleepers, asleep) in [(1, 5 * 60), (3, 60 * 60)] {
        let mut table = started(1, latency(3), Mode::Rollback, 3);
        for (paused, calls) in [(false, 60), (false, 5), (true, asleep), (false, 200)] {
            // Machines that all sleep wake to find no packet waiting.
            table.link.set_conditions(if sleepers == 3 && calls == 5 {
                dead()
            } else {
                latency(3)
            });
            table.peers[..sleepers].iter_mut().for_each(|peer| peer.paused = paused);
            table.run(calls);
        }
        assert!(!table.peers.iter().any(Peer::fell_behind), "{sleepers}");
        table.finish_and_check(2, 500);
    }
}
