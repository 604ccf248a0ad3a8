//! Alpha blending into one tile of a diagram.

use std::ops::Range;

use crate::math::{DVec2, Vec3};
use crate::picture::Tile;
use crate::stage_setup::DiagramContext;

pub struct TilePainter<'a> {
    /// The tile's columns and rows.
    pub extent: [Range<usize>; 2],
    pub diagram: &'a DiagramContext<'a>,
    /// Premultiplied by alpha.
    pixels: &'a mut [[f32; 4]],
}

impl<'a> TilePainter<'a> {
    /// Starts from the backdrop, or else the background.
    pub fn new(tile: &Tile<'_>, diagram: &'a DiagramContext<'a>, pixels: &'a mut Vec<[f32; 4]>) -> Self {
        let (resolver, (colour, alpha)) = (&diagram.context.resolver, diagram.context.resolver.empty_pixel());
        pixels.clear();
        pixels.resize(tile.columns.len() * tile.rows.len(), colour.extend(alpha).into());
        let mut painter = Self { extent: [tile.columns.clone(), tile.rows.clone()], diagram, pixels };
        if let Some(backdrop) = resolver.backdrop {
            painter.copy(backdrop, resolver.width);
        }
        painter
    }

    /// Copies the tile's part of a whole picture.
    fn copy(&mut self, picture: &[[u8; 4]], width: usize) {
        for ([x, y], pixel) in pixels_in(self.extent.clone()).zip(&mut *self.pixels) {
            let rgba = picture[y * width + x].map(|byte| f32::from(byte) / 255.0);
            *pixel = (Vec3::from_slice(&rgba) * rgba[3]).extend(rgba[3]).into();
        }
    }

    /// The tile's columns (axis 0) or rows (axis 1) that overlap a range of coordinates.
    pub fn span(&self, axis: usize, low: f64, high: f64) -> Range<usize> {
        self.extent[axis].start.max(low as usize)..self.extent[axis].end.min((high + 1.0) as usize)
    }

    /// The tile's columns and rows within `margin` pixels of a box on the stage.
    pub fn near(&self, [low, high]: [DVec2; 2], margin: f64) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            self.span(
                axis,
                (low * self.diagram.scale)[axis] - margin,
                (high * self.diagram.scale)[axis] + margin,
            )
        })
    }

    pub fn paint(&mut self, [x, y]: [usize; 2], colour: Vec3, opacity: f64) {
        let [columns, rows] = &self.extent;
        let pixel = &mut self.pixels[(y - rows.start) * columns.len() + x - columns.start];
        for (value, paint) in pixel.iter_mut().zip(colour.min(Vec3::ONE).extend(1.0).to_array()) {
            *value += (paint - *value) * opacity.clamp(0.0, 1.0) as f32;
        }
    }

    pub fn write(&self, tile: &mut Tile<'_>) {
        for ([x, y], pixel) in pixels_in(self.extent.clone()).zip(&*self.pixels) {
            let colour = Vec3::from_slice(pixel) / pixel[3].max(f32::MIN_POSITIVE);
            tile.fill(x..x + 1, y..y + 1, colour.min(Vec3::ONE).extend(pixel[3]).into());
        }
    }
}

/// The pixels of a rectangle, row by row.
pub fn pixels_in([columns, rows]: [Range<usize>; 2]) -> impl Iterator<Item = [usize; 2]> {
    let rows = if columns.is_empty() { 0..0 } else { rows };
    rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
}

pub fn centre(xy: [usize; 2]) -> DVec2 {
    DVec2::from(xy.map(|coordinate| coordinate as f64 + 0.5))
}

/// The coverage of a pixel whose centre lies this far inside a straight edge.
pub fn coverage(depth: f64) -> f64 {
    (depth + 0.5).clamp(0.0, 1.0)
}
