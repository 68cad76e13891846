//! Moving bytes from a saved type to today's. A plan is made once for a type, and then each of its
//! steps runs as a tight loop over many values.

use crate::format::list_len;
use bytemuck::Pod;
use std::{ops::Range, sync::Arc};

/// How much of what lies between two plans stays in the cache.
const BLOCK_BYTES: usize = 16 * 1024;

/// A size or an offset in the saved type, and its counterpart in today's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Pair {
    pub from: usize,
    pub to: usize,
}

impl Pair {
    fn both(bytes: usize) -> Self {
        Self { from: bytes, to: bytes }
    }

    fn plus(self, other: Self) -> Self {
        Self { from: self.from + other.from, to: self.to + other.to }
    }
}

/// How values of one type become values of another.
#[derive(Clone)]
pub(crate) struct Plan {
    sizes: Pair,
    /// Whether values stay as they are. Such a plan has no steps, and so takes no memory.
    is_copy: bool,
    /// Each with the offsets of the part that it moves.
    steps: Vec<(Pair, Step)>,
}

#[derive(Clone)]
enum Step {
    /// This many bytes stay as they are.
    Copy(usize),
    /// Reads this many.
    Run(usize, Arc<dyn Fn(Rows<'_>) + Send + Sync>),
}

/// One part of each of some values, before and after.
struct Rows<'a> {
    from: &'a [u8],
    to: &'a mut [u8],
    sizes: Pair,
    offsets: Pair,
}

impl Rows<'_> {
    #[inline(always)]
    fn each(self, part: Pair, mut visit: impl FnMut(&[u8], &mut [u8])) {
        let Self { from, to, sizes, offsets } = self;
        let to = to.chunks_exact_mut(sizes.to).map(|row| &mut row[offsets.to..][..part.to]);
        if sizes.from == 0 {
            return to.for_each(|to| visit(&[], to));
        }
        let from = from.chunks_exact(sizes.from).map(|row| &row[offsets.from..][..part.from]);
        from.zip(to).for_each(|(from, to)| visit(from, to));
    }

    fn copy(self, len: usize) {
        /// Two moves of a fixed size, which may overlap, cost less than a call to `memcpy`.
        #[inline(always)]
        fn ends<const N: usize>(rows: Rows<'_>, len: usize) {
            rows.each(Pair::both(len), |from, to| {
                to[..N].copy_from_slice(&from[..N]);
                to[len - N..].copy_from_slice(&from[len - N..]);
            });
        }
        match len {
            1 => ends::<1>(self, 1),
            2..4 => ends::<2>(self, len),
            4..8 => ends::<4>(self, len),
            8..16 => ends::<8>(self, len),
            16..=32 => ends::<16>(self, len),
            _ => self.each(Pair::both(len), |from, to| to.copy_from_slice(from)),
        }
    }
}

impl Plan {
    /// Leaves every byte zero, until parts are [added](Self::add).
    pub(super) fn new(sizes: Pair) -> Self {
        Self { sizes, is_copy: false, steps: Vec::new() }
    }

    /// Keeps values of this size as they are.
    pub(crate) fn copy(size: usize) -> Self {
        Self { is_copy: true, ..Self::new(Pair::both(size)) }
    }

