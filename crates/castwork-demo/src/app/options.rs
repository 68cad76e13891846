//! The command line.

use anyhow::{Context, Result};
use castwork::net::Invite;
use castwork_demo::Scene;
use clap::{Parser, ValueEnum};
use std::io::{IsTerminal, stdin, stdout};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

/// A small arena game. Without a terminal, bots play a crowd scene and it prints the memory budget.
#[derive(Debug, Parser)]
#[command(version)]
pub struct Options {
    /// Let bots play with no screen, then print the memory budget and the checksum
    #[arg(long)]
    headless: bool,
    /// Print that as JSON alone (implies --headless)
    #[arg(long)]
    pub json: bool,
    /// Play this many ticks (implies --headless) [default: 600, or all of a replay]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// What fills the field [default: waves in a terminal or a match, otherwise crowd]
    #[arg(long, conflicts_with_all = ["load", "replay"])]
    scene: Option<SceneName>,
    /// Seed the random numbers [default: 1, or any when you play alone]
    #[arg(long, value_name = "S", conflicts_with_all = ["load", "replay"])]
    seed: Option<u64>,
    /// Add a bot as the second player
    #[arg(long, conflicts_with_all = ["load", "replay", "host", "join"])]
    pub bot: bool,
    /// Save here at the end of a headless run, or when you press K
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Carry on from a save
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    pub load: Option<PathBuf>,
    /// Record a replay
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    pub record: Option<PathBuf>,
    /// Play a replay, checking it as it goes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["host", "join"])]
    pub replay: Option<PathBuf>,
    /// Host a match on the IP:PORT HERE, and write its invite to castwork-demo.invite. With THERE,
    /// wait for the player at that address instead
    #[arg(long, num_args = 1..=2, value_names = ["HERE", "THERE"], action = clap::ArgAction::Set)]
    host: Vec<SocketAddr>,
    /// Join a match by its invite. Or listen on the IP:PORT HERE, and join the host at THERE
    #[arg(long, num_args = 1..=2, value_names = ["INVITE|HERE", "THERE"], action = clap::ArgAction::Set)]
    #[arg(conflicts_with = "host")]
    join: Vec<String>,
    /// Watch a match by its invite
    #[arg(long, value_name = "INVITE", conflicts_with_all = ["host", "join", "bot", "replay"])]
    watch: Option<String>,
}

/// This machine's part in a match.
pub enum Part {
    Host(SocketAddr),
    Join(Invite),
    Watch(Invite),
    /// The local player's number, and every player's address.
    Listed(usize, [SocketAddr; 2]),
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum SceneName {
    /// The game
    Waves,
    /// Thousands of actors, with no end
    Crowd,
}

impl Options {
    pub fn is_headless(&self) -> bool {
        let asked = self.headless || self.json || self.ticks.is_some();
        asked || !stdin().is_terminal() || !stdout().is_terminal()
    }

    pub fn is_match(&self) -> bool {
        !self.host.is_empty() || !self.join.is_empty() || self.watch.is_some()
    }

    pub fn part(&self) -> Result<Option<Part>> {
        let address =
            |text: &String| text.parse().with_context(|| format!("{text:?} is no IP:PORT"));
        Ok(Some(match (&self.host[..], &self.join[..], &self.watch) {
            (&[here], ..) => Part::Host(here),
            (&[here, there], ..) => Part::Listed(0, [here, there]),
            (_, [invite], _) => Part::Join(invite.parse()?),
            (_, [here, there], _) => Part::Listed(1, [address(there)?, address(here)?]),
            (.., Some(invite)) => Part::Watch(invite.parse()?),
            _ => return Ok(None),
        }))
    }

    /// The defaults of a match do not depend on the terminal, since both sides must agree.
    pub fn scene(&self) -> Scene {
        match self.scene {
            Some(SceneName::Crowd) => Scene::Crowd,
            None if self.is_headless() && !self.is_match() => Scene::Crowd,
            Some(SceneName::Waves) | None => Scene::Waves,
        }
    }

    pub fn seed(&self) -> u64 {
        let repeatable = self.is_headless() || self.is_match();
        self.seed.unwrap_or_else(|| if repeatable { 1 } else { fastrand::u32(..).into() })
    }

    /// The file of the save and load keys.
    pub fn quick_save(&self) -> &Path {
        self.save.as_deref().or(self.load.as_deref()).unwrap_or("castwork-demo.save".as_ref())
    }
}
