//! Recording and playing.

use crate::games::*;
use castwork::sim::*;
use std::io;

pub fn record_to<S: Sim<Input = Pad>, W: io::Write>(
    recorder: &mut Recorder<Pad, W>,
    runner: &mut Runner<S>,
    tick: u64,
) {
    while runner.tick() < tick {
        recorder.step(runner, &pads(runner.tick())).unwrap();
    }
}

fn recording<S: Sim<Input = Pad> + Default>(from: u64, to: u64, keyframes: u64) -> Replay {
    let mut runner = played::<S>(from);
    let recorder = Recorder::new(Vec::new(), "game", 2, &runner).unwrap();
    let mut recorder = recorder.with_keyframes_every(keyframes);
    record_to(&mut recorder, &mut runner, to);
    finished(recorder)
}

fn finished(recorder: Recorder<Pad, Vec<u8>>) -> Replay {
    Replay::from_bytes(recorder.finish().unwrap()).unwrap()
}

#[test]
fn a_recording_from_any_tick_verifies_to_the_same_checksum() {
    for (from, to) in [(0, 0), (0, 60), (33, 200)] {
        let verified = recording::<Pond>(from, to, 50).verify("game", Pond::default()).unwrap();
        let expected = (to, played::<Pond>(to).checksum(), false);
        assert_eq!((verified.tick, verified.checksum, verified.cut_short), expected);

        let start = played::<Ledger>(from).into_sim();
        let verified = recording::<Ledger>(from, to, 50).verify("game", start).unwrap();
        assert_eq!(verified.checksum, played::<Ledger>(to).checksum());
    }
}

fn check_seeks<S: Sim<Input = Pad> + Clone + Default>(replay: Replay) {
    let mut playback = replay.play("game", played::<S>(10).into_sim()).unwrap();
    let mut rng = Rng::new(1);
    let random = (0..30).map(|_| rng.range(10..=2000));
    for tick in [2000, 10, 610, 609, 610, 611].into_iter().chain(random) {
        playback.seek(tick).unwrap();
        assert_eq!(playback.runner().checksum(), played::<S>(tick).checksum(), "at {tick}");
        assert_eq!(playback.step().unwrap(), tick < 2000);
    }
    for tick in [9, 2001] {
        assert!(matches!(playback.seek(tick), Err(ReplayError::NoSuchTick(_))));
    }
}

#[test]
fn a_seek_reaches_the_same_state_by_any_route() {
    let with_keyframes = recording::<Pond>(10, 2000, 600);
    assert!(with_keyframes.keyframes().eq([610, 1210, 1810, with_keyframes.end_tick()]));
    check_seeks::<Pond>(with_keyframes);
    check_seeks::<Pond>(recording::<Pond>(10, 2000, u64::MAX));
    check_seeks::<Ledger>(recording::<Ledger>(10, 2000, 600));
}

