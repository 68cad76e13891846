//! Putting a replay's blocks into a file.

use super::format::{self, BlockHead, Header, SHORT_CHECKSUM_BYTES, StateHead, StepsHead};
use super::{MAX_REPLAY_BYTES, REPLAY_FORMAT_VERSION, ReplayError};
use crate::{Encode, Players, Runner, Sim};
use std::io::Write;

/// How many steps are written at once, and so the most that a killed process loses.
pub(super) const STEPS_PER_BLOCK: u64 = 60;

pub(super) struct Writer<W: Write> {
    /// `None` after an error: steps that follow a lost one would not replay, and bytes that follow
    /// half a block would turn a cut into damage.
    out: Option<W>,
    written: usize,
    check: u64,
    /// Kept for its memory.
    block: Vec<u8>,
    /// The steps that are not written yet.
    waiting: StepsHead,
    rows: Vec<u8>,
    row_count: u64,
}

fn append<T: Encode>(bytes: &mut Vec<u8>, value: &T) {
    let start = bytes.len();
    bytes.resize(start + T::SIZE, 0);
    value.encode(&mut bytes[start..]);
}

impl<W: Write> Writer<W> {
    pub fn new<S: Sim>(
        mut out: W,
        header: Header,
        game: &str,
        runner: &Runner<S>,
    ) -> Result<Self, ReplayError> {
        let preamble = [&format::MAGIC[..], &REPLAY_FORMAT_VERSION.to_le_bytes()].concat();
        out.write_all(&preamble)?;
        let mut writer = Self {
            out: Some(out),
            written: preamble.len(),
            check: 0,
            block: Vec::new(),
            waiting: StepsHead { first_tick: runner.tick(), departed: runner.departed() },
            rows: Vec::new(),
            row_count: 0,
        };
        writer.write_block(format::HEADER, &header, game.as_bytes())?;
        writer.write_block(format::CONSTANTS, &(), &runner.sim().constants().to_bytes())?;
        Ok(writer)
    }

    /// The tick that the next row starts from.
    pub fn tick(&self) -> u64 {
        self.waiting.first_tick + self.row_count
    }

    /// Who is absent from the last row.
    pub fn departed(&self) -> Players {
        self.waiting.departed
    }

    /// Adds a row that exactly these are absent from, with no checksum as yet.
    pub fn begin_row<I: Encode>(
        &mut self,
        inputs: &[I],
        absent: Players,
    ) -> Result<(), ReplayError> {
        if self.out.is_none() || self.tick() == u64::MAX {
            return Err(self.stop(ReplayError::TooLarge));
        }
        if absent != self.waiting.departed {
            self.rewind(self.tick(), absent)?;
        }
        inputs.iter().for_each(|input| append(&mut self.rows, input));
        append(&mut self.rows, &0u32);
        self.row_count += 1;
        Ok(())
    }

    pub fn end_row(&mut self, checksum: Option<u64>) -> Result<(), ReplayError> {
        let last = self.rows.len() - SHORT_CHECKSUM_BYTES;
        checksum.map_or(0, format::short_checksum).encode(&mut self.rows[last..]);
        if self.row_count < STEPS_PER_BLOCK { Ok(()) } else { self.write_rows() }
    }

    /// Makes the next row the first of a block, starting from this tick.
    pub fn rewind(&mut self, first_tick: u64, departed: Players) -> Result<(), ReplayError> {
        self.write_rows()?;
        self.waiting = StepsHead { first_tick, departed };
        Ok(())
    }

    pub fn write_state(&mut self, head: &StateHead, save: &[u8]) -> Result<(), ReplayError> {
        self.write_rows()?;
        self.write_block(format::STATE, head, save)
    }

    pub fn write_populations(&mut self, counts: &[format::Count]) -> Result<(), ReplayError> {
        self.write_rows()?;
        self.write_block(format::POPULATIONS, &self.tick(), bytemuck::cast_slice(counts))
    }

    pub fn finish(mut self) -> Result<W, ReplayError> {
        self.write_rows()?;
        self.write_block(format::END, &(), &[])?;
        self.out.take().ok_or(ReplayError::Stopped)
    }

    /// Ends the recording with the steps so far, and gives the error to report.
    pub fn stop(&mut self, cause: ReplayError) -> ReplayError {
        let error = if self.out.is_some() { cause } else { ReplayError::Stopped };
        // The cause matters more than a failure to write the last steps.
        let _ = self.write_rows();
        self.out = None;
        error
    }

    fn write_rows(&mut self) -> Result<(), ReplayError> {
        if self.row_count == 0 {
            return Ok(());
        }
        let (head, mut rows) = (self.waiting, std::mem::take(&mut self.rows));
        let result = self.write_block(format::STEPS, &head, &rows);
        rows.clear();
        (self.waiting.first_tick, self.row_count, self.rows) = (self.tick(), 0, rows);
        result
    }

    fn write_block<T: Encode>(
        &mut self,
        kind: u32,
        head: &T,
        tail: &[u8],
    ) -> Result<(), ReplayError> {
        // Put back only if the whole block is written.
        let mut out = self.out.take().ok_or(ReplayError::Stopped)?;
        let len = T::SIZE + tail.len();
        self.written += BlockHead::SIZE + len + format::CHECK_BYTES;
        if self.written > MAX_REPLAY_BYTES {
            return Err(ReplayError::TooLarge);
        }
        self.block.clear();
        append(&mut self.block, &BlockHead::new(kind, len as u32));
        append(&mut self.block, head);
        self.block.extend_from_slice(tail);
        self.check = format::block_check(self.check, &self.block);
        append(&mut self.block, &self.check);
        out.write_all(&self.block)?;
        out.flush()?;
        self.out = Some(out);
        Ok(())
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        // There is nobody to tell of a failure, and the replay will say that it is cut short.
        let _ = self.write_rows();
    }
}
