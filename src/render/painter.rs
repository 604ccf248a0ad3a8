//! Filling the pictures of one view, with whichever engines its scene and passes need.

use super::accelerator::{self, Accelerator};
use super::backdrop::Backdrop;
use super::region;
use super::resolved::ResolvedSettings;
use super::stage_renderer::{self, StageRenderers};
use super::timing;
use super::world_renderer::{WorldFrame, WorldRenderer};
use crate::engines::starfield::StarfieldRenderer;
use crate::error::{Error, ErrorKind, Result};
use crate::film::{Film, Sharing, Sweep};
use crate::job::Job;
use crate::picture::{Camera, Encoding, Picture, Report};
use crate::prepared::{Flow, Motion};
use crate::scene::Scene;
use crate::settings::{Device, Engine, Pass, Settings};

/// The engines, with all that they keep between frames.
#[derive(Default)]
pub struct Painter {
    pub accelerator: Accelerator,
    pub world: WorldRenderer,
    stage: StageRenderers,
    stars: StarfieldRenderer,
    backdrop: Backdrop,
}

/// One view of one frame.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    /// How the shapes move until the next frame, and that frame's camera, if the flow is wanted.
    pub next: Option<(&'a Motion, Camera)>,
}

impl Painter {
    /// Leaves a picture for each pass in `pictures`, reusing the memory of those that are there.
    pub fn paint(
        &mut self,
        subject @ Subject { scene, settings, .. }: Subject<'_>,
        (passes, keeps_floats): (&[Pass], bool),
        job: Job<'_>,
        pictures: &mut Vec<Picture>,
    ) -> Result<()> {
        if let Some((_, pass)) =
            passes.iter().enumerate().find(|(index, pass)| passes[..*index].contains(pass))
        {
            return Err(Error::settings(format!("the pass {pass:?} is asked for twice")));
        }
        let resolved =
            ResolvedSettings::for_pass(scene, settings, passes.first().copied().unwrap_or_default())?;
        let (mut spares, mut parts) = (std::mem::take(pictures).into_iter(), Vec::new());
        for &pass in passes {
            let resolved = resolved.clone().with_pass(scene, settings, pass)?;
            let (channels, encoding) = match resolved.layout() {
                (channels @ 3.., Encoding::Display | Encoding::Light)
                    if !keeps_floats && settings.region.is_none() =>
                {
                    (channels, Encoding::Packed)
                }
                layout => layout,
            };
            pictures.push(match settings.region {
                Some(region) => {
                    let [part, tiles] = region::blanks(scene, settings, &resolved, region, job.budget)?;
                    parts.push(part);
                    tiles
                }
                None => Picture::recycled(spares.next(), resolved.size, (channels, encoding), job.budget)?,
            });
        }

        // The linear light is in the colour's picture, so it is drawn once for both.
        let place_of = |wanted: Pass| passes.iter().position(|&pass| pass == wanted);
        let twins = place_of(Pass::Colour).zip(place_of(Pass::Linear));
        let drawn =
            passes.iter().zip(&mut *pictures).filter(|(pass, _)| twins.is_none() || **pass != Pass::Linear);
        let film = drawn.map(|(&pass, picture)| (pass, picture.canvas())).collect();
        let (camera, mut reports) = (resolved.calibrated(scene), vec![Report::default(); passes.len()]);
        self.expose(subject, resolved, film, job, |planes, report| {
            let own = passes.iter().zip(&mut reports).filter(|(pass, _)| planes.contains(pass));
            own.for_each(|(_, own)| own.clone_from(&report));
        })?;

        for (picture, mut part) in pictures.iter_mut().zip(parts) {
            part.paste(picture);
            *picture = part;
        }
        for (picture, report) in pictures.iter_mut().zip(reports) {
            (picture.report, picture.camera) = (report, camera);
            picture.set_depth_unit(settings.depth_unit);
            picture.has_z_channel = settings.z_channel && picture.encoding == Encoding::Depth;
        }
        if let Some((colour, linear)) = twins {
            pictures[linear] = pictures[colour].clone();
        }
        Ok(())
    }

