//! Walking bitsets.

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || take_lowest(&mut bits))
}

/// Clears the lowest set bit and gives its position.
#[inline(always)]
pub(crate) fn take_lowest(bits: &mut u64) -> Option<usize> {
    if *bits == 0 {
        return None;
    }
    let position = bits.trailing_zeros();
    *bits &= *bits - 1;
    Some(position as usize)
}
