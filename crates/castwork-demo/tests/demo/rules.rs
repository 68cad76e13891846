use castwork::glam::{Vec2, vec2};
use castwork::sim::{Players, Runner, SyncTest};
use castwork::{GAME_BASE, StoreName};
use castwork_demo::{
    Body, Fuse, Game, Gem, Input, Kind, Phase, Progress, SHIP_HP, Scene, Scored, Ship, Spinner,
    Stick, bot, tireless_bot,
};

fn start(scene: Scene, players: usize) -> Runner<Game> {
    Runner::new(Game::new(scene, players), 1)
}

fn bots(runner: &Runner<Game>) -> [Input; 2] {
    [0, 1].map(|player| bot(&runner.sim().cast, player))
}

fn play_to_the_end(runner: &mut Runner<Game>, inputs: fn(&Runner<Game>) -> [Input; 2]) -> Phase {
    while runner.sim().cast.globals().phase == Phase::Playing && runner.tick() < 20_000 {
        runner.step(&inputs(runner));
    }
    runner.sim().cast.globals().phase.get()
}

/// A game in the quiet before its first wave, with the ship at the origin and open to harm.
fn quiet() -> Runner<Game> {
    let mut runner = start(Scene::Waves, 1);
    runner.sim_mut().cast.each::<Ship>(|ship, _| (ship.body.at, ship.shield) = (Vec2::ZERO, 0));
    runner
}

#[test]
fn the_store_names_do_not_move() {
    let names = [
        "Spark", "Gem", "Spinner", "Bobber", "Chaser", "Boid", "Turret", "Queen", "Bullet", "Shot",
        "Ship",
    ];
    let pinned = names.into_iter().zip((GAME_BASE..).map(StoreName::from_u16));
    let declared = Kind::ALL.map(|kind| (kind.name(), Some(kind.store_name())));
    assert_eq!(declared.to_vec(), pinned.collect::<Vec<_>>());
}

#[test]
fn the_bot_meets_every_kind_and_wins_with_no_pool_too_small() {
    let mut runner = start(Scene::Waves, 1);
    assert_eq!(play_to_the_end(&mut runner, bots), Phase::Won);
    for stats in runner.sim().cast.stats() {
        assert!(stats.peak > 0 && stats.rejected == 0, "{stats:?}");
    }
}

#[test]
fn a_ship_that_never_fires_loses_and_can_start_again() {
    let mut runner = start(Scene::Waves, 1);
    runner.sim_mut().cast.globals_mut().score = 7;
    assert_eq!(play_to_the_end(&mut runner, |_| Default::default()), Phase::Lost);

    runner.step(&[Input { restart: true.into(), ..Input::default() }]);
    let cast = &runner.sim().cast;
    let Progress { score, best, wave, phase, .. } = *cast.globals();
    assert_eq!((score, best, wave, phase.get()), (0, 7, 0, Phase::Playing));
    assert!(cast.bodies().map(|(kind, _, body)| (kind, body.hp)).eq([(Kind::Ship, SHIP_HP)]));
}

#[test]
fn a_shot_finds_the_enemy_in_its_quarter_and_scores() {
    let mut runner = quiet();
    let cast = &mut runner.sim_mut().cast;
    let [ahead, behind] = [vec2(30.0, 20.0), vec2(-20.0, 0.0)]
        .map(|at| cast.spawn_with(Spinner { rate: 0.0 }, Body::new(at, 3.0, 1)).unwrap());

    let mut scored = Vec::new();
    for _ in 0..30 {
        runner.step(&[Input { aim: Stick { x: 1, y: 0 }, ..Input::default() }]);
        scored.extend(runner.effects().of::<Scored>());
    }
    let cast = &runner.sim().cast;
    assert_eq!((cast.contains(ahead), cast.contains(behind)), (false, true));
    assert_eq!((cast.globals().score, cast.pool::<Gem>().len()), (50, 1));
    assert_eq!(scored, [Scored { at: vec2(30.0, 20.0), points: 50 }]);
}

#[test]
fn a_ship_loses_one_heart_however_much_hits_it_at_once() {
    let mut runner = quiet();
    for _ in 0..3 {
        runner
            .sim_mut()
            .cast
            .spawn_with(Spinner { rate: 0.0 }, Body::new(Vec2::X, 3.0, 9))
            .unwrap();
    }
    (0..10).for_each(|_| runner.step(&[]));
    assert_eq!(runner.sim().cast.ship(0).unwrap().1.hp, SHIP_HP - 1);
}

#[test]
fn a_player_who_leaves_gets_no_new_ship() {
    let mut runner = start(Scene::Crowd, 2);
    runner.step_without(&bots(&runner), Players::NONE.with(0));
    runner.step(&bots(&runner));
    assert_eq!([0, 1].map(|player| runner.sim().cast.ship(player).is_some()), [false, true]);
}

#[test]
fn a_save_of_the_first_release_plays_on() {
    let mut runner = start(Scene::Waves, 2);
    runner.load_bytes(include_bytes!("version-1.save")).unwrap();
    let mut fuses = runner.sim().cast.parts::<Fuse>().map(|(_, fuse, _)| fuse.0).peekable();
    assert!(fuses.peek().is_some() && fuses.all(|ticks| (1..=420).contains(&ticks)));
    drop(fuses);
    assert_eq!((runner.tick(), play_to_the_end(&mut runner, bots)), (2000, Phase::Won));
}

#[test]
fn both_scenes_pass_the_sync_test() {
    for (scene, ticks) in [(Scene::Waves, 9000), (Scene::Crowd, 30)] {
        let mut test = SyncTest::new(start(scene, 2), 2).unwrap();
        for _ in 0..ticks {
            let inputs = [0, 1].map(|player| tireless_bot(&test.runner().sim().cast, player));
            test.step(&inputs).unwrap();
        }
    }
}
