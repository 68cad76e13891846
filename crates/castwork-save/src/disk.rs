//! Reading and replacing files.

use crate::Error;
use crate::format::{HEADER_BYTES, Header};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Replaces a file's contents all at once. After a crash or an error, the file holds either all its
/// old contents or all the new. On Unix it returns once the change is on the disk; Windows may
/// still bring the old file back after a power cut.
///
/// It follows a symbolic link, refuses a write-protected file, and on Unix keeps the permissions.
/// The folder must exist.
pub fn write_atomic(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    replace(path.as_ref(), bytes).map_err(|error| Error::from(error).in_file(path))
}

#[cfg(not(target_family = "wasm"))]
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let not_a_file = || io::Error::other("it is not an ordinary file, so it cannot be replaced");
    let old = match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(not_a_file());
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is write-protected"));
    }
    // The new file is renamed into place, which would replace a link itself. A ring of links has
    // been refused above.
    let mut target = Path::new(".").join(path);
    while let Ok(next) = target.read_link() {
        target.pop();
        target.push(next);
    }
    // `Path` overlooks a last `/` or `/.`.
    let names_a_file = |name: &&std::ffi::OsStr| {
        target.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
    };
    let (name, folder) =
        target.file_name().filter(names_a_file).zip(target.parent()).ok_or_else(not_a_file)?;

    let prefix = format!(".{:.50}.", name.display());
    let mut new =
        tempfile::Builder::new().prefix(&prefix).make_in(folder, |it| File::create_new(it))?;
    #[cfg(unix)]
    if let Some(old) = old {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a privileged user can give a file away.
        _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        new.as_file().set_permissions(old.permissions())?;
    }
    io::Write::write_all(new.as_file_mut(), bytes)?;
    new.as_file().sync_all()?;
    new.persist(&target)?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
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