    fn run(sizes: Pair, step: impl Fn(Rows<'_>) + Send + Sync + 'static) -> Self {
        Self {
            steps: vec![(Pair::default(), Step::Run(sizes.from, Arc::new(step)))],
            ..Self::new(sizes)
        }
    }

    pub(super) fn map<A: Pod, B: Pod>(map: impl Fn(A) -> B + Send + Sync + 'static) -> Self {
        let sizes = || Pair { from: size_of::<A>(), to: size_of::<B>() };
        Self::run(sizes(), move |rows| {
            rows.each(sizes(), |from, to| {
                to.copy_from_slice(bytemuck::bytes_of(&map(bytemuck::pod_read_unaligned(from))));
            });
        })
    }

    /// Makes this value from nothing.
    pub(super) fn fill(value: Vec<u8>) -> Self {
        let sizes = Pair { from: 0, to: value.len() };
        match *value {
            _ if value.iter().all(|&byte| byte == 0) => Self::new(sizes),
            [a] => Self::map(move |(): ()| a),
            [a, b] => Self::map(move |(): ()| [a, b]),
            [a, b, c, d] => Self::map(move |(): ()| [a, b, c, d]),
            _ => Self::run(sizes, move |rows| rows.each(sizes, |_, to| to.copy_from_slice(&value))),
        }
    }

    /// Applies this plan to each item of an array.
    pub(super) fn in_array(self, sizes: Pair) -> Self {
        Self::run(sizes, move |rows| rows.each(sizes, |from, to| self.apply(from, to)))
    }

    /// Applies this plan to the items that a list holds.
    pub(super) fn in_list(self, sizes: Pair, headers: Pair) -> Self {
        Self::run(sizes, move |rows| {
            rows.each(sizes, |from, to| {
                // A game's own conversion can return a list with a forged length.
                let room = (sizes.from - headers.from).checked_div(self.sizes.from);
                let len = list_len(from).min(room.unwrap_or(usize::MAX));
                to[..4].copy_from_slice(&(len as u32).to_le_bytes());
                let items = &mut to[headers.to..][..len * self.sizes.to];
                self.apply(&from[headers.from..][..len * self.sizes.from], items);
            });
        })
    }

    /// This plan, and then `next` on its results.
    pub(super) fn then(self, next: Self) -> Self {
        if self.is_copy || next.is_copy {
            return if self.is_copy { next } else { self };
        }
        let sizes = Pair { from: self.sizes.from, to: next.sizes.to };
        Self::run(sizes, move |rows| {
            let mut between = Vec::new();
            let mut both = |count: usize, from: &[u8], to: &mut [u8]| {
                between.clear();
                between.resize(count * self.sizes.to, 0);
                self.apply(from, &mut between);
                next.apply(&between, to);
            };
            if rows.sizes != sizes || sizes.from == 0 {
                return rows.each(sizes, |from, to| both(1, from, to));
            }
            let count = BLOCK_BYTES.div_ceil(self.sizes.to.max(1));
            let blocks =
                rows.from.chunks(count * sizes.from).zip(rows.to.chunks_mut(count * sizes.to));
            blocks.for_each(|(from, to)| both(from.len() / sizes.from, from, to));
        })
    }

    /// Gives each saved tag's variant its new tag, and its data by its plan.
    pub(super) fn of_enum(sizes: Pair, variants: Vec<(u8, Self)>) -> Self {
        if sizes == Pair::both(1) {
            // A game's own conversion can return a forged tag, which reads as the first.
            let mut tags = [variants.first().map_or(0, |&(tag, _)| tag); 256];
            tags.iter_mut().zip(&variants).for_each(|(new, &(tag, _))| *new = tag);
            return Self::map(move |old: u8| tags[usize::from(old)]);
        }
        Self::run(sizes, move |rows| {
            rows.each(sizes, |from, to| {
                let (tag, data) = variants.get(usize::from(from[0])).unwrap_or(&variants[0]);
                data.apply(from, to);
                to[0] = *tag;
            });
        })
    }

    /// The same plan for values that are only this part of its own, if it reads no other.
    pub(super) fn reading(&self, part: Range<usize>) -> Option<Self> {
        let sizes = Pair { from: part.len(), to: self.sizes.to };
        let step = |(offsets, step): &(Pair, Step)| {
            let (Step::Copy(len) | Step::Run(len, _)) = *step;
            let from = if len == 0 { 0 } else { offsets.from.checked_sub(part.start)? };
            (from + len <= part.len()).then(|| (Pair { from, to: offsets.to }, step.clone()))
        };
        let mut steps = Vec::with_capacity(self.steps.len());
        self.steps.iter().try_for_each(|it| step(it).map(|it| steps.push(it)))?;
        Some(match steps[..] {
            [(_, Step::Copy(len))] if sizes == Pair::both(len) => Self::copy(len),
            _ => Self { steps, ..Self::new(sizes) },
        })
    }

    /// Adds the plan of a field that lies at these offsets.
    pub(super) fn add(&mut self, offsets: Pair, field: Self) {
        if self.steps.is_empty() && offsets == Pair::default() && !field.is_copy {
            self.steps = field.steps;
            return;
        }
        let whole = field.is_copy.then_some((Pair::default(), Step::Copy(field.sizes.to)));
        for (within, step) in whole.into_iter().chain(field.steps) {
            let offsets = offsets.plus(within);
            match (self.steps.last_mut(), step) {
                (_, Step::Copy(0)) => {}
                (Some((start, Step::Copy(len))), Step::Copy(more))
                    if start.plus(Pair::both(*len)) == offsets =>
                {
                    *len += more;
                }
                (_, step) => self.steps.push((offsets, step)),
            }
        }
    }

    pub(crate) fn is_copy(&self) -> bool {
        self.is_copy
    }

    /// The sizes of a saved value and of what it becomes.
    pub(crate) fn sizes(&self) -> Pair {
        self.sizes
    }

    /// Fills the zeroed values `to` from as many saved ones.
    #[inline]
    pub(crate) fn apply(&self, from: &[u8], to: &mut [u8]) {
        if self.is_copy {
            to.copy_from_slice(from);
        } else if !to.is_empty() {
            self.apply_steps(from, to);
        }
    }

    fn apply_steps(&self, from: &[u8], to: &mut [u8]) {
        for (offsets, step) in &self.steps {
            let rows = Rows { from, to, sizes: self.sizes, offsets: *offsets };
            match step {
                Step::Copy(len) => rows.copy(*len),
                Step::Run(_, run) => run(rows),
            }
        }
    }
}
