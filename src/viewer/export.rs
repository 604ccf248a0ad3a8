//! Exporting the view at the scene's own size and quality, in time slices so that the viewer stays responsive.

use super::progressive::{Host, draw_slice};
use crate::error::Result;
use crate::formats::PictureFormat;
use crate::job::Finished;
use crate::picture::Picture;
use crate::render::{Renderer, ResolvedSettings};
use crate::scene::Scene;
use crate::settings::Settings;

pub struct Export {
    scene: Scene,
    settings: Settings,
    size: (u32, u32),
    renderer: Renderer,
    rgba: Vec<u8>,
    finished: Finished,
}

impl Export {
    pub fn new(scene: Scene, settings: Settings) -> Result<Self> {
        let resolved = ResolvedSettings::new(&scene, &settings)?;
        let (renderer, finished) = Default::default();
        Ok(Self {
            scene,
            settings,
            size: resolved.size,
            renderer,
            rgba: vec![0; resolved.pixels() * 4],
            finished,
        })
    }

    /// Renders one time slice, which input does not cut short. Returns the PNG file once the picture is complete.
    pub fn advance(&mut self, host: Host<'_>) -> Result<Option<Vec<u8>>> {
        let Self { scene, settings, size, renderer, rgba, finished } = self;
        if !draw_slice(renderer, scene, settings, rgba, finished, Host { has_input: &|| false, ..host })? {
            return Ok(None);
        }
        let channels = if settings.transparent { 4 } else { 3 };
        Picture::of_bytes(*size, rgba, channels).encode(PictureFormat::Png).map(Some)
    }
}
