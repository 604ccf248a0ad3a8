//! Drawing what no engine for surfaces finds: splats, eye-dome shading, edges and a colour bar.
//!
//! They are drawn first, into an overlay that the film lays over each pixel. In the passes of data there are only splats,
//! which replace the surfaces' values afterwards.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::resolved::ResolvedSettings;
use crate::engines::drafting::{EdgeFinder, colour_bar, eye_dome};
use crate::engines::raster;
use crate::engines::splats::{SplatFrame, SplatRenderer};
use crate::error::Result;
use crate::film::{Overlay, Resolver, SurfaceDepths, SweepKind};
use crate::integrator::{DataOptions, FrameContext};
use crate::job::Job;
use crate::math::Vec3;
use crate::picture::Canvas;
use crate::settings::{Axes, Pass};

/// Splats go behind any surface that is at least this opaque, and show through it as the background would.
const FAINTEST_SURFACE: f32 = 0.01;

#[derive(Default)]
pub struct Foreground {
    overlay: Overlay,
    surfaces: Option<SurfaceDepths>,
    splats: SplatRenderer,
    pub edges: EdgeFinder,
    /// Whether the latest sweep has a foreground, and whether any splat is in view.
    is_used: bool,
    pub shows_splats: bool,
}

/// Fills one canvas with a frame's first hits.
pub type FirstHits<'a> = dyn FnMut(&FrameContext<'_>, Canvas<'_>) -> Result<()> + 'a;

impl Foreground {
    /// Whether a sweep of this frame has a foreground.
    pub fn is_in(resolved: &ResolvedSettings, has_splats: bool) -> bool {
        let drafting = &resolved.drafting;
        has_splats
            || (resolved.pass == Pass::Colour
                && (drafting.eye_dome || drafting.edges.is_some() || drafting.has_colour_bar))
    }

    /// For these columns and rows of the picture. Each pixel is the same whatever part is asked for.
    pub fn draw(
        &mut self,
        (frame, splats): (&FrameContext<'_>, &SplatFrame<'_>),
        resolved: &ResolvedSettings,
        (pixels, first_hits): (&[Range<usize>; 2], &mut FirstHits<'_>),
        job: Job<'_>,
    ) -> Result<()> {
        let (drafting, has_splats, is_lit) =
            (&resolved.drafting, !splats.clouds.is_empty(), resolved.pass == Pass::Colour);
        (self.is_used, self.shows_splats) = (Self::is_in(resolved, has_splats), false);
        if !self.is_used {
            return Ok(());
        }
        let has_eye_dome = is_lit && drafting.eye_dome;
        let needs_depths = (has_splats || has_eye_dome) && !frame.table().instances.is_empty();
        self.overlay.clear(pixels, 1 + usize::from(needs_depths), job.budget)?;
        let spare = self.surfaces.take().unwrap_or_default();
        self.surfaces = needs_depths
            .then(|| depths(frame, resolved, (self.overlay.pixels(), spare), first_hits, job))
            .transpose()?;

        let Self { overlay, surfaces, .. } = self;
        if has_splats {
            self.shows_splats = match frame.kind() {
                SweepKind::FirstHit => {
                    self.splats.find_first_hits(splats, frame.data.alpha_cutoff, overlay, job)
                }
                _ => self.splats.draw_colours(splats, surfaces.as_ref(), overlay, job),
            }?;
        }
        if let Some(surfaces) = surfaces.as_ref().filter(|_| has_eye_dome) {
            eye_dome::draw(frame, surfaces, overlay, job);
        }
        if let Some(style) = drafting.edges.filter(|_| is_lit) {
            self.edges.draw((frame, &splats.camera), style, overlay, job)?;
        }
        if let Some(colouring) = drafting.colouring.as_ref().filter(|_| is_lit && drafting.has_colour_bar) {
            let paper = if resolved.transparent { Vec3::ONE } else { resolved.background };
            colour_bar::draw(colouring, resolved.size, paper, overlay);
        }
        Ok(())
    }

    /// What the film is to lay over this frame's samples.
    pub fn overlay(&self, frame: &FrameContext<'_>) -> Option<&Overlay> {
        (self.is_used && frame.kind() != SweepKind::FirstHit).then_some(&self.overlay)
    }

    /// Adds the splats to the planes of data, once an engine has filled those.
    pub fn finish<const N: usize>(
        &self,
        (frame, splats): (&FrameContext<'_>, &SplatFrame<'_>),
        canvases: ArrayVec<Canvas<'_>, N>,
        job: Job<'_>,
    ) {
        if self.shows_splats && frame.kind() == SweepKind::FirstHit {
            splats.write_first_hits(frame, (&self.overlay, self.surfaces.as_ref()), canvases, job);
        }
    }
}

/// The surfaces' depths at these pixels and their neighbours, in the memory of depths that are no longer needed.
fn depths(
    frame: &FrameContext<'_>,
    resolved: &ResolvedSettings,
    (pixels, SurfaceDepths { mut values, .. }): ([Range<usize>; 2], SurfaceDepths),
    first_hits: &mut FirstHits<'_>,
    job: Job<'_>,
) -> Result<SurfaceDepths> {
    let pixels @ [columns, rows] = &[0, 1].map(|axis| {
        let (tile, side) = (raster::TILE[axis], <[u32; 2]>::from(resolved.size)[axis] as usize);
        pixels[axis].start.saturating_sub(eye_dome::REACH) / tile * tile
            ..(pixels[axis].end + eye_dome::REACH).next_multiple_of(tile).min(side)
    });
    // A wide lens measures from the eye.
    let (pass, channels) =
        if resolved.camera.optics.is_wide() { (Pass::Position, 3) } else { (Pass::Depth, 1) };
    let count = columns.len() * rows.len();
    let _claim = job.budget.claim(
        (count * channels).saturating_sub(values.capacity()),
        size_of::<f32>(),
        "the overlay",
    )?;
    values.resize(count * channels, 0.0);
    let alpha_cutoff =
        if frame.kind() == SweepKind::FirstHit { frame.data.alpha_cutoff } else { FAINTEST_SURFACE };
    let frame = FrameContext {
        planes: &[pass],
        data: DataOptions { alpha_cutoff, axes: Axes::Camera, flow: None },
        resolver: Resolver { samples: 1, ..frame.resolver },
        ..*frame
    };
    first_hits(
        &frame,
        Canvas::of_floats(&mut values, channels, columns.len()).starting_at(columns.start, rows.start),
    )?;
    if pass == Pass::Position {
        (0..count).for_each(|pixel| values[pixel] = Vec3::from_slice(&values[3 * pixel..]).length());
    }
    Ok(SurfaceDepths { pixels: pixels.clone(), values })
}
