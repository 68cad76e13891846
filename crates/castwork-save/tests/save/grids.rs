//! A grid through saves and migrations.

use crate::exercise::{reseal, rich};
use crate::{refusal, upgraded};
use castwork::save::{Migration, from_bytes, to_bytes};

macro_rules! game {
    ($name:ident [$($declarations:tt)*] $tile:tt $($grid:tt)*) => {
        version!($name {
            pod! { pub struct Tile $tile }
            cast! { migration: || Migration::new() $($declarations)*; $($grid)* ants: Ant [1] {} }
            pin_stores! { Ant = 0 }
        });
    };
}
game!(v1 [] { pub kind: u8 = 1, pub wet: Bool } grid: Tile [100, 70];);

fn painted(seed: u64) -> v1::Cast {
    let (mut cast, mut rng) = (v1::Cast::new(), fastrand::Rng::with_seed(seed));
    for _ in 0..seed % 8 {
        let (x, y, kind, is_noisy) = (rng.i32(0..=100), rng.i32(0..=70), rng.u8(..3), rng.bool());
        let mut grid = cast.grid_mut();
        let cells = grid.rect_mut(rng.i32(0..=x)..x, y / 2..y).unwrap().flatten();
        cells.for_each(|tile| tile.kind = if is_noisy { rng.u8(..) } else { kind });
    }
    cast
}

#[test]
fn regions_of_one_value_cost_nothing() {
    game!(vast [] { pub kind: u8 = 1 } grid: Tile [1024, 1024];);
    let mut cast = vast::Cast::new();
    cast.grid_mut().get_mut(700, 700).unwrap().kind = 2;
    let save = to_bytes(&cast);
    assert!(save.len() < 300, "{}", save.len());
    assert_eq!(from_bytes::<vast::Cast>(&save).unwrap().checksum(), cast.checksum());
}

#[test]
fn each_cell_keeps_its_place_through_a_resize_and_a_migration() {
    game!(v2 [.rename::<Tile>("kind", "soil").drop::<Tile>("wet").drop_overflow(StoreName::GRID)]
        { pub soil: u16 = 9, pub fog: u16 = 5 } grid: Tile [77, 90];);
    for old in (0..40).map(painted) {
        assert_eq!(from_bytes::<v1::Cast>(&to_bytes(&old)).unwrap().checksum(), old.checksum());
        let new: v2::Cast = upgraded(&old, &Migration::new());
        for (x, y) in (0..77).flat_map(|x| (0..90).map(move |y| (x, y))) {
            let soil = old.grid().get(x, y).map_or(9, |tile| tile.kind.into());
            assert_eq!(new.grid().get(x, y), Some(&v2::Tile { soil, fog: 5 }));
        }
    }
}

#[test]
fn a_grid_loses_no_cell_unasked() {
    game!(narrow [] { pub kind: u8, pub wet: Bool } grid: Tile [99, 700];);
    game!(none [] {});
    game!(dropped [.drop_store(StoreName::GRID)] {});
    let (old, nothing) = (painted(5), Migration::new());
    assert!(
        refusal::<narrow::Cast>(&old, &nothing)[0]
            .contains("`.drop_overflow(StoreName::GRID)` to lose")
    );
    assert!(
        refusal::<none::Cast>(&old, &nothing)[0].contains("`.drop_store(StoreName::GRID)` to lose")
    );
    game!(once [.drop_overflow(StoreName::GRID)] { pub kind: u8, pub wet: Bool } grid: Tile [8, 8];);
    game!(twice [.drop_overflow(StoreName::GRID)] { pub kind: u8, pub wet: Bool } grid: Tile [4, 8];);
    refusal::<twice::Cast>(&upgraded::<once::Cast>(&old, &nothing), &nothing);
    upgraded::<dropped::Cast>(&old, &nothing);
    assert_eq!(
        upgraded::<v1::Cast>(&none::Cast::new(), &nothing).checksum(),
        v1::Cast::new().checksum()
    );
}

#[test]
fn a_forged_save_with_a_grid_and_rich_fields_is_refused_or_sound() {
    for save in rich::saves() {
        assert!(rich::exercise(&save));
        let forge =
            |(at, byte): (usize, u8)| reseal([&save[..at], &[byte], &save[at + 1..]].concat());
        let edits =
            (24..save.len() - 8).flat_map(|at| [0, 1, b'a', b'A', 0xff].map(|byte| (at, byte)));
        assert!(edits.map(forge).filter(|forged| rich::exercise(forged)).count() > 100);
    }
}
