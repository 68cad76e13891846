//! The board as a `Vec`, with a hand-written `undo`. Both libraries run the very same source.

macro_rules! game {
    ($module:ident, $($library:ident)::+, $name:literal) => {
        pub mod $module {
            use crate::harness::Contender;
            use crate::turns::{Add, CELLS, MOVES, Rule, digest, moves, with_rules};
            use $($library)::+::{Action, Behavior, Engine, Mutation};

            type Game = Engine<Vec<i64>, Add, (), u8>;

            impl Mutation<Vec<i64>> for Add {
                fn apply(&self, board: &mut Vec<i64>) {
                    board[self.cell as usize] += i64::from(self.amount);
                }

                fn undo(&self, board: &mut Vec<i64>) {
                    board[self.cell as usize] -= i64::from(self.amount);
                }

                fn hash_bytes(&self) -> Vec<u8> {
                    (i64::from(self.amount) << 32 | i64::from(self.cell)).to_le_bytes().to_vec()
                }
            }

            impl<const N: u8> Behavior<Vec<i64>, Add, (), u8> for Rule<N> {
                fn id(&self) -> &'static str {
                    "rule"
                }

                fn priority(&self) -> u8 {
                    N
                }

                fn before(&self, _: &Vec<i64>, _: &mut (), action: &mut Action<Add>) {
                    Self::amend(|| &mut action.mutations[0].amount);
                }

                fn after(&self, board: &Vec<i64>, _: &(), action: &mut Action<Add>) {
                    if Self::objects(|| board[action.mutations[0].cell as usize]) {
                        action.cancelled = true;
                    }
                }
            }

            fn action(add: Add) -> Action<Add> {
                Action { mutations: vec![add], ..Action::new() }
            }

            fn play(game: &mut Game, moves: &[Add]) {
                game.write(vec![1; CELLS]);
                for &add in moves {
                    game.dispatch((), action(add));
                }
            }

            fn contender(game: Game, run: impl FnMut(&mut Game) + 'static) -> Contender<'static> {
                Contender::new($name, game, run, |game| digest(game.read()))
            }

            pub fn dispatch<const COUNT: usize>(rules: usize) -> Contender<'static> {
                let moves = moves(COUNT, CELLS);
                contender(with_rules!(Game::new(Vec::new()), rules), move |game| play(game, &moves))
            }

            /// Undoes half a game and redoes it: as many steps as it has moves.
            pub fn undo(rules: usize) -> Contender<'static> {
                let (mut game, moves) =
                    (with_rules!(Game::new(Vec::new()), rules), moves(MOVES, CELLS));
                play(&mut game, &moves);
                contender(game, move |game| {
                    (0..moves.len() / 2).for_each(|_| game.undo());
                    assert!(game.can_redo());
                    (0..moves.len() / 2).for_each(|_| game.redo());
                })
            }

            pub fn preview(cells: usize) -> Contender<'static> {
                let mut moves = moves(MOVES, cells).into_iter().cycle();
                contender(Game::new(vec![1; cells]), move |game| {
                    game.dispatch_preview((), action(moves.next().unwrap()));
                })
            }
        }
    };
}

game!(ours, castwork::turns, "castwork");
game!(peer, herdingcats, "herdingcats");
