use crate::desyncs::faulty;
use crate::game::Game;
use crate::table::*;
use castwork::net::*;
use castwork::sim::ReplayError;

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
