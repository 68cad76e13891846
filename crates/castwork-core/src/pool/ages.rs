//! The order in which an `EvictOldest` pool's actors were spawned.

use super::layout::Link;
use super::raw::Column;
use crate::block::Marker;

/// A ring of links, in which a slot's number is one more than itself and `ends` is number 0.
///
/// Its methods are out of line, which leaves the registers to the pools that never evict.
pub(super) struct Ages<'a> {
    /// In the pool's header, which the caller marks.
    pub ends: &'a mut Link,
    pub links: Column<'a, Link>,
    pub marks: Marker<'a>,
}

impl Ages<'_> {
    #[inline(always)]
    fn link_mut(&mut self, number: u32) -> &mut Link {
        match number.checked_sub(1) {
            Some(slot) => self.links.item_mut(slot as usize, self.marks),
            None => self.ends,
        }
    }

    #[inline(never)]
    pub fn push_newest(mut self, slot: usize) {
        let number = slot as u32 + 1;
        let older = core::mem::replace(&mut self.ends.older, number);
        self.link_mut(older).newer = number;
        *self.link_mut(number) = Link { older, newer: 0 };
    }

    #[inline(never)]
    pub fn remove(mut self, slot: usize) {
        let link = self.links.item_mut(slot, self.marks);
        let Link { older, newer } = core::mem::replace(link, Link { older: 0, newer: 0 });
        self.link_mut(older).newer = newer;
        self.link_mut(newer).older = older;
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.links.items[slot].newer != 0 || self.ends.older as usize == slot + 1
    }
}
