//! A correct game. Each sabotage is this file with one mistake.
#![forbid(unsafe_code)]

use castwork::sim::{Rewind, Rng, Runner, Sim, cast_state};
use castwork::{Actor, Handle, Stats, cast, pin_stores, pod};

pod! {
    pub enum Mood { Calm, Angry }
    pub struct Body { pub x: f32, pub team: u32 = 1 }
}

cast! {
    base: 2;
    body: Body;
    spinners: Spinner [8] { rate: f32 }
    bobbers: Bobber [8] { phase: u32 }
    chasers: Chaser [4] { target: Handle<Actor>, speed: f32 }
}
pin_stores! { Spinner = 2, Bobber = 3, Chaser = 4 }

const _: () = assert!(Cast::BYTES <= 4096, "the cast is over its budget");

fn glyph(kind: Kind) -> char {
    match kind {
        Kind::Spinner => '*',
        Kind::Bobber => 'o',
        Kind::Chaser => '>',
    }
}

struct Game(Cast);

impl Rewind for Game {}

impl Sim for Game {
    type Input = ();
    cast_state!(0);

    fn step(&mut self, _: &[()], _: &mut Rng) {}
}

pub fn main() {
    let mut cast = Cast::new();
    let spinner = cast.spawn(Spinner { rate: 1.0 }).unwrap();
    assert_eq!(cast.view().spinners.get(spinner), Some(&Spinner { rate: 1.0 }));
    assert_eq!(cast.kind_of(spinner).map(glyph), Some('*'));
    let stats: [Stats; 3] = cast.stats();
    assert_eq!(stats[0].live, 1);
    assert!(!castwork::save::to_bytes(&cast).is_empty());
    Runner::new(Game(cast), 1).keep_history(1).unwrap();
}
