mod trace;

pub(crate) use trace::Fed;

use castwork_core::Plain;
use castwork_core::image::{Reading, Value};
use std::fmt;
use std::hash::Hasher as _;
use trace::Form;
use twox_hash::xxhash3_64::{DEFAULT_SECRET_LENGTH, RawHasher, SecretBuffer};

/// How many bytes of small values are gathered before XXH3 sees them.
const BATCH: usize = 256;

/// Hashes a state alike on every platform, for [`Sim::hash`](crate::Sim::hash).
///
/// The result is XXH3-64 of the values' little-endian bytes. It notices accidents, not tampering.
/// Every NaN hashes alike; `0.0` and `-0.0` differ, since they can lead to different games.
///
/// ```
/// let mut h = castwork::sim::Hasher::new();
/// h.u32(3).f32(0.5).str("dawn");
/// assert_ne!(h.finish(), castwork::sim::Hasher::new().finish());
/// ```
#[derive(Clone)]
pub struct Hasher {
    batch: [u8; BATCH],
    batched: usize,
    /// Everything before the batch. Most casts' checksums never need it.
    stream: Option<RawHasher<&'static [u8; DEFAULT_SECRET_LENGTH]>>,
    /// How many bytes that is.
    streamed: usize,
    /// When tracing, the batch is kept full: every value then spills, and the rest pay nothing.
    trace: Option<Vec<Fed>>,
}

macro_rules! integers {
    ($form:ident: $($ty:ident)*) => {$(
        #[doc = concat!("Adds a number of type `", stringify!($ty), "`.")]
        #[inline]
        #[track_caller]
        pub fn $ty(&mut self, value: $ty) -> &mut Self {
            self.raw(Form::$form, &value.to_le_bytes())
        }
    )*};
}

impl Hasher {
    /// A hasher that has been fed nothing. It never allocates.
    #[inline]
    pub fn new() -> Self {
        Self { batch: [0; BATCH], batched: 0, stream: None, streamed: 0, trace: None }
    }

    integers!(Unsigned: u8 u16 u32 u64 u128);
    integers!(Signed: i8 i16 i32 i64 i128);

    /// Adds a length or an index, as a `u64` whatever the platform's width.
    #[inline]
    #[track_caller]
    pub fn usize(&mut self, value: usize) -> &mut Self {
        self.u64(value as u64)
    }

    /// Adds a `bool`, as one byte.
    #[inline]
    #[track_caller]
    pub fn bool(&mut self, value: bool) -> &mut Self {
        self.u8(value.into())
    }

    /// Adds an `f32`.
    #[inline]
    #[track_caller]
    pub fn f32(&mut self, value: f32) -> &mut Self {
        let bits = if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() };
        self.raw(Form::Float, &bits.to_le_bytes())
    }

    /// Adds an `f64`.
    #[inline]
    #[track_caller]
    pub fn f64(&mut self, value: f64) -> &mut Self {
        let bits = if value.is_nan() { 0x7ff8_0000_0000_0000 } else { value.to_bits() };
        self.raw(Form::Float, &bits.to_le_bytes())
    }

    /// Adds the length and then the bytes, so that two slices cannot run together.
    #[inline]
    #[track_caller]
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.usize(bytes.len()).raw(Form::Bytes, bytes)
    }

    /// Adds a string, as its [`bytes`](Self::bytes).
    #[inline]
    #[track_caller]
    pub fn str(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    /// Adds every field of a `pod!` struct or another plain value, such as an [`Rng`](crate::Rng).
    /// It reads them through the schema, so it is slower than a call for each.
    #[track_caller]
    pub fn plain<T: Plain>(&mut self, value: &T) -> &mut Self {
        self.value(Value { ty: T::TYPE, bytes: bytemuck::bytes_of(value) })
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

    #[track_caller]
    fn value(&mut self, value: Value<'_>) -> &mut Self {
        match value.read() {
            Reading::F32(number) => return self.f32(number),
            Reading::F64(number) => return self.f64(number),
            Reading::Signed(_) => return self.raw(Form::Signed, value.bytes),
            Reading::Items(len) => _ = self.usize(len),
            Reading::Text(text) => return self.str(text),
            Reading::Variant(_) => _ = self.u8(value.bytes[0]),
            Reading::Struct => {}
            _ => return self.raw(Form::Unsigned, value.bytes),
        }
        // A closure would lose the caller's line.
        for (_, child) in value.children() {
            self.value(child);
        }
        self
    }

    /// How many bytes `feed` adds.
    pub(crate) fn count(feed: impl FnOnce(&mut Self)) -> usize {
        let mut h = Self::new();
        feed(&mut h);
        h.streamed + h.batched
    }

    /// Every value that `feed` adds, with the line that adds it.
    pub(crate) fn trace(feed: impl FnOnce(&mut Self)) -> Vec<Fed> {
        let mut h = Self { batched: BATCH, trace: Some(Vec::new()), ..Self::new() };
        feed(&mut h);
        h.trace.unwrap_or_default()
    }

    #[inline]
    #[track_caller]
    fn raw(&mut self, form: Form, bytes: &[u8]) -> &mut Self {
        let end = self.batched + bytes.len();
        match self.batch.get_mut(self.batched..end) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.batched = end;
            }
            None => self.spill(form, bytes),
        }
        self
    }

    #[cold]
    #[track_caller]
    fn spill(&mut self, form: Form, bytes: &[u8]) {
        if let Some(trace) = &mut self.trace {
            return trace.push(Fed::new(form, bytes));
        }
        let stream = self.stream.get_or_insert_with(|| RawHasher::new(SecretBuffer::default()));
        stream.write(&self.batch[..self.batched]);
        stream.write(bytes);
        self.streamed += self.batched + bytes.len();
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
