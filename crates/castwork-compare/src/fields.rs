//! A grid beside copying a map, and a part beside the body.

use crate::harness::{Bench, Contender};
use castwork::{Actor, Handle, History, Plain};
use std::hint::black_box;
use twox_hash::XxHash3_64;

const SIDE: usize = 1024;

castwork::pod! {
    pub struct Vitals { pub hp: u32, pub armour: u32 }
    pub struct Body { pub hp: u32, pub armour: u32 }
}
castwork::cast! {
    body: Body;
    grid: u32 [SIDE, SIDE];
    orcs: Orc [40_000] { vitals: Vitals }
    carts: Cart [40_000] { load: [u32; 3], vitals: Vitals }
    towers: Tower [40_000] { range: f32, vitals: Vitals }
}

/// One tile changes, and then there is a checkpoint and a checksum.
fn grid() -> Vec<Contender<'static>> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (map, mut cast) = (Vec::from_iter((0..SIDE * SIDE).map(|_| rng.u32(..))), Cast::new());
    (0..SIDE).for_each(|y| {
        cast.grid_mut().row_mut(y).unwrap().copy_from_slice(&map[y * SIDE..][..SIDE])
    });
    cast.keep_history(History::rollback(8)).unwrap();
    let total = |cells: &[u32]| cells.iter().map(|&cell| u64::from(cell)).sum::<u64>();
    vec![
        Contender::new(
            "castwork",
            (cast, rng.clone()),
            |(cast, rng)| {
                *cast.grid_mut().get_mut(rng.usize(..SIDE), rng.usize(..SIDE)).unwrap() ^= 1;
                black_box((cast.checkpoint().unwrap(), cast.checksum()));
            },
            move |(cast, _)| cast.grid().rect(0..SIDE, 0..SIDE).unwrap().map(total).sum(),
        ),
        Contender::new(
            "copy and hash",
            (map.clone(), map, rng),
            |(map, copy, rng)| {
                map[rng.usize(..SIDE) + SIDE * rng.usize(..SIDE)] ^= 1;
                copy.copy_from_slice(map);
                black_box(XxHash3_64::oneshot(bytemuck::cast_slice(map)));
            },
            move |(map, ..)| total(map),
        ),
    ]
}

type Scene = (Cast, Vec<Handle<Actor>>);
type Work = fn(&mut Scene);

fn scene(size: usize) -> Scene {
    let mut cast = Cast::new();
    let spawn = |index| match index % 3 {
        0 => Handle::from(cast.spawn(Orc::initial()).unwrap()),
        1 => cast.spawn(Cart::initial()).unwrap().into(),
        _ => cast.spawn(Tower::initial()).unwrap().into(),
    };
    let mut handles: Vec<_> = (0..size).map(spawn).collect();
    fastrand::Rng::with_seed(2).shuffle(&mut handles);
    (cast, handles)
}

pub fn run(bench: &Bench) {
    bench.compare("grid", SIDE * SIDE, grid);

    let cases: [(_, [Work; 2]); 4] = [
        (
            "part/get",
            [
                |(cast, all)| {
                    _ = black_box(
                        all.iter()
                            .filter_map(|&it| cast.part::<Vitals>(it))
                            .map(|it| it.hp)
                            .sum::<u32>(),
                    )
                },
                |(cast, all)| {
                    _ = black_box(
                        all.iter().filter_map(|&it| cast.body(it)).map(|it| it.hp).sum::<u32>(),
                    )
                },
            ],
        ),
        (
            "part/change",
            [
                |(cast, all)| {
                    all.iter().for_each(|&it| cast.part_mut::<Vitals>(it).unwrap().hp ^= 1)
                },
                |(cast, all)| all.iter().for_each(|&it| cast.body_mut(it).unwrap().hp ^= 1),
            ],
        ),
        (
            "part/view-get",
            [
                |(cast, all)| {
                    let view = cast.view();
                    black_box(
                        all.iter()
                            .filter_map(|&it| view.part::<Vitals>(it))
                            .map(|it| it.hp)
                            .sum::<u32>(),
                    );
                },
                |(cast, all)| {
                    let view = cast.view();
                    black_box(
                        all.iter().filter_map(|&it| view.body(it)).map(|it| it.hp).sum::<u32>(),
                    );
                },
            ],
        ),
        (
            "part/view-change",
            [
                |(cast, all)| {
                    let mut view = cast.view();
                    all.iter().for_each(|&it| view.part_mut::<Vitals>(it).unwrap().hp ^= 1);
                },
                |(cast, all)| {
                    let mut view = cast.view();
                    all.iter().for_each(|&it| view.body_mut(it).unwrap().hp ^= 1);
                },
            ],
        ),
    ];
    for (case, [part, body]) in cases {
        for size in [1000, 100_000] {
            let side = |name, run| Contender::new(name, scene(size), run, |_| 0);
            bench.compare_per(case, size, size, || {
                vec![side("castwork", part), side("our body", body)]
            });
        }
    }
}
