//! A picture that is drawn a little at a time: in time slices here, or in regions by helpers.

use std::sync::PoisonError;
use std::time::Duration;

use super::regions::Regions;
use crate::error::Result;
use crate::job::{Finished, Slice};
use crate::render::{Renderer, ResolvedSettings, tile_size};
use crate::scene::Scene;
use crate::settings::{Pass, Settings};

/// How long one time slice should take.
const SLICE: Duration = Duration::from_millis(12);

/// Callbacks of the application that hosts the viewer: its clock, and whether it has input waiting.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub clock: &'a (dyn Fn() -> Duration + Sync),
    pub has_input: &'a (dyn Fn() -> bool + Sync),
}

pub struct Drawing {
    pub settings: Settings,
    pub size: (u32, u32),
    pub rgba: Vec<u8>,
    /// `None` if it is drawn here.
    pub regions: Option<Regions>,
    tiles: usize,
    finished: Finished,
}

impl Drawing {
    /// It is drawn over `start`, if that has its size.
    pub fn new(scene: &Scene, settings: Settings, mut start: Vec<u8>, helpers: usize) -> Result<Self> {
        let resolved = ResolvedSettings::new(scene, &settings)?;
        let (size, tile) = (resolved.size, tile_size(scene, &resolved));
        start.resize(resolved.pixels() * 4, 0);
        let tiles = (size.0 as usize).div_ceil(tile[0]) * (size.1 as usize).div_ceil(tile[1]);
        // The depth view is normalised over the whole picture.
        let regions =
            (helpers > 0 && resolved.pass == Pass::Colour).then(|| Regions::of(scene, &resolved, helpers));
        Ok(Self { settings, size, rgba: start, regions, tiles, finished: Finished::default() })
    }

    /// Whether only a helper can take it further.
    pub fn is_waiting(&self) -> bool {
        self.regions.as_ref().is_some_and(|regions| regions.progress() < 1.0)
    }

    /// Draws for one time slice, unless helpers do. Returns whether the picture is complete.
    pub fn advance(&mut self, renderer: &mut Renderer, scene: &Scene, host: Host<'_>) -> Result<bool> {
        if self.regions.is_some() {
            return Ok(!self.is_waiting());
        }
        let end = (host.clock)() + SLICE;
        let is_over = move || (host.clock)() >= end;
        let slice = Slice::new(&self.finished, &is_over, host.has_input);
        renderer.render_slice(scene, &self.settings, &mut self.rgba, Some(&slice))?;
        Ok(slice.was_last())
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        let finished = self.finished.lock().unwrap_or_else(PoisonError::into_inner).len();
        self.regions.as_ref().map_or((finished as f64 / self.tiles as f64).min(1.0), Regions::progress)
    }

    /// Takes the pixels of a region, if the ticket is for one of its own.
    pub fn deliver(&mut self, ticket: u32, rgba: &[u8]) {
        let Some(area) = self.regions.as_mut().and_then(|regions| regions.finish(ticket)) else { return };
        let [left, top, width, _] = area.map(|number| number as usize);
        for (row, drawn) in
            self.rgba.chunks_mut(self.size.0 as usize * 4).skip(top).zip(rgba.chunks_exact(width * 4))
        {
            row[left * 4..][..width * 4].copy_from_slice(drawn);
        }
    }
}
