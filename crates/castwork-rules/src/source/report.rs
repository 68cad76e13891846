//! Parses a file, and collects its problems with their positions.

use super::{LoadError, Name, Place, Problem};
use crate::limits;
use ron::{Error, error::Position, error::SpannedError, extensions::Extensions};
use serde::de::DeserializeOwned;
use std::{cmp::Reverse, ops::Range};

/// `ron` counts several levels for each of ours, so this leaves room for `limits::NESTING`.
const RON_DEPTH: usize = 16 * limits::NESTING;

/// The pairs of characters that one file's suggestions may compare, so that a file with thousands of
/// names and hundreds of errors still loads quickly.
const COMPARISONS: usize = 30_000_000;

pub(crate) struct Report<'t> {
    text: &'t str,
    /// The offset of each line. The first is past any byte-order mark.
    line_starts: Vec<usize>,
    /// The last place that was in the file, which stands in for one that is not.
    last_span: Range<usize>,
    /// The record being checked, cut to the length of a name.
    pub within: Option<Box<str>>,
    comparisons_left: usize,
    errors: Vec<Problem>,
    omitted: usize,
    warnings: Vec<Problem>,
}

impl<'t> Report<'t> {
    pub fn parse<T: DeserializeOwned>(text: &'t str) -> Result<(T, Self), LoadError> {
        let body = text.trim_start_matches('\u{feff}');
        let mut report = Self {
            text,
            line_starts: vec![text.len() - body.len()],
            last_span: 0..0,
            within: None,
            comparisons_left: COMPARISONS,
            errors: Vec::new(),
            omitted: 0,
            warnings: Vec::new(),
        };
        if text.len() > limits::FILE_BYTES {
            let message = format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20);
            report.error(Place::of(&body[..0]), message);
            return Err(report.into_error());
        }
        report.line_starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));

        let options = ron::Options::default()
            .with_default_extension(Extensions::IMPLICIT_SOME)
            .with_recursion_limit(RON_DEPTH);
        match options.from_str(body) {
            Ok(file) => Ok((file, report)),
            Err(error) => {
                report.syntax_error(error);
                Err(report.into_error())
            }
        }
    }

    fn syntax_error(&mut self, SpannedError { code, span }: SpannedError) {
        let (start, end) = (self.offset(span.start), self.offset(span.end));
        let place = Place::of(self.text.get(start..end).unwrap_or(&self.text[end..end]));
        match code {
            Error::NoSuchStructField { expected, found, .. } => {
                self.unknown("field", &found, place, expected.iter().copied());
            }
            Error::NoSuchEnumVariant { expected, found, .. } => {
                self.unknown("word", &found, place, expected.iter().copied());
            }
            Error::ExceededRecursionLimit => self.too_deep(place),
            // A `//` comment then runs to the end of the file.
            _ if self.line_starts.len() == 1 && self.text.contains('\r') => {
                self.error(place, "the lines end in a lone CR: save the file with LF or CRLF");
            }
            _ if self.text[self.line_starts[0]..].trim().is_empty() => {
                self.error(place, "the file is empty");
            }
            Error::ExpectedString => self.error(place, "expected a name in plain double quotes"),
            Error::ExpectedIdentifier => {
                self.error(place, "expected a field or a word such as `Move`, with no quotes");
            }
            Error::SuggestRawIdentifier(found) if found.parse::<f64>().is_ok() => {
                let example = format!("`Const({})` or `Fixed({0})`", shorten(&found));
                self.error(place, format!("expected a word, not a bare number: try {example}"));
            }
            Error::ExpectedArray => {
                self.error(place, "expected `[`: a list, or a ratio such as [3, 2]")
            }
            other => self.error(place, other.to_string()),
        }
    }

    fn offset(&self, position: Position) -> usize {
        let start = self.line_starts.get(position.line - 1).map_or(self.text.len(), |&at| at);
        let column = self.text[start..].char_indices().nth(position.col - 1);
        column.map_or(self.text.len(), |(at, _)| start + at)
    }

    /// Notes that checking has reached the record of this name.
    pub fn enter(&mut self, record: &Name) {
        self.within = Some(shorten(&record.text).into());
    }

    /// Notes that checking has reached a place, and returns its line.
    pub fn visit(&mut self, place: Place) -> usize {
        let start = place.address.wrapping_sub(self.text.as_ptr().addr());
        if start <= self.text.len() {
            self.last_span = start..start + place.len;
        }
        self.line_starts.partition_point(|&at| at <= self.last_span.start).max(1)
    }

    fn problem(&mut self, place: Place, message: &str, nearest: Option<&str>) -> Problem {
        let line = self.visit(place);
        let before = self.text.get(self.line_starts[line - 1]..self.last_span.start);
        Problem {
            message: printable(message),
            line,
            column: before.map_or(0, |before| before.chars().count()) + 1,
            span: self.last_span.clone(),
            within: self.within.as_deref().map(printable),
            nearest: nearest.map(printable),
        }
    }

    pub fn error(&mut self, place: Place, message: impl AsRef<str>) {
        self.error_near(place, message.as_ref(), None);
    }

    fn error_near(&mut self, place: Place, message: &str, nearest: Option<&str>) {
        if self.errors.len() < limits::PROBLEMS {
            let problem = self.problem(place, message, nearest);
            self.errors.push(problem);
        } else {
            self.omitted += 1;
        }
    }

    pub fn too_deep(&mut self, place: Place) {
        self.error(place, format!("this is nested more than {} deep", limits::NESTING));
    }

    /// Reports a `what`, such as a type, that is none of the `valid` ones.
    pub fn unknown<'n>(
        &mut self,
        what: &str,
        found: &str,
        place: Place,
        valid: impl Iterator<Item = &'n str>,
    ) {
        let message = format!("unknown {what} `{}`", shorten(found));
        let is_shown = self.errors.len() < limits::PROBLEMS;
        let nearest = if is_shown { self.nearest(found, valid) } else { None };
        self.error_near(place, &message, nearest);
    }

    /// The valid name that takes the fewest edits to reach, whatever the case. A letter left out is
    /// the likeliest slip, so the longer name wins a tie.
    pub fn nearest<'n>(
        &mut self,
        found: &str,
        valid: impl Iterator<Item = &'n str>,
    ) -> Option<&'n str> {
        let found = shorten(found);
        let affordable = valid.map(shorten).take_while(|name| {
            // Even the shortest names take some setting up.
            let cost = (found.len() + 8) * (name.len() + 8);
            self.comparisons_left = self.comparisons_left.saturating_sub(cost);
            self.comparisons_left > 0
        });
        let nearest = affordable.min_by_key(|name| (edits(found, name), Reverse(name.len())));
        nearest.filter(|_| self.comparisons_left > 0)
    }

    pub fn has_room_to_warn(&self) -> bool {
        self.warnings.len() < limits::PROBLEMS
    }

    pub fn warn(&mut self, place: Place, message: &str, nearest: Option<&str>) {
        if self.has_room_to_warn() {
            let problem = self.problem(place, message, nearest);
            self.warnings.push(problem);
        }
    }

    /// Whether a name can be declared: printed, it must be short and stay text.
    pub fn check_spelling(&mut self, name: &Name) -> bool {
        self.visit(name.place);
        let length = name.text.chars().count();
        let is_good =
            (1..=limits::NAME_CHARS).contains(&length) && !name.text.contains(char::is_control);
        if !is_good {
            let most = limits::NAME_CHARS;
            self.error(
                name.place,
                format!("a name is 1 to {most} characters, none a control character"),
            );
        }
        is_good
    }

    /// The warnings, if there were no errors.
    pub fn finish(mut self) -> Result<Vec<Problem>, LoadError> {
        self.warnings.sort_by_key(|problem| problem.span.start);
        if self.errors.is_empty() { Ok(self.warnings) } else { Err(self.into_error()) }
    }

    fn into_error(mut self) -> LoadError {
        self.errors.sort_by_key(|problem| problem.span.start);
        LoadError { problems: self.errors, omitted: self.omitted }
    }
}

pub(crate) fn edits(from: &str, to: &str) -> usize {
    strsim::osa_distance(&from.to_lowercase(), &to.to_lowercase())
}

fn shorten(name: &str) -> &str {
    name.char_indices().nth(limits::NAME_CHARS).map_or(name, |(end, _)| &name[..end])
}

fn printable(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().take(1_000).map(shown).collect()
}
