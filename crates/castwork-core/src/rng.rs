//! Seeded random numbers.
#![allow(unsafe_code, reason = "the marker impls of `pod!`")]

use core::ops::{Bound, Range, RangeBounds};

crate::pod! {
    /// Random numbers that are the same on every platform and in every release.
    ///
    /// It is SplitMix64 (Steele, Lea and Flood, 2014), whose every state is valid, so it can be a
    /// field of a cast: a zeroed one is `Rng::new(0)`. It is not for secrets. A copy repeats the
    /// original's numbers; [`fork`](Self::fork) gives different ones.
    ///
    /// ```
    /// let mut rng = castwork::Rng::new(7);
    /// let damage = rng.range(1..=6) + if rng.chance(0.1) { 6 } else { 0 };
    /// assert!((1..=12).contains(&damage));
    /// ```
    #[derive(Default, Eq, Hash)]
    pub struct Rng {
        state: u64,
    }
}

impl Rng {
    /// The start of the stream for this seed. Any seed is as good as another.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// 64 random bits.
    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// 32 random bits.
    #[inline]
    pub const fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// A number from 0 up to, but never, 1.
    #[inline]
    pub const fn f32(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from 0 up to, but never, 1.
    #[inline]
    pub const fn f64(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// An integer in `low..high` or `low..=high`, each equally likely. The number drawn does not
    /// depend on the integer's width, so `usize` is safe.
    ///
    /// # Panics
    /// If the range is empty, or leaves open an end that depends on the platform, as `5usize..` does.
    #[inline]
    #[track_caller]
    pub fn range<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        const OPEN: &str = "`Rng::range` needs this end given: its limit differs between platforms";
        let low = match range.start_bound() {
            Bound::Included(low) => low.widen(),
            Bound::Excluded(low) => low.widen() + 1,
            Bound::Unbounded => T::MIN.expect(OPEN).widen(),
        };
        let high = match range.end_bound() {
            Bound::Included(high) => high.widen(),
            Bound::Excluded(high) => high.widen() - 1,
            Bound::Unbounded => T::MAX.expect(OPEN).widen(),
        };
        assert!(low <= high, "`Rng::range` needs a range that is not empty");
        let offset = match ((high - low) as u64).checked_add(1) {
            Some(count) => self.below(count),
            None => self.next_u64(),
        };
        T::narrow(low + i128::from(offset))
    }

    /// A number in `low..high`, and never `high`. It is `low` if the range is empty.
    #[inline]
    pub fn range_f32(&mut self, range: Range<f32>) -> f32 {
        // In `f64` the width cannot overflow.
        let (low, high) = (f64::from(range.start), f64::from(range.end));
        let number = (low + (high - low) * f64::from(self.f32())) as f32;
        if range.contains(&number) { number } else { range.start }
    }

    /// True with this probability: never at 0 or less, always at 1 or more.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.f64() < f64::from(probability)
    }

    /// One of the items, unless there are none.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.range(0..items.len())])
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }

    /// A new stream, for one draw of this one. However much a part of the game then takes from
    /// the fork, the numbers of the rest stay put.
    #[must_use]
    pub const fn fork(&mut self) -> Self {
        Self::new(self.next_u64())
    }

    /// Lemire's method: the high half of a product, drawn again where the low half shows a bias.
    #[inline]
    fn below(&mut self, count: u64) -> u64 {
        loop {
            let product = u128::from(self.next_u64()) * u128::from(count);
            let fraction = product as u64;
            if fraction >= count || fraction >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }
}

/// The integers of up to 64 bits, which [`Rng::range`] draws. No other crate can name it.
#[diagnostic::on_unimplemented(note = "for a range of floats, call `range_f32`")]
pub trait Integer: Copy {
    const MIN: Option<Self>;
    const MAX: Option<Self>;
    fn widen(self) -> i128;
    fn narrow(wide: i128) -> Self;
}

macro_rules! integers {
    ($($ty:ty)*) => {
        $(integers!($ty: Some(<$ty>::MIN), Some(<$ty>::MAX));)*
    };
    ($ty:ty: $min:expr, $max:expr) => {
        impl Integer for $ty {
            const MIN: Option<Self> = $min;
            const MAX: Option<Self> = $max;

            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }

            #[inline]
            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    };
}

integers!(u8 u16 u32 u64 i8 i16 i32 i64);
integers!(usize: Some(0), None);
integers!(isize: None, None);

#[cfg(feature = "rand_core")]
mod rand {
    use rand_core::{Infallible, SeedableRng, TryRng};

    impl TryRng for super::Rng {
        type Error = Infallible;

        fn try_next_u32(&mut self) -> Result<u32, Infallible> {
            Ok(self.next_u32())
        }

        fn try_next_u64(&mut self) -> Result<u64, Infallible> {
            Ok(self.next_u64())
        }

        fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
            rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
        }
    }

    impl SeedableRng for super::Rng {
        type Seed = [u8; 8];

        fn from_seed(seed: [u8; 8]) -> Self {
            Self::new(u64::from_le_bytes(seed))
        }

        fn seed_from_u64(seed: u64) -> Self {
            Self::new(seed)
        }
    }
}
