//! Whether triangles close around a volume, found in one pass and with no memory.
//!
//! Each edge adds a hash of its ends to two sums. In one, an edge cancels any other with the same ends. In the other, it
//! cancels only one that runs the opposite way. Both come to 0 for a closed mesh whose faces are wound alike.

use std::hash::BuildHasher;

use crate::math::DVec3;

#[derive(Default)]
pub struct Solidity {
    unpaired: u64,
    unopposed: u64,
    /// Volumes are measured from a point of the mesh, which keeps their digits.
    apex: Option<DVec3>,
    sixfold_volume: f64,
}

impl Solidity {
    /// A mirrored triangle is wound the other way.
    pub fn add(&mut self, [a, b, c]: [DVec3; 3], is_mirrored: bool) {
        let (corners, hasher) =
            (if is_mirrored { [a, c, b] } else { [a, b, c] }, foldhash::quality::FixedState::default());
        // Adding zero makes −0 the same point as 0.
        let [first, second, third] =
            corners.map(|corner| hasher.hash_one((corner + 0.0).to_array().map(f64::to_bits)));
        for (from, to) in
            [(first, second), (second, third), (third, first)].into_iter().filter(|(from, to)| from != to)
        {
            let edge = hasher.hash_one((from.min(to), from.max(to)));
            self.unpaired ^= edge;
            self.unopposed = self.unopposed.wrapping_add(if from < to { edge } else { edge.wrapping_neg() });
        }
        let apex = *self.apex.get_or_insert(a);
        self.sixfold_volume += (corners[0] - apex).dot((corners[1] - apex).cross(corners[2] - apex));
    }

    pub fn is_closed(&self) -> bool {
        self.apex.is_some() && self.unpaired == 0
    }

    pub fn volume(&self) -> Option<f64> {
        (self.is_closed() && self.unopposed == 0).then_some(self.sixfold_volume.abs() / 6.0)
    }
}
