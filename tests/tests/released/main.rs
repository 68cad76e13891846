//! Files that released versions wrote. They must open for ever, and are never written again.

mod games;

use castwork::rules::{Battle, Outcome, Side, StockBindings};
use castwork::sim::{Players, Replay, Runner};
use games::{harbour, orchard};

/// The orchard's checksums at ticks 100 and 200, as version 0.1.0 computed them.
const AT_100: u64 = 0x6b48_ece9_0846_b36e;
const AT_200: u64 = 0x7fca_76e3_c16f_e844;

#[test]
fn a_saved_battle_plays_to_the_same_end() {
    let (rules, _) = harbour::rules();
    let cast: harbour::Cast =
        castwork::save::from_bytes(include_bytes!("version-1.battle.save")).unwrap();

    let pets = cast.pool::<harbour::Pet>().iter().map(|pet| {
        let moves = pet.battler.moves.iter().map(|&id| rules.effect(id).unwrap().name());
        format!("{} HP: {}", pet.battler.hp, Vec::from_iter(moves).join(" "))
    });
    assert_eq!(Vec::from_iter(pets), ["50 HP: pinch", "120 HP: sting ink dart"]);

    let mut state = cast.pool::<harbour::Bout>().iter().next().unwrap().state;
    assert_eq!(state.turns(), 3);
    let outcome = Battle::new(&rules, &StockBindings, &mut state).unwrap().finish();
    let hp = Side::BOTH.map(|side| Vec::from_iter(state.team(side).iter().map(|it| it.hp)));
    assert_eq!((outcome, hp), (Outcome::Won(Side::Player), [vec![0, 120], vec![0, 0]]));
}

#[test]
fn the_rules_and_teams_files_play_the_saved_battle() {
    let (rules, teams) = harbour::rules();
    let mut state = teams.battle(5);
    let outcome = Battle::new(&rules, &StockBindings, &mut state).unwrap().finish();
    assert_eq!((outcome, state.team(Side::Player)[1].hp), (Outcome::Won(Side::Player), 120));
}

#[test]
fn a_runners_save_carries_on_without_the_player_who_left() {
    let mut runner = Runner::new(orchard::Cast::new(), 0);
    runner.load_bytes(include_bytes!("version-1.runner.save")).unwrap();
    assert_eq!((runner.tick(), runner.seed(), runner.checksum()), (100, 11, AT_100));
    assert_eq!((runner.departed(), runner.sim().globals().picked), (Players::NONE.with(1), 77));
    orchard::play_to(&mut runner, 200);
    assert_eq!(runner.checksum(), AT_200);
}

#[track_caller]
fn check_replay(bytes: &[u8], keyframes: &[u64]) {
    let replay = Replay::from_bytes(bytes).unwrap();
    assert_eq!(Vec::from_iter(replay.keyframes()), keyframes);
    assert_eq!(replay.departures(), [(1, 70)]);
    assert_eq!(replay.verify(orchard::GAME, orchard::Cast::new()).unwrap().checksum, AT_200);

    let mut playback = replay.play(orchard::GAME, orchard::Cast::new()).unwrap();
    for tick in [200, 100, 0, 130] {
        let mut played = orchard::start();
        orchard::play_to(&mut played, tick);
        playback.seek(tick).unwrap();
        assert_eq!(playback.runner().checksum(), played.checksum(), "at {tick}");
    }
}

#[test]
fn a_replay_with_keyframes_verifies_and_seeks() {
    check_replay(include_bytes!("version-1.keyframes.replay"), &[60, 120, 180]);
}

#[test]
fn a_matchs_recording_verifies_and_seeks() {
    check_replay(include_bytes!("version-1.match.replay"), &[]);
}
