//! Numbers and names as bytes. The core builds only on little-endian targets, so a number is its bytes.

use super::ensure;
use crate::Error;
use bytemuck::Pod;

/// The bytes that are still to be read.
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    /// The bytes of `count` items of this size.
    #[inline]
    pub fn items(&mut self, count: usize, size: usize) -> Result<&'a [u8], Error> {
        let items = count.checked_mul(size).and_then(|len| self.0.split_off(..len));
        items.ok_or_else(|| Error::damaged("it describes more than it holds"))
    }

    #[inline]
    pub fn take<T: Pod>(&mut self) -> Result<T, Error> {
        self.items(1, size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// A size or a count that is stored as a `T`.
    #[inline]
    pub fn count<T: Pod + TryInto<usize>>(&mut self) -> Result<usize, Error> {
        let count = self.take::<T>()?.try_into();
        count.map_err(|_| Error::damaged("it has a size that this machine cannot address"))
    }

    pub fn name(&mut self) -> Result<&'a str, Error> {
        let len = self.count::<u8>()?;
        let name = str::from_utf8(self.items(len, 1)?).unwrap_or_default();
        // Names reach logs and terminals through errors, diffs and budgets.
        let printable = !name.is_empty() && !name.contains(char::is_control);
        ensure(printable, "a name is empty or is not printable UTF-8")?;
        Ok(name)
    }
}

/// The writing side of a [`Cursor`].
pub(super) trait Put {
    fn put<T: Pod>(&mut self, value: T);
    fn put_name(&mut self, name: &str);
}

impl Put for Vec<u8> {
    #[inline]
    fn put<T: Pod>(&mut self, value: T) {
        self.extend_from_slice(bytemuck::bytes_of(&value));
    }

    #[inline]
    fn put_name(&mut self, name: &str) {
        let Ok(len) = u8::try_from(name.len()) else {
            panic!("`{name}` cannot be saved: shorten it to 255 bytes");
        };
        self.put(len);
        self.extend_from_slice(name.as_bytes());
    }
}
