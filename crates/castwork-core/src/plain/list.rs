use super::{DefaultFor, Plain, Sealed};
use crate::schema::{Name, Shape, Shared, Type};
use core::ops::{Deref, DerefMut};
use core::{fmt, hash, slice};

/// Up to `N` items stored in place, for inventories and message queues. It derefs to a slice.
///
/// It takes the room of `N` items plus 4 bytes, or plus the items' alignment if that is more.
/// Room that it vacates is zeroed, so equal lists have equal bytes and equal checksums.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List<T: Plain, const N: usize> {
    /// The length as a `u32`, then zeroes.
    header: T::ListHeader,
    items: [T; N],
}

#[allow(unsafe_code)]
// SAFETY: both fields are `Pod`.
unsafe impl<T: Plain, const N: usize> bytemuck::Zeroable for List<T, N> {}
#[allow(unsafe_code)]
// SAFETY: both fields are `Pod`. The header is a byte array whose size is a multiple of `T`'s
// alignment, as each impl of the sealed `Plain` asserts, so nothing pads either field.
unsafe impl<T: Plain, const N: usize> bytemuck::Pod for List<T, N> {}

static_assertions::assert_eq_size!(List<u8, 3>, [u8; 7]);
static_assertions::assert_eq_size!(List<u128, 1>, [u8; 32]);

impl<T: Plain, const N: usize> Sealed for List<T, N> {}
impl<T: Plain, const N: usize> Plain for List<T, N> {
    const TYPE: &'static Type = &Type {
        name: Name::Borrowed("List"),
        size: size_of::<Self>(),
        shape: Shape::List { item: Shared::Static(T::TYPE), capacity: N },
    };
    type ListHeader = T::ListHeader;
}

/// A [`List`] had no room. It is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListFull {
    /// How many items the list can hold.
    pub capacity: usize,
}

impl fmt::Display for ListFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the list holds at most {} items", self.capacity)
    }
}

impl core::error::Error for ListFull {}

impl<T: Plain, const N: usize> List<T, N> {
    /// An empty list.
    pub fn new() -> Self {
        bytemuck::Zeroable::zeroed()
    }

    /// How many items it holds.
    #[inline]
    pub fn len(&self) -> usize {
        let len: u32 = bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&self.header)[..4]);
        // Forged bytes can claim any length.
        N.min(len as usize)
    }

    #[inline]
    fn set_len(&mut self, len: usize) {
        bytemuck::bytes_of_mut(&mut self.header)[..4].copy_from_slice(&(len as u32).to_le_bytes());
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it holds `N` items.
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// Adds an item at the end.
    ///
    /// ```
    /// let mut keys = castwork::List::<u8, 1>::new();
    /// assert!(keys.push(4).is_ok() && keys.push(5).is_err());
    /// assert_eq!(keys[..], [4]);
    /// ```
    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), ListFull> {
        let len = self.len();
        *self.items.get_mut(len).ok_or(ListFull { capacity: N })? = item;
        self.set_len(len + 1);
        Ok(())
    }

    /// Adds an item at `index`, moving the later ones up.
    ///
    /// # Panics
    /// If `index` is past the end.
    pub fn insert(&mut self, index: usize, item: T) -> Result<(), ListFull> {
        assert!(index <= self.len(), "index {index} is past the end of the list");
        self.push(item)?;
        self[index..].rotate_right(1);
        Ok(())
    }

    /// Takes the last item.
    pub fn pop(&mut self) -> Option<T> {
        self.remove(self.len().checked_sub(1)?)
    }

    /// Takes the item at `index`, moving the later ones down. `remove(0)` makes it a queue.
    pub fn remove(&mut self, index: usize) -> Option<T> {
        let item = *self.get(index)?;
        self.copy_within(index + 1.., index);
        self.truncate(self.len() - 1);
        Some(item)
    }

    /// Keeps the items that `keep` accepts, in order.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(&self.items[index]) {
                self.items.swap(kept, index);
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Keeps at most the first `len` items.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if let Some(vacated) = self.get_mut(len..) {
            bytemuck::fill_zeroes(vacated);
            self.set_len(len);
        }
    }

    /// Removes every item.
    pub fn clear(&mut self) {
        self.truncate(0);
    }
}

impl<T: Plain, const N: usize> Deref for List<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len()]
    }
}

impl<T: Plain, const N: usize> DerefMut for List<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let len = self.len();
        &mut self.items[..len]
    }
}

impl<T: Plain, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Plain, const N: usize> TryFrom<&[T]> for List<T, N> {
    type Error = ListFull;

    fn try_from(items: &[T]) -> Result<Self, ListFull> {
        let mut list = Self::new();
        list.items.get_mut(..items.len()).ok_or(ListFull { capacity: N })?.copy_from_slice(items);
        list.set_len(items.len());
        Ok(list)
    }
}

/// An array with more than `N` items does not compile.
impl<T: Plain, const N: usize, const M: usize> From<[T; M]> for List<T, N> {
    fn from(items: [T; M]) -> Self {
        const { assert!(M <= N, "the array has more items than the `List` holds") };
        Self::try_from(&items[..]).expect("the length was checked at compile time")
    }
}

impl<T: Plain, const N: usize, const M: usize> DefaultFor<List<T, N>> for [T; M] {
    fn into_field(self) -> List<T, N> {
        self.into()
    }
}

impl<'a, T: Plain, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Plain, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: Plain + Eq, const N: usize> Eq for List<T, N> {}

impl<T: Plain, const N: usize> PartialEq for List<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Plain + hash::Hash, const N: usize> hash::Hash for List<T, N> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: Plain, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
