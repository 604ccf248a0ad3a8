//! Exporting the view at the scene's own size and quality, a little at a time so that the viewer stays responsive.

use super::drawing::{Drawing, Host};
use super::helper::Edition;
use crate::error::Result;
use crate::picture::Picture;
use crate::render::Renderer;
use crate::scene::Scene;

/// It keeps the scene as it was when it began.
pub struct Export {
    pub name: String,
    pub scene: Scene,
    pub edition: Edition,
    pub drawing: Drawing,
    pub renderer: Renderer,
}

impl Export {
    /// Renders one time slice, which input does not cut short. Returns the PNG file once the picture is complete.
    pub fn advance(&mut self, host: Host<'_>) -> Result<Option<Vec<u8>>> {
        let Self { scene, drawing, renderer, .. } = self;
        if !drawing.advance(renderer, scene, Host { has_input: &|| false, ..host })? {
            return Ok(None);
        }
        let channels = if drawing.settings.transparent { 4 } else { 3 };
        Picture::of_bytes(drawing.size, &drawing.rgba, channels).encode_png().map(Some)
    }
}
