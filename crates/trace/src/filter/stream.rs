//! Many independent rays in flight.
//!
//! One ray's steps depend on each other, and on memory, and branch unpredictably. So each round
//! sorts the walkers by their next step and takes all steps of one kind in a loop without
//! branches. The steps overlap in the processor, and each ray's next record has a round to arrive.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::probe::Probes;
use super::row::PACKET;
use super::walker::Walker;
use super::{Goal, Judge};
use crate::bvh::Bvh;
use crate::bvh::arena::Records;
use crate::bvh::layout::{Link, kind};
use crate::simd::{Bits, SimdLevel};

const WALKERS: usize = 64;

/// Marks a walker that has no ray and will get none.
const RETIRED: u32 = kind::MASK;

pub(crate) struct Stream {
    walkers: Box<[Walker; WALKERS]>,
}

impl Default for Stream {
    fn default() -> Self {
        let walkers: Box<[Walker]> = (0..WALKERS).map(|_| Walker::default()).collect();
        Self { walkers: walkers.try_into().unwrap_or_else(|_| unreachable!("the length is right")) }
    }
}

/// The walkers whose link is of a kind from `first` to `last`.
#[inline(always)]
fn waiting<S: Simd>(simd: S, links: &[u32; WALKERS], first: u32, last: u32) -> Bits {
    let mut bits = 0;
    for start in (0..WALKERS).step_by(S::u32s::LEN) {
        let kinds = S::u32s::from_slice(simd, &links[start..start + S::u32s::LEN]) & kind::MASK;
        bits |= (kinds - first).simd_le(last - first).to_bitmask() << start;
    }
    Bits(bits)
}

/// With a constant `goal` this loop has no branch.
#[inline(always)]
fn take_nodes<S: Simd>(
    simd: S,
    records: Records,
    (walkers, links): (&mut [Walker; WALKERS], &[u32; WALKERS]),
    waiting: Bits,
    goal: Goal,
) {
    for index in waiting {
        walkers[index % WALKERS].node(simd, records, Link(links[index % WALKERS]), goal);
    }
}

impl Stream {
    /// Searches for every ray of the blocks, numbered from 0.
    #[inline(never)]
    pub fn run(
        &mut self,
        level: SimdLevel,
        bvh: &Bvh,
        blocks: &[Probes],
        goal: Goal,
        judge: &mut dyn Judge,
    ) {
        dispatch!(level.0, simd => self.run_with(simd, bvh, blocks, goal, judge));
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        bvh: &Bvh,
        blocks: &[Probes],
        goal: Goal,
        judge: &mut dyn Judge,
    ) {
        let (walkers, records, root) = (&mut *self.walkers, bvh.arena.records(), &bvh.root);
        let (mut links, mut active) = ([kind::END; WALKERS], WALKERS);
        // The blocks that have been started, and the last one's rays that have not.
        let (mut started, mut unstarted) = (0, Bits(0));
        while active > 0 {
            let nodes = waiting(simd, &links, kind::LOCAL_NODE, kind::WORLD_NODE);
            let leaves = waiting(simd, &links, kind::LEAF, kind::LEAF);
            let instances = waiting(simd, &links, kind::INSTANCE, kind::INSTANCE);
            let spheres = waiting(simd, &links, kind::SPHERE, kind::SPHERE);
            let ended = waiting(simd, &links, kind::END, kind::END);
            macro_rules! step {
                ($walkers:expr, |$walker:ident, $link:ident| $step:expr) => {
                    for index in $walkers {
                        let ($walker, $link) =
                            (&mut walkers[index % WALKERS], Link(links[index % WALKERS]));
                        let next = $step;
                        records.prefetch(next);

                        links[index % WALKERS] = next.0;
                    }
                };
            }

            let (mut struck, all_leaves) = (0, leaves.0);
            for index in leaves {
                let link = Link(links[index % WALKERS]);
                struck |=
                    u64::from(walkers[index % WALKERS].test_leaf(simd, records, link)) << index;
            }
            let passed = nodes.0 | all_leaves & !struck;
            if goal == Goal::Nearest {
                take_nodes(simd, records, (walkers, &links), nodes, Goal::Nearest);
            } else {
                take_nodes(simd, records, (walkers, &links), nodes, Goal::Any);
            }
            step!(Bits(passed), |walker, _link| walker.pop());
            step!(Bits(struck), |walker, leaf| walker.collect(simd, leaf, goal, judge));
            step!(instances, |walker, link| walker.enter(simd, records, link));
            step!(spheres, |walker, link| walker.sphere(simd, link, judge));
            for index in ended {
                let walker = &mut walkers[index % WALKERS];
                walker.finish(judge);
                while unstarted.0 == 0 && started < blocks.len() {
                    (started, unstarted) =
                        (started + 1, Bits(blocks[started].far.not_negative(simd)));
                }
                links[index % WALKERS] = if let Some(lane) = unstarted.next() {
                    let (ray, probe) =
                        ((started - 1) * PACKET + lane, blocks[started - 1].get(lane));
                    walker.start(simd, ray, &probe, root.link, root.instance);
                    root.link.0
                } else {
                    active -= 1;
                    RETIRED
                };
            }
        }
    }
}
