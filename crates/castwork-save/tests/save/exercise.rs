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
