//! The games that the tests play. The version-1 fixture is of `Pond`, so its rules must not change.

use castwork::sim::*;
use castwork::{Bool, Stored, cast, pin_stores, pod};

pod! {
    #[derive(Default)]
    pub enum Move { #[default] Wait, Drop, Scoop }

    #[derive(Default)]
    pub struct Pad { pub action: Stored<Move>, pub hard: Bool }

    pub struct Tally { pub scooped: u32, pub leavers: u32 }
    pub struct Splash { pub depth: f32 }
}

cast! {
    globals: Tally;
    stones: Stone [32] { depth: f32, owner: u32 }
}
pin_stores! { Stone = 0 }

/// A cast beside a constant and a queue of effects.
#[derive(Clone)]
pub struct Pond {
    pub cast: Cast,
    pub sinking: f32,
    pub effects: Effects,
}

impl Default for Pond {
    fn default() -> Self {
        Self { cast: Cast::new(), sinking: 0.25, effects: Effects::new() }
    }
}

impl Sim for Pond {
    type Input = Pad;
    cast_state!(cast, effects);

    fn step(&mut self, inputs: &[Pad], rng: &mut Rng) {
        self.cast.each::<Stone>(|stone, _| stone.depth += self.sinking);
        for (owner, pad) in (0..).zip(inputs) {
            match pad.action.get() {
                Move::Wait => {}
                Move::Drop => {
                    let depth = rng.range_f32(0.0..if pad.hard.get() { 8.0 } else { 1.0 });
                    if self.cast.spawn(Stone { depth, owner }).is_ok() {
                        self.effects.raise(Splash { depth });
                    }
                }
                Move::Scoop => {
                    let first = self.cast.bodies().next().map(|(_, stone, _)| stone);
                    let scooped = first.is_some_and(|stone| self.cast.despawn(stone));
                    self.cast.globals_mut().scooped += u32::from(scooped);
                }
            }
        }
    }

    fn player_left(&mut self, player: usize) {
        self.cast.globals_mut().leavers += 1 << (8 * player);
    }
}

/// A state that is not a cast, with only the trait's required items.
#[derive(Clone, Default)]
pub struct Ledger {
    pub totals: Vec<u32>,
}

impl Sim for Ledger {
    type Input = Pad;

    fn step(&mut self, inputs: &[Pad], rng: &mut Rng) {
        self.totals.resize(inputs.len(), 0);
        for (total, pad) in self.totals.iter_mut().zip(inputs) {
            *total += pad.action.get() as u32 * rng.range(1..=6);
        }
    }

    fn hash(&self, h: &mut Hasher) {
        for total in &self.totals {
            h.u32(*total);
        }
    }
}

pub fn dropping() -> Pad {
    Pad { action: Move::Drop.into(), hard: false.into() }
}

/// Two players' inputs for the step from `tick`.
pub fn pads(tick: u64) -> [Pad; 2] {
    let mut rng = Rng::new(tick);
    [(); 2].map(|()| Pad {
        action: [Move::Wait, Move::Drop, Move::Scoop][rng.range(0..3)].into(),
        hard: rng.chance(0.5).into(),
    })
}

pub fn play_to<S: Sim<Input = Pad>>(runner: &mut Runner<S>, tick: u64) {
    while runner.tick() < tick {
        runner.step(&pads(runner.tick()));
    }
}

pub fn played<S: Sim<Input = Pad> + Default>(tick: u64) -> Runner<S> {
    let mut runner = Runner::new(S::default(), 7);
    play_to(&mut runner, tick);
    runner
}
