//! Closed convex meshes around the origin, wound anticlockwise from outside.

use std::collections::HashMap;

use glam::DVec3;

use super::words;

#[derive(Clone)]
pub struct Mesh {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[usize; 3]>,
}

impl Mesh {
    /// With corners at ±1.
    pub fn cube() -> Self {
        let corner =
            |bits: usize| DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        Self { points: (0..8).map(corner).collect(), triangles }
    }

    /// A unit sphere of 8 × 4^`splits` triangles; an octahedron at 0.
    pub fn ball(splits: u32) -> Self {
        let points = vec![DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];
        let triangles = (0..4).flat_map(|a| [[a, (a + 1) % 4, 4], [(a + 1) % 4, a, 5]]).collect();
        (0..splits).fold(Self { points, triangles }, |ball, _| ball.split())
    }

    fn split(self) -> Self {
        let Self { mut points, triangles } = self;
        let mut middles = HashMap::new();
        let mut middle = |a: usize, b: usize| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                points.push((points[a] + points[b]).normalize());
                points.len() - 1
            })
        };
        let quarters = |[a, b, c]: [usize; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        let triangles = triangles.into_iter().flat_map(quarters).collect();
        Self { points, triangles }
    }

    pub fn mapped(&self, map: impl Fn(DVec3) -> DVec3) -> Self {
        Self { points: self.points.iter().copied().map(map).collect(), triangles: self.triangles.clone() }
    }

    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.points[corner]))
    }

    /// Faceted.
    pub fn obj(&self) -> String {
        self.point_lines("v") + "s off\n" + &self.face_lines(|corner| corner.to_string())
    }

    /// With normals that point away from the origin, as a sphere's do.
    pub fn smooth_obj(&self) -> String {
        self.point_lines("v")
            + &self.point_lines("vn")
            + &self.face_lines(|corner| format!("{corner}//{corner}"))
    }

    fn point_lines(&self, key: &str) -> String {
        self.points.iter().map(|&point| format!("{key} {}\n", words(point))).collect()
    }

    fn face_lines(&self, corner: impl Fn(usize) -> String) -> String {
        let line =
            |triangle: &[usize; 3]| format!("f {}\n", triangle.map(|index| corner(index + 1)).join(" "));
        self.triangles.iter().map(line).collect()
    }
}
