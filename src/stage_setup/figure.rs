//! What a ray diagram shows: where its rays end, and the looks of its marks.

use std::f64::consts::TAU;

use super::StageContext;
use crate::error::{Error, Result};
use crate::job::Workers;
use crate::limits;
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{Blocker, Light};
use crate::visibility::plane::Sightlines;

/// For what has no colour of its own.
const SLATE: Vec3 = Vec3::new(0.22, 0.26, 0.34);
/// These are in the stage's units.
const BULB: f64 = 7.0;
const GLOW: f64 = 48.0;

pub struct DiagramContext<'a> {
    /// Its film has one sample, and the diagram's own background.
    pub context: StageContext<'a>,
    /// From each light; more than 0.
    pub rays: usize,
    /// From the stage's units to pixels.
    pub scale: DVec2,
    /// Of each ray of each light, on the stage. It is infinite if the ray meets nothing, and 0 outside the light's cone.
    pub lengths: Vec<f64>,
    pub sightlines: Sightlines,
}

impl<'a> DiagramContext<'a> {
    pub fn new(mut context: StageContext<'a>, rays: u32, workers: &Workers) -> Result<Self> {
        let (stage, total) = (context.stage, u64::from(rays) * context.stage.lights.len() as u64);
        if rays > limits::RAYS || total > limits::DIAGRAM_RAYS {
            return Err(Error::settings(format!(
                "{rays} rays a light, {total} in all, are past the limit of {} a light and {} in all",
                limits::RAYS,
                limits::DIAGRAM_RAYS
            )));
        }
        context.film.samples = 1;
        context.film.background =
            context.floor.map_or(context.film.background, |floor| floor * Vec3::from(stage.ambient));
        let scale = DVec2::new(context.size.0.into(), context.size.1.into())
            / DVec2::new(stage.size.0.into(), stage.size.1.into());
        let mut figure = Self {
            context,
            rays: rays as usize,
            scale,
            lengths: Vec::new(),
            sightlines: Sightlines::new(stage)?,
        };
        let mut lengths = vec![0.0; total as usize];
        workers.each_run(&mut lengths, 256, |first, lengths| {
            for (index, length) in (first..).zip(lengths) {
                *length = figure.length(&stage.lights[index / figure.rays], figure.direction(index));
            }
        });
        figure.lengths = lengths;
        Ok(figure)
    }

    /// On the stage.
    pub fn direction(&self, ray: usize) -> DVec2 {
        DVec2::from_angle(TAU * (ray % self.rays) as f64 / self.rays as f64)
    }

    fn length(&self, light: &Light, direction: DVec2) -> f64 {
        let cosine = direction.dot(DVec2::from(light.direction).normalize_or_zero());
        // A ray on the cone's very edge is drawn, however its cosine was rounded.
        if light.cone_cosines().is_some_and(|[_, edge]| cosine < edge - 1e-12) {
            return 0.0;
        }
        self.sightlines.first_hit(light.position, direction.into()).map_or(f64::INFINITY, |hit| hit.distance)
    }

    /// The width of a thin line, in pixels: one unit of the stage, unless that is too fine to draw.
    pub fn pen(&self) -> f64 {
        self.scale.min_element().max(1.0)
    }

    /// The radii of a light's bulb and of its glow, in pixels.
    pub fn bulb(&self) -> [f64; 2] {
        [(BULB * self.scale.min_element()).max(2.0), GLOW * self.scale.min_element()]
    }

    /// A blocker's colour, and the opacity within its rim.
    pub fn fill(&self, blocker: &Blocker) -> (Vec3, f64) {
        let plain = if blocker.tint == Vec3::ZERO { SLATE } else { blocker.tint };
        (self.context.colour_of(blocker).unwrap_or(plain), 1.0 - 0.7 * f64::from(blocker.tint.max_element()))
    }
}
