//! Choosing one of many lights, by how much each is likely to give at a point.
//!
//! The lights are the leaves of a full binary tree, so a light's number spells the way to it.

use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

#[derive(Clone, Copy, Default)]
pub struct Glow {
    pub centre: Vec3,
    pub power: f32,
}

#[derive(Default)]
pub struct LightTree {
    /// The centre and power of each node's two children. Node `n` has the children `2n` and `2n + 1`.
    nodes: Vec<[f32; LANES]>,
    depth: u32,
    pub whole: Glow,
}

impl LightTree {
    /// Puts the lights in the order of the leaves.
    pub fn build<T>(&mut self, lights: &mut [T], glow: impl Fn(&T) -> Glow) {
        self.depth = lights.len().next_power_of_two().ilog2();
        self.nodes.clear();
        self.nodes.resize(1 << self.depth, [0.0; LANES]);
        self.whole = self.split(1, 1 << self.depth, lights, &glow);
    }

    fn split<T>(&mut self, node: usize, leaves: usize, lights: &mut [T], glow: &impl Fn(&T) -> Glow) -> Glow {
        if leaves == 1 || lights.is_empty() {
            return lights.first().map(glow).unwrap_or_default();
        }
        let centres = lights.iter().map(|light| glow(light).centre);
        let axis =
            (centres.clone().fold(Vec3::MIN, Vec3::max) - centres.fold(Vec3::MAX, Vec3::min)).max_position();
        lights.sort_by(|a, b| glow(a).centre[axis].total_cmp(&glow(b).centre[axis]));
        let (lower, upper) = lights.split_at_mut(lights.len().min(leaves / 2));
        let (a, b) = (
            self.split(2 * node, leaves / 2, lower, glow),
            self.split(2 * node + 1, leaves / 2, upper, glow),
        );
        self.nodes[node] = bytemuck::cast([a, b].map(|child| child.centre.extend(child.power).to_array()));
        Glow { centre: a.centre.lerp(b.centre, b.power / (a.power + b.power)), power: a.power + b.power }
    }

    /// A light for each point, and its chance. `dice` is left uniform, for another use.
    #[inline(always)]
    pub fn choose<S: Simd>(&self, points: Vec3s<S>, dice: &mut Floats<S>) -> (Ints<S>, Floats<S>) {
        let (mut node, mut chance) = (ints(dice.simd, 1), floats(dice.simd, 1.0));
        for _ in 0..self.depth {
            let (is_second, share) = roll(dice, self.chance_of_first(node, points));
            (node, chance) = (node + node - is_second.to_vector(), chance * share);
        }
        (node - (1 << self.depth), chance)
    }

    /// The chance that [`choose`](Self::choose) gives these lights.
    #[inline(always)]
    pub fn chance_of<S: Simd>(&self, lights: Ints<S>, points: Vec3s<S>) -> Floats<S> {
        let (leaves, mut chance) = (lights + (1 << self.depth), floats(lights.simd, 1.0));
        for below in (0..self.depth).rev() {
            let first = self.chance_of_first(leaves >> (below + 1), points);
            chance *= (leaves >> below & 1).simd_eq(0).select(first, -first + 1.0);
        }
        chance
    }

    #[inline(always)]
    fn chance_of_first<S: Simd>(&self, nodes: Ints<S>, points: Vec3s<S>) -> Floats<S> {
        let [x, y, z, power, other_x, other_y, other_z, other_power] = gather(&self.nodes, nodes);
        let (first, second) = (Vec3s::new(x, y, z), Vec3s::new(other_x, other_y, other_z));
        // A child is about as wide as the two are apart, so nearer than that its centre says little.
        let least = (first - second).length_squared() * 0.125 + 1e-30;
        let (near, far) =
            ((first - points).length_squared() + least, (second - points).length_squared() + least);
        let chance = saturate(power / (power + other_power * (near / far))).max(0.01).min(0.99);
        other_power.simd_gt(0.0).select(chance, floats(nodes.simd, 1.0))
    }
}

/// Where uniform dice fall at or above `chance`, and the chance of what fell. They are stretched to be uniform again.
#[inline(always)]
pub fn roll<S: Simd>(dice: &mut Floats<S>, chance: Floats<S>) -> (Mask<S>, Floats<S>) {
    let is_above = dice.simd_ge(chance);
    let share = is_above.select(-chance + 1.0, chance);
    *dice = saturate((*dice - only(is_above, chance)) / share).min(1.0 - f32::EPSILON);
    (is_above, share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Level, dispatch};

    #[test]
    fn lights_are_chosen_as_often_as_their_chances_say() {
        let mut lights: Vec<Glow> = (0..11)
            .map(|at| Glow { centre: Vec3::new(at as f32, (at * 7 % 5) as f32, 0.0), power: 1.0 + at as f32 })
            .collect();
        let (mut tree, mut counts, point) = (LightTree::default(), [0.0; 16], Vec3::new(2.0, 1.0, 1.0));
        tree.build(&mut lights, |light| *light);
        for step in 0..10_000 {
            counts[dispatch!(Level::new(), simd => tree.choose(Vec3s::splat(simd, point), &mut floats(simd, step as f32 / 1e4)).0[0])
                as usize] += 1e-4;
        }
        for (light, share) in (0..).zip(counts) {
            let chance = dispatch!(Level::new(), simd => tree.chance_of(ints(simd, light), Vec3s::splat(simd, point))[0]);
            assert!(
                (share - chance).abs() < 3e-4 && (chance > 0.0) == (light < 11),
                "{light}: {share} and {chance}"
            );
        }
    }
}
