//! Marking a whole column before a loop, so that the loop itself does no bookkeeping.

use super::raw::{Column, RawMut};
use crate::bits::ones;
use crate::block::CHUNK;
use core::ops::Range;

impl RawMut<'_> {
    /// Marks every live actor's item of a column, for a loop that may change them.
    #[inline]
    pub(super) fn mark_live(&self, column: &Column<'_, u8>, size: usize) {
        let mark = |slots: Range<usize>| {
            self.marks
                .marks
                .mark(column.start + slots.start * size..column.start + slots.end * size);
        };
        let (live, used) = (self.header.live as usize, self.header.used as usize);
        if size == 0 || 4 * live >= 3 * used {
            mark(0..used);
        } else {
            for_each_cluster(&self.live.items[..self.as_ref().words_in_use()], size, &mark);
        }
    }
}

/// Covers the live slots with ranges that leave out the larger gaps, which need no copying.
fn for_each_cluster(live: &[u64], size: usize, visit: &dyn Fn(Range<usize>)) {
    let (mut cluster, gap) = (0..0, CHUNK / size);
    let mut add = |slots: Range<usize>| {
        if cluster.is_empty() || slots.start > cluster.end + gap {
            visit(core::mem::replace(&mut cluster, slots));
        } else {
            cluster.end = slots.end;
        }
    };
    for (first, &bits) in (0..).step_by(64).zip(live).filter(|(_, bits)| **bits != 0) {
        if gap >= 16 {
            add(first + bits.trailing_zeros() as usize..first + 64 - bits.leading_zeros() as usize);
        } else {
            ones(bits).for_each(|bit| add(first + bit..first + bit + 1));
        }
    }
    visit(cluster);
}
