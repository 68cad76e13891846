//! Walking and building bitsets.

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

/// A bit for each of the first 64 items that passes `test`.
#[inline(always)]
pub(crate) fn word_of<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> u64 {
    // Bytes first and a multiplication after, since shifting each bit into place does not vectorise.
    let mut flags = [0u8; 64];
    flags.iter_mut().zip(items).for_each(|(flag, &item)| *flag = test(item).into());
    let gather = |eight: &[u8; 8]| {
        (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    u64::from_le_bytes(core::array::from_fn(|index| gather(&flags.as_chunks().0[index])))
}
