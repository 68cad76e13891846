//! Data beside the cast, which replays and matches compare by name.

use crate::modes::{check_every_mode, play_match, record};
use crate::released::orchard;
use castwork::net::{Match, MatchError, Term};
use castwork::rules::Rules;
use castwork::sim::{
    Constants, Hasher, Recorder, Replay, ReplayError, Rng, Runner, Sim, SyncTest, cast_state,
};

castwork::cast! { globals: u32; scouts: Scout [1] {} }
castwork::pin_stores! { Scout = 0 }

const RULES: &str = r#"(effects: [(id: "jab", kind: Move, power: 30)])"#;

#[derive(Clone)]
struct Game {
    cast: Cast,
    speeds: [u32; 4],
    rules: Rules,
    mods: Vec<String>,
}

impl Sim for Game {
    type Input = u8;
    cast_state!(cast);

    fn step(&mut self, inputs: &[u8], _: &mut Rng) {
        *self.cast.globals_mut() += self.speeds[usize::from(inputs[0] % 4)];
    }

    fn constants(&self) -> Constants {
        let own = Constants::new()
            .with("speeds", Hasher::new().plain(&self.speeds))
            .with("rules", Hasher::new().u64(self.rules.checksum()));
        self.mods.iter().fold(own, |constants, name| constants.with(name, &Hasher::new()))
    }
}

fn usual() -> Game {
    let rules = Rules::load(RULES).unwrap();
    Game { cast: Cast::new(), speeds: [0, 1, 2, 3], rules, mods: Vec::new() }
}

#[track_caller]
fn check_refused(edit: fn(&mut Game), name: &str) {
    let mut other = usual();
    edit(&mut other);
    for [recorded, played] in [[usual(), other.clone()], [other.clone(), usual()]] {
        let replay = record(Runner::new(recorded, 7), u64::MAX);
        let errors =
            [replay.verify("game", played.clone()).err(), replay.play("game", played).err()];
        for error in errors.map(|error| error.unwrap().to_string()) {
            assert!(error.contains(&format!("differs in the constant {name:?}")), "{error}");
        }
    }
    let ends = play_match(Match::rollback, [usual(), other].map(|game| Runner::new(game, 7)));
    let refusal = |player| Err(MatchError::OtherConstant { player, name: name.into() });
    assert_eq!(ends, [refusal(1), refusal(0)]);
}

#[test]
fn other_constants_are_refused_at_the_start_by_name() {
    check_refused(|game| game.speeds[3] = 4, "speeds");
    check_refused(|game| game.rules.reload(&RULES.replace("30", "31")).unwrap(), "rules");
    check_refused(|game| game.mods.push("\x1b[2J".into()), "\x1b[2J");
}

#[test]
fn a_constant_is_named_before_the_state_that_follows_from_it_and_after_the_seed() {
    let mut other = Game { speeds: [9; 4], ..usual() };
    *other.cast.globals_mut() = 9;
    let end = |seed| {
        let runners = [Runner::new(usual(), 7), Runner::new(other.clone(), seed)];
        play_match(Match::lockstep, runners)[0].clone().unwrap_err()
    };
    assert!(matches!(end(7), MatchError::OtherConstant { .. }));
    assert!(matches!(end(8), MatchError::Refused(mismatch) if mismatch.term == Term::Seed));
}

#[test]
fn the_most_constants_that_are_allowed_play_in_every_mode() {
    fn with_mods(count: usize) -> Game {
        Game { mods: (0..count).map(|number| format!("mod {number:06}")).collect(), ..usual() }
    }
    check_every_mode(|| with_mods(51));
    assert!(std::panic::catch_unwind(|| with_mods(52).constants()).is_err());
}

#[test]
fn a_replay_from_before_constants_plays_for_a_game_that_declares_some() {
    struct Later(orchard::Cast);
    impl Sim for Later {
        type Input = orchard::Pad;
        cast_state!(0);
        fn step(&mut self, pads: &[orchard::Pad], rng: &mut Rng) {
            self.0.step(pads, rng);
        }
        fn player_left(&mut self, player: usize) {
            self.0.player_left(player);
        }
        fn constants(&self) -> Constants {
            usual().constants()
        }
    }
    let replay = Replay::from_bytes(*include_bytes!("../released/version-1.match.replay")).unwrap();
    assert_eq!(replay.verify(orchard::GAME, Later(orchard::Cast::new())).unwrap().tick, 200);
}

#[test]
fn changing_a_constant_ends_a_recording() {
    let mut runner = Runner::new(usual(), 7);
    let mut recorder = Recorder::new(Vec::new(), "game", 1, &runner).unwrap();
    runner.sim_mut().speeds[1] = 1;
    recorder.step(&mut runner, &[1]).unwrap();
    runner.sim_mut().speeds[1] = 9;
    assert!(matches!(recorder.step(&mut runner, &[1]), Err(ReplayError::Unrecorded(1))));
}

#[test]
fn the_sync_test_names_a_constant_that_differs_each_time() {
    let mut speeds = 0..;
    let start = || Runner::new(Game { speeds: [speeds.next().unwrap(); 4], ..usual() }, 7);
    let error = SyncTest::new(start, 1).err().unwrap().to_string();
    assert!(error.ends_with("the constant \"speeds\""), "{error}");
}
