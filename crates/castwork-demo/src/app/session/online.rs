//! A rollback match with one other player, over UDP.

use super::{Pilot, Session, Turn};
use anyhow::{Context, Result, anyhow, bail};
use castwork::net::{Desync, Event, Match, MatchError, Settings, Status, Udp};
use castwork::sim::Runner;
use castwork_demo::{Game, Scored};
use std::fs::{self, File};
use std::mem::replace;
use std::net::SocketAddr;
use std::path::Path;

pub struct Online {
    game: Match<Game>,
    me: usize,
    there: SocketAddr,
    has_begun: bool,
}

impl Online {
    pub fn open(
        runner: Runner<Game>,
        me: usize,
        addresses: [SocketAddr; 2],
        record: Option<&Path>,
    ) -> Result<Self> {
        if *runner.sim().cast.globals().seats != [true, true] {
            bail!("a match can carry on only from a save with both players in it");
        }
        let (here, there) = (addresses[me], addresses[1 - me]);
        let socket = Udp::bind(here).with_context(|| format!("cannot listen on {here}"))?;
        let mut game = Match::rollback(runner, socket, &addresses, me, Settings::default())?;
        if let Some(path) = record {
            let file = File::create(path).with_context(|| format!("cannot record to {path:?}"))?;
            game.record(file, Game::NAME)?;
        }
        Ok(Self { game, me, there, has_begun: false })
    }

    /// Keeps this side's state from a desync, for `castwork diff` to compare with the other's.
    fn explain(&self, error: MatchError) -> anyhow::Error {
        let MatchError::Desync(Desync { state: Some(state), .. }) = &error else {
            return error.into();
        };
        let path = format!("castwork-demo.desync-{}.save", self.me + 1);
        match fs::write(&path, state) {
            Ok(()) => anyhow!("{error} (this side's is in {path})"),
            Err(cause) => anyhow!("{error} (and {path} cannot be written: {cause})"),
        }
    }
}

impl Session for Online {
    fn runner(&self) -> &Runner<Game> {
        self.game.runner()
    }

    fn advance(&mut self, pilot: &mut Pilot) -> Result<Turn> {
        let progress = self.game.advance(|game| pilot(&game.cast, self.me));
        let progress = progress.map_err(|error| self.explain(error))?;

        let mut turn = Turn { is_over: progress.status == Status::Ended, ..Turn::default() };
        turn.news = match progress.status {
            Status::Connecting { .. } => Some(format!("waiting for {}", self.there)),
            Status::Playing if !replace(&mut self.has_begun, true) => {
                Some(format!("you are P{}", self.me + 1))
            }
            Status::Stalled { waited, .. } if waited.as_secs() > 0 => {
                Some(format!("no word from {} for {} s", self.there, waited.as_secs()))
            }
            _ => None,
        };
        for event in progress.events {
            match event {
                // A popup fades so soon that a cancelled one is not worth taking back.
                Event::Effect { effect, .. } => turn.scored.extend(effect.get::<Scored>()),
                Event::Left { player, .. } => turn.news = Some(format!("P{} left", player + 1)),
                _ => {}
            }
        }
        Ok(turn)
    }

    fn end_at(&mut self, tick: u64) {
        self.game.end_at(tick);
    }

    fn leave(&mut self) {
        self.game.leave();
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn rewind(&mut self, _: u64) -> Result<()> {
        bail!("a match cannot rewind")
    }

    fn load(&mut self, _: &Path) -> Result<()> {
        bail!("a match cannot load a save")
    }

    fn finish(self: Box<Self>) -> Result<()> {
        match self.game.recording_error() {
            Some(error) => bail!("the recording stopped early: {error}"),
            None => Ok(()),
        }
    }
}
