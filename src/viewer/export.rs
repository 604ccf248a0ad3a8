//! Exporting the view at the scene's own size and quality, without holding the viewer up.

use super::Viewer;
use super::easel::{Pace, draw_slice};
use crate::error::Result;
use crate::formats::PictureFormat;
use crate::job::{Device, Finished, Settings};
use crate::picture::Picture;
use crate::render::{Plan, Renderer};
use crate::scene::Scene;

pub struct Export {
    scene: Scene,
    settings: Settings,
    size: (u32, u32),
    renderer: Renderer,
    rgba: Vec<u8>,
    finished: Finished,
}

impl Viewer {
    pub(super) fn start_export(&mut self) {
        // Unless the GPU was asked for by name, an export has the bytes that `rushlight render` gives.
        let device = if self.settings.device == Device::Gpu { Device::Gpu } else { Device::Cpu };
        let (scene, settings) = (self.shown_scene().into_owned(), self.settings.clone().device(device));
        match Plan::new(&scene, &settings) {
            Ok(plan) => {
                let (renderer, finished) = Default::default();
                self.export = Some(Export {
                    scene,
                    settings,
                    size: plan.size,
                    renderer,
                    rgba: vec![0; plan.pixels() * 4],
                    finished,
                });
                self.is_frame_stale = true;
            }
            Err(error) => self.complain(&error),
        }
    }

    pub(super) fn go_on_exporting(&mut self, pace: Pace<'_>) -> Result<()> {
        let Some(mut export) = self.export.take() else { return Ok(()) };
        let Export { scene, settings, size, renderer, rgba, finished } = &mut export;
        if !draw_slice(renderer, scene, settings, rgba, finished, Pace { has_input: &|| false, ..pace })? {
            self.export = Some(export);
            return Ok(());
        }
        let png = Picture::of_bytes(*size, rgba, if settings.transparent { 4 } else { 3 })
            .encode(PictureFormat::Png)?;
        let name = self.hand_over(&format!("{}.png", self.document.source.stem()), png)?;
        self.say(format!("Exported {name}"));
        Ok(())
    }
}
