use crate::table::*;
use castwork::net::*;

const PACKET: [u8; 4] = [0xAA; 4];

/// Sends numbered packets at once, and gives each that arrives with the ticks that it took.
fn arrivals(seed: u64, conditions: Conditions) -> Vec<(u32, Vec<u8>)> {
    let link = Link::new(seed, conditions);
    for number in 0..1000u16 {
        link.socket(3).send(&5, &[&PACKET[..], &number.to_be_bytes()].concat()).unwrap();
    }
    let (mut arrivals, mut buffer) = (Vec::new(), [0; 16]);
    for tick in 0..10 {
        while let Some((from, length)) = link.socket(5).receive(&mut buffer) {
            assert_eq!(from, 3);
            arrivals.push((tick, buffer[..length].to_vec()));
        }
        link.advance(TICK);
    }
    arrivals
}

#[test]
fn each_condition_does_what_it_says() {
    let plain = arrivals(1, latency(2));
    assert!(plain.len() == 1000 && plain.is_sorted() && plain.iter().all(|packet| packet.0 == 2));
    let count = |conditions| arrivals(1, conditions).len();
    assert!((760..840).contains(&count(Conditions { loss: 0.2, ..latency(2) })));
    assert!((1160..1240).contains(&count(Conditions { repeats: 0.2, ..latency(2) })));

    let jittered = arrivals(1, Conditions { jitter: TICK * 3, ..latency(2) });
    assert!(!jittered.is_sorted() && jittered[0].0 >= 2 && jittered[999].0 == 5);

    let damaged = arrivals(1, Conditions { corruption: 1.0, ..latency(2) });
    assert!(damaged.iter().zip(&plain).all(|(damaged, plain)| damaged != plain));
    assert!((430..570).contains(&damaged.iter().filter(|packet| packet.1.len() < 6).count()));
}

#[test]
fn the_seed_decides_everything() {
    assert_eq!(arrivals(1, rough()), arrivals(1, rough()));
    assert_ne!(arrivals(1, rough()), arrivals(2, rough()));

    let events = || {
        let mut table = Table::new(Link::new(1, rough()), Mode::Rollback, 3, Settings::default());
        table.run(200);
        table.peers.remove(0).events
    };
    assert_eq!(events(), events());
}
