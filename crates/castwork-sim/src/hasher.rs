use crate::math::one_nan;
use std::fmt;
use std::hash::Hasher as _;
use twox_hash::xxhash3_64::{DEFAULT_SECRET_LENGTH, RawHasher, SecretBuffer};

/// How many bytes of small values are gathered before XXH3 sees them.
const BATCH: usize = 512;

/// Hashes a state alike on every platform, for [`Sim::hash`](crate::Sim::hash).
///
/// The result is XXH3-64 of the values' little-endian bytes. It notices accidents, not tampering.
/// Every NaN hashes alike; `0.0` and `-0.0` differ, since they can lead to different games.
///
/// ```
/// let mut h = castwork_sim::Hasher::new();
/// h.u32(3).f32(0.5).str("dawn");
/// assert_ne!(h.finish(), castwork_sim::Hasher::new().finish());
/// ```
#[derive(Clone)]
pub struct Hasher {
    batch: [u8; BATCH],
    batched: usize,
    /// Everything before the batch. Most casts' checksums never need it.
    stream: Option<RawHasher<&'static [u8; DEFAULT_SECRET_LENGTH]>>,
}

macro_rules! integers {
    ($($ty:ident)*) => {$(
        #[doc = concat!("Adds a number of type `", stringify!($ty), "`.")]
        #[inline]
        pub fn $ty(&mut self, value: $ty) -> &mut Self {
            self.raw(&value.to_le_bytes())
        }
    )*};
}

impl Hasher {
    /// A hasher that has been fed nothing. It never allocates.
    #[inline]
    pub fn new() -> Self {
        Self { batch: [0; BATCH], batched: 0, stream: None }
    }

    integers!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);

    /// Adds a length or an index, as a `u64` whatever the platform's width.
    #[inline]
    pub fn usize(&mut self, value: usize) -> &mut Self {
        self.u64(value as u64)
    }

    /// Adds a `bool`, as one byte.
    #[inline]
    pub fn bool(&mut self, value: bool) -> &mut Self {
        self.u8(value.into())
    }

    /// Adds an `f32`.
    #[inline]
    pub fn f32(&mut self, value: f32) -> &mut Self {
        self.u32(one_nan(value).to_bits())
    }

    /// Adds an `f64`.
    #[inline]
    pub fn f64(&mut self, value: f64) -> &mut Self {
        self.u64(if value.is_nan() { 0x7ff8_0000_0000_0000 } else { value.to_bits() })
    }

    /// Adds the length and then the bytes, so that two slices cannot run together.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.usize(bytes.len()).raw(bytes)
    }

    /// Adds a string, as its [`bytes`](Self::bytes).
    #[inline]
    pub fn str(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    /// The hash of everything so far. More can be added afterwards.
    pub fn finish(&self) -> u64 {
        let batch = &self.batch[..self.batched];
        match self.stream.clone() {
            None => twox_hash::XxHash3_64::oneshot(batch),
            Some(mut stream) => {
                stream.write(batch);
                stream.finish()
            }
        }
    }

    #[inline]
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        let end = self.batched + bytes.len();
        match self.batch.get_mut(self.batched..end) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.batched = end;
            }
            None => self.spill(bytes),
        }
        self
    }

    #[cold]
    fn spill(&mut self, bytes: &[u8]) {
        let stream = self.stream.get_or_insert_with(|| RawHasher::new(SecretBuffer::default()));
        stream.write(&self.batch[..self.batched]);
        stream.write(bytes);
        self.batched = 0;
    }
}

impl Default for Hasher {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Hasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hasher({:#018x})", self.finish())
    }
}
