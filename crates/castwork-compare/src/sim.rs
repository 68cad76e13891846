//! Hashing, maths and replays, against terminal_graphics_interactive.

use crate::harness::{Bench, Contender};
use castwork::sim::{Hasher, Recorder, Replay, Rng, Runner, Sim, cast_state, math};
use std::cell::LazyCell;
use std::hint::black_box;
use terminal_graphics_interactive::game as peer;

const PEER: &str = "terminal_graphics_interactive";
/// More than a branch predictor can learn.
const ARGUMENTS: usize = 1 << 16;
/// At 60 ticks a second.
const HOUR: u64 = 216_000;

pub fn run(bench: &Bench) {
    hashing(bench);
    for size in [3, 100, 1_000_000] {
        maths(bench, "math/sin", size, math::sin, peer::math::sin, f64::sin);
        maths(bench, "math/cos", size, math::cos, peer::math::cos, f64::cos);
    }
    for size in [1, 80] {
        maths(bench, "math/exp", size, math::exp, peer::math::exp, f64::exp);
    }
    for size in [100, 1_000, 10_000] {
        replays(bench, size);
    }
}

/// The two hashes differ, so each result is whether its hash notices a change to the last item.
fn hasher<'a, T: Clone + Default + 'a>(
    name: &'static str,
    items: Vec<T>,
    hash: impl Fn(&[T]) -> u64 + Copy + 'a,
) -> Contender<'a> {
    let run = move |items: &mut Vec<T>| _ = black_box(hash(items));
    Contender::new(name, items, run, move |items| {
        let changed = [&items[..items.len() - 1], &[T::default()]].concat();
        (hash(&changed) != hash(items)).into()
    })
}

fn hashing(bench: &Bench) {
    let mut rng = fastrand::Rng::with_seed(1);
    for size in [64, 4096, 1 << 20] {
        bench.compare("hasher/bytes", size, || {
            let bytes: Vec<_> = (0..size).map(|_| rng.u8(1..)).collect();
            vec![
                hasher("castwork", bytes.clone(), |bytes| Hasher::new().bytes(bytes).finish()),
                hasher(PEER, bytes, |bytes| peer::Hasher::new().bytes(bytes).finish()),
            ]
        });
    }
    for size in [10, 1_000, 100_000] {
        bench.compare_per("hasher/i32", size, size, || {
            let numbers: Vec<_> = (0..size).map(|_| rng.i32(1..)).collect();
            vec![
                hasher("castwork", numbers.clone(), |numbers| {
                    numbers.iter().fold(&mut Hasher::new(), |h, &number| h.i32(number)).finish()
                }),
                hasher(PEER, numbers, |numbers| {
                    numbers
                        .iter()
                        .fold(&mut peer::Hasher::new(), |h, &number| h.i32(number))
                        .finish()
                }),
            ]
        });
    }
}

/// Arguments are spread evenly between `-size` and `size`.
fn maths(
    bench: &Bench,
    case: &str,
    size: usize,
    ours: impl Fn(f32) -> f32,
    theirs: impl Fn(f32) -> f32,
    exact: fn(f64) -> f64,
) {
    fn contender<'a>(
        name: &'static str,
        size: usize,
        function: impl Fn(f32) -> f32 + 'a,
        exact: fn(f64) -> f64,
    ) -> Contender<'a> {
        let mut rng = fastrand::Rng::with_seed(1);
        let pairs = (0..ARGUMENTS).map(|_| ((rng.f32() * 2.0 - 1.0) * size as f32, 0.0));
        Contender::new(
            name,
            pairs.collect::<Vec<(f32, f32)>>(),
            // One call at a time, as in a game's rules: this keeps the loop from being vectorised.
            move |pairs| pairs.iter_mut().for_each(|(x, y)| *y = black_box(function(*x))),
            // Loose enough for the peer at a million.
            move |pairs| {
                let near = |&&(x, y): &&(f32, f32)| {
                    let exact = exact(x.into());
                    (exact - f64::from(y)).abs() <= 0.1 * exact.abs().max(1.0)
                };
                pairs.iter().filter(near).count() as u64
            },
        )
    }
    bench.compare_per(case, size, ARGUMENTS, || {
        vec![contender("castwork", size, ours, exact), contender(PEER, size, theirs, exact)]
    });
}

castwork::cast! {
    motes: Mote [10_000] { position: [f32; 2], velocity: [f32; 2] }
}

/// Every actor moves on every tick, in a wind that two players steer.
impl Sim for Cast {
    type Input = [i8; 2];
    cast_state!();

    fn step(&mut self, inputs: &[[i8; 2]], rng: &mut Rng) {
        let wind = [0, 1].map(|axis| f32::from(inputs[0][axis] + inputs[1][axis]) * rng.f32());
        self.view().motes.iter_mut().for_each(|mote| {
            mote.position =
                [0, 1].map(|axis| mote.position[axis] + mote.velocity[axis] + wind[axis]);
        });
    }
}

fn record_an_hour(actors: usize) -> Vec<u8> {
    let (mut cast, mut rng) = (Cast::new(), Rng::new(1));
    for _ in 0..actors {
        cast.spawn(Mote { position: [0.0; 2], velocity: [rng.f32(), rng.f32()] }).unwrap();
    }
    let mut runner = Runner::new(cast, 1);
    let mut recorder = Recorder::new(Vec::new(), "motes", 2, &runner).unwrap();
    for _ in 0..HOUR {
        recorder
            .step(&mut runner, &[[(); 2]; 2].map(|pad| pad.map(|()| rng.range(-1..=1))))
            .unwrap();
    }
    recorder.finish().unwrap()
}

/// No peer has replays, so these are times alone.
fn replays(bench: &Bench, actors: usize) {
    let file = LazyCell::new(|| record_an_hour(actors));
    let open = || Replay::from_bytes(file.as_slice()).unwrap().play("motes", Cast::new()).unwrap();

    bench.compare("replay/open", actors, || {
        vec![Contender::new("castwork", (), |()| _ = black_box(open()), |()| 0)]
    });
    bench.compare("replay/tick", actors, || {
        let step = |playback: &mut castwork::sim::Playback<Cast>| {
            if !playback.step().unwrap() {
                playback.seek(0).unwrap();
            }
        };
        vec![Contender::new("castwork", open(), step, |playback| playback.runner().checksum())]
    });
    // Ticks from all over the hour, so that each run averages near and far from a keyframe.
    const SEEKS: usize = 16;
    bench.compare_per("replay/seek", actors, SEEKS, || {
        let mut rng = Rng::new(2);
        let seek = move |playback: &mut castwork::sim::Playback<Cast>| {
            (0..SEEKS).for_each(|_| playback.seek(rng.range(0..=HOUR)).unwrap());
        };
        vec![Contender::new("castwork", open(), seek, |playback| playback.runner().checksum())]
    });
}
