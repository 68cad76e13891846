//! Promises about the workspace as a whole.

mod allocation;
mod boundary;
mod modules;
mod pins;
