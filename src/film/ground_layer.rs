//! What a ground does to the background: its shadows and its reflections, as the picture sees them.

use crate::math::Vec3s;
use crate::math::lanes::*;

/// A grid over a part of the picture, which may be coarser than the pixels.
#[derive(Default)]
pub struct GroundLayer {
    /// A cell's side in pixels.
    pub cell: f32,
    /// The column and the row of its first cell, among those of the whole picture.
    pub first: [i32; 2],
    pub width: usize,
    /// Row by row, in display values: the share of the background's red, green and blue that is lost, and what is added.
    pub cells: Vec<[f32; LANES]>,
}

impl GroundLayer {
    /// What is lost and what is added in the eight pixels from (x, y) rightward.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, (x, y): (usize, usize)) -> [Vec3s<S>; 2] {
        let (mut pixels, down) = ([[0.0; LANES]; LANES], (y as f32 + 0.5) / self.cell - 0.5);
        let upper = &self.cells[(down.floor() as i32 - self.first[1]) as usize * self.width..];
        for (x, pixel) in (x..).zip(&mut pixels) {
            let across = (x as f32 + 0.5) / self.cell - 0.5;
            let left = ((across.floor() as i32 - self.first[0]) as usize).min(self.width - 2);
            let mut rows = [floats(simd, 0.0); 2];
            for (row, at) in rows.iter_mut().zip([left, left + self.width]) {
                let (own, next) = (load(simd, &upper[at], 0), load(simd, &upper[at + 1], 0));
                *row = own + (next - own) * (across - across.floor());
            }
            *pixel = *(rows[0] + (rows[1] - rows[0]) * (down - down.floor()));
        }
        let [red, green, blue, more_red, more_green, more_blue, ..] = transpose(simd, pixels.each_ref());
        [Vec3s::new(red, green, blue), Vec3s::new(more_red, more_green, more_blue)]
    }
}
