//! Replays that an earlier version of a game recorded.

use castwork::sim::{Players, Recorder, Replay, ReplayError, Runner};

/// A version in which ants come, go and walk, with one more rule for each ant.
macro_rules! version {
    ($name:ident [$($declarations:tt)*] [$capacity:expr] $x:ident { $($fields:tt)* } |$ant:ident| $rule:expr) => {
        #[allow(dead_code)]
        mod $name {
            use castwork::sim::{Migration, Rng, Sim, cast_state};
            castwork::cast! {
                migration: || Migration::new() $($declarations)*;
                ants: Ant [$capacity] { $x: u32, $($fields)* }
            }
            castwork::pin_stores! { Ant = 0 }
            impl Sim for Cast {
                type Input = u8;
                cast_state!();
                fn step(&mut self, pace: &[u8], rng: &mut Rng) {
                    if rng.chance(0.1) {
                        _ = self.spawn(<Ant as castwork::Plain>::initial());
                    }
                    self.view().each::<Ant>(|me, _| {
                        let $ant = &mut **me;
                        $ant.$x += u32::from(pace[0]);
                        _ = $rule;
                        if $ant.$x > 300 {
                            me.despawn();
                        }
                    });
                }
            }
        }
    };
}
version!(first [] [64] x {} |ant| ant.x);
version!(grown [] [500] x {} |ant| ant.x);
version!(aged [.rename::<Ant>("x", "at")] [64] at { age: u32 = 0 } |ant| ant.age += 1);
version!(quicker [] [500] x {} |ant| ant.x += 1);
version!(cramped [] [2] x {} |ant| ant.x);
version!(unmigrated [] [64] at {} |ant| ant.at);

fn recording(keyframes: u64) -> Vec<u8> {
    let mut runner = Runner::new(first::Cast::new(), 7);
    runner.keep_history(1).unwrap();
    let mut recorder =
        Recorder::new(Vec::new(), "ants", 1, &runner).unwrap().with_keyframes_every(keyframes);
    (0..300).for_each(|_| recorder.step(&mut runner, &[9]).unwrap());
    runner.restore(0).unwrap();
    (0..1000).for_each(|tick| recorder.step(&mut runner, &[(tick % 5) as u8]).unwrap());
    recorder.finish().unwrap()
}

#[test]
fn a_replay_outlives_a_larger_pool_and_a_new_field() {
    let replay = Replay::from_bytes(recording(400)).unwrap();
    assert!(replay.keyframes().eq([400, 800, 1000]));
    assert!(!replay.verify("ants", first::Cast::new()).unwrap().by_value);
    for verified in
        [replay.verify("ants", grown::Cast::new()), replay.verify("ants", aged::Cast::new())]
    {
        let verified = verified.unwrap();
        assert_eq!((verified.by_value, verified.checked_to), (true, 1000));
    }

    // A keyframe has no ages, so seeking must not start from one.
    let [mut stepped, mut sought] =
        [(); 2].map(|()| replay.play("ants", aged::Cast::new()).unwrap());
    (0..810).for_each(|_| assert!(stepped.step().unwrap()));
    [990, 5, 810].into_iter().for_each(|tick| sought.seek(tick).unwrap());
    assert!(sought.is_by_value());
    assert_eq!(sought.runner().checksum(), stepped.runner().checksum());
}

#[test]
fn a_game_that_plays_otherwise_is_caught_at_a_keyframe_or_the_end() {
    for (keyframes, caught) in [(400, 400), (5000, 1000)] {
        let replay = Replay::from_bytes(recording(keyframes)).unwrap();
        let error = replay.verify("ants", quicker::Cast::new()).unwrap_err();
        assert!(
            matches!(error, ReplayError::Mismatch { tick, last_match: 0 } if tick == caught),
            "{error}"
        );
        let mut playback = replay.play("ants", quicker::Cast::new()).unwrap();
        assert!(playback.seek(caught).is_err() && playback.seek(1000.min(caught + 5)).is_err());
        assert!(replay.verify("ants", cramped::Cast::new()).is_err());
        let error = replay.verify("ants", unmigrated::Cast::new()).unwrap_err().to_string();
        assert!(error.contains("`.rename::<Ant>(\"x\""), "{error}");
    }
}

#[test]
fn nothing_plays_unchecked_unasked() {
    let whole = recording(400);
    for (bytes, checked) in [(&whole[..whole.len() - 100], 800), (&recording(u64::MAX), 0)] {
        let replay = Replay::from_bytes(bytes).unwrap();
        let refusal = replay.play("ants", grown::Cast::new()).err();
        assert!(matches!(refusal, Some(ReplayError::Unchecked(tick)) if tick == checked));
        assert_eq!(
            replay.allow_unchecked().verify("ants", grown::Cast::new()).unwrap().checked_to,
            checked
        );
    }
}

#[test]
fn steps_that_are_recorded_and_observed_give_the_same_file() {
    let [mut a, mut b] = [(); 2].map(|()| Runner::new(first::Cast::new(), 7));
    let [mut stepping, mut observing] =
        [&a, &b].map(|it| Recorder::new(Vec::new(), "ants", 1, it).unwrap());
    let mut populations = Vec::new();
    for _ in 0..200 {
        stepping.step(&mut a, &[1]).unwrap();
        b.step(&[1]);
        observing.record(&[1], Players::NONE, Some(b.checksum())).unwrap();
        observing.observe(&b).unwrap();
        populations.push(b.sim().stats()[0].live);
    }
    let bytes = stepping.finish().unwrap();
    assert_eq!(bytes, observing.finish().unwrap());
    let counted: Vec<_> =
        Replay::from_bytes(bytes).unwrap().populations().map(|it| (it.0, it.2)).collect();
    assert_eq!(counted, [60, 120, 180].map(|tick| (tick, populations[tick as usize - 1])));
}

#[test]
fn a_recording_does_not_replace_a_save() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("precious.save");
    let runner = Runner::new(first::Cast::new(), 7);
    runner.write_file(&path).unwrap();
    let error = Recorder::create(&path, "ants", 1, &runner).err().unwrap().to_string();
    assert!(error.ends_with("precious.save: it is a save: record to another path"), "{error}");
    assert_eq!(std::fs::read(path).unwrap(), runner.to_bytes());
}

#[test]
fn only_the_recorded_cells_of_a_grid_are_compared() {
    macro_rules! painter {
        ($name:ident $size:tt $paint:expr) => {
            #[allow(dead_code)]
            mod $name {
                castwork::cast! { grid: u8 $size; ants: Ant [1] {} }
                impl castwork::sim::Sim for Cast {
                    type Input = ();
                    castwork::sim::cast_state!();
                    fn step(&mut self, _: &[()], _: &mut castwork::sim::Rng) {
                        $paint
                            .into_iter()
                            .for_each(|x| *self.grid_mut().get_mut(x, 1).unwrap() += 1);
                    }
                }
            }
        };
    }
    painter!(small [4, 2] [3]);
    painter!(grown [9, 2] [3, 4]);
    painter!(other [9, 2] [3, 2]);
    let mut runner = Runner::new(small::Cast::new(), 1);
    let mut recorder = Recorder::new(Vec::new(), "paint", 1, &runner).unwrap();
    (0..5).for_each(|_| recorder.step(&mut runner, &[()]).unwrap());
    let replay = Replay::from_bytes(recorder.finish().unwrap()).unwrap();
    replay.verify("paint", grown::Cast::new()).unwrap();
    assert!(replay.verify("paint", other::Cast::new()).is_err());
}
