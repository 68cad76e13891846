//! The checkpoints of an arena, and what changed between them.

use super::Arena;
use super::directory::Entry;
use crate::block::{Block, Reader};
use crate::history::{Page, Pages, unique};
use crate::{History, HistoryError};
use alloc::{collections::VecDeque, vec::Vec};

/// Checkpoints of an arena that each carry a note: a tick, say, or the name of an edit.
///
/// A cast's own history is one of these. Make another to keep checkpoints that the cast's `undo`
/// and `restore` neither see nor disturb. It outlasts the arena: pass it one of the same cast that
/// took the first's place, and that counts as one more change. Taking turns with a third timeline
/// is just as exact, but costs the whole state at each turn.
///
/// ```
/// use castwork::{History, Timeline};
///
/// castwork::cast! { walls: Wall [8] {} }
///
/// let mut cast = Cast::new();
/// let mut edits = Timeline::new(cast.arena_mut(), History::undo(1 << 20), "open")?;
/// let wall = cast.spawn(Wall {})?;
/// edits.record(cast.arena_mut(), edits.position() + 1, "add a wall");
///
/// cast = Cast::new();
/// assert_eq!(*edits.go_to(cast.arena_mut(), 1), "add a wall");
/// assert!(cast.contains(wall));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Timeline<N> {
    /// One for each checkpoint, oldest first. Never empty.
    notes: VecDeque<N>,
    /// How many edits lead from each checkpoint to the next.
    steps: VecDeque<usize>,
    /// The edits of every step, in order.
    edits: VecDeque<Edit>,
    /// The checkpoint that the shadow holds, and how many edits lead to it.
    position: usize,
    edits_done: usize,
    max_steps: usize,
    max_edits: usize,
    pub(super) history: History,
    pages: Pages,
    /// Matches the arena's `Follower` for as long as its marks say what changed since we looked.
    token: usize,
    /// The types of the game's own stores, which an arena that took another's place never learnt.
    types: Vec<Entry>,
    /// The size of the arena and the fingerprint of its cast.
    shape: (usize, u64),
}

/// A chunk that differs across a step, and its page on the side of the step that the shadow is not.
struct Edit {
    chunk: u32,
    page: Page,
}

/// The timeline that last read one of an arena's sets of marks, and the memory that it takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Follower {
    token: Option<usize>,
    pub bytes: usize,
}

fn reserved<T>(len: usize) -> Option<VecDeque<T>> {
    let mut queue = VecDeque::new();
    queue.try_reserve_exact(len).ok().map(|()| queue)
}

fn shape_of(arena: &Arena) -> (usize, u64) {
    (arena.bytes(), arena.layout.schema.fingerprint())
}

impl<N> Timeline<N> {
    /// What an edit costs, with room for a step of its own. The same on every platform, so that a
    /// bound in bytes holds the same steps everywhere.
    const EDIT_BYTES: usize = Pages::PAGE_BYTES + size_of::<Edit>() + 8 + size_of::<N>();

    /// Reserves all the timeline's memory, and takes its first checkpoint.
    pub fn new(arena: &mut Arena, history: History, note: N) -> Result<Self, HistoryError> {
        Self::start(Reader::Timeline, arena, history, note).ok_or(HistoryError::TooLarge)
    }

    pub(super) fn start(
        reader: Reader,
        arena: &mut Arena,
        bound: History,
        note: N,
    ) -> Option<Self> {
        let chunks = arena.block.chunks.all().len();
        let max_steps = bound.steps(|| Self::EDIT_BYTES);
        let max_edits = max_steps.checked_mul(if bound.is_undo() { 1 } else { chunks })?;
        let mut timeline = Self {
            pages: Pages::new(reader, chunks, max_edits)?,
            notes: reserved(max_steps.checked_add(1)?)?,
            steps: reserved(max_steps)?,
            edits: reserved(max_edits)?,
            position: 0,
            edits_done: 0,
            max_steps,
            max_edits,
            history: bound,
            token: unique(),
            shape: shape_of(arena),
            types: Vec::with_capacity(arena.own.entries.capacity()),
        };
        arena.attempts()?;
        timeline.record(arena, 0, note);
        Some(timeline)
    }

    /// The note of each checkpoint that is held, oldest first. There is always one.
    #[inline]
    pub fn notes(&self) -> &VecDeque<N> {
        &self.notes
    }

