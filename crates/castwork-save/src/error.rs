use crate::FORMAT_VERSION;
use castwork_core::ArenaError;
use std::path::{Path, PathBuf};
use std::{fmt, io};

const DOES_NOT_FIT: &str = "the save does not fit this game";

/// Why a save could not be written or loaded. It displays as one line, with the path if it has one.
pub struct Error {
    path: Option<PathBuf>,
    kind: ErrorKind,
}

/// What went wrong, for a game that words it for its players.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be read or written.
    #[error("{0}")]
    Io(#[source] io::Error),
    /// It does not start as a save does.
    #[error("this is not a castwork save")]
    NotASave,
    /// It is in this version of the format, which a later castwork wrote.
    #[error(
        "the save is in format version {0}, and this program reads up to version \
         {FORMAT_VERSION}: update it"
    )]
    NewerFormat(u32),
    /// It is cut short, fails its integrity check or breaks a rule of the format.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// It is sound, but this game would lose or invent data. Each entry says what to declare.
    #[error("{DOES_NOT_FIT}: {}", .0.join("; "))]
    Incompatible(Vec<String>),
    /// The [`Migration`](crate::Migration) declares something that can never apply, or was edited
    /// rather than added to.
    #[error("the migration is wrong: {0}")]
    BadMigration(String),
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// Whether there is no such file, as on a game's first run.
    pub fn is_not_found(&self) -> bool {
        matches!(&self.kind, ErrorKind::Io(error) if error.kind() == io::ErrorKind::NotFound)
    }

    /// The same error, naming the file that the bytes came from.
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        Self { path: Some(path.as_ref().into()), ..self }
    }

    fn write_path(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.iter().try_for_each(|path| write!(f, "{}: ", path.display()))
    }

    #[cold]
    pub(crate) fn damaged(problem: impl fmt::Display) -> Self {
        ErrorKind::Damaged(problem.to_string()).into()
    }

    /// A store did not go into the new arena.
    pub(crate) fn of_arena(error: ArenaError) -> Self {
        let remedy = match error {
            ArenaError::TooSmall { carve: Some(_), .. } => " with the migration's `resize`",
            ArenaError::NameTaken { .. } => {
                " for the kind, or declare `drop_store` to lose the saved one"
            }
            ArenaError::TooSmall { .. } | ArenaError::BadCapacity(..) => "",
            _ => return Self::damaged(error),
        };
        ErrorKind::Incompatible(vec![format!("{error}{remedy}")]).into()
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { path: None, kind }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        ErrorKind::Io(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_path(f)?;
        self.kind.fmt(f)
    }
}

/// The message with a line for each thing to declare, as an `unwrap` or a `?` in `main` shows it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ErrorKind::Incompatible(problems) = &self.kind else {
            return fmt::Display::fmt(self, f);
        };
        self.write_path(f)?;
        write!(f, "{DOES_NOT_FIT}:\n  {}", problems.join("\n  "))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.kind.source()
    }
}
