//! What the rules announce but do not remember: sounds, sparks, screen shake.

use crate::Decode;
use std::any::TypeId;
use std::cell::Cell;
use std::fmt::{self, Debug};
use std::ops::Deref;

/// The most bytes that an effect may encode to. A larger type fails to build.
const MAX_EFFECT_BYTES: usize = 48;

pub(crate) const UNDECLARED: &str = "the rules raised effects in a queue that nobody empties: name \
    its field in `cast_state!(cast, effects)`, or return it from `Sim::effects`, or clear it \
    before the step ends";

thread_local! {
    /// The effects raised on this thread, less those that were collected, cleared or dropped.
    static UNCOLLECTED: Cell<isize> = const { Cell::new(0) };
}

/// A step that leaves this higher has effects in a queue of which the runner does not know.
#[inline]
pub(crate) fn uncollected() -> isize {
    UNCOLLECTED.get()
}

/// The effects of one step, in the order that they were raised. It derefs to a slice.
///
/// Keep one beside the state, return it from [`Sim::effects`](crate::Sim::effects), and raise any
/// `pod!` structs and enums in it. It is no part of the checksum, and allocates only to grow.
///
/// ```
/// use castwork::sim::{Effects, Hasher, Rng, Runner, Sim};
///
/// castwork::pod! {
///     pub enum Sound { Jump, Land }
///     pub struct Dust { pub x: f32 }
/// }
///
/// #[derive(Default)]
/// struct Game { jumps: u32, effects: Effects }
///
/// impl Sim for Game {
///     type Input = bool;
///
///     fn step(&mut self, inputs: &[bool], _: &mut Rng) {
///         if inputs[0] {
///             self.jumps += 1;
///             self.effects.raise(Sound::Jump);
///             self.effects.raise(Dust { x: 4.0 });
///         }
///     }
///
///     fn hash(&self, h: &mut Hasher) {
///         h.u32(self.jumps);
///     }
///
///     fn effects(&mut self) -> Option<&mut Effects> {
///         Some(&mut self.effects)
///     }
/// }
///
/// let mut runner = Runner::new(Game::default(), 0);
/// runner.step(&[true]);
/// assert!(runner.effects().of::<Sound>().eq([Sound::Jump]));
/// assert_eq!(runner.effects()[1].get(), Some(Dust { x: 4.0 }));
/// ```
#[derive(Default)]
pub struct Effects {
    queue: Vec<Effect>,
    /// How many of them count in `UNCOLLECTED`: those raised here, not copied or moved here.
    raised: isize,
}

impl Effects {
    /// An empty queue, which has allocated nothing.
    pub const fn new() -> Self {
        Self { queue: Vec::new(), raised: 0 }
    }

    /// Adds an effect. A type that encodes to more than 48 bytes fails to build.
    #[inline]
    pub fn raise<E: Decode + Debug + 'static>(&mut self, effect: E) {
        self.queue.push(Effect::new(effect));
        self.raised += 1;
        UNCOLLECTED.set(UNCOLLECTED.get() + 1);
    }

    /// The effects of one type.
    pub fn of<E: Decode + 'static>(&self) -> impl Iterator<Item = E> {
        self.queue.iter().filter_map(Effect::get)
    }

    /// Empties the queue and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.queue.clear();
        if self.raised != 0 {
            UNCOLLECTED.set(UNCOLLECTED.get() - std::mem::take(&mut self.raised));
        }
    }

    /// Moves every effect of `source` here. Each queue keeps its own memory, so both stay warm.
    #[inline]
    pub(crate) fn take_from(&mut self, source: &mut Self) {
        self.queue.append(&mut source.queue);
        source.clear();
    }
}

impl Drop for Effects {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Clone for Effects {
    fn clone(&self) -> Self {
        Self { queue: self.queue.clone(), raised: 0 }
    }
}

impl PartialEq for Effects {
    fn eq(&self, other: &Self) -> bool {
        self.queue == other.queue
    }
}

impl Eq for Effects {}

impl Debug for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Effects").field(&self.queue).finish()
    }
}

impl Deref for Effects {
    type Target = [Effect];

    fn deref(&self) -> &[Effect] {
        &self.queue
    }
}

impl<'a> IntoIterator for &'a Effects {
    type Item = &'a Effect;
    type IntoIter = std::slice::Iter<'a, Effect>;

    fn into_iter(self) -> Self::IntoIter {
        self.queue.iter()
    }
}

/// One effect of any type. Two are equal if their types and bytes are, so even one that holds a
/// NaN is recognised when its tick is played again.
#[derive(Clone, Copy)]
pub struct Effect {
    ty: TypeId,
    bytes: [u8; MAX_EFFECT_BYTES],
    debug: fn(&Effect, &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl Effect {
    /// Erases an effect's type.
    #[inline]
    pub fn new<E: Decode + Debug + 'static>(effect: E) -> Self {
        const { assert!(E::SIZE <= MAX_EFFECT_BYTES, "an effect may take at most 48 bytes") };
        let mut bytes = [0; MAX_EFFECT_BYTES];
        effect.encode(&mut bytes[..E::SIZE]);
        Self {
            ty: TypeId::of::<E>(),
            bytes,
            debug: |effect, f| effect.get::<E>().map_or(Ok(()), |effect| effect.fmt(f)),
        }
    }

    /// The effect, if it is an `E`.
    #[inline]
    pub fn get<E: Decode + 'static>(&self) -> Option<E> {
        (self.ty == TypeId::of::<E>()).then(|| E::decode(&self.bytes[..E::SIZE]).ok())?
    }
}

impl PartialEq for Effect {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.ty == other.ty && self.bytes == other.bytes
    }
}

impl Eq for Effect {}

impl std::hash::Hash for Effect {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.ty, &self.bytes).hash(state);
    }
}

impl Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.debug)(self, f)
    }
}
