//! castwork's side. Capacities are constants, so each size is a cast of its own.

macro_rules! game {
    ($module:ident, $size:literal) => {
        game! { $module, $size, a A 0, b B 1, c C 2, d D 3, e E 4, f F 5, g G 6, h H 7 }
    };
    ($module:ident, $size:literal, $($pool:ident $Kind:ident $index:literal),*) => {
        pub mod $module {
            use crate::frames::{KINDS, Unit, WINDOW};
            use castwork::{Actor, Checkpoint, Handle, History};
            use std::collections::VecDeque;

            castwork::cast! {
                body: Unit;
                $($pool: $Kind [$size / (KINDS - 1) + 1] {})*
            }

            #[derive(Default)]
            pub struct Game {
                cast: Cast,
                checkpoints: VecDeque<Checkpoint>,
            }

            fn advance(cast: &mut Cast, ids: &[Handle<Actor>]) {
                ids.iter().for_each(|&id| cast.body_mut(id).unwrap().advance());
            }

            impl crate::frames::Game for Game {
                type Id = Handle<Actor>;

                fn spawn(&mut self, kind: usize, unit: Unit) -> Self::Id {
                    match Kind::ALL[kind] {
                        $(Kind::$Kind => self.cast.spawn_with($Kind {}, unit).unwrap().into(),)*
                    }
                }

                fn start(&mut self) {
                    self.cast.keep_history(History::rollback(WINDOW - 1)).unwrap();
                }

                fn advance_kinds(&mut self, kinds: usize) {
                    let mut view = self.cast.view();
                    $(if kinds > $index {
                        view.$pool.bodies_mut().for_each(|(_, unit)| unit.advance());
                    })*
                }

                fn advance_some(&mut self, ids: &[Self::Id]) {
                    advance(&mut self.cast, ids);
                }

                fn checkpoint(&mut self) {
                    if self.checkpoints.len() == WINDOW {
                        self.checkpoints.pop_front();
                    }
                    self.checkpoints.push_back(self.cast.checkpoint().unwrap());
                }

                fn checksum(&mut self) -> u64 {
                    self.cast.checksum()
                }

                fn rewind(&mut self, frames: usize) {
                    self.checkpoints.truncate(self.checkpoints.len() - frames);
                    self.cast.restore(*self.checkpoints.back().unwrap()).unwrap();
                }

                fn try_move(&mut self, ids: &[Self::Id]) -> f32 {
                    self.cast.attempt(|cast| {
                        advance(cast, ids);
                        cast.body(ids[0]).unwrap().position[0]
                    })
                }

                fn digest(&mut self) -> u64 {
                    self.cast.bodies().fold(0, |sum, (_, _, unit)| sum ^ unit.digest())
                }
            }
        }
    };
}

game!(small, 1_000);
game!(medium, 100_000);
game!(large, 1_000_000);
