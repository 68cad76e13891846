//! What the mutation tests and the fuzz target do with a forged file.

use crate::game::{self, Cast};
use castwork::StoreName;
use castwork::save::{Migration, SaveFile, from_bytes, to_bytes};

/// Corrects a file's length and integrity check, so that it reaches the checks behind them.
pub fn reseal(mut bytes: Vec<u8>) -> Vec<u8> {
    let len = bytes.len();
    bytes[16..24].copy_from_slice(&(len as u64).to_le_bytes());
    let check = twox_hash::XxHash3_64::oneshot(&bytes[..len - 8]);
    bytes[len - 8..].copy_from_slice(&check.to_le_bytes());
    bytes
}

/// A second game, with what format 2 added and a migration that moves values.
pub mod rich {
    use castwork::{Handle, StoreName, Stored, Text, save::Migration};

    castwork::pod! {
        pub enum Ai { Idle, Chase(Handle<Orc>), Flee { until: Stored<Option<u8>> } }
        pub struct Purse { pub gold: u8 = 1 }
    }
    castwork::cast! {
        body: Purse;
        globals: Purse;
        grid: Stored<Ai> [40, 2];
        migration: migration;
        orcs: Orc [2] { name: Text<4>, ai: Stored<Ai>, purse: Purse }
    }
    castwork::pin_stores! { Orc = 0 }

    fn migration() -> Migration {
        Migration::new()
            .rename::<Orc>("aame", "globals.gold")
            .rename::<Orc>("body.aold", "purse.gold")
            .convert::<Purse, u8, u8>("gold", |gold| gold / 2)
            .rename::<Stored<Ai>>("Adle", "Idle")
            .drop_overflow(StoreName::GRID)
    }

    /// As it is, and as if from before the migration.
    pub fn saves() -> [Vec<u8>; 2] {
        let mut cast = Cast::new();
        let (name, ai) = (Text::new("é").unwrap(), Ai::Flee { until: Some(3).into() }.into());
        let orc = cast.spawn(Orc { name, ai, purse: Purse::default() }).unwrap();
        cast.grid_mut().get_mut(1, 1).unwrap().set(Ai::Chase(orc));
        let save = castwork::save::to_bytes(&cast);
        let mut older = [&save[..24], &[0; 4], &save[28 + 5 * 8..]].concat();
        let catalog = u32::from_le_bytes(*save[12..].first_chunk().unwrap()) - 5 * 8;
        older[12..16].copy_from_slice(&catalog.to_le_bytes());
        [save, super::reseal(older)]
    }

    /// Tells whether it loaded.
    pub fn exercise(bytes: &[u8]) -> bool {
        let Ok(cast) = castwork::save::from_bytes::<Cast>(bytes) else { return false };
        let again: Cast = castwork::save::from_bytes(&castwork::save::to_bytes(&cast)).unwrap();
        assert_eq!(again.checksum(), cast.arena().checksum_from_scratch());
        true
    }
}

/// Uses a file as the tools and a game do, and panics if it is accepted but unsound. Tells whether
/// it loaded.
pub fn exercise(bytes: &[u8], original: &SaveFile<'_>) -> bool {
    let migration = Migration::new()
        .drop_store(StoreName::RUNNER)
        .pool(game::LOOT)
        .rename::<game::Item>("aount", "count")
        .drop::<game::Item>("bount")
        .convert::<game::Spark, i16, i8>("ticks", |ticks| ticks as i8);
    let loaded = migration.load::<Cast>(bytes);
    let Ok(SaveFile { image, .. }) = SaveFile::parse(bytes) else {
        assert!(loaded.is_err());
        return false;
    };
    assert!(image.diff(&image).is_empty());
    assert_eq!(image.diff(&original.image).is_empty(), original.image.diff(&image).is_empty());
    let budget = image.budget();
    let in_stores: usize = budget.rows().map(|row| row.bytes).sum();
    assert_eq!(in_stores + budget.overhead, budget.bytes, "{budget}");

    let Ok(mut cast) = loaded else { return false };
    (0..3).for_each(|_| _ = cast.spawn(game::Spark { ticks: 1 }));
    _ = cast.arena_mut().reset(game::ROOM);
    let again: Cast = from_bytes(&to_bytes(&cast)).unwrap();
    assert_eq!(again.checksum(), cast.arena().checksum_from_scratch());
    true
}