#[test]
fn a_seek_plays_only_from_the_nearest_state() {
    thread_local!(static STEPS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
    #[derive(Clone, Default)]
    struct Counted(Pond);
    impl Sim for Counted {
        type Input = Pad;
        cast_state!(0.cast, 0.effects);
        fn step(&mut self, inputs: &[Pad], rng: &mut Rng) {
            STEPS.set(STEPS.get() + 1);
            self.0.step(inputs, rng);
        }
    }
    for (keyframes, expected) in [(600, [100, 5, 1]), (u64::MAX, [1900, 5, 1])] {
        let replay = recording::<Pond>(0, 2000, keyframes);
        let mut playback = replay.play("game", Counted::default()).unwrap();
        let steps =
            [1900, 1205, 1206].map(|tick| playback.seek(tick).map(|()| STEPS.take()).unwrap());
        assert_eq!(steps, expected);
    }
}

#[test]
fn changed_rules_give_the_first_tick_that_differs() {
    let mut runner = played::<Pond>(0);
    let mut recorder = Recorder::new(Vec::new(), "game", 1, &runner).unwrap();
    for tick in 0..100 {
        let pad = if tick == 75 { dropping() } else { Pad::default() };
        recorder.step(&mut runner, &[pad]).unwrap();
    }
    // The stone appears in tick 76, and first sinks in the next.
    let (replay, changed) = (finished(recorder), Pond { sinking: 0.5, ..Pond::default() });
    let error = replay.verify("game", changed.clone()).unwrap_err();
    assert_eq!(error.to_string(), "the game first differs from the replay at tick 77");
    let error = replay.play("game", changed).unwrap().seek(90).unwrap_err();
    assert!(matches!(error, ReplayError::Mismatch { tick: 90, last_match: 0 }));
}

#[test]
fn another_game_cast_input_or_start_is_refused() {
    castwork::cast! { stones: Stone [33] { depth: f32, owner: u32 } }
    impl Sim for Cast {
        type Input = Pad;
        cast_state!();
        fn step(&mut self, _: &[Pad], _: &mut Rng) {}
    }
    struct OtherInput;
    impl Sim for OtherInput {
        type Input = u16;
        fn step(&mut self, _: &[u16], _: &mut Rng) {}
        fn hash(&self, _: &mut Hasher) {}
    }
    use ReplayError as E;
    let (pond, ledger) = (recording::<Pond>(0, 9, 9), recording::<Ledger>(5, 9, 9));
    assert!(matches!(pond.verify("other", Pond::default()), Err(E::OtherGame { .. })));
    assert!(matches!(pond.verify("game", Cast::new()), Err(E::BadState(_))));
    assert!(matches!(pond.verify("game", Ledger::default()), Err(E::OtherCast)));
    assert!(matches!(ledger.verify("game", Pond::default()), Err(E::OtherCast)));
    assert!(matches!(ledger.verify("game", OtherInput), Err(E::OtherInput)));
    assert!(matches!(ledger.verify("game", Ledger::default()), Err(E::OtherState(5))));

    // A cast needs no pins to be recorded.
    recording::<Cast>(0, 9, 4).verify("game", Cast::new()).unwrap();
}

#[test]
fn steps_fed_by_hand_replay_with_their_departures() {
    let mut runner = played::<Pond>(0);
    let mut recorder = Recorder::new(Vec::new(), "game", 2, &runner).unwrap();
    for tick in 0..100 {
        let absent = (tick == 41).then_some(1).into_iter().collect();
        runner.step_without(&pads(tick), absent);
        recorder.record(&pads(tick), absent, (tick % 10 == 0).then(|| runner.checksum())).unwrap();
    }
    let replay = finished(recorder);
    assert_eq!(replay.departures(), [(1, 41)]);
    assert_eq!(replay.verify("game", Pond::default()).unwrap().checksum, runner.checksum());
}

#[test]
fn steps_that_a_rewind_undid_are_left_out() {
    let mut runner = played::<Pond>(0);
    runner.keep_history(200).unwrap();
    let recorder = Recorder::new(Vec::new(), "game", 2, &runner).unwrap();
    let (mut recorder, mut rng) = (recorder.with_keyframes_every(25), Rng::new(1));
    for step in 0..1500 {
        if rng.chance(0.02) {
            runner.restore(runner.tick() - rng.range(0..=runner.tick().min(70))).unwrap();
        }
        let absent = (step % 100 == 99).then_some(0).into_iter().collect();
        recorder.step_without(&mut runner, &pads(step), absent).unwrap();
        runner.checkpoint().unwrap();
    }
    let verified = finished(recorder).verify("game", Pond::default()).unwrap();
    assert_eq!((verified.tick, verified.checksum), (runner.tick(), runner.checksum()));
}

#[test]
fn loading_a_save_made_while_recording_is_a_rewind() {
    let mut runner = played::<Pond>(0);
    let mut recorder = Recorder::new(Vec::new(), "game", 2, &runner).unwrap();
    record_to(&mut recorder, &mut runner, 10);
    let save = runner.to_bytes();
    (0..30).for_each(|_| recorder.step(&mut runner, &[dropping(); 2]).unwrap());
    runner.load_bytes(&save).unwrap();
    record_to(&mut recorder, &mut runner, 4000);

    let replay = finished(recorder);
    assert_eq!(replay.verify("game", Pond::default()).unwrap().checksum, runner.checksum());
    assert!(replay.keyframes().eq([1800, 3600, replay.end_tick()]));
}

#[test]
fn a_change_that_the_recorder_missed_ends_the_recording_and_not_the_game() {
    let changes: [fn(&mut Runner<Pond>); 4] = [
        |runner| runner.step(&pads(0)),
        |runner| runner.sim_mut().cast.globals_mut().scooped += 1,
        |runner| *runner = Runner::new(Pond::default(), 99),
        |runner| {
            *runner = played::<Pond>(5);
            runner.sim_mut().cast.globals_mut().scooped += 1;
        },
    ];
    for change in changes {
        let (mut runner, mut bytes) = (played::<Pond>(0), Vec::new());
        let mut recorder = Recorder::new(&mut bytes, "game", 2, &runner).unwrap();
        record_to(&mut recorder, &mut runner, 20);
        change(&mut runner);
        let tick = runner.tick();
        assert!(matches!(recorder.step(&mut runner, &pads(0)), Err(ReplayError::Unrecorded(_))));
        assert!(matches!(recorder.step(&mut runner, &pads(0)), Err(ReplayError::Stopped)));
        assert_eq!(runner.tick(), tick + 2);
        assert!(matches!(recorder.finish(), Err(ReplayError::Stopped)));
        assert_eq!(
            Replay::from_bytes(bytes).unwrap().verify("game", Pond::default()).unwrap().tick,
            20
        );
    }
}

#[test]
fn bad_arguments_are_refused_before_a_file_is_replaced() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("kept.replay");
    let runner = played::<Pond>(0);
    Recorder::create(&path, "kept", 2, &runner).unwrap().finish().unwrap();
    let create = |game: &str, players| Recorder::create(&path, game, players, &runner).err();
    assert!(matches!(create(&"x".repeat(256), 2), Some(ReplayError::NameTooLong)));
    assert!(matches!(create("game", 65), Some(ReplayError::WrongPlayers(65))));
    assert_eq!(Replay::read_file(&path).unwrap().game(), "kept");

    for (inputs, absent) in [(&pads(0)[..1], Players::NONE), (&pads(0)[..], Players::NONE.with(2))]
    {
        let mut recorder = Recorder::new(io::sink(), "game", 2, &runner).unwrap();
        assert!(matches!(recorder.record(inputs, absent, None), Err(ReplayError::WrongPlayers(2))));
    }
}