    /// Fills every plane of a film, and reports on each sweep.
    pub fn expose(
        &mut self,
        subject @ Subject { settings, .. }: Subject<'_>,
        mut resolved: ResolvedSettings,
        mut film: Film<'_>,
        job: Job<'_>,
        mut on_sweep: impl FnMut(&[Pass], Report),
    ) -> Result<()> {
        let scene = &*timing::scene_now(subject.scene, settings)?;
        let (subject, usage) = (Subject { scene, ..subject }, scene.world.material_usage());
        let sharing = match resolved.rasterizes() {
            _ if scene.stage.is_some() || scene.world.is_empty() => Sharing::Nothing,
            // Shadow catchers are in the colour alone, and splats are blended for it in another way.
            true if !(usage.has_shadow_catcher || usage.has_splats) => Sharing::ColourAndFirstHits,
            _ if settings.device == Device::Cpu => Sharing::FirstHits,
            _ => Sharing::Nothing,
        };
        while let Some(sweep) = film.next_sweep(sharing) {
            let planes = sweep.planes.clone();
            resolved = resolved.with_pass(scene, settings, planes[0])?;
            on_sweep(&planes, self.draw(subject, &resolved, sweep, job)?);
        }
        Ok(())
    }

    fn draw(
        &mut self,
        Subject { scene, settings, next }: Subject<'_>,
        resolved: &ResolvedSettings,
        mut sweep: Sweep<'_>,
        job: Job<'_>,
    ) -> Result<Report> {
        job.progress.start(0);
        let (rows, threads) = (sweep.canvases[0].rows(), job.workers.count());
        let blame = |error: Error| scene.blamed_for(error);
        let backdrop: &[[u8; 4]] = match (resolved.starfield(scene), resolved.skybox(scene, settings)) {
            (_, Some(texture)) => self.backdrop.of_skybox(texture, resolved, rows, job)?,
            (Some(stars), _) if scene.world.is_empty() && scene.stage.is_none() => {
                accelerator::refuse(settings.device, "a starfield by itself")?;
                self.stars.draw(&stars, job, sweep.canvases.remove(0)).map_err(blame)?;
                return job.check().map(|()| Report { samples: 1, threads, ..Report::default() });
            }
            (Some(stars), _) => {
                let pixels = self.backdrop.pixels_to_replace();
                self.stars.draw_backdrop(&stars, Job { slice: None, ..job }, rows, pixels).map_err(blame)?;
                pixels
            }
            (None, None) => &[],
        };
        let report = match &scene.stage {
            Some(stage) => {
                stage_renderer::context(stage, settings, resolved, resolved.resolver(backdrop, None))
                    .and_then(|context| {
                        self.stage
                            .draw(context, settings, &mut self.accelerator, job, sweep.canvases.remove(0))
                            .map_err(|error| {
                                if settings.rays.is_some_and(|rays| rays > 0) { error } else { blame(error) }
                            })
                    })
            }
            None => {
                let flow = next.map(|(motion, next)| Flow {
                    motion,
                    cameras: [resolved.camera.calibrated(resolved.size), next],
                });
                let frame =
                    WorldFrame { world: &scene.world, settings, resolved, backdrop, flow: flow.as_ref() };
                self.world.draw(&frame, &mut self.accelerator, job, sweep).map_err(|error| {
                    match error.kind() {
                        ErrorKind::Content => error.about(&scene.name),
                        _ => error,
                    }
                })
            }
        };
        job.check()?;
        let is_partial = job.progress.is_stopped() && resolved.engine == Engine::Path;
        let mut report = Report { is_partial, threads, ..report? };
        report.warnings.iter_mut().for_each(|warning| warning.file = Some(scene.name.clone()));
        Ok(report)
    }
}
