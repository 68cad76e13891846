//! Reading a file of either kind: its names, their places, and its problems.

mod meaning;
mod names;
mod placed;
mod problem;
mod report;

pub(crate) use meaning::hash_meaning;
pub use names::Vocabulary;
pub(crate) use names::{NameList, Names};
pub(crate) use placed::{Name, Place, Placed};
pub use problem::{LoadError, Problem};
pub(crate) use report::{Report, edits};
