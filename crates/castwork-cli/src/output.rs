//! What every command shares: printing, failing, and keeping a file's text from acting on a terminal.

use serde::Serialize;
use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, StdoutLock, Write as _};
use std::{path::Path, process::ExitCode};

/// What a command returns: 0 for success, 1 for a check that says no.
pub type Outcome = Result<ExitCode, Failure>;

/// Why a command could not do its job: one line on standard error, and exit status 2.
pub struct Failure(String);

impl Failure {
    /// A problem with this file.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self(format!("{}: {problem}", path.display()))
    }
}

/// These name their file already.
impl From<castwork::save::Error> for Failure {
    fn from(error: castwork::save::Error) -> Self {
        Self(error.to_string())
    }
}

/// Standard output, buffered.
///
/// Printing never fails. Once the reader has gone, as `head` does, the rest is dropped and the
/// command still reaches its exit status. Any other error fails the command when it ends.
pub struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    error: Option<io::Error>,
}

impl Output {
    /// Runs a command, and reports its failure.
    pub fn run(command: impl FnOnce(&mut Self) -> Outcome) -> ExitCode {
        let stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut out = Self { stdout, error: None };
        let outcome = command(&mut out);
        out.write(BufWriter::flush);
        let outcome = outcome.and_then(|status| match out.error {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure(format!("standard output: {error}")))
            }
            _ => Ok(status),
        });
        outcome.unwrap_or_else(|Failure(problem)| {
            complain(problem);
            ExitCode::from(2)
        })
    }

    /// Prints one line, [`Escaped`].
    pub fn line(&mut self, text: impl Display) {
        self.write(|stdout| writeln!(stdout, "{}", Escaped(text)));
    }

    /// Prints one line of JSON, as it is produced.
    pub fn json(&mut self, value: &impl Serialize) {
        self.write(|stdout| {
            value.serialize(&mut serde_json::Serializer::with_formatter(
                &mut *stdout,
                EscapedJson,
            ))?;
            writeln!(stdout)
        });
    }

    /// Whether printing has stopped, so that a long listing can too.
    pub fn is_closed(&self) -> bool {
        self.error.is_some()
    }

    /// Prints one line on standard error, after what has been printed so far.
    pub fn complain(&mut self, text: impl Display) {
        self.write(BufWriter::flush);
        complain(text);
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<StdoutLock<'static>>) -> io::Result<()>) {
        if self.error.is_none() {
            self.error = write(&mut self.stdout).err();
        }
    }
}

fn complain(text: impl Display) {
    // If standard error is closed too, the exit status is all that is left.
    let _ = io::stderr().write_all(format!("castwork: {}\n", Escaped(text)).as_bytes());
}

/// Text in which whatever could start a line, command a terminal or reorder what it shows is spelt
/// out, as `\n` or `\u{202e}`.
pub struct Escaped<T>(pub T);

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Escaper<'a, 'f>(&'a mut fmt::Formatter<'f>);

        impl fmt::Write for Escaper<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                    return self.0.write_str(text);
                }
                text.chars().try_for_each(|c| match acts(c) {
                    true => write!(self.0, "{}", c.escape_default()),
                    false => self.0.write_char(c),
                })
            }
        }

        write!(Escaper(f), "{}", self.0)
    }
}

/// Spells out in JSON's own way what [`Escaped`] would.
struct EscapedJson;

impl serde_json::ser::Formatter for EscapedJson {
    fn write_string_fragment<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| {
            if acts(c) { write!(out, "\\u{:04x}", u32::from(c)) } else { write!(out, "{c}") }
        })
    }
}

/// Control characters, line and paragraph separators, and the marks that set text's direction.
fn acts(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
