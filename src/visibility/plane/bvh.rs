//! A 2D bounding volume hierarchy over a stage's edges and circles.

use std::ops::Range;

use super::primitive::{EPSILON, Primitive, Ray};
use crate::math::DVec2;

const LEAF_SIZE: usize = 4;

/// A binary BVH with median splits. The layout is implicit (node `n` has the children `2n` and `2n + 1`), so only
/// the boxes are stored.
pub struct Bvh {
    pub primitives: Vec<Primitive>,
    boxes: Vec<[DVec2; 2]>,
}

impl Bvh {
    pub fn new(primitives: Vec<Primitive>) -> Self {
        let count = primitives.len();
        let mut bvh = Self {
            primitives,
            boxes: vec![[DVec2::ZERO; 2]; 2 * count.div_ceil(LEAF_SIZE).next_power_of_two()],
        };
        if count > 0 {
            bvh.build(1, 0..count);
        }
        bvh
    }

    fn build(&mut self, node: usize, range: Range<usize>) {
        let primitives = &mut self.primitives[range.clone()];
        let corners = primitives.iter().map(|primitive| primitive.curve.bounds());
        let [low, high] = corners.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |all, one| {
            [all[0].min(one[0]), all[1].max(one[1])]
        });
        self.boxes[node] = [low - 2.0 * EPSILON, high + 2.0 * EPSILON];
        if let Some([first, second]) = halves(&range) {
            let axis = (high - low).max_position();
            let middle = |primitive: &Primitive| {
                primitive.curve.bounds().iter().map(|corner| corner[axis]).sum::<f64>()
            };
            primitives.select_nth_unstable_by(first.len(), |a, b| middle(a).total_cmp(&middle(b)));
            self.build(2 * node, first);
            self.build(2 * node + 1, second);
        }
    }

    /// Visits the primitives that the ray may hit within `t_max`, roughly nearest first. A visit may lower `t_max`.
    pub fn traverse(&self, ray: &Ray, mut t_max: f64, mut visit: impl FnMut(&Primitive, &mut f64)) {
        // Clamped, so that a ray along a box's side gives no 0 × ∞.
        let inv_dir = ray.direction.recip().clamp(DVec2::splat(-1e200), DVec2::splat(1e200));
        self.descend(&(ray.origin, inv_dir), 1, 0..self.primitives.len(), &mut t_max, &mut visit);
    }

    fn descend(
        &self,
        ray: &(DVec2, DVec2),
        node: usize,
        range: Range<usize>,
        t_max: &mut f64,
        visit: &mut impl FnMut(&Primitive, &mut f64),
    ) {
        let Some([first, second]) = halves(&range) else {
            return self.primitives[range].iter().for_each(|primitive| visit(primitive, t_max));
        };
        let mut children = [(2 * node, first), (2 * node + 1, second)].map(|(child, range)| {
            let [low, high] = self.boxes[child].map(|corner| (corner - ray.0) * ray.1);
            (low.min(high).max_element().max(0.0), low.max(high).min_element(), child, range)
        });
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (entry, exit, child, range) in children {
            if entry <= exit && entry <= *t_max {
                self.descend(ray, child, range, t_max, visit);
            }
        }
    }
}

fn halves(range: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start.midpoint(range.end);
    (range.len() > LEAF_SIZE).then_some([range.start..middle, middle..range.end])
}