    /// The place among them of the checkpoint that was last taken or returned to.
    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// Takes a checkpoint after the first `kept`, and drops the rest. So `position() + 1` adds a
    /// step, `position()` amends the last one, and 0 starts again. The oldest then go, as the bound
    /// demands.
    ///
    /// # Panics
    /// If fewer than `kept` are held, or the arena is of another size or cast.
    pub fn record(&mut self, arena: &mut Arena, kept: usize, note: N) {
        self.follow(arena);
        let block = &arena.block;
        self.keep_first(if kept == 0 { self.position + 1 } else { kept }, block);
        // Rollback has room for everything, so comparing would only cost it time.
        if self.history.is_undo() {
            self.pages.count_changes(block);
        }
        let mut fits = kept > 0 && (self.steps.len() < self.max_steps || self.drop_oldest());
        block.marks.drain(self.pages.reader, |index| {
            while fits && self.edits.len() == self.max_edits {
                fits = self.drop_oldest();
            }
            if fits {
                let page = self.pages.replace(index, block);
                self.edits.push_back(Edit { chunk: index as u32, page });
            } else {
                self.pages.overwrite(index, block);
            }
        });
        self.pages.finish_copies(block);
        if fits {
            self.steps.push_back(self.edits.len() - self.edits_done);
        } else {
            self.free_edits(0..self.edits.len());
            self.steps.clear();
            self.notes.clear();
        }
        self.notes.push_back(note);
        (self.position, self.edits_done) = (self.steps.len(), self.edits.len());
    }

    /// Returns the arena to a checkpoint exactly, back or forward, and gives its note.
    ///
    /// # Panics
    /// If no checkpoint has that position, or the arena is of another size or cast.
    pub fn go_to(&mut self, arena: &mut Arena, position: usize) -> &N {
        self.follow(arena);
        self.seek(position, &arena.block);
        self.pages.revert(&mut arena.block);
        arena.own.refresh(&arena.block);
        arena.rewinds += 1;
        &self.notes[position]
    }

    /// Ends the timeline, and takes its memory out of the arena's budget.
    pub fn close(self, arena: &mut Arena) {
        arena.followers[self.pages.reader as usize] = Follower::default();
    }

    /// Whether its own arena differs from the present checkpoint.
    pub(super) fn has_changes(&self, block: &Block) -> bool {
        block.marks.peek(self.pages.reader).any(|index| self.pages.differs(index, block))
    }

    /// Whether its own arena's changes are within the bound, as one step.
    pub(super) fn can_hold_changes(&self, block: &Block) -> bool {
        self.max_steps > 0 && self.pages.count_changes(block) <= self.max_edits
    }

    /// Makes the arena's marks cover whatever differs from the shadow.
    #[inline]
    fn follow(&mut self, arena: &mut Arena) {
        if arena.followers[self.pages.reader as usize].token != Some(self.token) {
            self.adopt(arena);
        }
        if self.types.len() != arena.own.entries.len() {
            self.types.clone_from(&arena.own.entries);
        }
    }

    #[cold]
    fn adopt(&mut self, arena: &mut Arena) {
        assert!(self.shape == shape_of(arena), "a timeline was given another cast's arena");
        self.pages.mark_all(&arena.block);
        for entry in &self.types {
            arena.own.learn(entry.name, entry.fingerprint, entry.record.clone());
        }
        // A new token, in case the arena that this one replaced comes back.
        self.token = unique();
        let steps = self.max_steps * (8 + size_of::<N>()) + self.max_edits * size_of::<Edit>();
        arena.followers[self.pages.reader as usize] =
            Follower { token: Some(self.token), bytes: self.pages.bytes() + steps };
    }

    /// Moves the shadow to a checkpoint, marking the chunks that differ. The block stays as it is.
    fn seek(&mut self, position: usize, block: &Block) {
        assert!(position < self.notes.len(), "the timeline holds no checkpoint {position}");
        while self.position != position {
            let before = self.edits_done;
            if self.position < position {
                self.edits_done += self.steps[self.position];
                self.position += 1;
            } else {
                self.position -= 1;
                self.edits_done -= self.steps[self.position];
            }
            let crossed = before.min(self.edits_done)..before.max(self.edits_done);
            for edit in self.edits.range_mut(crossed) {
                edit.page = self.pages.swap(edit.chunk as usize, edit.page);
                block.marks.mark_for(self.pages.reader, edit.chunk as usize);
            }
        }
    }

    /// Drops the later checkpoints. What they changed counts as changed since the last that stays.
    pub(super) fn keep_first(&mut self, kept: usize, block: &Block) {
        if self.notes.len() > kept || self.position + 1 != kept {
            self.seek(kept - 1, block);
            self.notes.truncate(kept);
            self.steps.truncate(kept - 1);
            self.free_edits(self.edits_done..self.edits.len());
        }
    }

    /// False if there was no step to drop. Any that there is must lead up to the present.
    pub(super) fn drop_oldest(&mut self) -> bool {
        let Some(edits) = self.steps.pop_front() else { return false };
        self.notes.pop_front();
        self.free_edits(0..edits);
        self.position -= 1;
        self.edits_done -= edits;
        true
    }

    /// Pages are freed last first, so that they are taken again in order and copies stay long.
    fn free_edits(&mut self, range: core::ops::Range<usize>) {
        self.edits.drain(range).rev().for_each(|edit| self.pages.free(edit.page));
    }
}
