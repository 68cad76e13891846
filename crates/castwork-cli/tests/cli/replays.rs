use crate::Folder;
use castwork::sim::*;

castwork::cast! { moths: Moth [4] { wings: u32 } }

impl Sim for Cast {
    type Input = u16;
    cast_state!();

    fn step(&mut self, _: &[u16], _: &mut Rng) {}

    fn constants(&self) -> Constants {
        Constants::new().with("lamps", &Hasher::new())
    }
}

/// 100 ticks of three players, the last of whom leaves at tick 70.
fn recording(game: &str, sim: impl Sim<Input = u16>) -> Vec<u8> {
    let mut runner = Runner::new(sim, 9);
    let mut recorder =
        Recorder::new(Vec::new(), game, 3, &runner).unwrap().with_keyframes_every(80);
    for tick in 0..100 {
        let absent = (tick == 70).then_some(2).into_iter().collect();
        recorder.step_without(&mut runner, &[0; 3], absent).unwrap();
    }
    recorder.finish().unwrap()
}

fn moths(game: &str) -> Vec<u8> {
    let mut cast = Cast::new();
    cast.spawn(Moth { wings: 4 }).unwrap();
    recording(game, cast)
}

#[test]
fn a_replay_is_described_as_text_as_json_and_by_kind() {
    let folder = Folder::with(&[("a", &moths("moths 2"))]);
    let expected = format!(
        "castwork replay, format 2: moths 2\nticks: 0 to 100\nseed: 9\n\
         players: 3, with 2-byte inputs\n  player 2 leaves at tick 70\n\
         constant lamps: 2d06800538d394c2\n\
         checksum version: {RUNNER_CHECKSUM_VERSION:#x}\nkeyframes: 2\n\
         start state:\n  Moth (game 0): 1 of 4 alive\n"
    );
    assert_eq!(folder.stdout("inspect a"), expected);

    let json: serde_json::Value = serde_json::from_str(&folder.stdout("inspect a --json")).unwrap();
    assert_eq!(json["departures"], serde_json::json!([{ "player": 2, "tick": 70 }]));
    assert_eq!((&json["keyframes"][0], &json["pools"][0]["live"]), (&80.into(), &1.into()));

    assert!(folder.stdout("inspect a --kind Moth").contains("0v1 { wings: 4 }"));
}

#[test]
fn a_cut_is_reported_and_damage_is_an_error() {
    let whole = moths("moths");
    let mut damaged = whole.clone();
    damaged[whole.len() - 50] ^= 1;
    let folder = Folder::with(&[("cut", &whole[..whole.len() - 50]), ("damaged", &damaged)]);
    assert!(folder.stdout("inspect cut").contains("ticks: 0 to 100, where it is cut short\n"));

    let (status, stdout, stderr) = folder.run("inspect damaged");
    assert_eq!((status, &*stdout), (2, ""));
    assert!(stderr.starts_with("castwork: damaged: the replay is damaged at byte "), "{stderr}");
}

#[test]
fn the_games_name_stays_text() {
    let text = Folder::with(&[("a", &moths("\x1b[2J\nseed: 1"))]).stdout("inspect a");
    assert!(text.starts_with("castwork replay, format 2: \\u{1b}[2J\\nseed: 1\n"), "{text}");
}

#[test]
fn a_game_that_is_not_a_cast_has_no_kinds() {
    struct Blank;
    impl Sim for Blank {
        type Input = u16;
        fn step(&mut self, _: &[u16], _: &mut Rng) {}
        fn hash(&self, _: &mut Hasher) {}
    }
    let folder = Folder::with(&[("a", &recording("blank", Blank))]);
    assert!(folder.stdout("inspect a").contains("start state: not a cast"));
    assert_eq!(folder.run("inspect a --kind Moth").0, 2);
}

#[test]
fn the_commands_for_saves_name_a_replay_and_leave_it_whole() {
    let save = Runner::new(Cast::new(), 9).snapshot().unwrap();
    let folder = Folder::with(&[("a", &moths("moths")), ("save", &save)]);
    for command in ["diff save a", "budget save --html a"] {
        let (status, _, stderr) = folder.run(command);
        assert!(status == 2 && stderr.starts_with("castwork: a: this is a replay"), "{stderr}");
    }
    assert!(folder.stdout("inspect a").contains("ticks: 0 to 100\n"));
}
