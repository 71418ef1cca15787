//! From a binary tree to the 8-wide one whose nodes have the least total area, by the dynamic
//! programme of Ylitie, Karras and Laine.

use arrayvec::ArrayVec;

use super::bounds::Bounds;
use super::layout::{Leaf, Line, Link, Node, VOID, WIDTH, lines_of};

/// A subtree of the binary tree.
pub(super) struct Branch {
    pub bounds: Bounds,
    /// The lines that it takes when it is one child of a wide node.
    pub lines: usize,
    form: Form,
}

enum Form {
    Leaf(ArrayVec<u32, WIDTH>),
    Fork {
        sides: Box<[Branch; 2]>,
        /// Given `k + 1` lanes of a node, the first side gets `shares[k]` of them. With 0 the
        /// branch takes one lane, as a node of its own.
        shares: [u8; WIDTH],
    },
}

/// For `k + 1` lanes, the least area of a branch's nodes and the lines that it then takes.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    area: [f32; WIDTH],
    lines: [usize; WIDTH],
}

/// Subtrees with more lines than this are written in parallel.
const PARALLEL_LINES: usize = 4096;

/// Writes the leaves of one tree.
pub(super) trait LeafWriter: Sync {
    /// The kind of the tree's nodes.
    fn node_kind(&self) -> u32;

    /// Writes the leaf of these ids to `lines`, which start at line `first`.
    fn write(&self, ids: &[u32], first: u32, lines: &mut [Line]) -> Link;
}

impl Branch {
    pub fn leaf(bounds: Bounds, ids: ArrayVec<u32, WIDTH>, has_record: bool) -> (Self, Costs) {
        let lines = if has_record { lines_of::<Leaf>() } else { 0 };
        (
            Self { bounds, lines, form: Form::Leaf(ids) },
            Costs { area: [0.0; WIDTH], lines: [lines; WIDTH] },
        )
    }

    pub fn fork((first, a): (Self, Costs), (second, b): (Self, Costs)) -> (Self, Costs) {
        let bounds = first.bounds.union(second.bounds);
        let mut costs = Costs { area: [f32::INFINITY; WIDTH], lines: [0; WIDTH] };
        let mut shares = [0; WIDTH];
        for k in 1..WIDTH {
            for share in 1..=k {
                let area = a.area[share - 1] + b.area[k - share];
                if area < costs.area[k] {
                    (costs.area[k], shares[k]) = (area, share as u8);
                }
            }
            let share = usize::from(shares[k]);
            costs.lines[k] = a.lines[share - 1] + b.lines[k - share];
        }
        // The constant keeps nodes full where areas are zero.
        let own_area = bounds.area() + 1e-20 + costs.area[WIDTH - 1];
        let lines = lines_of::<Node>() + costs.lines[WIDTH - 1];
        for k in 0..WIDTH - 1 {
            if own_area < costs.area[k] {
                (costs.area[k], costs.lines[k], shares[k]) = (own_area, lines, 0);
            }
        }
        (
            Self { bounds, lines, form: Form::Fork { sides: Box::new([first, second]), shares } },
            costs,
        )
    }

    /// At most `count` boxes that together hold everything in the branch.
    pub fn cover(&self, count: usize) -> Vec<Bounds> {
        let mut cover = vec![self];
        while cover.len() < count {
            let forks = cover.iter().enumerate().filter_map(|(index, branch)| match &branch.form {
                Form::Fork { sides, .. } => Some((index, branch.bounds.area(), sides)),
                Form::Leaf(_) => None,
            });
            let Some((index, _, sides)) = forks.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            cover[index] = &sides[0];
            cover.push(&sides[1]);
        }
        cover.into_iter().map(|branch| branch.bounds).collect()
    }

    /// Writes the branch, depth first, to its `lines`, which start at line `first`.
    pub fn write(&self, leaves: &impl LeafWriter, first: u32, lines: &mut [Line]) -> Link {
        if let Form::Leaf(ids) = &self.form {
            return leaves.write(ids, first, lines);
        }
        let mut children = ArrayVec::new();
        let mut order = self.spread(WIDTH, &mut children);
        let (record, below) = lines.split_at_mut(lines_of::<Node>());
        let node: &mut Node = &mut bytemuck::cast_slice_mut(record)[0];
        node.children = [Link::END.0; WIDTH];
        for lane in 0..WIDTH {
            for axis in 0..3 {
                let (min, max) = children
                    .get(lane)
                    .map_or((VOID, -VOID), |c| (c.bounds.min[axis], c.bounds.max[axis]));
                (node.planes[axis][lane], node.planes[axis][WIDTH + lane]) = (min, max);
            }
            if lane >= children.len() {
                order = order.map(|lanes| lanes | (lane as u32) << (4 * lane));
            }
        }
        node.order = order;
        let links = &mut node.children[..children.len()];
        write_all(&children, leaves, first + lines_of::<Node>() as u32, below, links);
        Link::new(leaves.node_kind(), first)
    }

    /// Adds this branch to a node's `children`, in up to `lanes` lanes, and returns those lanes
    /// from far to near for each octant.
    fn spread<'a>(&'a self, lanes: usize, children: &mut ArrayVec<&'a Self, WIDTH>) -> [u32; 8] {
        let start = children.len();
        let (sides, share) = match &self.form {
            Form::Fork { sides, shares } if shares[lanes - 1] > 0 => {
                (sides, usize::from(shares[lanes - 1]))
            }
            _ => {
                children.push(self);
                return [start as u32; 8];
            }
        };
        let first = sides[0].spread(share, children);
        let middle = children.len();
        let second = sides[1].spread(lanes - share, children);
        let [from, to] = [0, 1].map(|side| sides[side].bounds.middle());
        let gap = |axis: usize| to[axis] - from[axis];
        let axis = (0..3).max_by(|&a, &b| gap(a).abs().total_cmp(&gap(b).abs())).unwrap_or(0);
        std::array::from_fn(|octant| {
            if (octant >> axis & 1 == 1) == (gap(axis) > 0.0) {
                first[octant] | second[octant] << (4 * (middle - start))
            } else {
                second[octant] | first[octant] << (4 * (children.len() - middle))
            }
        })
    }
}

fn write_all(
    branches: &[&Branch],
    leaves: &impl LeafWriter,
    first: u32,
    lines: &mut [Line],
    links: &mut [u32],
) {
    if let [branch] = branches {
        links[0] = branch.write(leaves, first, lines).0;
        return;
    }
    let is_large = lines.len() > PARALLEL_LINES;
    let (front, back) = branches.split_at(branches.len() / 2);
    let (front_links, back_links) = links.split_at_mut(front.len());
    let taken: usize = front.iter().map(|branch| branch.lines).sum();
    let (front_lines, back_lines) = lines.split_at_mut(taken);
    let mut write_front = || write_all(front, leaves, first, front_lines, front_links);
    let mut write_back = || write_all(back, leaves, first + taken as u32, back_lines, back_links);
    if is_large {
        rayon::join(write_front, write_back);
    } else {
        write_front();
        write_back();
    }
}
