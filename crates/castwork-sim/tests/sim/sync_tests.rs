use crate::games::*;
use castwork::Handle;
use castwork::sim::*;
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

fn failure<S: Rewind<Input = Pad>>(
    start: impl FnMut() -> Runner<S>,
    depth: usize,
) -> Option<String> {
    let mut test = SyncTest::new(start, depth).unwrap();
    let absent = |tick| if tick < 70 { Players::NONE } else { Players::NONE.with(1) };
    (0..100)
        .find_map(|tick| test.step_without(&pads(tick), absent(tick)).err())
        .map(|e| e.to_string())
}

/// The lines under the first, which must name tick 50.
#[track_caller]
fn details(failure: Option<String>) -> Vec<String> {
    let failure = failure.expect("the test fails");
    assert!(failure.starts_with("tick 50 "), "{failure}");
    failure.lines().skip(1).map(|line| line.trim().into()).collect()
}

/// A game that is not `Clone`, and does `fault` in the step that makes tick 50.
struct Faulty {
    pond: Pond,
    outside: u32,
    fault: fn(&mut Faulty, &mut Rng),
}

impl Rewind for Faulty {}

impl Sim for Faulty {
    type Input = Pad;
    cast_state!(pond.cast);

    fn step(&mut self, _: &[Pad], rng: &mut Rng) {
        self.pond.cast.globals_mut().scooped += 1;
        if self.pond.cast.globals().scooped == 50 {
            self.outside += 1;
            (self.fault)(self, rng);
        }
    }

    fn effects(&mut self) -> Option<&mut Effects> {
        self.pond.effects()
    }
}

fn with_fault(fault: fn(&mut Faulty, &mut Rng)) -> Option<String> {
    failure(|| Runner::new(Faulty { pond: Pond::default(), outside: 0, fault }, 1), 8)
}

#[test]
fn sound_games_pass_at_any_depth() {
    for depth in [0, 1, 8, 200] {
        assert_eq!(failure(|| played::<Pond>(5), depth), None);
        assert_eq!(failure(|| played::<Ledger>(5), depth), None);
    }
    assert_eq!(with_fault(|_, _| {}), None);
}

#[test]
fn testing_a_game_does_not_change_it() {
    let mut test = SyncTest::new(played::<Pond>(0), 4).unwrap();
    (0..50).for_each(|tick| test.step(&pads(tick)).unwrap());
    assert_eq!(test.runner().effects(), played::<Pond>(50).effects());
    assert_eq!(test.into_runner().checksum(), played::<Pond>(50).checksum());
}

#[test]
fn a_counter_outside_the_cast_is_caught_with_its_tick_and_field() {
    let failure = with_fault(|game, _| {
        game.pond.cast.spawn(Stone { depth: 0.0, owner: game.outside }).unwrap();
    });
    assert_eq!(details(failure), ["Stone 0v1 owner: 1 -> 2"]);
}

#[test]
fn an_extra_random_number_is_caught_before_it_changes_anything() {
    let failure = with_fault(|game, rng| (0..game.outside).for_each(|_| _ = rng.next_u64()));
    assert!(matches!(&details(failure)[..], [line] if line.starts_with("runner rng: ")));
}

#[test]
fn a_stored_nan_is_caught_with_its_field_and_bits() {
    let failure = with_fault(|game, _| {
        game.pond.cast.spawn(Stone { depth: f32::from_bits(0xffc0_0000), owner: 0 }).unwrap();
    });
    assert_eq!(details(failure), ["Stone 0v1 depth is NaN (0xffc00000)"]);
}

#[test]
fn an_effect_that_differs_is_caught() {
    let failure = with_fault(|game, _| game.pond.effects.raise(game.outside));
    let expected = "tick 50 raised [1] the first time, and [2] after a rewind: look for state";
    assert!(failure.unwrap().starts_with(expected));
}

#[test]
fn without_a_cast_the_field_is_the_line_that_hashes_it() {
    #[derive(Clone, Default)]
    struct Leaky {
        ticks: u32,
        score: i16,
        shared_by_clones: Rc<Cell<i16>>,
    }
    impl Sim for Leaky {
        type Input = Pad;
        fn step(&mut self, _: &[Pad], _: &mut Rng) {
            self.ticks += 1;
            if self.ticks == 50 {
                self.shared_by_clones.update(|count| count - 1);
                self.score = self.shared_by_clones.get();
            }
        }
        fn hash(&self, h: &mut Hasher) {
            h.u32(self.ticks).str("").f32(0.5);
            h.i16(self.score);
        }
    }
    let place = format!("{}:{}:15", file!(), line!() - 3);
    let failure = failure(|| played::<Leaky>(0), 8);
    assert_eq!(details(failure), [format!("value 3, hashed at {place}: -1 -> -2")]);
}

