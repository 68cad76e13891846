//! Playing one game in every mode.

use castwork::net::{Conditions, Link, LinkSocket, Match, MatchError, Settings, Status};
use castwork::sim::{Recorder, Replay, Rewind, Rng, Runner, Sim, SyncTest};
use std::time::Duration;

pub const TICKS: u64 = 700;

/// Two players' inputs for the step from `tick`. A match has none for its first two.
fn inputs(tick: u64) -> [u8; 2] {
    let mut rng = Rng::new(tick);
    [(); 2].map(|()| if tick < 2 { 0 } else { rng.range(0..4) })
}

fn play_to<S: Sim<Input = u8>>(mut runner: Runner<S>, end: u64) -> Runner<S> {
    (runner.tick()..end).for_each(|tick| runner.step(&inputs(tick)));
    runner
}

pub type Join<S> = fn(
    Runner<S>,
    LinkSocket,
    &[usize],
    usize,
    Settings,
) -> Result<Match<S, LinkSocket>, MatchError>;

/// How each peer ends: with its checksum, or its error.
pub fn play_match<S: Sim<Input = u8>>(
    join: Join<S>,
    runners: [Runner<S>; 2],
) -> [Result<u64, MatchError>; 2] {
    let latency = Duration::from_millis(70);
    let link = Link::new(1, Conditions { latency, loss: 0.05, ..Conditions::default() });
    let mut seats = 0..;
    let mut peers = runners.map(|runner| {
        let me = seats.next().unwrap();
        (me, join(runner, link.socket(me), &[0, 1], me, Settings::default()).unwrap())
    });
    for _ in 0..10 * TICKS {
        link.advance(Duration::from_secs(1) / 60);
        let ends = peers.each_mut().map(|(me, peer)| {
            peer.end_at(TICKS);
            let input = inputs(peer.input_tick())[*me];
            let status = peer.advance(|_| input).map(|progress| progress.status);
            status.map(|it| (it == Status::Ended).then(|| peer.runner().checksum())).transpose()
        });
        if let [Some(first), Some(second)] = ends {
            return [first, second];
        }
    }
    panic!("the match did not end");
}

pub fn record<S: Sim<Input = u8>>(mut runner: Runner<S>, keyframes: u64) -> Replay {
    let recorder = Recorder::new(Vec::new(), "game", 2, &runner).unwrap();
    let mut recorder = recorder.with_keyframes_every(keyframes);
    (0..TICKS).for_each(|tick| recorder.step(&mut runner, &inputs(tick)).unwrap());
    Replay::from_bytes(recorder.finish().unwrap()).unwrap()
}

/// Checks that every mode reaches the state of playing straight through, and gives that game.
pub fn check_every_mode<S: Rewind<Input = u8>>(game: fn() -> S) -> S {
    let start = || Runner::new(game(), 7);
    let at = |tick| play_to(start(), tick).checksum();
    let expected = at(TICKS);

    let mut rewound = play_to(start(), 90);
    rewound.keep_history(1).unwrap();
    let mut rewound = play_to(rewound, 333);
    rewound.checkpoint().unwrap();
    for tick in [90, 333, 90] {
        rewound.restore(tick).unwrap();
        assert_eq!(rewound.checksum(), at(tick), "after restoring tick {tick}");
    }
    assert_eq!(play_to(rewound, TICKS).checksum(), expected, "after a rewind");

    let mut loaded = Runner::new(game(), 0);
    loaded.load_bytes(&play_to(start(), 150).to_bytes()).unwrap();
    assert_eq!(play_to(loaded, TICKS).checksum(), expected, "after a load");

    for keyframes in [100, u64::MAX] {
        let replay = record(start(), keyframes);
        assert_eq!(replay.verify("game", game()).unwrap().checksum, expected);
        let mut playback = replay.play("game", game()).unwrap();
        for tick in [TICKS, 40, 650, 599, 0] {
            playback.seek(tick).unwrap();
            assert_eq!(playback.runner().checksum(), at(tick), "after seeking to {tick}");
        }
    }

    let mut test = SyncTest::new(start, 8).unwrap();
    (0..TICKS).for_each(|tick| test.step(&inputs(tick)).unwrap());
    assert_eq!(test.runner().checksum(), expected, "under the sync test");

    for join in [Match::lockstep, Match::rollback] as [Join<S>; 2] {
        assert_eq!(play_match(join, [start(), start()]), [Ok(expected), Ok(expected)]);
    }
    play_to(start(), TICKS).into_sim()
}
