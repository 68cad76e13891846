use std::{fmt, ops::Range};

/// One mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong. It holds no control characters, whatever the file does.
    pub message: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The offending bytes of the text that was loaded.
    pub span: Range<usize>,
    /// The id of the effect, or the name of the battler, that it is in.
    pub within: Option<String>,
    /// The nearest valid name, if a name is what is wrong.
    pub nearest: Option<String>,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: ", self.line, self.column)?;
        if let Some(within) = &self.within {
            write!(f, "in `{within}`: ")?;
        }
        f.write_str(&self.message)?;
        self.nearest.iter().try_for_each(|nearest| write!(f, " (the nearest is `{nearest}`)"))
    }
}

/// Why a file did not load: its first error of syntax, or else every other error.
///
/// It displays as one line for each.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadError {
    /// The errors, in the file's order. There is at least one.
    pub problems: Vec<Problem>,
    /// How many more there were, past [`limits::PROBLEMS`](crate::limits::PROBLEMS).
    pub omitted: usize,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.problems.iter().map(Problem::to_string).collect();
        if self.omitted > 0 {
            lines.push(format!("and {} more", self.omitted));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// As it displays, since this is what `unwrap` and an error returned from `main` show.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}
