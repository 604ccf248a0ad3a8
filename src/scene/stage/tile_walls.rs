//! The casters of one chunk of a tile map.

use std::ops::Range;

use super::caster::{Obstacle, ShadowCaster};
use super::occluder::{Occluder, Shape};
use super::solids;
use super::tileset::Tileset;
use crate::budget::{Budget, Refusal};
use crate::math::{DAffine2, DVec2};

/// A map's cells, in its own space.
pub struct Cells<'a> {
    pub numbers: &'a [u32],
    pub shape: [usize; 2],
    pub size: DVec2,
    pub tileset: &'a Tileset,
}

impl Cells<'_> {
    /// The shapes in these columns and rows, which are only tops, and the boundaries that cast their shadows.
    pub fn walls(
        &self,
        [columns, rows]: [Range<usize>; 2],
        budget: &Budget,
    ) -> Result<Vec<ShadowCaster>, Refusal> {
        let mut casters = self.shapes([columns.clone(), rows.clone()]);
        let own = casters.len();
        if own > 0 {
            let around = |span: &Range<usize>, axis: usize| {
                span.start.saturating_sub(1)..self.shape[axis].min(span.end + 1)
            };
            let (wide, high) = (around(&columns, 0), around(&rows, 1));
            let ring = [
                [wide.clone(), high.start..rows.start],
                [wide.clone(), rows.end..high.end],
                [wide.start..columns.start, rows.clone()],
                [columns.end..wide.end, rows],
            ];
            casters.extend(ring.into_iter().flat_map(|strip| self.shapes(strip)));
        }
        let boundaries = solids::boundaries(&mut casters, &|_| true, own, budget)?;
        casters.splice(own.., boundaries);
        Ok(casters)
    }

    /// Cells that are walls all over are joined into rectangles.
    fn shapes(&self, [columns, rows]: [Range<usize>; 2]) -> Vec<ShadowCaster> {
        let (mut shapes, mut blocks) = (Vec::new(), Vec::<(Range<usize>, Range<usize>, Occluder)>::new());
        for row in rows {
            let first_of_row = blocks.len();
            for column in columns.clone() {
                let cell = self.numbers[row * self.shape[0] + column];
                let Some(tile) = self.tileset.of_cell(cell).filter(|tile| !tile.occluders.is_empty()) else {
                    continue;
                };
                let low = DVec2::new(column as f64, row as f64) * self.size;
                let sprite = tile.sprite(cell, [low.x, low.y + self.size.y]);
                let (turn, half) = (sprite.orientation(), DVec2::from(sprite.size) / 2.0);
                let to_map =
                    DAffine2::from_mat2_translation(turn, DVec2::from(sprite.position) - turn * half);
                for own in &tile.occluders {
                    let plain = Occluder { colour: None, layer: 0, depth: f64::INFINITY, ..own.clone() };
                    let shape = ShadowCaster::of_occluder(Obstacle::Map(0), &plain).moved(&to_map);
                    let area: f64 = shape
                        .footprint
                        .edges()
                        .iter()
                        .map(|[from, to]| (from - low).perp_dot(to - low) / 2.0)
                        .sum();
                    if shape.bounds != [low, low + self.size] || area != self.size.element_product() {
                        shapes.push(shape);
                        continue;
                    }
                    let block = Occluder { shape: Shape::Polygon(Vec::new()), position: [0.0; 2], ..plain };
                    match blocks[first_of_row..].last_mut() {
                        Some((span, _, last)) if span.end == column && *last == block => span.end += 1,
                        _ => blocks.push((column..column + 1, row..row + 1, block)),
                    }
                }
            }
            for run in blocks.split_off(first_of_row) {
                match blocks
                    .iter_mut()
                    .find(|(span, rows, above)| (span, rows.end, above) == (&run.0, row, &run.2))
                {
                    Some((_, rows, _)) => rows.end += 1,
                    None => blocks.push(run),
                }
            }
        }
        let rectangle = |(columns, rows, own): (Range<usize>, Range<usize>, Occluder)| {
            let corners = [
                (columns.start, rows.start),
                (columns.end, rows.start),
                (columns.end, rows.end),
                (columns.start, rows.end),
            ];
            let shape = Shape::Polygon(
                corners.map(|(x, y)| (DVec2::new(x as f64, y as f64) * self.size).to_array()).into(),
            );
            ShadowCaster::of_occluder(Obstacle::Map(0), &Occluder { shape, ..own })
        };
        shapes.into_iter().chain(blocks.into_iter().map(rectangle)).collect()
    }
}
