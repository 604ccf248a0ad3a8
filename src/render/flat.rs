//! Drawing a 2D stage, lit or as a ray diagram.

use super::accelerator::Accelerator;
use super::plan::Plan;
use crate::engines::Work;
use crate::engines::diagram::DiagramRenderer;
use crate::engines::stage::StageRenderer;
use crate::error::{Diagnostic, Error, Result};
use crate::film::Film;
use crate::job::Job;
use crate::math::Vec3;
use crate::picture::{Canvas, Report};
use crate::scene::Stage;
use crate::settings::{Pass, Scope, Settings};
use crate::stage_setup::{DiagramContext, StageContext};

#[derive(Default)]
pub struct Flat {
    lit: StageRenderer,
    diagram: DiagramRenderer,
}

/// The frame of a stage, once it has been checked.
pub fn sheet<'a>(
    stage: &'a Stage,
    settings: &Settings,
    plan: &Plan,
    film: Film<'a>,
) -> Result<StageContext<'a>> {
    stage.check()?;
    if plan.pass == Pass::Depth {
        return Err(Error::settings(
            "a 2D stage has no depth; its passes are colour, albedo, normal and mask",
        ));
    }
    let has_floor = !plan.transparent && film.backdrop.is_none() && settings.background.is_none();
    let floor = has_floor.then_some(Vec3::from(stage.floor));
    Ok(StageContext { stage, size: plan.size, pass: plan.pass, shadows: plan.shadows, floor, film })
}

impl Flat {
    pub fn draw(
        &mut self,
        sheet: StageContext<'_>,
        settings: &Settings,
        accelerator: &mut Accelerator,
        job: Job<'_>,
        mut canvas: Canvas<'_>,
    ) -> Result<Report> {
        let rays = settings.rays.unwrap_or(sheet.stage.rays);
        if rays > 0 && sheet.pass == Pass::Colour {
            let figure = DiagramContext::new(sheet, rays, job.workers)?;
            let of_gpu = accelerator.draw(settings.device, Work::Diagram(&figure), job, canvas.lent())?;
            if of_gpu.is_none() {
                self.diagram.draw(&figure, job, canvas);
            }
            let (warnings, rays) = (doubts(&figure.context, settings, false), figure.lengths.len() as u64);
            return Ok(Report { warnings, samples: 1, rays, ..of_gpu.unwrap_or_default() });
        }
        let of_gpu = accelerator.draw(settings.device, Work::Stage(&sheet), job, canvas.lent())?;
        if of_gpu.is_none() {
            self.lit.draw(&sheet, job, canvas)?;
        }
        let warnings = doubts(&sheet, settings, sheet.pass == Pass::Colour);
        Ok(Report { warnings, samples: sheet.film.samples, ..of_gpu.unwrap_or_default() })
    }
}

/// Why the picture is probably not what was meant.
fn doubts(
    StageContext { stage, .. }: &StageContext<'_>,
    settings: &Settings,
    is_lit: bool,
) -> Vec<Diagnostic> {
    let is_dark = stage.lights.is_empty()
        && stage.ambient == [0.0; 3]
        && !stage.sprites.iter().any(|sprite| sprite.unlit);
    let is_turned = settings.given(&[Scope::Orbit]).next().is_some();
    let doubts = [
        (is_lit && is_dark).then_some("there is no LIGHT and no AMBIENT, so the stage is black"),
        is_turned.then_some("a 2D stage is always seen from above, so views and turntables have no effect"),
    ];
    let unused: Vec<_> = settings.given(&[Scope::World, Scope::PathTracer]).collect();
    let unused = (!unused.is_empty()).then(|| format!("a 2D stage has no use for {}", unused.join(", ")));
    doubts.into_iter().flatten().map(Diagnostic::new).chain(unused.map(Diagnostic::new)).collect()
}
