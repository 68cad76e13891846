//! The core's other operations, on shapes of data that nothing was tuned for. They have no peer: the
//! point is that the time for an actor stays flat when there are ten times as many.

use crate::harness::{Bench, Contender};
use castwork::{Arena, Handle, History, Plain, Policy, Pool, StoreName};
use std::hint::black_box;

const CARVE: StoreName = StoreName::game(0);
const POOL: StoreName = StoreName::game(1);

struct Scene<T> {
    arena: Arena,
    /// The same actors, each with a changed byte.
    other: Arena,
    key: Pool<T>,
    handles: Vec<Handle<T>>,
}

/// A pool that was full, and in which one actor in `one_in` has survived.
fn scene<T: Plain>(slots: usize, one_in: usize, policy: Policy) -> Scene<T> {
    let bytes = Pool::<T>::bytes(slots, policy);
    let mut arena = Arena::new(bytes + 64);
    arena.carve(CARVE, bytes).unwrap();
    let key = Pool::in_carve(&mut arena, CARVE, POOL, slots, policy).unwrap();

    let mut pool = arena.lend(key).unwrap();
    let mut handles: Vec<_> = (0..slots).map(|_| pool.spawn(T::initial()).unwrap()).collect();
    fastrand::Rng::with_seed(5).shuffle(&mut handles);
    handles.drain(slots / one_in..).for_each(|handle| _ = pool.despawn(handle));

    let mut other = arena.clone();
    other.lend(key).unwrap().iter_mut().for_each(touch);
    arena.keep_history(History::rollback(2)).unwrap();
    Scene { arena, other, key, handles }
}

fn touch<T: Plain>(record: &mut T) {
    bytemuck::bytes_of_mut(record)[0] ^= 1;
}

type Operation<T> = (&'static str, fn(&mut Scene<T>));

fn operations<T: Plain>() -> [Operation<T>; 8] {
    [
        ("iterate", |s| s.arena.lend(s.key).unwrap().iter_mut().for_each(touch)),
        ("each", |s| s.arena.lend(s.key).unwrap().each(|me, _| touch(&mut **me))),
        ("retain", |s| s.arena.lend(s.key).unwrap().retain(|_, _| black_box(true))),
        ("respawn", |s| {
            let mut pool = s.arena.lend(s.key).unwrap();
            for handle in &mut s.handles {
                pool.despawn(*handle);
                *handle = pool.spawn(T::initial()).unwrap();
            }
        }),
        ("frame", |s| {
            s.arena.lend(s.key).unwrap().iter_mut().for_each(touch);
            black_box((s.arena.checkpoint().unwrap(), s.arena.checksum()));
        }),
        ("clone", |s| _ = black_box(s.arena.clone())),
        ("diff", |s| _ = black_box(s.arena.diff(&s.other))),
        ("nans", |s| _ = black_box(s.arena.nans())),
    ]
}

fn shape<T: Plain>(bench: &Bench, shape: &str, slots: usize, one_in: usize, policy: Policy) {
    for (name, operation) in operations::<T>() {
        for slots in [slots, 10 * slots] {
            bench.compare_per(&format!("paths/{shape}/{name}"), slots, slots / one_in, || {
                vec![Contender::new("castwork", scene(slots, one_in, policy), operation, |_| 0)]
            });
        }
    }
}

pub fn run(bench: &Bench) {
    shape::<u8>(bench, "byte", 20_000, 1, Policy::Reject);
    shape::<[f32; 256]>(bench, "kib", 2_000, 1, Policy::Reject);
    shape::<[f32; 8]>(bench, "holey", 20_000, 3, Policy::Reject);
    shape::<[f32; 8]>(bench, "empty", 20_000, 1000, Policy::Reject);
    shape::<[f32; 8]>(bench, "evict", 20_000, 1, Policy::EvictOldest);
}
