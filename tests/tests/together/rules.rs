//! What the rules do never depends on who is keeping checkpoints.

use crate::modes::{TICKS, check_every_mode};
use castwork::net::{LinkSocket, Match};
use castwork::sim::{Effects, Rewind, Rng, Runner, Sim, cast_state};
use castwork::turns::{Action, CastEngine, CastMutation, Engine};
use castwork::{History, Policy, Pool, StoreName};

castwork::pod! { pub struct Round { pub ticks: u32, pub rounds: u32, pub refused: u32 } }
castwork::cast! {
    globals: Round;
    spare: 2048;
    orcs: Orc [601] { hp: u32 }
}
castwork::pin_stores! { Orc = 0 }

/// It is not `Clone`.
struct Game {
    cast: Cast,
    effects: Effects,
    rule: fn(&mut Cast, u32),
}

impl Rewind for Game {}

impl Sim for Game {
    type Input = u8;
    cast_state!(cast, effects);

    fn step(&mut self, inputs: &[u8], _: &mut Rng) {
        self.cast.globals_mut().ticks += 1;
        (self.rule)(&mut self.cast, (inputs[0] + inputs[1]).into());
        self.effects.raise(self.cast.pool::<Orc>().len());
    }
}

fn game(rule: fn(&mut Cast, u32)) -> Game {
    Game { cast: Cast::new(), effects: Effects::new(), rule }
}

fn spawn_pair(cast: &mut Cast, hp: u32) {
    let would_fit = cast.attempt(|cast| (0..2).all(|_| cast.spawn(Orc { hp }).is_ok()));
    let pair = cast.transact(|cast| cast.spawn(Orc { hp }).and_then(|_| cast.spawn(Orc { hp })));
    assert_eq!(pair.is_ok(), would_fit);
    cast.globals_mut().refused += u32::from(pair.is_err());
}

#[test]
fn attempts_and_transactions_play_alike_in_every_mode() {
    let cast = check_every_mode(|| game(spawn_pair)).cast;
    assert_eq!((cast.pool::<Orc>().len(), cast.globals().refused), (600, TICKS as u32 - 300));

    let (mut clone, mut original) = (cast.clone(), cast);
    spawn_pair(&mut clone, 1);
    spawn_pair(&mut original, 1);
    assert_eq!(clone.checksum(), original.checksum());
}

#[test]
fn a_new_round_can_replace_the_cast_in_every_mode() {
    fn rule(cast: &mut Cast, sum: u32) {
        spawn_pair(cast, sum);
        let Round { ticks, rounds, .. } = *cast.globals();
        // A pool of the game's own, whose type the next round's cast has never met.
        let name = StoreName::game(1 + rounds as u16);
        _ = Pool::<u32>::with_capacity(cast.arena_mut(), name, 4, Policy::EvictOldest);
        cast.arena_mut().lend(Pool::named(name)).unwrap().spawn(sum).unwrap();
        if ticks > 40 && sum == 6 {
            *cast = Cast::new();
            cast.globals_mut().rounds = rounds + 1;
        }
    }
    assert!(check_every_mode(|| game(rule)).cast.globals().rounds > 5);
}

#[test]
fn the_rules_cannot_see_a_runners_checkpoints() {
    fn rule(cast: &mut Cast, sum: u32) {
        cast.spawn(Orc { hp: sum }).ok();
        let seen = cast.can_undo() || cast.checkpoint().is_ok() || cast.undo().is_ok();
        cast.globals_mut().refused += u32::from(!seen);
    }
    assert_eq!(check_every_mode(|| game(rule)).cast.globals().refused, TICKS as u32);
}

#[test]
fn a_history_that_the_rules_keep_within_a_step_disturbs_no_mode() {
    fn rule(cast: &mut Cast, hp: u32) {
        let before = cast.keep_history(History::undo(16 << 10)).unwrap();
        cast.spawn(Orc { hp }).ok();
        cast.checkpoint().unwrap();
        if hp != 3 {
            cast.restore(before).unwrap();
        }
    }
    let cast = check_every_mode(|| game(rule)).cast;
    assert!(cast.pool::<Orc>().len() > 100 && cast.pool::<Orc>().iter().all(|orc| orc.hp == 3));
}

#[derive(Clone, PartialEq)]
struct Muster(u32);

impl CastMutation<Cast> for Muster {
    fn apply(&self, cast: &mut Cast) {
        spawn_pair(cast, self.0);
    }
}

struct Turns(CastEngine<Cast, Muster, (), u8>);

impl Rewind for Turns {}

impl Sim for Turns {
    type Input = u8;
    cast_state!(0.state);

    fn step(&mut self, inputs: &[u8], _: &mut Rng) {
        let muster = |input: u8| Action::of([Muster(input.into())]);
        self.0.dispatch_preview((), muster(9));
        self.0.dispatch((), muster(inputs[0]));
        if inputs[1] > 0 {
            self.0.undo();
        }
    }
}

#[test]
fn a_turn_engine_stacks_under_a_runner() {
    let Turns(engine) = check_every_mode(|| Turns(Engine::on_cast(Cast::new())));
    assert_eq!(engine.state.pool::<Orc>().len(), 2 * engine.undo_depth());
    assert!(engine.undo_depth() > 100);
}

#[test]
fn a_runners_checkpoints_leave_an_engines_undo_alone() {
    let mut runner = Runner::new(Turns(Engine::on_cast(Cast::new())), 0);
    runner.step(&[1, 0]);
    runner.keep_history(2).unwrap();
    for _ in 0..9 {
        runner.step(&[2, 0]);
        runner.checkpoint().unwrap();
    }
    let Turns(engine) = runner.sim_mut();
    (0..9).for_each(|_| engine.undo());
    assert!(engine.state.pool::<Orc>().iter().eq(&[Orc { hp: 1 }; 2]));

    runner.restore(8).unwrap();
    assert_eq!(runner.sim().0.state.pool::<Orc>().len(), 16);
}

static_assertions::assert_impl_all!(Runner<Game>: Send, Sync);
static_assertions::assert_impl_all!(Match<Game>: Send, Sync);
static_assertions::assert_impl_all!(Match<Game, LinkSocket>: Send, Sync);

#[test]
fn rules_that_undo_an_earlier_step_are_refused_with_or_without_checkpoints() {
    let rules: [fn(&mut Cast, u32); 2] = [
        |cast, sum| _ = if sum == 0 { cast.undo() } else { cast.checkpoint().map(drop) },
        |cast, sum| _ = if sum == 0 { cast.undo() } else { Ok(()) },
    ];
    for (rule, is_rewound) in rules.into_iter().flat_map(|rule| [(rule, false), (rule, true)]) {
        let mut runner = Runner::new(game(rule), 0);
        runner.sim_mut().cast.keep_history(History::undo(1 << 20)).unwrap();
        runner.step(&[1, 0]);
        runner.keep_history(1).unwrap();
        runner.step(&[1, 0]);
        if is_rewound {
            runner.restore(1).unwrap();
        }
        // The tick counter makes each step a change, so one undo ends at the step's own start.
        let undo_twice = || {
            runner.step(&[0, 0]);
            runner.sim_mut().rule = |cast, _| (0..2).for_each(|_| _ = cast.undo());
            runner.step(&[0, 0]);
        };
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(undo_twice)).unwrap_err();
        assert!(panic.downcast_ref::<&str>().unwrap().contains("rewind from outside"));
    }
}
