//! Bots play the game with no window.

use castwork::net::{Match, Settings, Status, Udp};
use castwork::sim::{Recorder, Replay, Runner, SyncTest};
use herd::{Dog, GAME, Game, Pad, Sheep, bot, start};
use std::{error::Error, thread, time::Duration};

type Outcome = Result<(), Box<dyn Error>>;

fn bots(runner: &Runner<Game>) -> [Pad; 2] {
    [0, 1].map(|player| bot(runner.sim(), player))
}

fn penned(runner: &Runner<Game>) -> u32 {
    runner.sim().cast.pool::<Dog>().iter().map(|dog| dog.penned).sum()
}

#[test]
fn a_loaded_game_carries_on_as_the_saved_one_does() -> Outcome {
    let (mut saved, mut loaded) = (start(), start());
    (0..300).for_each(|_| saved.step(&bots(&saved)));
    loaded.load_bytes(&saved.to_bytes())?;
    for runner in [&mut saved, &mut loaded] {
        (0..300).for_each(|_| runner.step(&bots(runner)));
    }
    assert_eq!(loaded.checksum(), saved.checksum());
    Ok(())
}

/// Version 1 wrote this file, with `Dog [2] { score }` and `Sheep [16] { speed, wool }`.
#[test]
fn a_save_of_version_1_loads() -> Outcome {
    let mut runner = start();
    runner.load_bytes(include_bytes!("version-1.save"))?;
    let cast = &runner.sim().cast;
    let dogs = [3, 1].map(|penned| Dog { penned, breath: 120 });
    assert!(cast.pool::<Dog>().iter().eq(&dogs));
    assert_eq!((runner.tick(), cast.pool::<Sheep>().len()), (600, 16));
    Ok(())
}

#[test]
fn a_replay_reaches_the_recorded_state() -> Outcome {
    let (mut runner, mut file) = (start(), Vec::new());
    let mut recorder = Recorder::new(&mut file, GAME, 2, &runner)?;
    for _ in 0..1000 {
        let pads = bots(&runner);
        recorder.step(&mut runner, &pads)?;
    }
    recorder.finish()?;
    let verified = Replay::from_bytes(file)?.verify(GAME, Game::default())?;
    assert_eq!(verified.checksum, runner.checksum());
    Ok(())
}

#[test]
fn the_rules_are_deterministic() -> Outcome {
    let mut test = SyncTest::new(start, 8)?;
    for _ in 0..1000 {
        test.step(&bots(test.runner()))?;
    }
    assert!(penned(test.runner()) > 0);
    Ok(())
}

#[test]
fn a_player_joins_midway_and_both_end_in_one_state() -> Outcome {
    let (blue, orange) = (Udp::bind("127.0.0.1:0")?, Udp::bind("127.0.0.1:0")?);
    let address = blue.address()?;
    let mut host = Match::host(start(), blue, address, 2, Settings::default())?;
    while host.runner().tick() < 100 {
        host.advance(|game| bot(game, 0))?;
    }
    let invite = host.invite().ok_or("a host has an invite")?;
    let mut peers = [host, Match::join(start(), orange, &invite, Settings::default())?];

    let mut ended = [false; 2];
    while ended != [true; 2] {
        for (me, peer) in peers.iter_mut().enumerate() {
            peer.end_at(900);
            ended[me] = peer.advance(|game| bot(game, me))?.status == Status::Ended;
        }
        thread::sleep(Duration::from_millis(1));
    }
    let [blue, orange] = peers.each_ref().map(Match::runner);
    assert_eq!((blue.tick(), blue.checksum()), (900, orange.checksum()));
    assert!(penned(blue) > 0);
    Ok(())
}
