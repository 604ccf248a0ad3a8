//! What is worked out for a 2D stage before any pixel is drawn, on whichever device.

mod decal;
mod figure;
mod grid;
pub mod shadow;
mod torch;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use self::decal::Decal;
pub use self::figure::DiagramContext;
pub use self::grid::{Grid, TILE};
pub use self::torch::Torch;
use crate::error::{Error, Result};
use crate::film::Film;
use crate::job::{Job, Pass};
use crate::limits;
use crate::math::{DVec2, Vec3};
use crate::scene::Stage;
use crate::scene::stage::{Blocker, Occluder, Sprite};

/// One frame of a checked stage, with every setting decided.
pub struct StageContext<'a> {
    pub stage: &'a Stage,
    pub size: (u32, u32),
    /// Anything but depth.
    pub pass: Pass,
    pub shadows: bool,
    /// The bare floor's colour, unless the film's background shows there.
    pub floor: Option<Vec3>,
    pub film: Film<'a>,
}

impl StageContext<'_> {
    /// A pixel's sides on the stage.
    pub fn pixel(&self) -> DVec2 {
        let [stage, picture] =
            [self.stage.size, self.size].map(|(width, height)| DVec2::new(width.into(), height.into()));
        stage / picture
    }

    /// An outline that is traced from a sprite has none.
    pub fn colour_of(&self, blocker: &Blocker) -> Option<Vec3> {
        if blocker.is_sprite { None } else { self.stage.occluders[blocker.source].colour.map(Vec3::from) }
    }
}

/// Half the width with which a line is painted: one unit of the stage, but never so little that it breaks up.
pub fn stroke(pixel: DVec2) -> f64 {
    (pixel.max_element() * 0.6).max(1.0)
}

#[derive(Default)]
pub struct Staging {
    pub blockers: Vec<Blocker>,
    pub sprites_by_tile: Grid,
    pub blockers_by_tile: Grid,
    /// What those were made from.
    sprites: Vec<Sprite>,
    occluders: Vec<Occluder>,
    setting: ((u32, u32), DVec2, Option<Vec3>),
    pub torches: Vec<Torch>,
    pub torches_by_tile: Grid,
}

impl Staging {
    /// Says whether anything has changed, and calls `forget` with each tile that looks different for it.
    pub fn arrange(&mut self, context: &StageContext<'_>, mut forget: impl FnMut(usize)) -> bool {
        let pixel = context.pixel();
        let (stage, setting) = (context.stage, (context.size, pixel, context.floor));
        if setting == self.setting && stage.sprites == self.sprites && stage.occluders == self.occluders {
            return false;
        }
        let earlier = std::mem::replace(&mut self.blockers, stage.blockers());
        let painted =
            |blocker: &Blocker| [blocker.bounds[0] - stroke(pixel), blocker.bounds[1] + stroke(pixel)];
        self.sprites_by_tile.fill(context.size, pixel, stage.sprites.iter().map(Decal::bounds));
        self.blockers_by_tile.fill(context.size, pixel, self.blockers.iter().map(painted));

        let mut forget = |bounds: [DVec2; 2]| self.sprites_by_tile.tiles_under(bounds).for_each(&mut forget);
        if setting != self.setting {
            forget([DVec2::ZERO, DVec2::INFINITY]);
        }
        for (these, those) in [(&self.sprites, &stage.sprites), (&stage.sprites, &self.sprites)] {
            let changed =
                these.iter().enumerate().filter(|&(number, sprite)| those.get(number) != Some(sprite));
            changed.for_each(|(_, sprite)| forget(Decal::bounds(sprite)));
        }
        // A ground names blockers by their numbers, so one that only moved in the list has changed too.
        for (these, those) in [(&earlier, &self.blockers), (&self.blockers, &earlier)] {
            for (number, this) in these.iter().enumerate() {
                let is_in_place = those
                    .get(number)
                    .is_some_and(|that| (that.source, that.is_sprite) == (this.source, this.is_sprite));
                if !is_in_place
                    || !this.is_sprite && self.occluders[this.source] != stage.occluders[this.source]
                {
                    forget(painted(this));
                }
            }
        }
        self.sprites.clone_from(&stage.sprites);
        self.occluders.clone_from(&stage.occluders);
        self.setting = setting;
        true
    }

    pub fn light_torches(&mut self, context: &StageContext<'_>, job: Job<'_>) -> Result<()> {
        let lights = if context.pass == Pass::Colour { &context.stage.lights[..] } else { &[] };
        let blockers = if context.shadows { &self.blockers[..] } else { &[] };
        let shadows = AtomicUsize::new(0);
        self.torches.resize_with(lights.len(), Torch::default);
        job.workers.each_run(&mut self.torches, 8, |first, torches| {
            for (torch, light) in torches.iter_mut().zip(&lights[first..]) {
                if shadows.load(Relaxed) <= limits::STAGE_SHADOWS {
                    torch.light(light, blockers, context.stage.size);
                    shadows.fetch_add(torch.shadows.len(), Relaxed);
                }
            }
        });
        if shadows.into_inner() > limits::STAGE_SHADOWS {
            self.torches.clear();
            let limit = limits::STAGE_SHADOWS;
            return Err(Error::settings(format!(
                "the lights cast more shadows than the limit of {limit} edges in all"
            )));
        }
        self.torches_by_tile.fill(context.size, context.pixel(), self.torches.iter().map(Torch::bounds));
        Ok(())
    }
}
