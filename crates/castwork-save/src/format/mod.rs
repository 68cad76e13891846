//! The bytes of a save, as `docs/save-format.md` specifies them. Nothing here knows about migration.

pub(crate) mod build;
mod cursor;
mod read;
mod runs;
mod types;
mod values;
mod write;

pub use read::SaveFile;
pub(crate) use {values::list_len, write::write};

use crate::{Error, ErrorKind, FORMAT_VERSION};
use castwork_core::StoreName;
use castwork_core::schema::{CastSchema, KindSchema};
use cursor::Cursor;

pub(crate) const MAGIC: [u8; 8] = *b"CASTSAVE";
pub(crate) const HEADER_BYTES: usize = 24;
const CHECK_BYTES: usize = 8;
const MAX_CATALOG_BYTES: usize = 1 << 20;

/// The first byte of a store's entry in the catalog.
mod store_tag {
    pub const VALUE: u8 = 0;
    pub const KIND: u8 = 1;
    pub const OWN_POOL: u8 = 2;
    pub const CARVE: u8 = 3;
    pub const GRID: u8 = 4;
}

/// The sizes at the start of a save.
pub(crate) struct Header {
    version: u32,
    catalog_bytes: usize,
    pub file_bytes: u64,
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() < HEADER_BYTES && bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic)
        {
            return Err(Error::damaged(format_args!("it is cut short at {} bytes", bytes.len())));
        }
        let mut header = Cursor(bytes.strip_prefix(&MAGIC).ok_or(ErrorKind::NotASave)?);
        let version = match header.take()? {
            0 => return Err(Error::damaged("there is no format version 0")),
            known @ ..=FORMAT_VERSION => known,
            newer => return Err(ErrorKind::NewerFormat(newer).into()),
        };
        let catalog_bytes = header.count::<u32>()?;
        if catalog_bytes > MAX_CATALOG_BYTES {
            return Err(Error::damaged("its schema is over the limit of 1 MiB"));
        }
        Ok(Self { version, catalog_bytes, file_bytes: header.take()? })
    }

    fn to_bytes(&self) -> [u8; HEADER_BYTES] {
        let mut bytes = [0; HEADER_BYTES];
        bytes[..8].copy_from_slice(&MAGIC);
        bytes[8..12].copy_from_slice(&self.version.to_le_bytes());
        bytes[12..16].copy_from_slice(&(self.catalog_bytes as u32).to_le_bytes());
        bytes[16..].copy_from_slice(&self.file_bytes.to_le_bytes());
        bytes
    }
}

/// The kind in use that has this number.
pub(crate) fn kind_in(cast: &CastSchema, name: StoreName) -> Option<&'static KindSchema> {
    let index = cast.kinds.binary_search_by_key(&name, KindSchema::store_name).ok()?;
    Some(&cast.kinds[index])
}

/// Refuses a file that breaks a rule.
#[inline]
fn ensure(holds: bool, problem: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::damaged(problem)) }
}
