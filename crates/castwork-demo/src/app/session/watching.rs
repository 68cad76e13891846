//! A replay, which needs no player.

use super::{Pilot, Session, Turn};
use anyhow::{Context, Result, bail};
use castwork::sim::{Playback, Replay, Runner};
use castwork_demo::Game;
use std::path::Path;

pub struct Watching {
    replay: Replay,
    playback: Playback<Game>,
    end: u64,
}

impl Watching {
    pub fn open(path: &Path, game: Game) -> Result<Self> {
        let opened = Replay::read_file(path).and_then(|replay| {
            Ok(Self { playback: replay.play(Game::NAME, game)?, replay, end: u64::MAX })
        });
        opened.with_context(|| format!("cannot replay {path:?}"))
    }
}

impl Session for Watching {
    fn runner(&self) -> &Runner<Game> {
        self.playback.runner()
    }

    fn advance(&mut self, _: &mut Pilot) -> Result<Turn> {
        if self.runner().tick() < self.end && self.playback.step()? {
            return Ok(Turn { scored: self.runner().effects().of().collect(), ..Turn::default() });
        }
        Ok(Turn { news: Some("the replay ends here".into()), is_over: true, ..Turn::default() })
    }

    fn end_at(&mut self, tick: u64) {
        self.end = tick;
    }

    fn rewind(&mut self, ticks: u64) -> Result<()> {
        let tick = self.runner().tick().saturating_sub(ticks);
        Ok(self.playback.seek(tick.max(self.replay.start_tick()))?)
    }

    fn load(&mut self, _: &Path) -> Result<()> {
        bail!("a replay cannot load a save")
    }

    fn finish(self: Box<Self>) -> Result<()> {
        if self.replay.is_cut_short() {
            eprintln!(
                "castwork-demo: the recording was cut short at tick {}",
                self.replay.end_tick()
            );
        }
        Ok(())
    }
}
