//! Reads a text file, and shows its problems beside their lines.

use crate::output::{Escaped, Failure};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use castwork::rules::{LoadError, Problem, limits};
use std::io::{self, Read as _, Write as _};
use std::{fs::File, path::Path};

/// A longer line is not shown, since it was written by a program and takes long to lay out.
const LONGEST_LINE: usize = 2_000;

pub struct Source<'a> {
    path: &'a Path,
    text: String,
}

impl<'a> Source<'a> {
    pub fn read(path: &'a Path) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Failure::in_file(path, error))?;
        if bytes.len() > limits::FILE_BYTES {
            let most = limits::FILE_BYTES >> 20;
            return Err(Failure::in_file(path, format_args!("the file is larger than {most} MiB")));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(Self { path, text: text.into() }),
            (_, _, true) => Err(Failure::in_file(path, "this is not UTF-8 text: save it as UTF-8")),
        }
    }

    /// What `load` makes of the text, or `None` once its errors have been shown.
    pub fn load<T>(&self, load: impl FnOnce(&str) -> Result<T, LoadError>) -> Option<T> {
        let show = |error: &LoadError| {
            error.problems.iter().for_each(|problem| self.show(Level::ERROR, problem));
            let count = error.problems.len() + error.omitted;
            let ending = match (count, error.omitted) {
                (1, _) => String::new(),
                (_, 0) => "s".into(),
                (_, omitted) => format!("s, {omitted} of them not shown"),
            };
            print_error(&format!("{}: {count} error{ending}", Escaped(self.path.display())));
        };
        load(&self.text).inspect_err(show).ok()
    }

    pub fn warn(&self, warnings: &[Problem]) {
        warnings.iter().for_each(|problem| self.show(Level::WARNING, problem));
    }

    fn show(&self, level: Level, problem: &Problem) {
        let path = Escaped(self.path.display()).to_string();
        let start = self.text[..problem.span.start].rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let title = match &problem.within {
            Some(within) => format!("in `{within}`: {}", problem.message),
            None => problem.message.clone(),
        };
        let group = if line.len() > LONGEST_LINE {
            annotate_snippets::Group::with_title(level.primary_title(format!("{path}:{problem}")))
        } else {
            let [from, to] =
                [problem.span.start, problem.span.end].map(|at| line.len().min(at - start));
            let label = problem.nearest.as_ref().map(|name| format!("the nearest is `{name}`"));
            let annotation = AnnotationKind::Primary.span(from..to).label(label);
            let snippet = Snippet::source(line).path(path).line_start(problem.line);
            level.primary_title(title).element(snippet.annotation(annotation))
        };
        print_error(&(Renderer::plain().render(&[group]) + "\n\n"));
    }
}

fn print_error(text: &str) {
    let text: String = text.lines().map(|line| format!("{}\n", Escaped(line))).collect();
    // If standard error is closed, the exit status is all that is left.
    let _ = io::stderr().write_all(text.as_bytes());
}
