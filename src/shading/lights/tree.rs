//! Picking one of many lights, by an estimate of what each gives at a point: power over squared distance (after Conty
//! Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018).
//!
//! The lights are the leaves of a full binary tree, so the bits of a light's index spell the way to it.

use crate::math::lanes::*;
use crate::math::sampling::pick;
use crate::math::{Vec3, Vec3s};

/// A light or a cluster of lights, taken as a point.
#[derive(Clone, Copy, Default)]
pub struct LightBounds {
    pub centre: Vec3,
    pub power: f32,
}

#[derive(Default, Clone)]
pub struct LightTree {
    /// The centre and power of each node's two children. Node `n` has the children `2n` and `2n + 1`.
    nodes: Vec<[f32; LANES]>,
    depth: u32,
    pub root: LightBounds,
}

/// Puts lights in an order for the leaves, in which neighbours are near each other.
pub fn arrange<T>(lights: &mut [T], centre: &impl Fn(&T) -> Vec3) {
    split(lights, lights.len().next_power_of_two(), centre);
}

fn split<T>(lights: &mut [T], leaves: usize, centre: &impl Fn(&T) -> Vec3) {
    if lights.len() > 1 {
        let centres = lights.iter().map(centre);
        let axis =
            (centres.clone().fold(Vec3::MIN, Vec3::max) - centres.fold(Vec3::MAX, Vec3::min)).max_position();
        lights.sort_by(|a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
        let (lower, upper) = lights.split_at_mut(lights.len().min(leaves / 2));
        split(lower, leaves / 2, centre);
        split(upper, leaves / 2, centre);
    }
}

impl LightTree {
    /// Fills the tree from lights that are in the order of its leaves. Their powers must be positive.
    pub fn fit<T>(&mut self, lights: &[T], bounds: &impl Fn(&T) -> LightBounds) {
        self.depth = lights.len().next_power_of_two().ilog2();
        self.nodes.clear();
        self.nodes.resize(1 << self.depth, [0.0; LANES]);
        self.root = self.fit_node(1, 1 << self.depth, lights, bounds);
    }

    fn fit_node<T>(
        &mut self,
        node: usize,
        leaves: usize,
        lights: &[T],
        bounds: &impl Fn(&T) -> LightBounds,
    ) -> LightBounds {
        if leaves == 1 || lights.is_empty() {
            return lights.first().map(bounds).unwrap_or_default();
        }
        let (lower, upper) = lights.split_at(lights.len().min(leaves / 2));
        let a = self.fit_node(2 * node, leaves / 2, lower, bounds);
        let b = self.fit_node(2 * node + 1, leaves / 2, upper, bounds);
        self.nodes[node] = bytemuck::cast([a, b].map(|child| child.centre.extend(child.power).to_array()));
        LightBounds {
            centre: a.centre.lerp(b.centre, b.power / (a.power + b.power)),
            power: a.power + b.power,
        }
    }

    /// A light for each point, and the probability of picking it. `u` is left uniform, for another use.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, points: Vec3s<S>, u: &mut Floats<S>) -> (Ints<S>, Floats<S>) {
        let (mut node, mut pmf) = (ints(u.simd, 1), floats(u.simd, 1.0));
        for _ in 0..self.depth {
            let (is_second, probability) = pick(u, self.probability_of_first(node, points));
            (node, pmf) = (node + node - is_second.to_vector(), pmf * probability);
        }
        (node - (1 << self.depth), pmf)
    }

    /// The probability that [`sample`](Self::sample) picks these lights.
    #[inline(always)]
    pub fn pmf<S: Simd>(&self, lights: Ints<S>, points: Vec3s<S>) -> Floats<S> {
        let (leaves, mut pmf) = (lights + (1 << self.depth), floats(lights.simd, 1.0));
        for below in (0..self.depth).rev() {
            let first = self.probability_of_first(leaves >> (below + 1), points);
            pmf *= (leaves >> below & 1).simd_eq(0).select(first, -first + 1.0);
        }
        pmf
    }

    #[inline(always)]
    fn probability_of_first<S: Simd>(&self, nodes: Ints<S>, points: Vec3s<S>) -> Floats<S> {
        let [x, y, z, power, other_x, other_y, other_z, other_power] = gather(&self.nodes, nodes);
        let (first, second) = (Vec3s::new(x, y, z), Vec3s::new(other_x, other_y, other_z));
        // A child is about as wide as the two are apart, so nearer than that its centre says little.
        let least = (first - second).length_squared() * 0.125 + 1e-30;
        let (to_first, to_second) =
            ((first - points).length_squared() + least, (second - points).length_squared() + least);
        let probability =
            saturate(power / (power + other_power * (to_first / to_second))).max(0.01).min(0.99);
        other_power.simd_gt(0.0).select(probability, floats(nodes.simd, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Level, dispatch};

    #[test]
    fn lights_are_picked_as_often_as_their_pmf_says() {
        let light = |at| LightBounds {
            centre: Vec3::new(at as f32, (at * 7 % 5) as f32, 0.0),
            power: 1.0 + at as f32,
        };
        let mut lights: Vec<_> = (0..11).map(light).collect();
        let (mut tree, mut counts, point) = (LightTree::default(), [0.0; 16], Vec3::new(2.0, 1.0, 1.0));
        arrange(&mut lights, &|light| light.centre);
        tree.fit(&lights, &|light| *light);
        for step in 0..10_000 {
            let u = step as f32 / 1e4;
            let light = dispatch!(Level::new(), simd => tree.sample(Vec3s::splat(simd, point), &mut floats(simd, u)).0[0]);
            counts[light as usize] += 1e-4;
        }
        for (light, frequency) in (0..).zip(counts) {
            let pmf =
                dispatch!(Level::new(), simd => tree.pmf(ints(simd, light), Vec3s::splat(simd, point))[0]);
            assert!(
                (frequency - pmf).abs() < 3e-4 && (pmf > 0.0) == (light < 11),
                "{light}: {frequency} and {pmf}"
            );
        }
    }
}
