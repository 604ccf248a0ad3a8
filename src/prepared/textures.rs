//! Decoding the textures that a frame needs, side by side and at a size that suits the picture.
//!
//! Left to the first tile that reads them, they would keep the other threads waiting. A tile that needs a larger level
//! still gets it, so no pixel depends on the choice made here.

use crate::job::Job;
use crate::scene::{AlphaMode, Material, TextureBinding, TextureSlot, address};
use crate::shading::ShadingContext;
use crate::texture::{MOST_LEVELS, Texture};

/// The levels that are made ahead take at most this many bytes, and so many more for each pixel of the picture.
const ALLOWANCE: u64 = 128 << 20;
const ALLOWANCE_PER_PIXEL: u64 = 256;

/// Which of the materials' textures a frame reads.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TextureNeeds {
    pub opacity: bool,
    pub normals: bool,
    pub others: bool,
    /// Of the picture.
    pub pixels: u64,
}

impl TextureNeeds {
    /// Whether a frame with these needs reads nothing more than one with the others.
    pub fn is_within(self, others: Self) -> bool {
        self.opacity <= others.opacity && self.normals <= others.normals && self.others <= others.others
    }

    fn has(self, binding: &TextureBinding, material: &Material) -> bool {
        match binding.slot {
            TextureSlot::BASE if material.alpha != AlphaMode::Opaque => self.opacity,
            TextureSlot::Normal { .. } => self.normals,
            _ => self.others,
        }
    }
}

pub fn load(shading: &ShadingContext, needs: TextureNeeds, job: Job<'_>) {
    let needed = shading
        .materials
        .iter()
        .flat_map(|material| material.textures.iter().filter(move |binding| needs.has(binding, material)));
    let mut missing: Vec<_> = needed
        .map(|binding| (&binding.texture, shading.options.pipeline.texel_space(binding.slot)))
        .filter(|(texture, space)| {
            texture.made_level(texture.level_count() - 1, *space).is_none() && texture.damage().is_none()
        })
        .collect();
    if missing.is_empty() {
        return;
    }
    missing.sort_by_key(|(texture, space)| (address(texture), *space as usize));
    missing.dedup_by_key(|(texture, space)| (address(texture), *space));

    // A third of the room goes to the levels, and a third to the decoders that run at once.
    let allowance = job.budget.room_within(3 * (ALLOWANCE + ALLOWANCE_PER_PIXEL * needs.pixels)) / 3;
    let fits = |&side: &usize| {
        let bytes = missing.iter().map(|(texture, _)| texture.bytes_from(level_within(texture, side)) as u64);
        bytes.sum::<u64>() <= allowance
    };
    let side = (0..MOST_LEVELS).rev().map(|power| 1 << power).find(fits).unwrap_or(1);
    let working = missing.iter().map(|(texture, _)| texture.working_bytes() as u64).fold(1, u64::max);
    let run = missing.len().div_ceil((allowance / working).clamp(1, missing.len() as u64) as usize);
    job.workers.each_run(&mut missing, run, |_, run| {
        for (texture, space) in run.iter().take_while(|_| !job.has_ended()) {
            // The second call is for a texture that has only its full size.
            for index in [level_within(texture, side), texture.level_count() - 1] {
                texture.level(index, *space, job.budget);
            }
        }
    });
}

/// The largest level that has no more texels than a square of this side.
fn level_within(texture: &Texture, side: usize) -> usize {
    let is_larger = |&index: &usize| texture.size_of(index).iter().product::<usize>() > side * side;
    (0..texture.level_count()).take_while(is_larger).count()
}
