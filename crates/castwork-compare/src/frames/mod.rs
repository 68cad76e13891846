//! Step, checkpoint and checksum, over eight kinds of 32-byte actors.

#[cfg(feature = "bevy-ggrs")]
mod bevy;
#[cfg(feature = "match")]
pub mod matches;
mod ours;
mod slotmaps;

use crate::harness::{Bench, Contender};
use std::hint::black_box;

pub const KINDS: usize = 8;
/// How far back every contender can go.
const WINDOW: usize = 8;

castwork::pod! {
    /// The whole of an actor, for every kind and every library. It is one column, so
    /// castwork gains nothing from columns that a step leaves alone.
    pub struct Unit {
        position: [f32; 3],
        velocity: [f32; 3],
        hp: u32,
        id: u32,
    }
}

impl Unit {
    fn new(id: usize) -> Self {
        let n = (id % 1000) as f32;
        Self { position: [n, -n, 1.0], velocity: [0.5, 0.25, n / 64.0], hp: 100, id: id as u32 }
    }

    #[inline]
    fn advance(&mut self) {
        (0..3).for_each(|axis| self.position[axis] += self.velocity[axis]);
    }

    fn digest(&self) -> u64 {
        twox_hash::XxHash3_64::oneshot(bytemuck::bytes_of(self))
    }
}

/// A game of `Unit`s with a ring of `WINDOW` checkpoints.
trait Game: 'static {
    type Id: Copy + 'static;

    fn spawn(&mut self, kind: usize, unit: Unit) -> Self::Id;
    /// Called once, when every actor has been spawned.
    fn start(&mut self);
    /// Moves every actor of the first `kinds` kinds.
    fn advance_kinds(&mut self, kinds: usize);
    fn advance_some(&mut self, ids: &[Self::Id]);
    fn checkpoint(&mut self);
    fn checksum(&mut self) -> u64;
    /// Returns to the checkpoint `frames` before the newest.
    fn rewind(&mut self, frames: usize);
    /// Moves some actors, reads the first one's `x`, and leaves the game as it was.
    fn try_move(&mut self, ids: &[Self::Id]) -> f32;
    fn digest(&mut self) -> u64;
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    All,
    Quarter,
    Few,
    Scattered,
    Resim,
    Search,
}

impl Case {
    fn kind_of(self, id: usize, size: usize) -> usize {
        match self {
            Self::Few if id < size / 100 => 0,
            Self::Few => 1 + id % (KINDS - 1),
            _ => id % KINDS,
        }
    }
}

fn contender<G: Game>(
    name: &'static str,
    mut game: G,
    case: Case,
    size: usize,
) -> Contender<'static> {
    let ids: Vec<_> =
        (0..size).map(|id| game.spawn(case.kind_of(id, size), Unit::new(id))).collect();
    game.start();
    // Many times the cache's worth of picks, taken in turn.
    let mut rng = fastrand::Rng::with_seed(3);
    let picks: Vec<_> = (0..300_000).map(|_| ids[rng.usize(..size)]).collect();

    let finish_frame = |game: &mut G| {
        game.checkpoint();
        black_box(game.checksum());
    };
    let frame = move |game: &mut G, kinds| {
        game.advance_kinds(kinds);
        finish_frame(game);
    };
    (0..WINDOW).for_each(|_| frame(&mut game, KINDS / 4));

    let run = move |(game, next, score): &mut (G, usize, f32)| {
        let mut pick = |count| {
            *next = if *next + 2 * count > picks.len() { 0 } else { *next + count };
            &picks[*next..*next + count]
        };
        match case {
            Case::All => frame(game, KINDS),
            Case::Quarter => frame(game, KINDS / 4),
            Case::Few => frame(game, 1),
            Case::Scattered => {
                game.advance_some(pick(100));
                finish_frame(game);
            }
            Case::Resim => {
                game.rewind(WINDOW - 1);
                (0..WINDOW).for_each(|_| frame(game, KINDS / 4));
            }
            Case::Search => *score += game.try_move(pick(3)),
        }
    };
    Contender::new(name, (game, 0, 0.0), run, |(game, _, score)| {
        game.digest() ^ u64::from(score.to_bits())
    })
}

fn contenders<G: Game + Default>(case: Case, size: usize) -> Vec<Contender<'static>> {
    #[allow(unused_mut, reason = "only a feature adds to it")]
    let mut contenders = vec![
        contender("castwork", G::default(), case, size),
        contender("tuned", slotmaps::Slotmaps::<true>::default(), case, size),
        contender("clone+Hash", slotmaps::Slotmaps::<false>::default(), case, size),
    ];
    // With a million actors, one of its cases takes minutes.
    #[cfg(feature = "bevy-ggrs")]
    if size <= 100_000 {
        contenders.push(contender("bevy_ggrs", bevy::Bevy::default(), case, size));
    }
    contenders
}

pub fn run(bench: &Bench) {
    for (name, case) in [
        ("frame/all", Case::All),
        ("frame/quarter", Case::Quarter),
        ("frame/few", Case::Few),
        ("frame/scattered", Case::Scattered),
        ("resim", Case::Resim),
        ("search", Case::Search),
    ] {
        bench.compare(name, 1_000, || contenders::<ours::small::Game>(case, 1_000));
        bench.compare(name, 100_000, || contenders::<ours::medium::Game>(case, 100_000));
        bench.compare(name, 1_000_000, || contenders::<ours::large::Game>(case, 1_000_000));
    }
    // The work of `frame/all`, in a cast with a hundred times the room.
    bench.compare("frame/roomy", 1_000, || contenders::<ours::medium::Game>(Case::All, 1_000));
    bench.compare("frame/roomy", 10_000, || contenders::<ours::large::Game>(Case::All, 10_000));
}
