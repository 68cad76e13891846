//! The `castwork` binary, run on files.
#![forbid(unsafe_code)]
#![allow(dead_code, reason = "the tests use little of what `cast!` declares")]

mod playtests;
mod replays;
mod rules;
mod saves;

use std::process::{Command, Output};
use tempfile::TempDir;

/// A folder to run commands in.
struct Folder(TempDir);

/// A command's exit status, standard output and standard error.
type Ran = (i32, String, String);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
        Self(folder)
    }

    /// `castwork` with these arguments, which spaces separate.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_castwork"));
        command.current_dir(&self.0).args(args.split(' '));
        command
    }

    fn run(&self, args: &str) -> Ran {
        ran(self.command(args).output().unwrap())
    }

    /// What a command that must succeed prints.
    #[track_caller]
    fn stdout(&self, args: &str) -> String {
        let (status, stdout, stderr) = self.run(args);
        assert_eq!((status, &*stderr), (0, ""));
        stdout
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn ran(Output { status, stdout, stderr }: Output) -> Ran {
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (status.code().unwrap(), stdout, stderr)
}
