//! A rollback match of two seats, over UDP.

use super::{Pilot, Session, Turn};
use crate::options::Part;
use anyhow::{Context, Result, bail};
use castwork::net::{Desync, Event, Invite, Match, Settings, Status, Udp};
use castwork::sim::{Recorder, Runner};
use castwork_demo::{Game, Scored};
use std::fs::{self, File};
use std::mem::replace;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;

const SEATS: usize = 2;
const INVITE_FILE: &str = "castwork-demo.invite";
/// Holds the invite that a guest joined with, and then its ticket.
const TICKET_FILE: &str = "castwork-demo.ticket";

pub struct Online {
    game: Match<Game>,
    /// The invite of a guest whose ticket has yet to be stored.
    joined_by: Option<Invite>,
    has_begun: bool,
    /// What became of the first desync's evidence.
    desync: Option<String>,
}

fn listen(here: SocketAddr) -> Result<Udp> {
    Udp::bind(here).with_context(|| format!("cannot listen on {here}"))
}

fn join(runner: Runner<Game>, invite: &Invite, local_players: u32) -> Result<Match<Game>> {
    let host: SocketAddr = invite.address().parse().context("the invite has no IP:PORT")?;
    let here: IpAddr = match host.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let settings = Settings { local_players, ..Settings::default() };
    Ok(Match::join(runner, listen((here, 0).into())?, invite, settings)?)
}

/// The ticket that an earlier run was given for this invite.
fn stored_ticket(invite: &Invite) -> Option<Invite> {
    fs::read_to_string(TICKET_FILE).ok()?.strip_prefix(&format!("{invite}\n"))?.parse().ok()
}

impl Online {
    pub fn open(runner: Runner<Game>, part: Part, record: Option<&Path>) -> Result<Self> {
        if runner.sim().cast.globals().seats.len() != SEATS {
            bail!("a match can carry on only from a save of two players");
        }
        let settings = Settings::default();
        let mut game = match &part {
            Part::Host(here) => {
                let socket = listen(*here)?;
                let address = socket.address()?;
                Match::host(runner, socket, address, SEATS, settings)?
            }
            Part::Join(invite) => {
                join(runner, stored_ticket(invite).as_ref().unwrap_or(invite), 1)?
            }
            Part::Watch(invite) => join(runner, invite, 0)?,
            Part::Listed(me, list) => {
                Match::rollback(runner, listen(list[*me])?, list, *me, settings)?
            }
        };
        if let Some(path) = record {
            // This refuses the path of a save, which `File::create` would destroy.
            Recorder::create(path, Game::NAME, SEATS, game.runner())?;
            let file = File::create(path).with_context(|| format!("cannot record to {path:?}"))?;
            game.record(file, Game::NAME)?;
        }
        let joined_by = if let Part::Join(invite) = part { Some(invite) } else { None };
        let online = Self { game, joined_by, has_begun: false, desync: None };
        online.store_invite()?;
        Ok(online)
    }

    fn store_invite(&self) -> Result<()> {
        let Some(invite) = self.game.invite() else { return Ok(()) };
        fs::write(INVITE_FILE, format!("{invite}\n")).context(format!("cannot write {INVITE_FILE}"))
    }

    fn store_ticket(&mut self) -> Result<()> {
        let ticket = self.game.ticket();
        let invite = self.joined_by.take_if(|_| ticket.is_some());
        let Some((invite, ticket)) = invite.zip(ticket) else { return Ok(()) };
        fs::write(TICKET_FILE, format!("{invite}\n{ticket}\n"))
            .context(format!("cannot write {TICKET_FILE}"))
    }

    /// Keeps this side's state from a desync, for `castwork diff` to compare with the other's.
    fn keep_evidence(&self, desync: &Desync) -> String {
        let Some(state) = &desync.state else { return desync.to_string() };
        let side = self.game.seats().iter().next().map_or(0, |seat| seat + 1);
        let path = format!("castwork-demo.desync-{side}.save");
        match fs::write(&path, state) {
            Ok(()) => format!("{desync} (this side's is in {path})"),
            Err(cause) => format!("{desync} (and {path} cannot be written: {cause})"),
        }
    }

    fn greeting(&self) -> String {
        match (self.game.seats().iter().next(), self.game.invite()) {
            (Some(seat), Some(_)) => {
                format!("you are P{}: the invite is in {INVITE_FILE}", seat + 1)
            }
            (Some(seat), None) => format!("you are P{}", seat + 1),
            (None, _) => "you are watching".into(),
        }
    }
}

impl Session for Online {
    fn runner(&self) -> &Runner<Game> {
        self.game.runner()
    }

    fn advance(&mut self, pilot: &mut Pilot) -> Result<Turn> {
        let progress = self.game.advance_each(|game, seat| pilot(&game.cast, seat));
        let progress = match &self.desync {
            Some(first) => progress.with_context(|| first.clone())?,
            None => progress?,
        };

        let mut turn = Turn { is_over: progress.status == Status::Ended, ..Turn::default() };
        turn.news = match progress.status {
            Status::Connecting { .. } => Some("connecting".into()),
            Status::Playing if !replace(&mut self.has_begun, true) => Some(self.greeting()),
            Status::Stalled { waited, .. } if waited.as_secs() > 0 => {
                Some(format!("no word from the others for {} s", waited.as_secs()))
            }
            Status::Ended => Some("the match is over".into()),
            _ => None,
        };
        for event in progress.events {
            turn.news = Some(match event {
                // A popup fades so soon that a cancelled one is not worth taking back.
                Event::Effect { effect, .. } => {
                    turn.scored.extend(effect.get::<Scored>());
                    continue;
                }
                Event::Left { player, tick: 1.. } => format!("P{} left", player + 1),
                Event::Joined { player, .. } if !self.game.seats().contains(player) => {
                    format!("P{} joined", player + 1)
                }
                Event::FellBehind { .. } => "catching up".into(),
                Event::Hosting => {
                    self.store_invite().map_or_else(|it| crate::describe(&it), |()| self.greeting())
                }
                _ => continue,
            });
        }
        if let Err(error) = self.store_ticket() {
            turn.news = Some(crate::describe(&error));
        }
        if let Some(desync) = progress.desync.filter(|_| self.desync.is_none()) {
            self.desync = Some(self.keep_evidence(&desync));
            turn.news.clone_from(&self.desync);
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

    fn save(&mut self, path: &Path) -> Result<()> {
        let saved =
            self.game.confirmed(self.game.confirmed_tick(), |runner| runner.write_file(path));
        Ok(saved.context("there is no state to save yet")??)
    }

    fn load(&mut self, _: &Path) -> Result<()> {
        bail!("a match cannot load a save")
    }

    fn finish(self: Box<Self>) -> Result<()> {
        if let Some(desync) = &self.desync {
            eprintln!("castwork-demo: {desync}");
        }
        match self.game.recording_error() {
            Some(error) => bail!("the recording stopped early: {error}"),
            None => Ok(()),
        }
    }
}
