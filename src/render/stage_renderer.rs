//! Drawing a 2D stage, lit or as a ray diagram.

use super::accelerator::Accelerator;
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
    if !matches!(resolved.pass, Pass::Colour | Pass::Albedo | Pass::Normal | Pass::Mask) {
        return Err(Error::settings(format!(
            "a 2D stage has no {}; its passes are colour, albedo, normal and mask",
            resolved.pass
        )));
    }
    let has_floor = !resolved.transparent && resolver.backdrop.is_none() && settings.background.is_none();
    let floor = has_floor.then_some(Vec3::from(stage.floor));
    Ok(StageContext {
        stage,
        size: resolved.size,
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
        let of_gpu = accelerator.draw(settings.device, Work::Stage(&context), job, canvas.lent())?;
        if of_gpu.is_none() {
            self.lit.draw(&context, job, canvas)?;
        }
        let warnings = warnings::of_stage(context.stage, settings, context.pass == Pass::Colour);
        Ok(Report { warnings, samples: context.resolver.samples, ..of_gpu.unwrap_or_default() })
    }
}
