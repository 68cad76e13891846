//! A checksum that rehashes only the chunks that changed.
//!
//! It is the wrapping sum of one term for each chunk. A chunk of zeroes adds 0, so memory that was
//! never used costs nothing.

use super::{CHUNK, Chunk, Marks, Reader};
use alloc::boxed::Box;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU32};
use twox_hash::XxHash3_64;

/// Changes whenever one state would get a different checksum, so that stored or transmitted
/// checksums are compared only with their like. It covers the hash and the arena's layout.
pub const CHECKSUM_VERSION: u32 = 1;

/// XXH3 of a chunk of zeroes.
const ZERO_CHUNK_HASH: u64 = 0xde5f_15ab_6daf_7941;

/// A `u64` behind `&self`, on targets that have no 64-bit atomics too. `Terms::busy` guards it.
type Term = [AtomicU32; 2];

fn get(term: &Term) -> u64 {
    u64::from(term[0].load(Relaxed)) | u64::from(term[1].load(Relaxed)) << 32
}

fn set(term: &Term, value: u64) {
    term[0].store(value as u32, Relaxed);
    term[1].store((value >> 32) as u32, Relaxed);
}

/// Each chunk's term as of the last checksum, and their sum.
pub(super) struct Terms {
    terms: Box<[Term]>,
    sum: Term,
    /// Held by the one thread that is refreshing the terms.
    busy: AtomicBool,
}

impl Terms {
    pub fn new(chunk_count: usize) -> Self {
        let terms = bytemuck::zeroed_slice_box(chunk_count);
        Self { terms, sum: Term::default(), busy: AtomicBool::new(false) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.terms)
    }

    /// Takes on another's terms, and tells which differed.
    pub fn catch_up(&self, source: &Self, mut differed: impl FnMut(usize)) {
        // The caller has refreshed them, unless another thread was doing so and still is.
        while source.busy.load(Acquire) {
            core::hint::spin_loop();
        }
        for (index, (own, theirs)) in self.terms.iter().zip(&source.terms).enumerate() {
            if get(own) != get(theirs) {
                set(own, get(theirs));
                differed(index);
            }
        }
        set(&self.sum, get(&source.sum));
    }

    pub fn checksum(&self, chunks: &[Chunk], marks: &Marks) -> u64 {
        if self.busy.swap(true, Acquire) {
            // Without an operating system there is no waiting for the other thread.
            return sum_of(chunks, marks.ever_marked());
        }
        let mut sum = get(&self.sum);
        marks.drain(Reader::Checksum, |index| {
            let new = term(index, &chunks[index]);
            sum = sum.wrapping_sub(get(&self.terms[index])).wrapping_add(new);
            set(&self.terms[index], new);
        });
        set(&self.sum, sum);
        self.busy.store(false, Release);
        sum
    }
}

pub(super) fn sum_of(chunks: &[Chunk], indices: impl Iterator<Item = usize>) -> u64 {
    indices.fold(0, |sum, index| sum.wrapping_add(term(index, &chunks[index])))
}

#[inline]
fn term(index: usize, chunk: &[u8; CHUNK]) -> u64 {
    // The position goes in before the mixing, so that swapping two chunks changes the sum.
    let position = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(XxHash3_64::oneshot(chunk) ^ position).wrapping_sub(mix(ZERO_CHUNK_HASH ^ position))
}

/// SplitMix64's finaliser, a bijection.
#[inline]
fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_of_zeroes_adds_nothing() {
        assert_eq!(XxHash3_64::oneshot(&[0; CHUNK]), ZERO_CHUNK_HASH);
        assert_eq!(term(7, &[0; CHUNK]), 0);
    }

    #[test]
    fn swapping_two_chunks_changes_the_sum() {
        let (a, b) = ([1; CHUNK], [2; CHUNK]);
        assert_ne!(sum_of(&[a, b], 0..2), sum_of(&[b, a], 0..2));
    }
}
