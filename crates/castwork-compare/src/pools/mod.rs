//! Storage: a whole tick over eight kinds, and single operations on one.

mod ecs;
mod gecs_world;
mod maps;
mod ours;
mod single;
mod tick;

use crate::harness::Bench;

castwork::pod! {
    /// What every actor has.
    #[derive(Default)]
    pub struct Body { x: f32, y: f32, dx: f32, dy: f32 }

    /// The 32-byte record of the single-pool cases.
    pub struct Record { body: Body, rest: [u32; 4] }
}

impl Body {
    fn new(id: usize) -> Self {
        let n = (id % 1000) as f32;
        Self { x: n, y: -n, dx: 0.5, dy: n / 64.0 }
    }

    #[inline]
    fn advance(&mut self) {
        self.x += self.dx;
        self.y += self.dy;
    }

    fn digest(&self) -> u64 {
        u64::from(self.x.to_bits()) * 31 + u64::from(self.y.to_bits())
    }
}

pub fn run(bench: &Bench) {
    tick::run::<ours::small::Many>(bench, 1_000);
    tick::run::<ours::medium::Many>(bench, 100_000);
    tick::run::<ours::large::Many>(bench, 1_000_000);
    single::run::<ours::small::One>(bench, 1_000);
    single::run::<ours::medium::One>(bench, 100_000);
    single::run::<ours::large::One>(bench, 1_000_000);
}
