//! A tree of boxes over a stage's pieces.

use std::ops::Range;

use super::piece::{Piece, Ray, TOUCH};
use crate::math::DVec2;

const LEAF: usize = 4;

/// Each node halves its pieces, and node `n` has the children `2n` and `2n + 1`, so only the boxes are stored.
pub struct Tree {
    pub pieces: Vec<Piece>,
    boxes: Vec<[DVec2; 2]>,
}

impl Tree {
    pub fn new(pieces: Vec<Piece>) -> Self {
        let count = pieces.len();
        let mut tree =
            Self { pieces, boxes: vec![[DVec2::ZERO; 2]; 2 * count.div_ceil(LEAF).next_power_of_two()] };
        if count > 0 {
            tree.build(1, 0..count);
        }
        tree
    }

    fn build(&mut self, node: usize, range: Range<usize>) {
        let pieces = &mut self.pieces[range.clone()];
        let corners = pieces.iter().map(|piece| piece.curve.bounds());
        let [low, high] = corners.fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |all, one| {
            [all[0].min(one[0]), all[1].max(one[1])]
        });
        self.boxes[node] = [low - 2.0 * TOUCH, high + 2.0 * TOUCH];
        if let Some([first, second]) = halves(&range) {
            let axis = (high - low).max_position();
            let middle = |piece: &Piece| piece.curve.bounds().iter().map(|corner| corner[axis]).sum::<f64>();
            pieces.select_nth_unstable_by(first.len(), |a, b| middle(a).total_cmp(&middle(b)));
            self.build(2 * node, first);
            self.build(2 * node + 1, second);
        }
    }

    /// Visits the pieces that may lie on the ray within `reach`, roughly the nearest first. A visit may lessen the reach.
    pub fn walk(&self, ray: &Ray, mut reach: f64, mut visit: impl FnMut(&Piece, &mut f64)) {
        // Finite, so that a ray in the plane of a box's side gives no NaN.
        let inverse = ray.direction.recip().clamp(DVec2::splat(-1e200), DVec2::splat(1e200));
        self.descend(&(ray.origin, inverse), 1, 0..self.pieces.len(), &mut reach, &mut visit);
    }

    fn descend(
        &self,
        ray: &(DVec2, DVec2),
        node: usize,
        range: Range<usize>,
        reach: &mut f64,
        visit: &mut impl FnMut(&Piece, &mut f64),
    ) {
        let Some([first, second]) = halves(&range) else {
            return self.pieces[range].iter().for_each(|piece| visit(piece, reach));
        };
        let mut children = [(2 * node, first), (2 * node + 1, second)].map(|(child, range)| {
            let [low, high] = self.boxes[child].map(|corner| (corner - ray.0) * ray.1);
            (low.min(high).max_element().max(0.0), low.max(high).min_element(), child, range)
        });
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (entry, exit, child, range) in children {
            if entry <= exit && entry <= *reach {
                self.descend(ray, child, range, reach, visit);
            }
        }
    }
}

fn halves(range: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start.midpoint(range.end);
    (range.len() > LEAF).then_some([range.start..middle, middle..range.end])
}
