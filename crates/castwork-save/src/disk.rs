//! Reading and replacing files.

use crate::Error;
use crate::format::{HEADER_BYTES, Header};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Replaces a file's contents all at once, and returns when they are on the disk. After a crash or
/// an error, the file holds either all its old contents or all the new.
///
/// It follows a symbolic link and keeps the file's permissions. The folder must exist.
pub fn write_atomic(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    replace(path.as_ref(), bytes).map_err(|error| Error::from(error).in_file(path))
}

#[cfg(not(target_family = "wasm"))]
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // The new file is renamed into place, which would replace a link or a device itself.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    if target.exists() && !target.is_file() {
        return Err(io::Error::other("it is not an ordinary file, so it cannot be replaced"));
    }
    let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
    io::Write::write_all(&mut file, bytes)?;
    file.commit()
}

#[cfg(target_family = "wasm")]
fn replace(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The bytes of a save file. Any other file is refused by its header, however large it is.
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
    read(path.as_ref()).map_err(|error| error.in_file(path))
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    let claimed = Header::parse(&bytes)?.file_bytes;

    let expected = usize::try_from(claimed.min(file.metadata()?.len())).unwrap_or(usize::MAX);
    bytes.try_reserve_exact(expected).map_err(io::Error::from)?;
    // This reads a little past the claimed end, so that the parser notices a tail.
    file.take(claimed).read_to_end(&mut bytes)?;
    Ok(bytes)
}
