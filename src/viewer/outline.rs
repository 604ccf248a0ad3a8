//! The line around what is selected.

use crate::error::Result;
use crate::job::{Engine, Pass, Settings};
use crate::render::Renderer;
use crate::scene::Scene;

const COLOUR: [u8; 4] = [255, 160, 30, 255];

/// It is found at half the frame's size, which makes it two pixels wide.
#[derive(Default)]
pub struct Outline {
    pub is_stale: bool,
    renderer: Renderer,
    mask: Vec<u8>,
    places: Vec<(usize, usize)>,
}

impl Outline {
    /// Outlines everything in a scene, or nothing.
    pub fn trace(
        &mut self,
        scene: Option<Scene>,
        settings: Settings,
        (width, height): (u32, u32),
    ) -> Result<()> {
        self.is_stale = false;
        self.places.clear();
        let Some(scene) = scene else { return Ok(()) };
        let (width, height) = (width.div_ceil(2), height.div_ceil(2));
        self.mask.resize(width as usize * height as usize * 4, 0);
        let settings = settings.size(width, height).engine(Engine::Raster).pass(Pass::Mask);
        self.renderer.render_into(&scene, &settings, &mut self.mask)?;
        let (width, mask) = (width as usize, self.mask.as_chunks::<4>().0);
        let is_empty = |at: usize| mask.get(at).is_none_or(|pixel| pixel[0] == 0);
        for at in (0..mask.len()).filter(|&at| !is_empty(at)) {
            let is_at_side = at % width == 0 || at % width == width - 1;
            if is_at_side || [at - 1, at + 1, at.wrapping_sub(width), at + width].into_iter().any(is_empty) {
                self.places.push((at % width * 2, at / width * 2));
            }
        }
        Ok(())
    }

    pub fn draw(&self, frame: &mut [[u8; 4]], width: usize) {
        for &(x, y) in &self.places {
            frame
                .chunks_mut(width)
                .skip(y)
                .take(2)
                .for_each(|row| row.iter_mut().skip(x).take(2).for_each(|pixel| *pixel = COLOUR));
        }
    }
}
