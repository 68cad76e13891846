use crate::desyncs::faulty;
use crate::game::Game;
use crate::table::*;
use castwork::net::*;
use castwork::sim::{ReplayError, Runner};

/// A game that keeps its last 100 ticks' inputs, in a pool of some size. `$bonus` changes its rules.
macro_rules! version {
    ($name:ident, $capacity:literal, $bonus:literal) => {
        mod $name {
            use castwork::sim::{Rng, Sim, cast_state};

            castwork::cast! { marks: Mark [$capacity] { life: u32, sum: u32 } }

            impl Sim for Cast {
                type Input = u8;
                cast_state!();

                fn step(&mut self, inputs: &[u8], _: &mut Rng) {
                    let sum = inputs.iter().fold($bonus, |sum, &it| sum * 16 + u32::from(it));
                    self.view().marks.retain(|_, mark| {
                        mark.life -= 1;
                        mark.life > 0
                    });
                    self.spawn(Mark { life: 100, sum }).unwrap();
                }
            }
        }
    };
}
version!(released, 128, 0);
version!(grown, 512, 0);
version!(rebalanced, 512, 1);

#[test]
fn a_replay_ends_with_the_confirmed_state_and_is_checked_by_value_once_a_pool_has_grown() {
    for (mode, host_dies) in MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let link = Link::new(1, rough());
        let runner = || Runner::new(released::Cast::new(), SEED);
        let seat = |number| join(&link, mode, runner(), (number, 2), Settings::default());
        let mut table = Table { peers: vec![seat(0), seat(1)], link };
        let disk = Disk::recording(&mut table.peers[1], usize::MAX);
        table.run_until(|peers| peers[1].tick() > 1900);
        let guest = &table.peers[1];
        assert_eq!(guest.tick() > guest.game.confirmed_tick(), mode == Mode::Rollback);
        table.peers[0].paused = host_dies;
        table.finish_at(2000);

        let (replay, end) = (disk.replay(), table.peers[1].game.confirmed_tick());
        assert_eq!(end < 2000, host_dies);
        assert_eq!(Vec::from_iter(replay.keyframes()), [1800, end]);
        let counts = replay.populations().map(|(tick, _, live)| (tick, live));
        assert_eq!(Vec::from_iter(counts), [(60, 60), (120, 100)]);
        let same = replay.verify("test", released::Cast::new()).unwrap();
        assert_eq!(same.checksum, table.peers[1].game.runner().checksum());
        let later = replay.verify("test", grown::Cast::new()).unwrap();
        assert_eq!((later.by_value, later.checked_to), (true, end));
        let changed = replay.verify("test", rebalanced::Cast::new());
        assert!(matches!(changed, Err(ReplayError::Mismatch { .. })), "{changed:?}");
    }
}

#[test]
fn a_recording_that_begins_after_the_last_tick_is_finished() {
    let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 2, Settings::default());
    table.finish_at(50);
    let replay = Disk::recording(&mut table.peers[0], usize::MAX).replay();
    assert_eq!((replay.end_tick(), replay.is_cut_short()), (50, false));
}

#[test]
fn a_replay_holds_the_confirmed_inputs_and_departures_from_any_tick() {
    for mode in MODES {
        let mut table = Table::new(Link::new(1, rough()), mode, 3, Settings::default());
        let whole = Disk::recording(&mut table.peers[0], usize::MAX);
        table.peers[2].game.end_at(150);
        table.run(100);
        let start = table.peers[1].game.confirmed_tick();
        assert_eq!(table.peers[1].tick() > start, mode == Mode::Rollback);
        let late = Disk::recording(&mut table.peers[1], usize::MAX);
        table.finish_at(300);
        table.check(1, 2, 300, &[(2, 150)]);

        for (replay, start) in [(whole.replay(), 0), (late.replay(), start)] {
            assert_eq!((replay.start_tick(), replay.end_tick()), (start, 300));
            assert_eq!((replay.departures(), replay.is_cut_short()), (vec![(2, 150)], false));
            replay.verify("test", Game::new()).unwrap();
            let mut playback = replay.play("test", Game::new()).unwrap();
            playback.seek(300).unwrap();
            assert_eq!(playback.runner().checksum(), table.peers[1].game.runner().checksum());
        }
    }
}

#[test]
fn the_replays_of_a_desync_show_which_peer_went_wrong() {
    for (check_every, found_at) in [(1, 100), (0, 120)] {
        let settings = Settings { check_every, ..Settings::default() };
        let mut table = faulty(Link::new(1, rough()), Mode::Rollback, 2, settings, 100);
        let disks = [0, 1].map(|peer| Disk::recording(&mut table.peers[peer], usize::MAX));
        table.finish_at(200);
        let [right, wrong] = disks.map(|disk| disk.replay().verify("test", Game::new()));
        right.unwrap();
        assert!(matches!(wrong, Err(ReplayError::Mismatch { tick, .. }) if tick == found_at));
    }
}

#[test]
fn a_full_disk_ends_the_recording_and_not_the_match() {
    let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 2, Settings::default());
    let mut disk = Disk::recording(&mut table.peers[1], usize::MAX);
    let room = disk.0.lock().unwrap().len() + 1500;
    disk = Disk::recording(&mut table.peers[0], room);
    table.finish_and_check(2, 1000);

    let peer = &table.peers[0];
    assert_eq!(peer.events.iter().filter(|event| **event == Event::RecordingFailed).count(), 1);
    assert!(matches!(peer.game.recording_error(), Some(ReplayError::Io(_))));
    assert!(disk.replay().is_cut_short() && disk.replay().end_tick() >= 60);
}
