//! Seeded random operations on a pool and on a plain map, which must agree.

use castwork::{Arena, Handle, Policy, Pool, PoolMut, StoreName};
use std::collections::BTreeMap;

/// What a pool promises, in the plainest terms.
struct Model {
    capacity: usize,
    policy: Policy,
    live: BTreeMap<usize, (Handle<u64>, u64)>,
    by_age: Vec<Handle<u64>>,
    issued: Vec<Handle<u64>>,
}

impl Model {
    fn get(&self, handle: Handle<u64>) -> Option<u64> {
        self.live.get(&handle.slot()).filter(|(live, _)| *live == handle).map(|&(_, value)| value)
    }

    fn remove(&mut self, handle: Handle<u64>) -> Option<u64> {
        let value = self.get(handle)?;
        self.live.remove(&handle.slot());
        self.by_age.retain(|&other| other != handle);
        Some(value)
    }

    fn spawn(&mut self, pool: &mut PoolMut<u64>, value: u64, lent: Option<Handle<u64>>) {
        if self.live.len() == self.capacity && self.policy == Policy::EvictOldest {
            let oldest = self.by_age.iter().copied().find(|&handle| Some(handle) != lent);
            oldest.map(|oldest| self.remove(oldest));
        }
        let lowest_free = (0..self.capacity).find(|slot| !self.live.contains_key(slot));
        let spawned = pool.spawn(value).ok();
        assert_eq!(spawned.map(Handle::slot), lowest_free);
        if let Some(handle) = spawned {
            assert!(!self.issued.contains(&handle), "{handle:?} was given out twice");
            self.live.insert(handle.slot(), (handle, value));
            self.by_age.push(handle);
            self.issued.push(handle);
        }
    }

    fn any_handle(&self, rng: &mut fastrand::Rng) -> Handle<u64> {
        let from = if rng.bool() { &self.by_age } else { &self.issued };
        rng.choice(from).copied().unwrap_or_default()
    }

    fn pass(&mut self, pool: &mut PoolMut<u64>, rng: &mut fastrand::Rng) {
        let mut waiting: Vec<_> = self.live.values().rev().map(|&(handle, _)| handle).collect();
        pool.each(|me, rest| {
            waiting.retain(|&handle| self.get(handle).is_some());
            assert_eq!(waiting.pop(), Some(me.handle()));
            assert_eq!((rest.get(me.handle()), rest.iter().count()), (None, self.live.len() - 1));
            **me += 1;
            self.live.get_mut(&me.handle().slot()).unwrap().1 += 1;
            match rng.u8(..8) {
                0 | 1 => self.spawn(rest, rng.u64(..1000), Some(me.handle())),
                2 => {
                    let victim = self.any_handle(rng);
                    assert_eq!(rest.despawn(victim), self.remove(victim).is_some());
                    self.spawn(rest, rng.u64(..1000), Some(me.handle()));
                }
                3 => {
                    me.despawn();
                    self.remove(me.handle());
                }
                _ => {}
            }
        });
        assert!(waiting.iter().all(|&handle| self.get(handle).is_none()));
    }
}

fn check(capacity: usize, policy: Policy, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut arena = Arena::new(Pool::<u64>::bytes(capacity, policy));
    let key = Pool::<u64>::with_capacity(&mut arena, StoreName::game(0), capacity, policy).unwrap();
    let mut model =
        Model { capacity, policy, live: BTreeMap::new(), by_age: vec![], issued: vec![] };

    for _ in 0..300 {
        let pool = &mut arena.lend(key).unwrap();
        let (a, b) = (model.any_handle(&mut rng), model.any_handle(&mut rng));
        match rng.u8(..40) {
            0..16 => (0..=capacity / 8).for_each(|_| model.spawn(pool, rng.u64(..1000), None)),
            16..30 => assert_eq!(pool.remove(a), model.remove(a)),
            30..34 => {
                let expected = model.get(a).zip(model.get(b)).filter(|_| a != b);
                assert_eq!(pool.get_disjoint_mut([a, b]).map(|[a, b]| (*a, *b)), expected);
            }
            34..37 => model.pass(pool, &mut rng),
            37 | 38 => {
                pool.retain(|handle, value| *value % 3 != 0 || model.remove(handle).is_none())
            }
            _ => {
                pool.clear();
                (model.live, model.by_age) = Default::default();
            }
        }

        let expected: Vec<_> = model.live.values().copied().collect();
        let mut folded = vec![];
        pool.iter_mut().with_handles().for_each(|(handle, value)| folded.push((handle, *value)));
        assert_eq!(folded, expected);
        assert!(pool.iter().with_handles().map(|(handle, value)| (handle, *value)).eq(expected));
        assert_eq!((pool.len(), pool.get(a).copied()), (model.live.len(), model.get(a)));
    }
}

#[test]
fn a_pool_behaves_like_a_map() {
    for policy in [Policy::Reject, Policy::EvictOldest] {
        (0..20).for_each(|seed| check(3, policy, seed));
        for (seed, capacity) in (0..).zip([1, 64, 65, 140]) {
            check(capacity, policy, seed);
        }
    }
}
