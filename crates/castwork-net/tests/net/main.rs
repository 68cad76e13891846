//! Whole matches, on the in-memory link and on loopback UDP.

mod connecting;
mod desyncs;
mod effects;
mod game;
mod leaving;
mod links;
mod packets;
mod playing;
mod recording;
mod table;
