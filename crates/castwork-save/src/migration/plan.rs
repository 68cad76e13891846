//! Moving bytes from a saved type to today's. A plan is made once for a type, and then each of its
//! steps runs as a tight loop over many values.

use crate::format::list_len;
use bytemuck::Pod;
use std::sync::Arc;

/// A size or an offset in the saved type, and its counterpart in today's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Pair {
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

/// Why there is no plan.
pub(super) enum Mismatch {
    /// The types as a whole differ. Whatever holds the value says what to declare.
    Types,
    /// Fields or variants inside them do.
    Inside(Vec<String>),
}

pub(super) type Matched = Result<Plan, Mismatch>;

#[derive(Clone)]
enum Step {
    /// This many bytes stay as they are.
    Copy(usize),
    Run(Arc<dyn Fn(Rows<'_>) + Send + Sync>),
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
        Self { steps: vec![(Pair::default(), Step::Run(Arc::new(step)))], ..Self::new(sizes) }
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
            let mut between = vec![0; self.sizes.to];
            rows.each(sizes, |from, to| {
                between.fill(0);
                self.apply(from, &mut between);
                next.apply(&between, to);
            });
        })
    }

    /// Adds the plan of a field that lies at these offsets.
    pub(super) fn add(&mut self, offsets: Pair, field: Self) {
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
    pub(crate) fn sizes(&self) -> (usize, usize) {
        (self.sizes.from, self.sizes.to)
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
                Step::Run(run) => run(rows),
            }
        }
    }
}
