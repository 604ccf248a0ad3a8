//! A stage's shadow casters and lights, binned into tiles and kept between frames.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::context::{StageContext, line_half_width};
use super::grid::TileGrid;
use super::light::Light2d;
use super::shadow::Shadow;
use super::sprite_mapping::SpriteMapping;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::limits;
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{Occluder, ShadowCaster, Sprite};
use crate::settings::Pass;

#[derive(Default)]
pub struct PreparedStage {
    pub casters: Vec<ShadowCaster>,
    pub sprites_by_tile: TileGrid,
    pub casters_by_tile: TileGrid,
    /// The inputs that those were built from, to detect changes.
    sprites: Vec<Sprite>,
    occluders: Vec<Occluder>,
    view: ((u32, u32), DVec2, Option<Vec3>),
    pub lights: Vec<Light2d>,
    pub lights_by_tile: TileGrid,
}

impl PreparedStage {
    /// Rebuilds the casters and the tiles' lists if the stage has changed, and returns whether it has. Calls
    /// `invalidate` with each tile whose G-buffer is out of date.
    pub fn update(
        &mut self,
        context: &StageContext<'_>,
        budget: &Budget,
        mut invalidate: impl FnMut(usize),
    ) -> Result<bool> {
        let pixel = context.pixel();
        let (stage, view) = (context.stage, (context.size, pixel, context.floor));
        if view == self.view && stage.sprites == self.sprites && stage.occluders == self.occluders {
            return Ok(false);
        }
        // After an error, the next frame finds that the view differs, and starts afresh.
        let last_view = std::mem::take(&mut self.view);
        let previous = std::mem::replace(&mut self.casters, stage.casters(budget)?);
        let painted = |caster: &ShadowCaster| {
            [caster.bounds[0] - line_half_width(pixel), caster.bounds[1] + line_half_width(pixel)]
        };
        self.sprites_by_tile.fill(
            context.size,
            pixel,
            stage.sprites.iter().map(SpriteMapping::bounds),
            budget,
        )?;
        self.casters_by_tile.fill(context.size, pixel, self.casters.iter().map(painted), budget)?;

        let mut invalidate =
            |bounds: [DVec2; 2]| self.sprites_by_tile.tiles_under(bounds).for_each(&mut invalidate);
        if view != last_view {
            invalidate([DVec2::ZERO, DVec2::INFINITY]);
            (self.sprites, self.occluders, self.view) =
                (stage.sprites.clone(), stage.occluders.clone(), view);
            return Ok(true);
        }
        for (these, those) in [(&self.sprites, &stage.sprites), (&stage.sprites, &self.sprites)] {
            let changed =
                these.iter().enumerate().filter(|&(index, sprite)| those.get(index) != Some(sprite));
            changed.for_each(|(_, sprite)| invalidate(SpriteMapping::bounds(sprite)));
        }
        // A G-buffer stores casters by index, so one whose index changed is out of date too.
        for (these, those) in [(&previous, &self.casters), (&self.casters, &previous)] {
            for (index, this) in these.iter().enumerate() {
                let has_same_index = those
                    .get(index)
                    .is_some_and(|that| (that.source, that.is_sprite) == (this.source, this.is_sprite));
                if !has_same_index
                    || !this.is_sprite && self.occluders[this.source] != stage.occluders[this.source]
                {
                    invalidate(painted(this));
                }
            }
        }
        self.sprites.clone_from(&stage.sprites);
        self.occluders.clone_from(&stage.occluders);
        self.view = view;
        Ok(true)
    }

    /// Prepares every light and its shadows, and bins the lights into tiles.
    pub fn prepare_lights(&mut self, context: &StageContext<'_>, job: Job<'_>) -> Result<()> {
        let lights = if context.pass == Pass::Colour { &context.stage.lights[..] } else { &[] };
        let casters = if context.shadows { &self.casters[..] } else { &[] };
        let shadows = AtomicUsize::new(0);
        self.lights.resize_with(lights.len(), Light2d::default);
        job.workers.each_run(&mut self.lights, 8, |first, run| {
            for (prepared, light) in run.iter_mut().zip(&lights[first..]) {
                if shadows.load(Relaxed) <= limits::STAGE_SHADOWS && !job.has_ended() {
                    let before = prepared.shadows.capacity();
                    // The budget keeps a refusal, and the check below reports it.
                    drop(prepared.prepare(light, casters, context.stage.size, job.budget));
                    // A light's first megabytes are not metered, but those of many lights add up.
                    let grown = prepared.shadows.capacity() - before;
                    drop(job.budget.claim(grown.min(1 << 14), size_of::<Shadow>(), "the shadows"));
                    shadows.fetch_add(prepared.shadows.len(), Relaxed);
                }
            }
        });
        job.check()?;
        if shadows.into_inner() > limits::STAGE_SHADOWS {
            self.lights.clear();
            let limit = limits::STAGE_SHADOWS;
            return Err(Error::settings(format!(
                "the lights cast more shadows than the limit of {limit} edges in all"
            )));
        }
        self.lights_by_tile.fill(
            context.size,
            context.pixel(),
            self.lights.iter().map(Light2d::bounds),
            job.budget,
        )
    }
}
