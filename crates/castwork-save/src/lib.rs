//! Save files for castwork games that survive edits to the game.
#![forbid(unsafe_code)]
