//! For castwork's own crates, which save a runner's value beside a cast. A replay or a desync
//! report is not meant to outlive an edit, so pins are the caller's to demand. It may change in any
//! release.

use crate::{Error, Migration, format, load::load};
use castwork_core::image::{Store, ValueImage};
use castwork_core::schema::Shared;
use castwork_core::{AnyCast, Plain, StoreName};

/// Like [`crate::to_bytes`], with one more value, such as the tick.
pub fn to_bytes_with_runner<C: AnyCast, V: Plain>(cast: &C, runner: &V) -> Vec<u8> {
    let mut image = cast.arena().image();
    let (ty, value) = (Shared::Static(V::TYPE), bytemuck::bytes_of(runner));
    image
        .stores
        .insert(0, Store::Value(ValueImage { name: StoreName::RUNNER, ty, value, bytes: 0 }));
    format::write(C::SCHEMA, &image)
}

/// Loads the cast and, if the save has one, the value given to [`to_bytes_with_runner`].
pub fn load_with_runner<C: AnyCast, V: Plain>(
    migration: &Migration,
    bytes: &[u8],
) -> Result<(C, Option<V>), Error> {
    let (cast, runner) = load(bytes, migration, Some(V::TYPE))?;
    Ok((cast, runner.as_deref().map(bytemuck::pod_read_unaligned)))
}
