//! For `castwork-sim`, which saves one more value beside a cast, and leaves out the pins where a
//! save is not meant to outlive an edit. It may change in any release.

use crate::{Error, Migration, format};
use castwork_core::image::{Store, ValueImage};
use castwork_core::schema::Shared;
use castwork_core::{AnyCast, Plain, StoreName};

/// Like [`crate::to_bytes`], with one more value.
pub fn to_bytes<C: AnyCast, V: Plain>(cast: &C, extra: &V) -> Vec<u8> {
    let mut image = cast.arena().image();
    let (name, ty, value) = (StoreName::RUNNER, Shared::Static(V::TYPE), bytemuck::bytes_of(extra));
    image.stores.insert(0, Store::Value(ValueImage { name, ty, value, bytes: 0 }));
    format::write(C::SCHEMA, &image)
}

/// Loads the cast and, if the save has one, the value given to [`to_bytes`].
pub fn load<C: AnyCast, V: Plain>(
    migration: &Migration,
    bytes: &[u8],
) -> Result<(C, Option<V>), Error> {
    let (cast, extra) = crate::load::load(bytes, migration, Some(V::TYPE))?;
    Ok((cast, extra.as_deref().map(bytemuck::pod_read_unaligned)))
}
