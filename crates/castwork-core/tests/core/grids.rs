//! A cast's grid, and the other ways to write that reach across kinds, against clones.

use castwork::{Actor, Handle, History, Plain};

castwork::pod! {
    pub struct Tile { pub height: f32, pub cost: u32 = 1, pub owner: u32 }
    pub struct Vitals { pub hp: [u32; 25] }
    pub struct Score { pub points: u8 }
}
castwork::cast! {
    grid: Tile [150, 40];
    globals: Score;
    body: u64;
    orcs: Orc [300] { mood: u32, vitals: Vitals }
    ships: Ship [300] { vitals: Vitals, hold: [u32; 20] }
}

#[test]
fn outside_it_there_is_nothing() {
    let mut cast = Cast::new();
    let mut grid = cast.grid_mut();
    assert_eq!((grid.width(), grid.height(), grid.get(149, 39)), (150, 40, Some(&Tile::default())));
    assert!(
        [(-1, 0), (150, 0), (0, 40), (i64::MAX, 1)]
            .iter()
            .all(|&(x, y)| grid.get_mut(x, y).is_none())
    );
    assert!(grid.row(40).is_none() && grid.row_mut(usize::MAX).is_none());
    assert!(grid.rect(-1..3, 0..1).is_none() && grid.rect_mut(0..151, 0..1).is_none());
    assert!(grid.rect(148..150, 37..40).unwrap().map(<[_]>::len).eq([2; 3]));
}

#[test]
fn tools_name_the_cell() {
    let (before, mut after) = (Cast::new(), Cast::new());
    after.view().grid.row_mut(3).unwrap()[5].height = f32::NAN;
    assert_eq!(before.diff(&after).to_string(), "grid (5, 3).height: 0.0 -> NaN (0x7fc00000)\n");
    assert_eq!(after.nans()[0].to_string(), "grid (5, 3).height is NaN (0x7fc00000)");
    let budget = after.budget();
    assert!(budget.rows().any(|row| row.label == "Tile [150, 40]" && row.bytes == 72_000));
    assert_eq!(budget.rows().map(|row| row.bytes).sum::<usize>(), Cast::BYTES);
}

#[test]
fn every_write_is_seen_by_the_checksum_and_the_history() {
    let (mut cast, mut rng) = (Cast::new(), fastrand::Rng::with_seed(3));
    let mut actors: Vec<Handle<Actor>> = Vec::new();
    for _ in 0..300 {
        actors.extend([
            Handle::from(cast.spawn(Orc::initial()).unwrap()),
            cast.spawn(Ship::initial()).unwrap().into(),
        ]);
    }
    cast.keep_history(History::rollback(1)).unwrap();
    for _ in 0..4000 {
        let (checkpoint, clone) = (cast.checkpoint().unwrap(), cast.clone());
        let (x, y, n, actor) =
            (rng.i32(0..150), rng.i32(0..40), rng.u32(..), actors[rng.usize(..600)]);
        let tile = Tile { height: n as f32, cost: n, owner: n };
        match rng.u8(..9) {
            0 => *cast.grid_mut().get_mut(x, y).unwrap() = tile,
            1 => cast.view().grid.row_mut(y).unwrap().fill(tile),
            2 => cast
                .view()
                .grid
                .rect_mut(x / 2..x, y / 2..y)
                .unwrap()
                .for_each(|row| row.fill(tile)),
            3 => cast.part_mut::<Vitals>(actor).into_iter().for_each(|it| it.hp = [n; 25]),
            4 => cast.view().part_mut::<Vitals>(actor).into_iter().for_each(|it| it.hp = [n; 25]),
            5 => cast
                .view()
                .parts_mut::<Vitals>()
                .for_each(|(_, it, body)| (it.hp, *body) = ([n; 25], n.into())),
            6 => cast.view().bodies_mut().for_each(|(.., body)| *body = n.into()),
            7 => cast.view().retain_parts(|handle, it: &mut Vitals| {
                it.hp[24] = n;
                handle != actor
            }),
            _ => _ = cast.despawn(actor),
        }
        assert_eq!(cast.checksum(), cast.arena().checksum_from_scratch());
        if rng.bool() {
            cast.restore(checkpoint).unwrap();
            assert_eq!(cast.arena().checksum_from_scratch(), clone.checksum());
        }
    }
}
