//! The selection outline.

use super::panel::ORANGE;
use crate::error::Result;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::settings::{Engine, Pass, Settings};

/// The border pixels of the selection's mask. The mask is rendered at half resolution, so the line is two pixels
/// wide.
#[derive(Default)]
pub struct Outline {
    pub is_stale: bool,
    renderer: Renderer,
    mask: Vec<u8>,
    border: Vec<(usize, usize)>,
}

impl Outline {
    /// Finds the outline of everything in `scene`. `None` clears it.
    pub fn trace(
        &mut self,
        scene: Option<Scene>,
        settings: Settings,
        (width, height): (u32, u32),
    ) -> Result<()> {
        self.is_stale = false;
        self.border.clear();
        let Some(scene) = scene else { return Ok(()) };
        let (width, height) = (width.div_ceil(2), height.div_ceil(2));
        self.mask.resize(width as usize * height as usize * 4, 0);
        let settings = settings.size(width, height).engine(Engine::Raster).pass(Pass::Mask);
        self.renderer.render_into(&scene, &settings, &mut self.mask)?;
        let (width, mask) = (width as usize, self.mask.as_chunks::<4>().0);
        let is_empty = |index: usize| mask.get(index).is_none_or(|pixel| pixel[0] == 0);
        for index in (0..mask.len()).filter(|&index| !is_empty(index)) {
            let is_at_side = index % width == 0 || index % width == width - 1;
            if is_at_side
                || [index - 1, index + 1, index.wrapping_sub(width), index + width].into_iter().any(is_empty)
            {
                self.border.push((index % width * 2, index / width * 2));
            }
        }
        Ok(())
    }

    pub fn draw(&self, frame: &mut [[u8; 4]], width: usize) {
        for &(x, y) in &self.border {
            frame.chunks_mut(width).skip(y).take(2).for_each(|row| {
                row.iter_mut().skip(x).take(2).for_each(|pixel| pixel[..3].copy_from_slice(&ORANGE))
            });
        }
    }
}
