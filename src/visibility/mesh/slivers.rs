//! Cutting the boxes of long thin triangles into pieces.
//!
//! A diagonal sliver's box is nearly all empty, and every ray through it must test the triangle. A row of `n` small boxes
//! along it has an `n`th of the area. As in Ernst and Greiner's "Early Split Clipping" (2007), boxes are cut before the tree is
//! built. Here a box is a whole leaf's, and all its pieces lead to the one block of triangles.

use arrayvec::ArrayVec;

use super::triangles::TriangleBlock;
use crate::error::Result;
use crate::job::Job;
use crate::math::Vec3;
use crate::math::lanes::LANES;
use crate::visibility::bvh::{Bvh, Item, half_area};

/// Triangles are slivers if their boxes have this many times their own area.
const EMPTINESS: f32 = 32.0;
/// Cutting ends once a ray through the mesh's box can be expected to meet this many leaves of slivers.
const TOLERATED_LEAVES: f64 = 1.0;
/// It starts only if they are so many times more, since it takes a second build.
const COSTLY: f64 = 4.0;
/// Cutting also ends at about this many pieces for each such leaf, and this many in all beside two for each leaf.
const PIECES_PER_LEAF: usize = 32;
const MOST_PIECES: usize = 1 << 19;
/// A cut must leave at most this fraction of a box's area.
const WORTHWHILE: f32 = 0.8;
/// An item, and its share of the nodes.
const BYTES_PER_PIECE: usize = 2 * size_of::<Item>() + 64;

/// The low and the high corner of a box. An empty one is inside out.
type Corners = (Vec3, Vec3);
const EMPTY: Corners = (Vec3::INFINITY, Vec3::NEG_INFINITY);

/// An item for each piece of each leaf, with the leaf's index. `None` if the tree is good enough as it is.
pub fn pieces(bvh: &Bvh, blocks: &[TriangleBlock], job: Job<'_>) -> Result<Option<Vec<Item>>> {
    let tolerated = TOLERATED_LEAVES * f64::from(half_area(bvh.bounds()));
    if bvh.leaf_area <= COSTLY * tolerated {
        return Ok(None);
    }
    let are_slivers: Vec<bool> = blocks.iter().map(is_slivers).collect();
    let slivers = || blocks.iter().zip(&are_slivers).filter(|(_, is_slivers)| **is_slivers);
    let areas: Vec<f64> = slivers().map(|(block, _)| half_area(block.bounds()).into()).collect();
    if areas.iter().sum::<f64>() <= COSTLY * tolerated {
        return Ok(None);
    }
    // A leaf of area `a` has `√(a / b)` pieces of area `b`. Equal pieces give the least area for their number.
    let lengths: f64 = areas.iter().map(|area| area.sqrt()).sum();
    let most = (areas.len() * PIECES_PER_LEAF).min(MOST_PIECES + 2 * blocks.len());
    let piece_length = (tolerated / lengths).max(lengths / most as f64);
    let _claim = job.budget.claim(2 * most + blocks.len(), BYTES_PER_PIECE, "a mesh's BVH")?;

    const LEAVES_PER_TASK: usize = 256;
    let mut lists = vec![Vec::new(); blocks.len().div_ceil(LEAVES_PER_TASK)];
    job.workers.each_run(&mut lists, 1, |task, list| {
        for leaf in (task * LEAVES_PER_TASK..blocks.len()).take(LEAVES_PER_TASK).filter(|_| !job.has_ended())
        {
            // Halving leaves pieces from half this length to all of it, which is the aim on average.
            let largest = if are_slivers[leaf] { (1.5 * piece_length).powi(2) as f32 } else { f32::INFINITY };
            let parts: Parts = blocks[leaf].triangles().map(|corners| (corners, around(corners))).collect();
            cut(&parts, largest, &mut |(low, high)| list[0].push(Item::new(leaf, low, high)));
        }
    });
    job.check()?;
    Ok(Some(lists.concat()))
}

/// Triangles, each with the box around what one piece has of it.
type Parts = ArrayVec<([Vec3; 3], Corners), LANES>;

/// Halves a piece along its longest side, until none has more than the `largest` area.
fn cut(parts: &Parts, largest: f32, keep: &mut impl FnMut(Corners)) {
    let whole @ (low, high) = around_parts(parts);
    if half_area(whole) > largest {
        let (axis, mut halves) = ((high - low).max_position(), [Parts::new(), Parts::new()]);
        for &(corners, (own_low, own_high)) in parts {
            for (half, (low, high)) in halves.iter_mut().zip(split(corners, axis, low.midpoint(high)[axis])) {
                let (low, high) = (low.max(own_low), high.min(own_high));
                // Where two boxes only touch, rounding may turn what they share inside out on another axis.
                if low[axis] <= high[axis] {
                    half.push((corners, (low.min(high), low.max(high))));
                }
            }
        }
        if halves.iter().map(|half| half_area(around_parts(half))).sum::<f32>()
            <= WORTHWHILE * half_area(whole)
        {
            return halves.iter().for_each(|half| cut(half, largest, keep));
        }
    }
    keep(whole);
}

/// The boxes around a triangle's parts below and above a plane.
fn split(corners @ [a, b, c]: [Vec3; 3], axis: usize, plane: f32) -> [Corners; 2] {
    let mut sides = [EMPTY; 2];
    for (from, to) in corners.into_iter().zip([b, c, a]) {
        let side = usize::from(from[axis] > plane);
        sides[side] = joined(sides[side], (from, from));
        if (from[axis] > plane) != (to[axis] > plane) {
            let (from, to) = (from.as_dvec3(), to.as_dvec3());
            let share = (f64::from(plane) - from[axis]) / (to[axis] - from[axis]);
            let mut crossing = (from + (to - from) * share).as_vec3();
            crossing[axis] = plane;
            sides = sides.map(|side| joined(side, (crossing, crossing)));
        }
    }
    sides
}

fn is_slivers(block: &TriangleBlock) -> bool {
    let boxes: f32 = block.triangles().map(|corners| half_area(around(corners))).sum();
    boxes > EMPTINESS * block.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f32>()
}

fn around([a, b, c]: [Vec3; 3]) -> Corners {
    (a.min(b).min(c), a.max(b).max(c))
}

fn around_parts(parts: &Parts) -> Corners {
    parts.iter().map(|part| part.1).fold(EMPTY, joined)
}

fn joined(a: Corners, b: Corners) -> Corners {
    (a.0.min(b.0), a.1.max(b.1))
}
