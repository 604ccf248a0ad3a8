//! Drawing a 2D stage, lit or as a ray diagram.

use super::accelerator::{self, Accelerator};
use super::resolved::ResolvedSettings;
use super::warnings;
use crate::engines::Work;
use crate::engines::diagram::DiagramRenderer;
use crate::engines::stage::StageRenderer;
use crate::error::{Error, Result};
use crate::film::Resolver;
use crate::job::Job;
use crate::math::Vec3;
use crate::picture::{Canvas, Report};
use crate::scene::Stage;
use crate::scene::stage::{Light, Occluder, Sprite};
use crate::settings::{Pass, Settings};
use crate::stage_setup::{DiagramContext, StageContext};

#[derive(Default)]
pub struct StageRenderers {
    lit: StageRenderer,
    diagram: DiagramRenderer,
}

/// The frame of a stage, once it has been checked.
pub fn context<'a>(
    stage: &'a Stage,
    settings: &Settings,
    resolved: &ResolvedSettings,
    resolver: Resolver<'a>,
) -> Result<StageContext<'a>> {
    stage.check()?;
    if !matches!(
        resolved.pass,
        Pass::Colour | Pass::Albedo | Pass::Normal | Pass::Mask | Pass::Light | Pass::Visibility
    ) {
        return Err(Error::settings(format!(
            "a 2D stage has no {}; its passes are colour, albedo, normal, mask, light and visibility",
            resolved.pass
        )));
    } else if resolved.pass == Pass::Visibility && stage.viewer.is_none() {
        return Err(Error::settings("the visibility pass needs a stage that has a viewer"));
    }
    let has_floor = !resolved.transparent && resolver.backdrop.is_none() && settings.background.is_none();
    let floor = has_floor.then_some(Vec3::from(stage.floor));
    Ok(StageContext {
        stage,
        size: resolved.size,
        view: stage.camera.view(stage.size, resolved.size),
        time: resolved.when.time,
        pass: resolved.pass,
        shadows: resolved.shadows,
        floor,
        resolver,
    })
}

impl StageRenderers {
    pub fn draw(
        &mut self,
        context: StageContext<'_>,
        settings: &Settings,
        accelerator: &mut Accelerator,
        job: Job<'_>,
        mut canvas: Canvas<'_>,
    ) -> Result<Report> {
        let rays = settings.rays.unwrap_or(context.stage.rays);
        if rays > 0 && context.pass == Pass::Colour {
            let diagram = DiagramContext::new(context, rays, job)?;
            let of_gpu = accelerator.draw(settings.device, Work::Diagram(&diagram), job, canvas.lent())?;
            if of_gpu.is_none() {
                self.diagram.draw(&diagram, job, canvas);
            }
            let (warnings, rays) =
                (warnings::of_stage(diagram.context.stage, settings, false), diagram.lengths.len() as u64);
            return Ok(Report { warnings, samples: 1, rays, ..of_gpu.unwrap_or_default() });
        }
        let of_gpu = match beyond_gpu(&context) {
            Some(what) => accelerator::refuse(settings.device, what).map(|()| None),
            None => accelerator.draw(settings.device, Work::Stage(&context), job, canvas.lent()),
        }?;
        if of_gpu.is_none() {
            self.lit.draw(&context, job, canvas)?;
        }
        let warnings = warnings::of_stage(context.stage, settings, context.pass == Pass::Colour);
        Ok(Report { warnings, samples: context.resolver.samples, ..of_gpu.unwrap_or_default() })
    }
}

/// What in a lit frame only the processor can draw, if anything.
fn beyond_gpu(StageContext { stage, pass, .. }: &StageContext<'_>) -> Option<&'static str> {
    let has_look = |sprite: &Sprite| {
        (sprite.tint, sprite.opacity, sprite.additive, sprite.gloss) != ([1.0; 3], 1.0, false, 0.0)
            || sprite.emission_map.is_some()
    };
    let top_layer = stage.sprites.iter().map(|sprite| sprite.layer).max().unwrap_or(0);
    let is_covered = |occluder: &Occluder| occluder.colour.is_some() && occluder.layer < top_layer;
    let mut depths = stage
        .sprites
        .iter()
        .map(|sprite| sprite.depth)
        .chain(stage.occluders.iter().map(|occluder| occluder.depth));
    let causes = [
        (matches!(pass, Pass::Light | Pass::Visibility), "this pass"),
        (!stage.maps.is_empty(), "tile maps"),
        (
            stage.sprites.iter().any(has_look),
            "sprites with a tint, an opacity, additive blending, an emission map or gloss",
        ),
        (stage.occluders.iter().any(is_covered), "sprites over a painted occluder"),
        (depths.any(f64::is_finite), "light that fades into walls"),
        (
            stage.lights.iter().any(|light: &Light| light.texture.is_some() || light.skips_layers()),
            "lights with a texture, or for some layers only",
        ),
    ];
    causes.into_iter().find_map(|(holds, what)| holds.then_some(what))
}
