//! Triangulating a face: as a fan if no triangle of the fan is flipped, and otherwise by ear clipping in its plane.

use earcut::Earcut;

use crate::budget::{Budget, Refusal};
use crate::limits::CONCAVE_CORNERS;
use crate::math::DVec3;

/// Reuses its buffers from face to face.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    corners: Vec<u32>,
}

impl Triangulator {
    /// Triangulates a face of n vertices, concave or not, into n − 2 triangles with the same winding.
    pub fn cut(&mut self, face: &[DVec3], budget: &Budget) -> Result<&[[u32; 3]], Refusal> {
        let count = face.len();
        let at = |corner: usize| face[corner % count] - face[0];
        let normal: DVec3 = (1..count - 1).map(|i| at(i).cross(at(i + 1))).sum();
        let winding = |a: usize, b: usize, c: usize| (at(b) - at(a)).cross(at(c) - at(b)).dot(normal);
        self.corners.clear();
        if (1..count - 1).all(|i| winding(0, i, i + 1) >= 0.0) {
            self.corners.extend((1..count as u32 - 1).flat_map(|i| [0, i, i + 1]));
            return Ok(self.corners.as_chunks().0);
        }
        if count > CONCAVE_CORNERS {
            budget.allow_endless(format_args!("a concave face of more than {CONCAVE_CORNERS} corners"))?;
        }
        let (across, up) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
        self.earcut.earcut((0..count).map(|i| [at(i).dot(across), at(i).dot(up)]), &[], &mut self.corners);
        for [a, b, c] in self.corners.as_chunks_mut().0 {
            if winding(*a as usize, *b as usize, *c as usize) < 0.0 {
                std::mem::swap(b, c);
            }
        }
        // Ear clipping drops collinear vertices. Degenerate triangles make up the count that other programs report.
        self.corners.resize(self.corners.len().max(3 * (count - 2)), 0);
        Ok(self.corners.as_chunks().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comb_keeps_its_area_and_winding_from_any_corner_and_either_way_round() {
        let outline =
            [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
        let (across, up) = (DVec3::new(0.6, 0.0, 0.8), DVec3::Y);
        let mut face: Vec<DVec3> =
            outline.iter().map(|&(x, y)| across * f64::from(x) + up * f64::from(y)).collect();
        for side in [1.0, -1.0] {
            for _ in 0..face.len() {
                face.rotate_left(1);
                let areas: Vec<f64> =
                    (Triangulator::default().cut(&face, &Budget::default()).unwrap().iter())
                        .map(|corners| corners.map(|corner| face[corner as usize]))
                        .map(|[a, b, c]| (b - a).cross(c - a).dot(across.cross(up)) * side / 2.0)
                        .collect();
                assert_eq!(areas.len(), 10);
                assert!(areas.iter().all(|&area| area > -1e-9));
                assert!((areas.iter().sum::<f64>() - 11.0).abs() < 1e-9);
            }
            face.reverse();
        }
    }
}
