//! The board as a cast, with an actor for every cell and no `undo` written.

pub use tiny::{dispatch, undo};

macro_rules! board {
    ($cells:expr) => {
        use crate::harness::Contender;
        use crate::turns::{Add, MOVES, digest, moves};
        use castwork::Handle;
        use castwork::turns::{Action, CastEngine, CastMutation};

        castwork::cast! { cells: Cell [$cells] { value: i64 } }

        type Game = CastEngine<Cast, AddTo, (), u8>;

        #[derive(Clone, Copy, PartialEq)]
        struct AddTo(Handle<Cell>, i32);

        impl CastMutation<Cast> for AddTo {
            fn apply(&self, cast: &mut Cast) {
                cast.get_mut(self.0).unwrap().value += i64::from(self.1);
            }
        }

        fn board_and_moves() -> (Cast, Vec<AddTo>) {
            let mut cast = Cast::new();
            let cells: Vec<_> =
                (0..$cells).map(|_| cast.spawn(Cell { value: 1 }).unwrap()).collect();
            let to_handle = |Add { cell, amount }| AddTo(cells[cell as usize], amount);
            (cast, moves(MOVES, $cells).into_iter().map(to_handle).collect())
        }

        fn contender(game: Game, run: impl FnMut(&mut Game) + 'static) -> Contender<'static> {
            Contender::new("castwork", game, run, |game| {
                digest(game.state.pool::<Cell>().iter().map(|cell| cell.value))
            })
        }
    };
    ($module:ident previews $bytes:expr) => {
        pub mod $module {
            board!($bytes / size_of::<i64>());

            pub fn preview() -> Contender<'static> {
                let (cast, moves) = board_and_moves();
                let mut moves = moves.into_iter().cycle();
                contender(Game::on_cast(cast), move |game| {
                    game.dispatch_preview((), Action::of([moves.next().unwrap()]));
                })
            }
        }
    };
}

board!(small previews 64 << 10);
board!(large previews 4 << 20);

mod tiny {
    use crate::turns::{CELLS, Rule, with_rules};
    use castwork::turns::Behavior;

    board!(CELLS);

    impl<const N: u8> Behavior<Cast, AddTo, (), u8> for Rule<N> {
        fn id(&self) -> &'static str {
            "rule"
        }

        fn priority(&self) -> u8 {
            N
        }

        fn before(&self, _: &Cast, _: &mut (), action: &mut Action<AddTo>) {
            Self::amend(|| &mut action.mutations[0].1);
        }

        fn after(&self, cast: &Cast, _: &(), action: &mut Action<AddTo>) {
            if Self::objects(|| cast.get(action.mutations[0].0).unwrap().value) {
                action.cancelled = true;
            }
        }
    }

    fn play(game: &mut Game, start: &Cast, moves: &[AddTo]) {
        game.write(start.clone());
        for &add in moves {
            game.dispatch((), Action::of([add]));
        }
    }

    pub fn dispatch(rules: usize) -> Contender<'static> {
        let (start, moves) = board_and_moves();
        let game = with_rules!(Game::on_cast(Cast::new()), rules);
        contender(game, move |game| play(game, &start, &moves))
    }

    pub fn undo(rules: usize) -> Contender<'static> {
        let (start, moves) = board_and_moves();
        let mut game = with_rules!(Game::on_cast(Cast::new()), rules);
        play(&mut game, &start, &moves);
        contender(game, move |game| {
            (0..moves.len() / 2).for_each(|_| game.undo());
            assert!(game.can_redo());
            (0..moves.len() / 2).for_each(|_| game.redo());
        })
    }
}
