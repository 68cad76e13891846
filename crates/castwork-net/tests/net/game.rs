//! A small game in which every input, departure and random number leaves a mark.

use castwork::sim::*;
use castwork::{cast, pod};

pod! {
    pub struct Tally {
        pub tick: u32,
        pub left_at: [u32; 16],
        pub joined_at: [u32; 16],
        pub presses: [u32; 16],
    }

    /// Raised when a player's input is odd.
    #[derive(Eq, PartialOrd, Ord)]
    pub struct Beep { pub player: u8, pub input: u8 }

    /// Raised twice in every tick.
    pub struct Drum { pub tick: u32 }
}

cast! {
    globals: Tally;
    posts: Post [1] { height: i32 }
    sparks: Spark [64] { life: u32, mix: u32 }
}

castwork::pin_stores! { Post = 0, Spark = 1 }

#[derive(Clone)]
pub struct Game {
    pub cast: Cast,
    /// The tick at which this copy of the game goes wrong.
    pub fault_at: Option<u32>,
    /// Whether it goes wrong again in every later tick.
    pub stays_faulty: bool,
    /// What its post grows by then.
    pub growth: i32,
    effects: Effects,
}

impl Game {
    pub fn new() -> Self {
        let mut cast = Cast::new();
        cast.spawn(Post { height: 10 }).unwrap();
        Self { cast, fault_at: None, stays_faulty: false, growth: 1, effects: Effects::new() }
    }
}

impl Sim for Game {
    type Input = u8;
    cast_state!(cast);

    fn step(&mut self, inputs: &[u8], rng: &mut Rng) {
        self.cast.globals_mut().tick += 1;
        let tick = self.cast.globals().tick;
        self.effects.raise(Drum { tick });
        for (player, &input) in inputs.iter().enumerate().filter(|(_, input)| **input != 0) {
            let presses = &mut self.cast.globals_mut().presses[player];
            *presses = presses.wrapping_mul(31).wrapping_add(tick * u32::from(input));
            let _ = self.cast.spawn(Spark { life: rng.range(1..12), mix: input.into() });
            if input % 2 == 1 {
                self.effects.raise(Beep { player: player as u8, input });
            }
        }
        self.effects.raise(Drum { tick });
        self.cast.view().sparks.retain(|_, spark| {
            spark.life -= 1;
            spark.life > 0
        });
        if self.fault_at.is_some_and(|at| tick == at || self.stays_faulty && tick > at) {
            self.cast.view().posts.iter_mut().for_each(|post| post.height += self.growth);
        }
    }

    fn player_left(&mut self, player: usize) {
        let tally = self.cast.globals_mut();
        tally.left_at[player] += tally.tick;
    }

    fn player_joined(&mut self, player: usize) {
        let tally = self.cast.globals_mut();
        tally.joined_at[player] += tally.tick;
    }

    fn effects(&mut self) -> Option<&mut Effects> {
        Some(&mut self.effects)
    }
}
