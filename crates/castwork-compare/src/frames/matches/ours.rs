//! castwork's side: two matches with the default checks, on the in-memory link.

use super::{Pair, Play, Work};
use castwork::net::{Conditions, Link, LinkSocket, Match, Settings};
use castwork::sim::{Runner, Sim};
use std::cell::Cell;
use std::time::Duration;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub trait Game: Sim<Input = u8> + Clone + 'static {
    fn new(size: usize) -> Self;
    fn work(&self) -> &Cell<Work>;
}

macro_rules! game {
    ($module:ident, $size:literal) => {
        game! { $module, $size, a A, b B, c C, d D, e E, f F, g G, h H }
    };
    ($module:ident, $size:literal, $($pool:ident $Kind:ident),*) => {
        pub mod $module {
            use crate::frames::matches::{COMPARED_TICK, Work};
            use crate::frames::{KINDS, Unit};
            use castwork::sim::{Rng, Sim, cast_state};
            use std::cell::Cell;

            castwork::cast! {
                body: Unit;
                globals: u64;
                $($pool: $Kind [$size / KINDS] {})*
            }

            #[derive(Clone, Default)]
            pub struct Units {
                cast: Cast,
                work: Cell<Work>,
            }

            impl super::Game for Units {
                fn new(size: usize) -> Self {
                    let mut game = Self::default();
                    for id in 0..size {
                        match Kind::ALL[id % KINDS] {
                            $(Kind::$Kind => _ = game.cast.spawn_with($Kind {}, Unit::new(id)).unwrap(),)*
                        }
                    }
                    game
                }

                fn work(&self) -> &Cell<Work> {
                    &self.work
                }
            }

            impl Sim for Units {
                type Input = u8;
                cast_state!(cast);

                fn step(&mut self, inputs: &[u8], _: &mut Rng) {
                    let mut view = self.cast.view();
                    view.a.bodies_mut().for_each(|(_, unit)| unit.steer(inputs[0]));
                    view.b.bodies_mut().for_each(|(_, unit)| unit.steer(inputs[1]));
                    *self.cast.globals_mut() += 1;

                    let work = self.work.get_mut();
                    work.steps += 1;
                    if *self.cast.globals() == COMPARED_TICK {
                        work.digest_at_compared_tick =
                            self.cast.bodies().fold(0, |sum, (_, _, unit)| sum ^ unit.digest());
                    }
                }
            }
        }
    };
}

game!(small, 10_000);
game!(medium, 100_000);
game!(large, 2_500_000);

pub struct Peers<G: Game> {
    link: Link,
    matches: [Match<G, LinkSocket>; 2],
    play: Play,
    /// The ticks that each peer played again in the last tick.
    pub replayed: [u32; 2],
}

impl<G: Game> Peers<G> {
    pub fn new(size: usize, play: Play) -> Self {
        let Play { latency, input_delay, window, .. } = play;
        let link = Link::new(0, Conditions { latency: TICK * latency, ..Conditions::default() });
        // A guest's ticks are confirmed a round trip late. With no delay the window is set for
        // that, since fitting it would add some delay.
        let settings = match input_delay {
            0 => Settings {
                input_delay,
                window: 2 * window + 2,
                fit_link: false,
                ..Settings::default()
            },
            _ => Settings { input_delay, window, ..Settings::default() },
        };
        let matches = [0, 1].map(|me| {
            let runner = Runner::new(G::new(size), 0);
            Match::rollback(runner, link.socket(me), &[0, 1], me, settings).unwrap()
        });
        let mut peers = Self { link, matches, play, replayed: [0; 2] };
        while peers.matches[1].runner().tick() == 0 {
            peers.tick();
        }
        peers
    }
}

impl<G: Game> Pair for Peers<G> {
    fn tick(&mut self) {
        for (player, game) in self.matches.iter_mut().enumerate() {
            let input = self.play.input(player, game.input_tick());
            self.replayed[player] = game.advance(|_| input).unwrap().replayed;
        }
        self.link.advance(TICK);
    }

    fn take_work(&mut self) -> [Work; 2] {
        self.matches.each_ref().map(|game| game.sim().work().take())
    }
}
