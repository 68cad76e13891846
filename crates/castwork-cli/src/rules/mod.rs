//! `castwork rules`: checks a battle-rules file, or plays it.

mod battle;
mod dealer;
mod odds;
mod source;

use crate::output::{Outcome, Output};
use castwork::rules::{Rules, Teams, Vocabulary};
use source::Source;
use std::{path::PathBuf, process::ExitCode};

/// Check a battle-rules file, or play battles with it.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show each error in a rules file with its line. Exits with 1 if there is any.
    Check(Files),
    Battle(battle::Args),
}

#[derive(clap::Args)]
struct Files {
    /// The rules file.
    file: PathBuf,
    /// A teams file. Without one, each battle's teams are dealt at random from the rules.
    #[arg(long, value_name = "FILE")]
    teams: Option<PathBuf>,
    /// The game's statuses. With this or --volatiles, any other is an error.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    statuses: Vec<String>,
    /// The game's volatiles.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    volatiles: Vec<String>,
}

impl Files {
    /// Loads them and runs `then`, or shows their errors and exits with 1.
    fn with_loaded(&self, then: impl FnOnce(&Rules, Option<&Teams>) -> Outcome) -> Outcome {
        let [statuses, volatiles] = [&self.statuses, &self.volatiles]
            .map(|names| names.iter().map(|name| name.trim()).collect::<Vec<_>>());
        let source = Source::read(&self.file)?;
        let rules = source.load(|text| match statuses.is_empty() && volatiles.is_empty() {
            true => Rules::load(text),
            false => {
                Rules::load_with(text, Vocabulary { statuses: &statuses, volatiles: &volatiles })
            }
        });
        let Some(rules) = rules else { return Ok(ExitCode::FAILURE) };
        source.warn(rules.warnings());

        let Some(path) = &self.teams else { return then(&rules, None) };
        let source = Source::read(path)?;
        let Some(teams) = source.load(|text| Teams::load(&rules, text)) else {
            return Ok(ExitCode::FAILURE);
        };
        source.warn(teams.warnings());
        then(&rules, Some(&teams))
    }
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    match args.command {
        Command::Check(files) => files.with_loaded(|rules, _| {
            out.line(format_args!(
                "{}: ok (effects: {}, types: {}, stats: {}, resources: {})",
                files.file.display(),
                rules.effects().len(),
                rules.types().len(),
                rules.stats().len(),
                rules.resources().len(),
            ));
            Ok(ExitCode::SUCCESS)
        }),
        Command::Battle(args) => battle::run(&args, out),
    }
}
