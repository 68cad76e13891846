//! Whole matches, on the in-memory link and on loopback UDP.

mod connecting;
mod desyncs;
mod effects;
mod game;
mod joining;
mod leaving;
mod links;
mod packets;
mod playing;
mod recording;
mod simulator;
mod slowness;
mod table;

#[test]
fn a_few_simulated_matches_keep_every_promise() {
    (0..24).for_each(|seed| _ = simulator::play(seed));
}

#[test]
fn a_seed_repeats_to_the_packet() {
    (0..4).for_each(|seed| assert_eq!(simulator::play(seed), simulator::play(seed)));
}
