//! A game on this machine alone, in which a bot takes any other seat.

use super::{Pilot, Session, Turn};
use anyhow::{Context, Result, ensure};
use castwork::History;
use castwork::sim::{Recorder, Runner};
use castwork_demo::{Game, Input, bot};
use std::path::Path;

/// A checkpoint keeps only what its tick changed, so this is many seconds of the game.
const HISTORY: History = History::undo(16 << 20);

pub struct Local {
    runner: Runner<Game>,
    recorder: Option<Recorder<Input>>,
    rewinds: bool,
    end: u64,
}

impl Local {
    pub fn open(mut runner: Runner<Game>, record: Option<&Path>, rewinds: bool) -> Result<Self> {
        if rewinds {
            runner.keep_history(HISTORY)?;
        }
        let players = runner.sim().cast.globals().seats.len();
        let create = |path: &Path| {
            Recorder::create(path, Game::NAME, players, &runner)
                .with_context(|| format!("cannot record to {path:?}"))
        };
        Ok(Self { recorder: record.map(create).transpose()?, runner, rewinds, end: u64::MAX })
    }
}

impl Session for Local {
    fn runner(&self) -> &Runner<Game> {
        &self.runner
    }

    fn advance(&mut self, pilot: &mut Pilot) -> Result<Turn> {
        if self.runner.tick() >= self.end {
            return Ok(Turn { is_over: true, ..Turn::default() });
        }
        let cast = &self.runner.sim().cast;
        let seats = cast.globals().seats;
        // A save from a match may have lost its first player.
        let me = seats.iter().position(|seat| seat.get());
        let inputs: Vec<_> = (0..seats.len())
            .map(|player| if Some(player) == me { pilot(cast, player) } else { bot(cast, player) })
            .collect();

        match &mut self.recorder {
            Some(recorder) => recorder.step(&mut self.runner, &inputs)?,
            None => self.runner.step(&inputs),
        }
        if self.rewinds {
            self.runner.checkpoint()?;
        }
        Ok(Turn { scored: self.runner.effects().of().collect(), ..Turn::default() })
    }

    fn end_at(&mut self, tick: u64) {
        self.end = tick;
    }

    fn rewind(&mut self, ticks: u64) -> Result<()> {
        let oldest = self.runner.checkpoints().next().unwrap_or(0);
        Ok(self.runner.restore(self.runner.tick().saturating_sub(ticks).max(oldest))?)
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        ensure!(self.recorder.is_none(), "a recording cannot follow a load");
        Ok(self.runner.read_file(path)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.recorder.map(Recorder::finish).transpose()?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use castwork_demo::Scene;

    /// Plays that many ticks, and gives the tick and checksum that they reach.
    fn play(local: &mut Local, ticks: u64) -> (u64, u64) {
        (0..ticks).for_each(|_| _ = local.advance(&mut bot).unwrap());
        (local.runner.tick(), local.runner.checksum())
    }

    #[test]
    fn a_rewind_goes_back_exactly_and_stops_at_the_start_or_the_last_load() {
        let runner = Runner::new(Game::new(Scene::Waves, 1), 1);
        let local = &mut Local::open(runner, None, true).unwrap();
        let (start, middle, _) = (play(local, 0), play(local, 200), play(local, 50));
        local.rewind(50).unwrap();
        assert_eq!(play(local, 0), middle);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("middle");
        local.runner.write_file(&path).unwrap();
        local.rewind(1000).unwrap();
        assert_eq!(play(local, 0), start);

        play(local, 30);
        local.load(&path).unwrap();
        play(local, 10);
        local.rewind(1000).unwrap();
        assert_eq!(play(local, 0), middle);
    }
}
