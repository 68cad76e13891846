//! Two rollback peers playing the work of `frame/quarter`, on a link with latency and no loss.

mod ours;
mod with_ggrs;

use super::Unit;
use crate::harness::{Bench, Contender};

/// Each peer has guessed, corrected and confirmed this tick before any timing starts.
const COMPARED_TICK: u64 = 24;
const WARM_UP_TICKS: usize = 80;

/// The link and the players, in ticks.
#[derive(Clone, Copy)]
struct Play {
    latency: u32,
    input_delay: u32,
    window: u32,
    /// How long each player holds an input. Each change is a wrong guess on the other peer.
    hold: u64,
}

impl Play {
    fn input(self, player: usize, tick: u64) -> u8 {
        ((tick / self.hold + player as u64) % 3) as u8
    }
}

impl Unit {
    /// Each player steers one kind of the eight.
    #[inline]
    fn steer(&mut self, input: u8) {
        self.velocity[0] = input.into();
        self.advance();
    }
}

/// What a peer has done, kept outside the state that is rolled back.
#[derive(Clone, Copy, Default)]
struct Work {
    steps: u64,
    digest_at_compared_tick: u64,
}

/// Two peers and their link.
trait Pair: 'static {
    fn tick(&mut self);
    fn take_work(&mut self) -> [Work; 2];
}

/// One run is `play.hold` ticks of both peers. Contenders must take the same number of steps, and
/// reach the same state.
fn contender(name: &'static str, mut pair: impl Pair, play: Play) -> Contender<'static> {
    (0..WARM_UP_TICKS).for_each(|_| pair.tick());
    let [digest, other] = pair.take_work().map(|work| work.digest_at_compared_tick);
    assert!(digest == other && digest != 0, "{name} reached {digest:x} and {other:x}");
    let run = move |pair: &mut _| (0..play.hold).for_each(|_| Pair::tick(pair));
    Contender::new(name, pair, run, move |pair| {
        pair.take_work().iter().fold(digest, |sum, work| sum.wrapping_add(work.steps))
    })
}

fn compare<G: ours::Game>(bench: &Bench, size: usize) {
    let play = Play { latency: 6, input_delay: 2, window: 8, hold: 4 };
    bench.compare_per("match", size, play.hold as usize, || {
        vec![
            contender("castwork", ours::Peers::<G>::new(size, play), play),
            contender("ggrs", with_ggrs::Peers::<false>::new(size, play), play),
            contender("ggrs, tuned", with_ggrs::Peers::<true>::new(size, play), play),
        ]
    });
}

pub fn run(bench: &Bench) {
    compare::<ours::small::Units>(bench, 10_000);
    compare::<ours::medium::Units>(bench, 100_000);

    // One peer's tick when every tick goes back eight: 60 Hz holds while this is under 16.7 ms.
    let play = Play { latency: 8, input_delay: 0, window: 9, hold: 1 };
    for size in [100_000, 1_000_000, 1_500_000, 2_000_000, 2_500_000] {
        bench.compare_per("match/rollback8", size, 2, || {
            let mut peers = ours::Peers::<ours::large::Units>::new(size, play);
            (0..WARM_UP_TICKS).for_each(|_| peers.tick());
            let run = |peers: &mut ours::Peers<_>| {
                peers.tick();
                assert_eq!(peers.replayed.iter().sum::<u32>(), 2 * 8);
            };
            vec![Contender::new("castwork", peers, run, |_| 0)]
        });
    }
}
