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
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.lines().join("\n"))]
#[non_exhaustive]
pub struct LoadError {
    /// The errors, in the file's order. There is at least one.
    pub problems: Vec<Problem>,
    /// How many more there were, past the 200 that are kept.
    pub omitted: usize,
}

impl LoadError {
    fn lines(&self) -> Vec<String> {
        let more = (self.omitted > 0).then(|| format!("and {} more", self.omitted));
        self.problems.iter().map(Problem::to_string).chain(more).collect()
    }
}

castwork_core::__debug_as_display!(LoadError);
