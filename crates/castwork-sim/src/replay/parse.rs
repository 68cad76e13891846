//! Checking an untrusted replay and finding its parts. It needs none of the game's types.

use super::format::{self, BlockHead, CHECK_BYTES, Header, MAGIC, StateHead, StepsHead};
use super::{Contents, MAX_REPLAY_BYTES, REPLAY_FORMAT_VERSION, ReplayError, Run, State};
use crate::{Constants, Decode, Encode, MAX_INPUT_BYTES, MAX_PLAYERS, Players};
use std::ops::Range;

type Problem = &'static str;

pub(super) fn parse(bytes: Vec<u8>) -> Result<Contents, ReplayError> {
    let after_magic = bytes.strip_prefix(&MAGIC).ok_or(ReplayError::NotAReplay)?;
    if bytes.len() > MAX_REPLAY_BYTES {
        return Err(ReplayError::TooLarge);
    }
    let offset = MAGIC.len();
    let version = u32::from_le_bytes(*after_magic.first_chunk().ok_or(ReplayError::NoStart)?);
    match version {
        0 => return Err(ReplayError::Damaged { offset, problem: "its format version is 0" }),
        1..=REPLAY_FORMAT_VERSION => {}
        newer => return Err(ReplayError::NewerFormat(newer)),
    }

    let mut blocks = Blocks { bytes: &bytes, next: offset + size_of::<u32>(), check: 0 };
    let first = blocks.next()?.ok_or(ReplayError::NoStart)?;
    let mut contents = first.header(version).map_err(|problem| first.damaged(problem))?;
    if version >= 2 {
        let second = blocks.next()?.ok_or(ReplayError::NoStart)?;
        contents.constants = Some(second.constants().map_err(|problem| second.damaged(problem))?);
    }
    while let Some(block) = blocks.next()? {
        contents.add(&block).map_err(|problem| block.damaged(problem))?;
    }
    if contents.states.is_empty() {
        return Err(ReplayError::NoStart);
    }
    Ok(Contents { bytes, ..contents })
}

/// The blocks of a file, each with its checks passed.
struct Blocks<'a> {
    bytes: &'a [u8],
    next: usize,
    check: u64,
}

struct Block<'a> {
    kind: u32,
    payload: &'a [u8],
    /// Where its head starts.
    offset: usize,
    is_last: bool,
}

impl<'a> Blocks<'a> {
    /// `None` where the file ends, between blocks or inside one.
    fn next(&mut self) -> Result<Option<Block<'a>>, ReplayError> {
        let offset = self.next;
        let rest = &self.bytes[offset..];
        // After a power cut, a file system may hold zeroes in place of the last bytes written.
        let failed_check = |check_start: usize| {
            if rest[check_start..].iter().all(|&byte| byte == 0) {
                return Ok(None);
            }
            Err(ReplayError::Damaged { offset, problem: "a block fails its check" })
        };

        let Ok((head, _)) = split::<BlockHead>(rest) else { return Ok(None) };
        if head != BlockHead::new(head.kind, head.len) {
            return failed_check(BlockHead::SIZE - 1);
        }
        let len = BlockHead::SIZE.saturating_add(head.len as usize);
        let Some((block, after)) = rest.split_at_checked(len) else { return Ok(None) };
        let Ok((check, after)) = split::<u64>(after) else { return Ok(None) };
        if check != format::block_check(self.check, block) {
            return failed_check(len + CHECK_BYTES - 1);
        }
        (self.next, self.check) = (offset + len + CHECK_BYTES, check);
        let payload = &block[BlockHead::SIZE..];
        Ok(Some(Block { kind: head.kind, payload, offset, is_last: after.is_empty() }))
    }
}

fn split<T: Decode>(bytes: &[u8]) -> Result<(T, &[u8]), Problem> {
    let (value, rest) = bytes.split_at_checked(T::SIZE).ok_or("a block is too short")?;
    Ok((T::decode(value).map_err(|error| error.0)?, rest))
}

fn require(holds: bool, problem: Problem) -> Result<(), Problem> {
    holds.then_some(()).ok_or(problem)
}

