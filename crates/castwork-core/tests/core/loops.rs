//! The six loops that the view is designed for, written as a game would write them.

use castwork::{Actor, Handle, cast, pod};

pod! {
    #[derive(Default)]
    pub struct Body { x: f32, angle: f32 }
    pub struct Score { walls_broken: u32 }
}

cast! {
    body: Body;
    globals: Score;
    spinners: Spinner [4] { rate: f32 }
    chasers: Chaser [4] { target: Handle<Actor>, speed: f32 }
    turrets: Turret [4] { target: Handle<Wall> }
    bullets: Bullet [4] { target: Handle<Wall>, damage: i32 }
    walls: Wall [4] { hp: i32 }
    boids: Boid [4] { neighbours: u32 }
}

fn at(x: f32) -> Body {
    Body { x, ..Body::default() }
}

#[test]
fn every_spinner_turns_its_own_body() {
    let mut cast = Cast::new();
    let spinner = cast.spawn(Spinner { rate: 0.5 }).unwrap();
    for (spinner, body) in cast.view().spinners.bodies_mut() {
        body.angle += spinner.rate;
    }
    assert_eq!(cast.body(spinner).unwrap().angle, 0.5);
}

#[test]
fn every_chaser_reads_a_target_of_any_kind_and_moves_itself() {
    let mut cast = Cast::new();
    let wall = cast.spawn_with(Wall { hp: 1 }, at(8.0)).unwrap();
    let first = cast.spawn(Chaser { target: wall.into(), speed: 0.5 }).unwrap();
    let second = cast.spawn(Chaser { target: first.into(), speed: 0.5 }).unwrap();
    let idle = cast.spawn(Chaser { target: Handle::NONE, speed: 0.5 }).unwrap();

    cast.each::<Chaser>(|me, rest| {
        if let Some(target) = rest.body(me.target) {
            me.body.x += (target.x - me.body.x) * me.speed;
        }
    });
    assert_eq!([first, second, idle].map(|chaser| cast.body(chaser).unwrap().x), [4.0, 2.0, 0.0]);
}

#[test]
fn every_turret_spawns_bullets() {
    let mut cast = Cast::new();
    cast.spawn_with(Turret { target: Handle::NONE }, at(3.0)).unwrap();
    let mut view = cast.view();
    for (turret, body) in view.turrets.actors() {
        view.bullets.spawn_with(Bullet { target: turret.target, damage: 1 }, *body).unwrap();
    }
    assert_eq!(view.bullets.actors().map(|(_, body)| body.x).collect::<Vec<_>>(), [3.0]);
}

#[test]
fn every_bullet_damages_another_kind_and_may_despawn_it_and_itself() {
    let mut cast = Cast::new();
    let [weak, strong] = [1, 9].map(|hp| cast.spawn(Wall { hp }).unwrap());
    let bullets =
        [weak, weak, strong].map(|target| cast.spawn(Bullet { target, damage: 2 }).unwrap());

    cast.each::<Bullet>(|me, rest| {
        if let Some(wall) = rest.get_mut(me.target) {
            wall.hp -= me.damage;
            if wall.hp <= 0 {
                rest.despawn(me.target);
                rest.globals.walls_broken += 1;
            }
            me.despawn();
        }
    });
    assert_eq!((cast.get(weak), cast.get(strong)), (None, Some(&Wall { hp: 7 })));
    assert_eq!(bullets.map(|bullet| cast.contains(bullet)), [false, true, false]);
    assert_eq!(cast.globals().walls_broken, 1);
}

#[test]
fn every_boid_changes_itself_while_scanning_the_rest_of_its_pool() {
    let mut cast = Cast::new();
    for x in [0.0, 1.0, 2.0, 9.0] {
        cast.spawn_with(Boid { neighbours: 0 }, at(x)).unwrap();
    }
    cast.view().boids.each(|me, others| {
        for (_, other) in others.actors() {
            me.neighbours += u32::from((other.x - me.body.x).abs() < 1.5);
        }
    });
    let counts: Vec<_> = cast.pool::<Boid>().iter().map(|boid| boid.neighbours).collect();
    assert_eq!(counts, [1, 2, 1, 0]);
}

#[test]
fn a_renderer_walks_every_body_with_its_kind() {
    let mut cast = Cast::new();
    let wall = cast.spawn_with(Wall { hp: 1 }, at(1.0)).unwrap();
    let spinner = cast.spawn_with(Spinner { rate: 0.0 }, at(2.0)).unwrap();

    let expected = [(Kind::Spinner, spinner.into(), at(2.0)), (Kind::Wall, wall.into(), at(1.0))];
    assert!(cast.bodies().map(|(kind, handle, body)| (kind, handle, *body)).eq(expected));
    assert!(cast.view().bodies().map(|(kind, handle, body)| (kind, handle, *body)).eq(expected));
}

#[test]
fn pools_of_one_view_go_to_different_threads_and_their_writes_are_marked() {
    let mut cast = Cast::new();
    let spinner = cast.spawn(Spinner { rate: 1.0 }).unwrap();
    let start = cast.keep_history(castwork::History::rollback(1)).unwrap();
    let checksum = cast.checksum();

    let View { mut spinners, mut walls, .. } = cast.view();
    std::thread::scope(|scope| {
        scope
            .spawn(|| spinners.bodies_mut().for_each(|(spinner, body)| body.angle += spinner.rate));
        scope.spawn(|| walls.spawn(Wall { hp: 1 }).unwrap());
    });
    assert_eq!((cast.body(spinner).unwrap().angle, cast.pool::<Wall>().len()), (1.0, 1));
    assert_eq!(cast.checksum(), cast.arena().checksum_from_scratch());

    cast.restore(start).unwrap();
    assert_eq!(cast.arena().checksum_from_scratch(), checksum);
}

/// With any cast but a leaked one the swap does not compile, as a sabotage checks.
#[test]
fn swapping_the_pool_inside_each_panics_and_corrupts_neither_cast() {
    castwork::cast! { orcs: Orc [8] { hp: u32 } }
    let mut cast = Cast::new();
    cast.spawn(Orc { hp: 1 }).unwrap();
    let before = cast.checksum();
    let swapped = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        cast.each::<Orc>(|me, rest| {
            me.hp = 77;
            rest.orcs = Box::leak(Box::new(Cast::new())).view().orcs;
        });
    }));
    assert!(swapped.unwrap_err().downcast_ref::<&str>().unwrap().contains("lost its pool"));
    assert_eq!(cast.arena().checksum_from_scratch(), before);
}
