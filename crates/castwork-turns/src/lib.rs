//! A turn engine with behaviours, preview, undo and redo.
#![forbid(unsafe_code)]