/// A game with a cache beside its cast, which holds a number for each stone.
#[derive(Clone)]
struct Cached {
    cast: Cast,
    cache: HashMap<Handle<Stone>, u32>,
    /// What to cache for a stone that has no entry.
    compute: fn(&Stone) -> u32,
}

impl Sim for Cached {
    type Input = u8;
    cast_state!(cast);

    fn step(&mut self, orders: &[u8], _: &mut Rng) {
        for &owner in orders.iter().filter(|&&order| order != 0) {
            _ = self.cast.spawn(Stone { depth: 0.0, owner: owner.into() });
        }
        self.cast.each::<Stone>(|me, rest| {
            let cached = self.cache.entry(me.handle()).or_insert_with(|| (self.compute)(me));
            rest.globals.scooped += *cached;
            me.depth += 1.0;
            if me.depth > 5.0 {
                me.despawn();
            }
        });
    }
}

#[track_caller]
fn check_cache(compute: fn(&Stone) -> u32, expected: Option<(Trial, &str)>) {
    for (seed, depth) in (0..6).zip([1, 2, 8].into_iter().cycle()) {
        let game = Cached { cast: Cast::new(), cache: HashMap::new(), compute };
        let (mut test, mut keys) =
            (SyncTest::new(Runner::new(game, seed), depth).unwrap(), Rng::new(seed));
        let failure = (0..40).find_map(|_| test.step(&[keys.range(0..4), keys.range(0..4)]).err());
        match (&failure, expected) {
            (None, None) => {}
            (
                Some(error @ SyncError::Diverged { trial, differences, .. }),
                Some((cause, advice)),
            ) => {
                assert_eq!(*trial, cause, "{error}");
                assert!(error.to_string().contains(advice) && differences[0].contains("scooped"));
                assert_eq!(test.step(&[0, 0]).as_ref(), Err(error));
            }
            _ => panic!("seed {seed} gave {failure:?}"),
        }
    }
}

#[test]
fn a_cache_that_a_wrong_guess_poisons_is_caught() {
    check_cache(|stone| stone.owner, Some((Trial::WrongGuess, "keyed by handle")));
}

#[test]
fn a_cache_that_a_later_load_computes_differently_is_caught() {
    check_cache(|stone| stone.depth as u32, Some((Trial::Load, "after a load into a fresh game")));
}

#[test]
fn a_cache_that_is_the_same_however_it_is_filled_passes() {
    check_cache(|_| 3, None);
}

#[test]
fn set_up_that_differs_each_time_is_caught_before_the_first_step() {
    let mut made = 0;
    let start = || {
        let mut runner = played::<Pond>(0);
        made += 1;
        runner.sim_mut().cast.globals_mut().scooped = made;
        runner
    };
    let error = SyncTest::new(start, 8).err().unwrap().to_string();
    assert!(error.starts_with("tick 0 differs in a second new game") && error.ends_with("1 -> 2"));
}

#[test]
fn a_note_that_is_read_once_a_tick_later_is_caught_at_any_depth() {
    // It is written again whenever its tick is replayed, so only a load can tell.
    #[derive(Clone, Default)]
    struct Noted(Pond, u32, u32);
    impl Sim for Noted {
        type Input = Pad;
        cast_state!(0.cast);
        fn step(&mut self, _: &[Pad], _: &mut Rng) {
            let tally = self.0.cast.globals_mut();
            tally.scooped += 1;
            match tally.scooped.checked_sub(self.2) {
                Some(0) => self.1 = 5,
                Some(1) => tally.leavers += self.1,
                _ => {}
            }
        }
    }
    for (depth, tick) in [2, 8, 16].into_iter().flat_map(|depth| (20..30).map(move |t| (depth, t)))
    {
        let failure = failure(|| Runner::new(Noted(Pond::default(), 0, tick), 1), depth);
        assert!(failure.unwrap().contains("after a load"));
    }
}

#[test]
fn the_runner_that_is_given_is_the_one_that_its_clones_are_compared_with() {
    struct Forgetful(u32, u32);
    impl Clone for Forgetful {
        fn clone(&self) -> Self {
            Self(self.0, 0)
        }
    }
    impl Sim for Forgetful {
        type Input = ();
        fn step(&mut self, _: &[()], _: &mut Rng) {
            self.0 += self.1;
        }
        fn hash(&self, h: &mut Hasher) {
            h.u32(self.0);
        }
    }
    assert!(SyncTest::new(Runner::new(Forgetful(0, 1), 1), 2).unwrap().step(&[()]).is_err());
}
