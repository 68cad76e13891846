//! Single operations on one pool of 32-byte records. Times are for one actor.

use super::{Body, Record, ecs, gecs_world, maps};
use crate::harness::{Bench, Contender};

/// Each method takes a batch, so that a peer can set up a view or a query once for it.
pub trait Store: 'static {
    type Id: Copy + 'static;

    fn new(capacity: usize) -> Self;
    fn spawn(&mut self, record: Record) -> Self::Id;
    fn despawn(&mut self, id: Self::Id);
    fn read(&mut self, ids: &[Self::Id], visit: impl FnMut(&Record));
    fn write(&mut self, ids: &[Self::Id], visit: impl FnMut(&mut Record));
    fn for_each(&mut self, visit: impl FnMut(&mut Record));
    fn for_loop(&mut self, visit: impl FnMut(&mut Record));
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Get,
    GetMut,
    Iterate,
    IterateHalf,
    IterateFor,
    Churn,
}

const LOOK_UPS: usize = 100_000;

fn record(id: usize) -> Record {
    Record { body: Body::new(id), rest: [id as u32; 4] }
}

fn contender<S: Store>(name: &'static str, case: Case, size: usize) -> Contender<'static> {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut store = S::new(size);
    let mut ids: Vec<_> = (0..size).map(|id| store.spawn(record(id))).collect();
    rng.shuffle(&mut ids);
    if case == Case::IterateHalf {
        ids.drain(size / 2..).for_each(|id| store.despawn(id));
    }
    // Enough of both that a large pool's are not all in the cache from the last run.
    let picks: Vec<_> = (0..10 * LOOK_UPS).map(|_| ids[rng.usize(..ids.len())]).collect();
    let lists = if case == Case::Churn { 200 } else { 0 };
    let victims: Vec<_> =
        (0..lists).map(|_| rng.choose_multiple(0..size as u32, size / 50)).collect();

    let run = move |(store, ids, runs, sum): &mut (S, Vec<S::Id>, usize, u32)| {
        *runs += 1;
        let picks = &picks[*runs % 10 * LOOK_UPS..][..LOOK_UPS];
        match case {
            Case::Get => {
                let mut total = *sum;
                store.read(picks, |record| total = total.wrapping_add(record.rest[0]));
                *sum = total;
            }
            Case::GetMut => store.write(picks, |record| record.body.advance()),
            Case::Iterate | Case::IterateHalf => store.for_each(|record| record.body.advance()),
            Case::IterateFor => store.for_loop(|record| record.body.advance()),
            Case::Churn => {
                let victims = &victims[*runs % victims.len()];
                victims.iter().for_each(|&index| store.despawn(ids[index as usize]));
                victims
                    .iter()
                    .for_each(|&index| ids[index as usize] = store.spawn(record(index as usize)));
            }
        }
    };
    Contender::new(name, (store, ids, 0, 0), run, |(store, ids, _, sum)| {
        let mut digest = u64::from(*sum);
        store.read(ids, |record| digest = digest.rotate_left(1) ^ record.body.digest());
        digest
    })
}

pub fn run<Ours: Store>(bench: &Bench, size: usize) {
    for (name, case, operations) in [
        ("get", Case::Get, LOOK_UPS),
        ("get/mut", Case::GetMut, LOOK_UPS),
        ("iterate", Case::Iterate, size),
        ("iterate/half", Case::IterateHalf, size / 2),
        ("iterate/for", Case::IterateFor, size),
        ("churn", Case::Churn, size / 50),
    ] {
        bench.compare_per(name, size, operations, || {
            vec![
                contender::<Ours>("castwork", case, size),
                contender::<maps::One<maps::Slots>>("SlotMap", case, size),
                contender::<maps::One<maps::Dense>>("DenseSlotMap", case, size),
                contender::<maps::One<maps::Thunder>>("thunderdome", case, size),
                contender::<gecs_world::One>("gecs", case, size),
                contender::<ecs::Hecs>("hecs", case, size),
                contender::<ecs::Bevy>("bevy_ecs", case, size),
            ]
        });
    }
}
