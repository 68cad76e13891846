//! Lockstep and rollback netplay for castwork games.
#![forbid(unsafe_code)]
