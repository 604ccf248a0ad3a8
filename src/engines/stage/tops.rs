//! Which pixels of a tile lie on top of something that casts a shadow.

use super::footprint::Coverage;
use super::samples::TILE;
use crate::math::lanes::*;
use crate::scene::stage::ShadowCaster;
use crate::visibility::NOTHING;

/// A bit for each block of 8×8 pixels of a tile, row by row.
pub type Blocks = u64;

#[derive(Default)]
pub struct Tops {
    /// Lowest first, so that the last one that covers a pixel counts.
    parts: Vec<Top>,
    /// Those with any top, and those with one that is lit at its own height.
    pub blocks: Blocks,
    pub raised_blocks: Blocks,
}

struct Top {
    solid: i32,
    height: f32,
    covered: Coverage,
    blocks: Blocks,
}

impl Tops {
    pub fn clear(&mut self) {
        self.parts.clear();
        (self.blocks, self.raised_blocks) = (0, 0);
    }

    pub fn add(&mut self, caster: &ShadowCaster, covered: &Coverage) {
        let of_band = |rows: &[u64]| {
            let bytes = rows.iter().fold(0, |any, row| any | row).to_le_bytes();
            (0..).zip(bytes).fold(0, |blocks, (column, byte)| blocks | u64::from(byte != 0) << column)
        };
        let blocks = (0..)
            .zip(covered.chunks(LANES))
            .fold(0, |blocks, (band, rows)| blocks | of_band(rows) << (LANES * band));
        let (solid, height) = (caster.solid, caster.height as f32);
        self.blocks |= blocks;
        self.raised_blocks |= if height.is_finite() { blocks } else { 0 };
        let place = self.parts.partition_point(|top| top.height <= height);
        match self.parts[..place].last_mut() {
            _ if blocks == 0 => {}
            Some(top) if (top.solid, top.height) == (solid, height) => {
                top.covered.iter_mut().zip(covered).for_each(|(own, more)| *own |= more);
                top.blocks |= blocks;
            }
            _ => self.parts.insert(place, Top { solid, height, covered: *covered, blocks }),
        }
    }

    /// For each row of the block from this pixel, the solid and the height of each pixel's top.
    #[inline(always)]
    pub fn of_block<S: Simd>(&self, simd: S, column: usize, row: usize) -> [(Ints<S>, Floats<S>); LANES] {
        let (mut rows, block) =
            ([(ints(simd, NOTHING), floats(simd, 0.0)); LANES], blocks_of(column, row, LANES));
        if self.blocks & block != 0 {
            for top in self.parts.iter().filter(|top| top.blocks & block != 0) {
                for ((solid, height), bits) in rows.iter_mut().zip(&top.covered[row..]) {
                    let lanes = LaneSet((bits >> column) as u8 as u32).mask(simd);
                    (*solid, *height) = (
                        lanes.select(ints(simd, top.solid), *solid),
                        blend(lanes, floats(simd, top.height), *height),
                    );
                }
            }
        }
        rows
    }

    /// Which of eight pixels have a top.
    pub fn cover(&self, at: usize) -> LaneSet {
        LaneSet(
            self.parts.iter().fold(0, |any, top| any | (top.covered[at / TILE] >> (at % TILE)) as u8).into(),
        )
    }
}

/// Those of a square that starts at a multiple of eight pixels.
#[inline(always)]
pub fn blocks_of(column: usize, row: usize, side: usize) -> Blocks {
    let in_band = ((1 << (side / LANES)) - 1) << (column / LANES);
    (in_band * 0x0101_0101_0101_0101) >> (TILE - side) << row
}
