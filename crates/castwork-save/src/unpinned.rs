//! For castwork's own crates, which embed the state of any cast in a replay or a desync report.
//! Those are not meant to outlive an edit, so they need no pins. It may change in any release.

use crate::{Error, Migration, format, load::load};
use castwork::image::{Store, ValueImage};
use castwork::schema::Shared;
use castwork::{AnyCast, Plain, StoreName};

/// See [`crate::to_bytes_with_runner`].
pub fn to_bytes_with_runner<C: AnyCast, V: Plain>(cast: &C, runner: &V) -> Vec<u8> {
    let mut image = cast.arena().image();
    let (ty, value) = (Shared::Static(V::TYPE), bytemuck::bytes_of(runner));
    image
        .stores
        .insert(0, Store::Value(ValueImage { name: StoreName::RUNNER, ty, value, bytes: 0 }));
    format::write(C::SCHEMA, &image)
}

/// See [`Migration::load_with_runner`].
pub fn load_with_runner<C: AnyCast, V: Plain>(
    migration: &Migration,
    bytes: &[u8],
) -> Result<(C, Option<V>), Error> {
    let (cast, runner) = load(bytes, migration, Some(V::TYPE))?;
    Ok((cast, runner.as_deref().map(bytemuck::pod_read_unaligned)))
}
