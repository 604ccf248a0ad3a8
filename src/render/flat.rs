//! Drawing a 2D stage, lit or as a ray diagram.

use super::plan::Plan;
use crate::engines::Film;
use crate::engines::diagram::Diagram;
use crate::engines::stage::{Sheet, StagePainter};
use crate::error::{Diagnostic, Error, Result};
use crate::job::{Job, Pass, Settings};
use crate::math::Vec3;
use crate::picture::{Canvas, Report};
use crate::scene::Stage;

#[derive(Default)]
pub struct Flat {
    lit: StagePainter,
    diagram: Diagram,
}

impl Flat {
    pub fn draw(
        &mut self,
        stage: &Stage,
        settings: &Settings,
        plan: &Plan,
        film: Film<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Report> {
        stage.check()?;
        if plan.pass == Pass::Depth {
            return Err(Error::settings(
                "a 2D stage has no depth; its passes are colour, albedo, normal and mask",
            ));
        }
        let has_floor = !plan.transparent && film.backdrop.is_none() && settings.background.is_none();
        let (floor, rays) =
            (has_floor.then_some(Vec3::from(stage.floor)), settings.rays.unwrap_or(stage.rays));
        if rays > 0 && plan.pass == Pass::Colour {
            let background = floor
                .map(|floor| floor * Vec3::from(stage.ambient))
                .or((!plan.transparent).then_some(plan.background));
            self.diagram.draw(stage, rays, plan.size, background, film.backdrop, job, canvas)?;
            return Ok(Report {
                samples: 1,
                rays: u64::from(rays) * stage.lights.len() as u64,
                ..Report::default()
            });
        }
        self.lit.draw(
            &Sheet { stage, size: plan.size, pass: plan.pass, shadows: plan.shadows, floor, film },
            job,
            canvas,
        )?;
        let is_dark = stage.lights.is_empty()
            && stage.ambient == [0.0; 3]
            && !stage.sprites.iter().any(|sprite| sprite.unlit);
        let doubt = (is_dark && plan.pass == Pass::Colour)
            .then(|| Diagnostic::new("there is no LIGHT and no AMBIENT, so the stage is black"));
        Ok(Report { warnings: doubt.into_iter().collect(), samples: plan.samples, ..Report::default() })
    }
}