impl Block<'_> {
    fn damaged(&self, problem: Problem) -> ReplayError {
        ReplayError::Damaged { offset: self.offset, problem }
    }

    /// Where the end of the payload lies in the file.
    fn place_of(&self, tail: &[u8]) -> Range<usize> {
        let end = self.offset + BlockHead::SIZE + self.payload.len();
        end - tail.len()..end
    }

    fn header(&self, version: u32) -> Result<Contents, Problem> {
        require(self.kind == format::HEADER, "it does not begin with a header")?;
        let (header, game) = split::<Header>(self.payload)?;
        require(usize::from(header.players) <= MAX_PLAYERS, "it has too many players")?;
        require(usize::from(header.input_bytes) <= MAX_INPUT_BYTES, "its inputs are too large")?;
        require(game.len() <= format::MAX_GAME_BYTES, "its game's name is too long")?;
        let game = str::from_utf8(game).map_err(|_| "its game's name is not UTF-8")?.into();
        let (bytes, constants, states, runs, populations) = Default::default();
        Ok(Contents {
            bytes,
            version,
            header,
            game,
            constants,
            states,
            runs,
            populations,
            cut_short: true,
        })
    }

    fn constants(&self) -> Result<Constants, Problem> {
        require(self.kind == format::CONSTANTS, "no constants follow its header")?;
        Constants::from_bytes(self.payload).ok_or("its constants are malformed")
    }
}

impl Contents {
    fn add(&mut self, block: &Block<'_>) -> Result<(), Problem> {
        match block.kind {
            format::STATE => self.add_state(block),
            _ if self.states.is_empty() => Err("no start state follows its header"),
            format::STEPS => self.add_steps(block),
            format::POPULATIONS if self.version >= 2 => self.add_populations(block),
            format::END => {
                self.cut_short = false;
                require(block.payload.is_empty() && block.is_last, "bytes follow its end")
            }
            _ => Err("a block is of an unknown kind"),
        }
    }

    fn add_state(&mut self, block: &Block<'_>) -> Result<(), Problem> {
        let (head, save) = split::<StateHead>(block.payload)?;
        let has_cast = self.header.has_cast.get();
        require(has_cast != save.is_empty(), "a state does not match the header")?;
        self.check_departed(head.progress.departed)?;
        if let Some(previous) = self.states.last() {
            let tick = head.progress.tick;
            let follows = tick == self.end_tick() && tick > previous.head.progress.tick;
            require(has_cast && follows, "a keyframe is out of place")?;
        }
        self.states.push(State { head, save: block.place_of(save) });
        Ok(())
    }

    fn add_populations(&mut self, block: &Block<'_>) -> Result<(), Problem> {
        let (tick, counts) = split::<u64>(block.payload)?;
        let is_whole = counts.len().is_multiple_of(format::Count::SIZE);
        require(is_whole && tick == self.end_tick(), "a block of populations is malformed")?;
        self.populations.push((tick, block.place_of(counts)));
        Ok(())
    }

    fn add_steps(&mut self, block: &Block<'_>) -> Result<(), Problem> {
        let (StepsHead { first_tick, departed }, rows) = split(block.payload)?;
        let row_bytes = self.header.row_bytes();
        let whole = !rows.is_empty() && rows.len().is_multiple_of(row_bytes);
        require(whole, "a block does not hold whole steps")?;
        let end = first_tick.checked_add((rows.len() / row_bytes) as u64);
        let end = end.ok_or("its ticks overflow")?;
        require((self.start_tick()..=self.end_tick()).contains(&first_tick), "ticks are missing")?;

        // Steps from an earlier tick mean that the game was rewound, and replace what followed it.
        while self.states.pop_if(|state| state.head.progress.tick > first_tick).is_some() {}
        while self.populations.pop_if(|(tick, _)| *tick > first_tick).is_some() {}
        while self.runs.pop_if(|run| run.ticks.start >= first_tick).is_some() {}
        let mut earlier = self.states[0].head.progress.departed;
        if let Some(run) = self.runs.last_mut() {
            run.ticks.end = first_tick;
            earlier = run.departed;
        }
        self.check_departed(departed)?;
        let stay_away = departed.union(earlier) == departed;
        require(stay_away || self.version >= 2, "a player who left comes back")?;
        self.runs.push(Run { ticks: first_tick..end, departed, rows: block.place_of(rows).start });
        Ok(())
    }

    fn check_departed(&self, departed: Players) -> Result<(), Problem> {
        require(departed.end() <= self.header.players.into(), "a player leaves who never played")
    }
}
