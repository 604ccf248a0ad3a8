//! The pixels behind a scene whose background is not one colour.

use std::ops::Range;
use std::sync::Arc;

use super::resolved::ResolvedSettings;
use crate::error::Result;
use crate::job::Job;
use crate::math::{DVec3, Mat3, dispatch};
use crate::picture::Camera;
use crate::scene::Orbit;
use crate::shading::draw_skybox;
use crate::texture::Texture;

/// A camera, the scene's up, and rows of the picture.
type SkyView = (Camera, DVec3, Range<usize>);

#[derive(Default)]
pub struct Backdrop {
    /// RGBA, for the whole picture.
    pixels: Vec<[u8; 4]>,
    /// If they show a skybox: which, and how.
    skybox: Option<(Arc<Texture>, SkyView)>,
}

impl Backdrop {
    pub fn pixels_to_replace(&mut self) -> &mut Vec<[u8; 4]> {
        self.skybox = None;
        &mut self.pixels
    }

    /// The pixels that show a skybox. They are drawn again only if the camera has turned.
    pub fn of_skybox(
        &mut self,
        texture: &Arc<Texture>,
        resolved: &ResolvedSettings,
        rows: Range<usize>,
        job: Job<'_>,
    ) -> Result<&[[u8; 4]]> {
        let camera = Camera { eye: DVec3::ZERO, ..resolved.camera.calibrated(resolved.size) };
        let (key, width) = ((camera, resolved.lighting.up, rows.clone()), resolved.size.0 as usize);
        if !self.skybox.as_ref().is_some_and(|last| Arc::ptr_eq(&last.0, texture) && last.1 == key) {
            let [right, up, front] = Orbit::axes(resolved.lighting.up).map(|axis| axis.as_vec3());
            let (to_cube, view) = (Mat3::from_cols(right, up, front).transpose(), resolved.view());
            let _claim =
                job.budget.claim(resolved.pixels().saturating_sub(self.pixels.len()), 4, "the backdrop")?;
            self.skybox = None;
            self.pixels.resize(resolved.pixels(), [0; 4]);
            job.workers.each_run(
                &mut self.pixels[rows.start * width..rows.end * width],
                width,
                |first, row| {
                    let y = rows.start + first / width;
                    dispatch!(job.level, simd => draw_skybox(simd, (texture, &to_cube, job.budget), &view, y, row));
                },
            );
            job.budget.check()?;
            self.skybox = Some((texture.clone(), key));
        }
        Ok(&self.pixels)
    }
}
