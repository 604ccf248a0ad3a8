//! The inputs of a ray diagram: where its rays end, and the sizes and colours of its symbols.

use std::f64::consts::TAU;

use super::context::StageContext;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::limits;
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{Light, ShadowCaster, box_around};
use crate::visibility::plane::Sightlines;

/// The colour of a caster that has neither a colour nor a tint.
const DEFAULT_FILL: Vec3 = Vec3::new(0.22, 0.26, 0.34);
/// The radii of a light's symbol, in stage units.
const BULB_RADIUS: f64 = 7.0;
const GLOW_RADIUS: f64 = 48.0;

pub struct DiagramContext<'a> {
    /// Its resolver has one sample per pixel, and the diagram's own background.
    pub context: StageContext<'a>,
    /// The number of rays from each light; at least 1.
    pub rays: usize,
    /// Pixels per stage unit.
    pub scale: DVec2,
    /// The length of each ray, light by light, in stage units. It is infinite for a miss, and 0 outside the light's
    /// cone.
    pub lengths: Vec<f64>,
    /// These two are in view space. A sun has no rays.
    pub lights: Vec<Light>,
    pub sightlines: Sightlines,
}

impl<'a> DiagramContext<'a> {
    /// Below 1, so that rays show where they cross.
    pub const RAY_OPACITY: f64 = 0.8;
    /// The width of a shape's rim, in line widths.
    pub const RIM: f64 = 1.5;
    /// How much white is mixed into a shape's rim, and into a light's bulb.
    pub const RIM_WHITENESS: f32 = 0.45;
    pub const BULB_WHITENESS: f32 = 0.8;

    pub fn new(mut context: StageContext<'a>, rays: u32, job: Job<'_>) -> Result<Self> {
        let (stage, total) = (context.stage, u64::from(rays) * context.stage.lights.len() as u64);
        if rays > limits::RAYS || total > limits::DIAGRAM_RAYS {
            return Err(Error::settings(format!(
                "{rays} rays a light, {total} in all, are past the limit of {} a light and {} in all",
                limits::RAYS,
                limits::DIAGRAM_RAYS
            )));
        }
        context.resolver.samples = 1;
        context.resolver.background =
            context.floor.map_or(context.resolver.background, |floor| floor * Vec3::from(stage.ambient));
        let (scale, to_view) = (
            DVec2::new(context.size.0.into(), context.size.1.into()) / context.view.size,
            context.view.from_stage,
        );
        let in_view = |light: &Light| Light {
            position: to_view.transform_point2(light.position.into()).into(),
            direction: to_view.transform_vector2(light.direction.into()).into(),
            ..*light
        };
        let lights: Vec<_> = stage.lights.iter().filter(|light| light.sun.is_none()).map(in_view).collect();
        let mut casters = stage.shapes(context.time, job.budget)?;
        let needed = stage.lights.iter().map(|light| light.position.into()).chain(context.view.bounds());
        stage.add_walls(box_around(needed), &mut casters, job.budget)?;
        let casters = casters.iter().map(|caster| caster.moved(&to_view)).collect();
        let mut lengths = vec![0.0; lights.len() * rays as usize];
        let mut diagram = Self {
            context,
            rays: rays as usize,
            scale,
            lengths: Vec::new(),
            lights,
            sightlines: Sightlines::of_casters(casters, job.budget)?,
        };
        job.workers.each_run(&mut lengths, 256, |first, lengths| {
            for (index, length) in (first..).zip(lengths).take_while(|_| !job.has_ended()) {
                *length = diagram.length(&diagram.lights[index / diagram.rays], diagram.direction(index));
            }
        });
        job.check()?;
        diagram.lengths = lengths;
        Ok(diagram)
    }

    /// A ray's unit direction on the stage.
    pub fn direction(&self, ray: usize) -> DVec2 {
        DVec2::from_angle(TAU * (ray % self.rays) as f64 / self.rays as f64)
    }

    fn length(&self, light: &Light, direction: DVec2) -> f64 {
        let cosine = direction.dot(DVec2::from(light.direction).normalize_or_zero());
        // The tolerance keeps a ray that lies exactly on the cone's edge, however its cosine was rounded.
        if light.cone_cosines().is_some_and(|[_, cos_outer]| cosine < cos_outer - 1e-12) {
            return 0.0;
        }
        self.sightlines
            .ignoring(light.ignores)
            .first_hit(light.position, direction.into())
            .map_or(f64::INFINITY, |hit| hit.distance)
    }

    /// The width of a line in pixels: one stage unit, but at least one pixel.
    pub fn line_width(&self) -> f64 {
        self.scale.min_element().max(1.0)
    }

    /// The radii of a light's bulb and of its glow, in pixels.
    pub fn bulb(&self) -> [f64; 2] {
        [(BULB_RADIUS * self.scale.min_element()).max(2.0), GLOW_RADIUS * self.scale.min_element()]
    }

    /// A caster's fill colour and opacity. The more light it transmits, the more transparent it is drawn.
    pub fn fill(&self, caster: &ShadowCaster) -> (Vec3, f64) {
        let plain = if caster.tint == Vec3::ZERO { DEFAULT_FILL } else { caster.tint };
        (caster.colour.unwrap_or(plain), 1.0 - 0.7 * f64::from(caster.tint.max_element()))
    }
}
