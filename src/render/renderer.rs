//! Drawing frame after frame.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::capture::{Capture, Shot};
use super::painter::{Painter, Subject};
use super::resolved::{self, ResolvedSettings};
use super::world_renderer::WorldFrame;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::film::Film;
use crate::job::{Job, Progress, Slice, Workers};
use crate::picture::{Canvas, Encoding, Picture, Report};
use crate::scene::Scene;
use crate::settings::{Device, Engine, Pass, Settings};

/// Draws pictures, keeping its threads, its memory and all that it prepared for the last scene.
///
/// ```
/// use rushlight::{Renderer, Scene, Settings};
///
/// let scene = Scene::open("demo:gallery")?;
/// let mut renderer = Renderer::new();
/// let mut rgba = vec![0; 160 * 90 * 4];
/// for x in [-1.0, 0.0, 1.0] {
///     let settings = Settings::default().size(160, 90).samples(1).eye([x, -12.0, 3.0]);
///     renderer.render_into(&scene, &settings, &mut rgba)?;
/// }
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Default)]
pub struct Renderer {
    workers: Workers,
    progress: Progress,
    budget: Budget,
    pub(crate) painter: Painter,
    /// The memory of the last shot that a capture lent out.
    shot: Shot,
    /// One for each thread, when each takes cameras of its own.
    crew: Vec<Assistant>,
}

#[derive(Default)]
struct Assistant {
    painter: Painter,
    shot: Shot,
    /// The first of its cameras that failed.
    failure: Option<(usize, Error)>,
}

/// Draws one picture of a scene. For several, a [`Renderer`] saves preparing the scene each time.
pub fn render(scene: &Scene, settings: &Settings) -> Result<Picture> {
    Renderer::new().render(scene, settings)
}

/// The width and the height of the picture, or of the region if there is one.
pub fn drawn_size(scene: &Scene, settings: &Settings) -> Result<(u32, u32)> {
    Ok(ResolvedSettings::new(scene, settings)?.drawn_size(settings))
}

impl Renderer {
    /// A renderer that has prepared nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle with which another thread can watch or cancel this renderer's work.
    pub fn progress(&self) -> Progress {
        self.progress.issue()
    }

    /// Draws a new picture.
    pub fn render(&mut self, scene: &Scene, settings: &Settings) -> Result<Picture> {
        Ok(self.render_passes(scene, settings, &[settings.pass])?.remove(0))
    }

    /// Draws a picture for each of these passes, in place of the settings' own. Each has the bytes that
    /// [`render`](Self::render) gives for it, but the passes that hold data share their work.
    ///
    /// ```
    /// use rushlight::{Pass, Renderer, Scene, Settings};
    ///
    /// let (scene, settings) = (Scene::open("demo:cube")?, Settings::default().size(64, 48));
    /// let pictures = Renderer::new().render_passes(&scene, &settings, &[Pass::Colour, Pass::Depth])?;
    /// assert_eq!([pictures[0].channels(), pictures[1].channels()], [3, 1]);
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn render_passes(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        passes: &[Pass],
    ) -> Result<Vec<Picture>> {
        Ok(self.shoot(scene, Capture::new(&[], passes), settings)?.pictures)
    }

    /// The shot of a capture that has no cameras, from the camera of the settings.
    pub(crate) fn shoot(&mut self, scene: &Scene, capture: Capture<'_>, settings: &Settings) -> Result<Shot> {
        let (motion, mut shot) = (capture.motion(scene, settings)?, Shot::default());
        self.run((scene, settings), None, |painter, job| {
            capture.shoot((painter, job), (scene, settings, motion.as_ref()), 0, &mut shot)
        })?;
        Ok(shot)
    }

    /// Takes a shot with each camera. The scene is prepared once, and the cameras are spread over the threads.
    ///
    /// ```
    /// use rushlight::{Camera, Capture, Object, Pass, Renderer, Scene, Settings, Shape};
    ///
    /// let mut scene = Scene::new();
    /// scene.add(Object::from(Shape::Sphere { radius: 1.0 }).id(7))?;
    /// let camera = |x| Camera::look_at([x, 0.0, 4.0], [0.0; 3], [0.0, 1.0, 0.0], (32, 32), 45.0);
    /// let (cameras, passes) = ([camera(-1.0)?, camera(1.0)?], [Pass::Colour, Pass::Id]);
    /// let shots = Renderer::new().capture(&scene, Capture::new(&cameras, &passes).labels(true), &Settings::default())?;
    /// assert_eq!(shots[1].pictures[1].to_ids().unwrap()[16 * 32 + 16], 7);
    /// assert_eq!(shots[0].labels[0].visible_fraction, 1.0);
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn capture(&mut self, scene: &Scene, capture: Capture<'_>, settings: &Settings) -> Result<Vec<Shot>> {
        let shots: Vec<Mutex<Shot>> = capture.cameras.iter().map(|_| Mutex::default()).collect();
        self.capture_with(scene, capture, settings, &|index, shot| {
            shots[index].lock().unwrap_or_else(PoisonError::into_inner).clone_from(shot)
        })?;
        Ok(shots.into_iter().map(|shot| shot.into_inner().unwrap_or_else(PoisonError::into_inner)).collect())
    }

