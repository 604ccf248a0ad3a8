//! A square picture that both sides are given.

use glam::{Vec2, Vec3};

pub struct Texture {
    pub side: usize,
    /// From the top row down.
    pub rgb: Vec<u8>,
}

impl Texture {
    /// `colour` takes and gives numbers from 0 to 1.
    pub fn new(side: usize, mut colour: impl FnMut(Vec2) -> Vec3) -> Self {
        let texel = |number: usize| {
            let uv = Vec2::new((number % side) as f32, (number / side) as f32) / side as f32;
            (colour(uv) * 255.0).to_array().map(|value| value as u8)
        };
        Self { side, rgb: (0..side * side).flat_map(texel).collect() }
    }

    /// An OBJ file's coordinates start at the bottom, and glTF's at the top.
    pub fn upside_down(&self) -> Self {
        Self { side: self.side, rgb: self.rgb.chunks(self.side * 3).rev().flatten().copied().collect() }
    }

    pub fn to_ppm(&self) -> Vec<u8> {
        [format!("P6 {0} {0} 255\n", self.side).as_bytes(), &self.rgb].concat()
    }
}
