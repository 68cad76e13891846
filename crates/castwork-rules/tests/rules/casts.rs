//! A battle in a cast: saved, undone and rewound with the rest of a game.

use crate::{HARBOUR, HARBOUR_TEAMS};
use castwork::rules::{Action, Battle, BattleError, BattleState, Rules, StockBindings, Teams};
use castwork::sim::{Rng, Runner, Sim, SyncTest, cast_state};
use castwork::turns::{CastEngine, CastMutation, Engine};
use castwork::{cast, pin_stores};
use std::sync::LazyLock;

cast! {
    base: 2;
    bouts: Bout [2] { state: BattleState }
}
pin_stores! { Bout = 2 }

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::load(HARBOUR).unwrap());
static TEAMS: LazyLock<Teams> = LazyLock::new(|| Teams::load(&RULES, HARBOUR_TEAMS).unwrap());

fn game(seed: u64) -> Cast {
    let mut cast = Cast::new();
    cast.spawn(Bout { state: TEAMS.battle(seed) }).unwrap();
    cast
}

/// Plays a turn, and returns whether there was one to play.
fn play(cast: &mut Cast) -> bool {
    let mut view = cast.view();
    let bout = view.bouts.iter_mut().next().unwrap();
    Battle::new(&RULES, &StockBindings, &mut bout.state).unwrap().turn([Action::Auto; 2]).is_ok()
}

#[test]
fn a_battle_saved_after_every_turn_ends_as_an_unbroken_one_does() {
    for seed in 0..20 {
        let mut unbroken = TEAMS.battle(seed);
        Battle::new(&RULES, &StockBindings, &mut unbroken).unwrap().finish();

        let mut cast = game(seed);
        while play(&mut cast) {
            cast = castwork::save::from_bytes(&castwork::save::to_bytes(&cast)).unwrap();
        }
        assert_eq!(cast.view().bouts.iter().next().unwrap().state, unbroken);
    }
}

#[derive(Clone, PartialEq)]
struct Turn;

impl CastMutation<Cast> for Turn {
    fn apply(&self, cast: &mut Cast) {
        assert!(play(cast));
    }
}

#[test]
fn turns_are_undone_and_then_roll_the_same() {
    let mut engine: CastEngine<Cast, Turn, (), u8> = Engine::on_cast(game(5));
    let mut checksums = Vec::new();
    for _ in 0..4 {
        checksums.push(engine.state.checksum());
        engine.dispatch((), castwork::turns::Action::of([Turn]));
    }
    for expected in checksums.iter().rev() {
        assert_ne!(engine.state.checksum(), *expected);
        engine.undo();
        assert_eq!(engine.state.checksum(), *expected);
    }
    engine.dispatch((), castwork::turns::Action::of([Turn]));
    assert_eq!(engine.state.checksum(), checksums[1]);
}

/// Each player sends the number of a choice. A new battle follows each that ends.
impl Sim for Cast {
    type Input = u8;
    cast_state!();

    fn step(&mut self, inputs: &[u8], rng: &mut Rng) {
        for Bout { state } in self.view().bouts.iter_mut() {
            let mut battle = Battle::new(&RULES, &StockBindings, state).unwrap();
            let actions = castwork::rules::Side::BOTH.map(|side| {
                battle.choices(side).nth(inputs[side as usize].into()).unwrap_or_default()
            });
            if battle.turn(actions).unwrap().is_some() {
                *state = TEAMS.battle(rng.next_u64());
            }
        }
    }
}

#[test]
fn battles_pass_the_sync_test() {
    let mut test = SyncTest::new(Runner::new(game(0), 1), 4).unwrap();
    let mut players = Rng::new(2);
    for _ in 0..300 {
        test.step(&[players.range(0..5), players.range(0..5)]).unwrap();
    }
    assert_eq!(test.runner().tick(), 300);
}

#[test]
fn a_state_of_arbitrary_bytes_is_refused_or_played() {
    let (mut rng, mut played) = (Rng::new(3), 0);
    for seed in 0..2_000 {
        let mut state = TEAMS.battle(seed);
        for _ in 0..40 {
            let bytes = bytemuck::bytes_of_mut(&mut state);
            bytes[rng.range(0..bytes.len())] = rng.range(..);
        }
        state.turn_limit = 30;
        match Battle::new(&RULES, &StockBindings, &mut state) {
            Ok(mut battle) => {
                battle.finish();
                played += 1;
            }
            Err(error) => {
                assert!(matches!(error, BattleError::OtherRules | BattleError::BadTeam(_)))
            }
        }
    }
    assert!(played > 1_000);
}

/// Saves hold a battle's indices and random numbers, so neither may drift between versions.
#[test]
fn one_battle_reaches_one_recorded_hash() {
    let mut state = TEAMS.battle(9);
    Battle::new(&RULES, &StockBindings, &mut state).unwrap().finish();
    assert_eq!(
        twox_hash::XxHash3_64::oneshot(bytemuck::bytes_of(&state)),
        10_070_239_498_338_487_312
    );
}