#[test]
fn a_file_that_will_not_open_is_named() {
    assert!(Replay::read_file("src").err().unwrap().to_string().starts_with("src: "));
    let path = "no folder/a.replay";
    let unwritten = Recorder::create(path, "game", 2, &played::<Pond>(0)).err();
    for error in [Replay::read_file(path).err().unwrap(), unwritten.unwrap()] {
        assert!(format!("{error:?}").starts_with("no folder/a.replay: "), "{error:?}");
        assert!(error.is_not_found());
    }
}

#[test]
fn a_full_disk_leaves_a_replay_that_plays() {
    let (mut runner, mut disk) = (played::<Pond>(0), [0; 3000]);
    let mut recorder = Recorder::new(&mut disk[..], "game", 2, &runner).unwrap();
    let error = (0..1000).find_map(|tick| recorder.step(&mut runner, &pads(tick)).err());
    assert!(matches!(error, Some(ReplayError::Io(_))));
    drop(recorder);
    let verified = Replay::from_bytes(disk).unwrap().verify("game", Pond::default()).unwrap();
    assert_eq!((verified.tick, verified.cut_short), (runner.tick() - 60, true));
}

#[test]
fn the_step_that_panics_is_in_the_recording() {
    #[derive(Clone)]
    struct Brittle;
    impl Sim for Brittle {
        type Input = u8;
        fn step(&mut self, inputs: &[u8], _: &mut Rng) {
            assert_ne!(inputs, [13]);
        }
        fn hash(&self, _: &mut Hasher) {}
    }
    let mut bytes = Vec::new();
    let game = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let mut runner = Runner::new(Brittle, 0);
        let mut recorder = Recorder::new(&mut bytes, "game", 1, &runner).unwrap();
        (0..20).for_each(|input| recorder.step(&mut runner, &[input]).unwrap());
    }));
    let replay = Replay::from_bytes(bytes).unwrap();
    assert_eq!((game.is_err(), replay.end_tick(), replay.is_cut_short()), (true, 14, true));
}
