use crate::games::*;
use castwork::sim::*;
use std::cell::Cell;
use std::rc::Rc;

fn failure<S: Sim<Input = Pad>>(test: Result<SyncTest<S>, SyncError>) -> Option<String> {
    let mut test = test.unwrap();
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
    let game = Faulty { pond: Pond::default(), outside: 0, fault };
    failure(SyncTest::of_cast(Runner::new(game, 1), 8))
}

#[test]
fn sound_games_pass_at_any_depth() {
    for depth in [0, 1, 8, 200] {
        assert_eq!(failure(SyncTest::new(played::<Pond>(5), depth)), None);
        assert_eq!(failure(SyncTest::new(played::<Ledger>(5), depth)), None);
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
    assert_eq!(failure.unwrap(), "tick 50 raised [1] the first time, and [2] after a rewind");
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
    let failure = failure(SyncTest::new(played::<Leaky>(0), 8));
    assert_eq!(details(failure), [format!("value 3, hashed at {place}: -1 -> -2")]);
}
