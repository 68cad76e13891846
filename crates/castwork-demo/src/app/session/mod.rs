//! Where the ticks come from: this machine alone, a match, or a replay.

mod local;
mod online;
mod watching;

use crate::options::Options;
use anyhow::Result;
use castwork::sim::{Clock, Runner};
use castwork_demo::{Cast, Game, Input, Scored};
use std::path::Path;
use std::time::Instant;

/// Gives the input of the player with this number, who sees this state.
pub type Pilot<'a> = dyn FnMut(&Cast, usize) -> Input + 'a;

/// What came of one tick's work.
#[derive(Default)]
pub struct Turn {
    /// Points that have not been shown before.
    pub scored: Vec<Scored>,
    /// Something that the player should be told.
    pub news: Option<String>,
    /// Whether there will be no more ticks.
    pub is_over: bool,
}

/// A game in progress.
pub trait Session {
    fn runner(&self) -> &Runner<Game>;

    /// Does one tick's work, asking `pilot` for the local player's input if it needs one.
    fn advance(&mut self, pilot: &mut Pilot) -> Result<Turn>;

    /// Plays no further than this tick.
    fn end_at(&mut self, tick: u64);

    /// Ends as soon as it can.
    fn leave(&mut self) {
        self.end_at(0);
    }

    /// Whether another machine is keeping time too, so that it can neither pause nor hurry.
    fn is_shared(&self) -> bool {
        false
    }

    /// Goes back that many ticks, or as far as it can.
    fn rewind(&mut self, ticks: u64) -> Result<()>;

    /// Saves the latest state that rests on no guess.
    fn save(&mut self, path: &Path) -> Result<()> {
        Ok(self.runner().write_file(path)?)
    }

    /// Carries on from a save.
    fn load(&mut self, path: &Path) -> Result<()>;

    /// Completes the recording, or warns of one that was cut short.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// Starts the session that the options describe.
pub fn open(options: &Options) -> Result<Box<dyn Session>> {
    let players = if options.bot || options.is_match() { 2 } else { 1 };
    let game = Game::new(options.scene(), players);
    if let Some(path) = &options.replay {
        return Ok(Box::new(watching::Watching::open(path, game)?));
    }
    let mut runner = Runner::new(game, options.seed());
    if let Some(path) = &options.load {
        runner.read_file(path)?;
    }
    let record = options.record.as_deref();
    Ok(match options.part()? {
        Some(part) => Box::new(online::Online::open(runner, part, record)?),
        None => Box::new(local::Local::open(runner, record, !options.is_headless())?),
    })
}

/// Advances until the session is over, as fast as it allows.
pub fn play_out(session: &mut dyn Session, pilot: &mut Pilot) -> Result<()> {
    let mut metronome = Metronome::new();
    loop {
        let due = if session.is_shared() { metronome.wait() } else { 1 };
        for _ in 0..due {
            if session.advance(pilot)?.is_over {
                return Ok(());
            }
        }
    }
}

/// One line that says where a game ended.
pub fn summary(runner: &Runner<Game>) -> String {
    let (seed, tick, checksum) = (runner.seed(), runner.tick(), runner.checksum());
    let score = runner.sim().cast.globals().score;
    format!("seed {seed}, tick {tick}, score {score}, checksum {checksum:016x}")
}

/// A [`Clock`] that runs on real time.
pub struct Metronome {
    clock: Clock,
    last: Instant,
}

impl Metronome {
    pub fn new() -> Self {
        Self { clock: Clock::new(crate::TICK_RATE), last: Instant::now() }
    }

    /// Sleeps until a tick is due, and says how many are.
    pub fn wait(&mut self) -> u32 {
        std::thread::sleep(self.clock.until_next_tick().saturating_sub(self.last.elapsed()));
        let now = Instant::now();
        self.clock.advance(now - std::mem::replace(&mut self.last, now))
    }
}