    /// The same, lending each shot and its camera's index to `receive` on the thread that took it. The shots' memory is
    /// used again for later ones.
    pub fn capture_with(
        &mut self,
        scene: &Scene,
        capture: Capture<'_>,
        settings: &Settings,
        receive: &(dyn Fn(usize, &Shot) + Sync),
    ) -> Result<()> {
        if scene.stage.is_some() {
            return Err(Error::settings("a 2D stage is always seen from above, so it takes no cameras"));
        }
        let (motion, count) = (capture.motion(scene, settings)?, capture.cameras.len());
        let (mut crew, mut shot) = (std::mem::take(&mut self.crew), std::mem::take(&mut self.shot));
        let outcome = self.run((scene, settings), None, |painter, job| {
            let (threads, muted) = (job.workers.count(), job.progress.muted());
            let take = |painter: &mut Painter, workers: &Workers, index: usize, shot: &mut Shot| {
                let own = Job { workers, progress: if count > 1 { &muted } else { job.progress }, ..job };
                capture.shoot((painter, own), (scene, settings, motion.as_ref()), index, shot)?;
                receive(index, shot);
                job.progress.advance(1);
                Ok(())
            };
            job.progress.start(count as u64);
            // With few cameras, the threads share the tiles of each instead.
            if threads == 1 || count * 2 <= threads || settings.device != Device::Cpu {
                return (0..count).try_for_each(|index| take(painter, job.workers, index, &mut shot));
            }

            let settings = &capture.settings_of(0, settings);
            let resolved = &ResolvedSettings::for_pass(scene, settings, capture.first_pass())?;
            painter.world.prepare(
                &WorldFrame {
                    world: &scene.at(resolved.when.time)?.world,
                    settings,
                    resolved,
                    backdrop: &[],
                    flow: None,
                },
                capture.passes,
                job,
            )?;
            let (next, leader) = (AtomicUsize::new(0), &painter.world);
            crew.resize_with(threads, Assistant::default);
            job.workers.each_run(&mut crew[..threads.min(count)], 1, |_, run| {
                let Assistant { painter, shot, failure } = &mut run[0];
                painter.world.borrow_from(leader);
                let mut indices =
                    std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
                *failure = indices
                    .find_map(|index| Some((index, take(painter, &Workers::default(), index, shot).err()?)));
                painter.world.forget_scene();
            });
            let failures = crew.iter_mut().filter_map(|assistant| assistant.failure.take());
            failures.min_by_key(|(index, _)| *index).map_or(Ok(()), |(_, error)| Err(error))
        });
        (self.crew, self.shot) = (crew, shot);
        outcome
    }

    /// Draws into the caller's buffer the bytes that [`Picture::to_rgba8`] would give.
    ///
    /// The buffer must hold exactly four bytes for each pixel of the picture, or of the region if there is one.
    pub fn render_into(&mut self, scene: &Scene, settings: &Settings, rgba: &mut [u8]) -> Result<Report> {
        self.render_slice(scene, settings, rgba, None)
    }

    /// The same, for as much as a slice allows. Depths, normals and regions are always drawn whole.
    pub(crate) fn render_slice(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        rgba: &mut [u8],
        slice: Option<&Slice<'_>>,
    ) -> Result<Report> {
        let resolved = ResolvedSettings::new(scene, settings)?;
        let (width, height) = resolved.drawn_size(settings);
        let needed = u128::from(width) * u128::from(height) * 4;
        if rgba.len() as u128 != needed {
            return Err(Error::settings(format!(
                "the size {width}x{height} needs {needed} bytes, not {}",
                rgba.len()
            )));
        }
        if matches!(resolved.layout().1, Encoding::Display | Encoding::Light) && settings.region.is_none() {
            let film = Film::from_iter([(settings.pass, Canvas::of_bytes(rgba, width as usize))]);
            let mut last = Report::default();
            let subject = Subject { scene, settings, next: None };
            self.run((scene, settings), slice, |painter, job| {
                painter.expose(subject, resolved, film, job, |_, report| last = report)
            })?;
            return Ok(last);
        }
        let picture = self.render(scene, settings)?;
        rgba.copy_from_slice(&picture.to_rgba8());
        Ok(picture.report)
    }

    /// Frees the last scene's meshes and textures, and what was built for them.
    pub(crate) fn forget_scene(&mut self) {
        self.painter.world.forget_scene();
    }

    /// The id of what a 3D scene shows in this pixel of the picture, or 0.
    pub(crate) fn id_at(&mut self, scene: &Scene, settings: &Settings, [x, y]: [usize; 2]) -> Result<u32> {
        let (settings, mut id) = (settings.clone().engine(Engine::Whitted).device(Device::Cpu), [0.0]);
        let resolved = ResolvedSettings::for_pass(scene, &settings, Pass::Id)?;
        let film = Film::from_iter([(Pass::Id, Canvas::of_floats(&mut id, 1, 1).starting_at(x, y))]);
        let subject = Subject { scene, settings: &settings, next: None };
        self.run((scene, &settings), None, |painter, job| {
            painter.expose(subject, resolved, film, job, |_, _| {})
        })?;
        Ok(id[0].to_bits())
    }

    /// Does the work of one render, which [`Progress`] watches as a whole.
    fn run(
        &mut self,
        (scene, settings): (&Scene, &Settings),
        slice: Option<&Slice<'_>>,
        work: impl FnOnce(&mut Painter, Job<'_>) -> Result<()>,
    ) -> Result<()> {
        let Self { workers, progress, budget, painter, .. } = self;
        budget.renew(settings.quota);
        let outcome = progress.during(|| {
            workers.resize(settings.threads)?;
            work(painter, Job { workers, level: resolved::level(settings)?, progress, budget, slice })
        });
        if budget.has_refused() {
            // What was kept for this scene would take the room of the next.
            *painter = Painter::default();
        }
        budget.settle(outcome).map_err(|error| error.of_budget_about(&scene.name))
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
