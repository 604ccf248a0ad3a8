//! Drawing.

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use rushlight::{Capture, Pass, Progress, Shot, bindings};

use crate::calls::{Threaded, raised, texts, wait_for, watched};
use crate::camera::Camera;
use crate::outputs::{Output, Slot};
use crate::picture::Picture;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::surface::Surface;

/// A capture or a frame that is like one which took less than this runs on the caller's own thread, whose caches are warm. Ctrl-C
/// then waits for it.
const BRIEF: Duration = Duration::from_millis(50);

/// The renderer is moved out for each call, so a second thread that calls meanwhile gets a new one.
#[pyclass(module = "rushlight._native")]
pub struct Renderer {
    renderer: Threaded<Box<rushlight::Renderer>>,
    /// The progress of the latest call.
    progress: Progress,
    /// The settings and the count of pixels of the last capture, if it was brief.
    brief: Option<(rushlight::Settings, u64)>,
    /// The size of the last picture that was drawn into a caller's pixels, if it was a stage's and brief.
    brief_frame: Option<(u32, u32)>,
    /// A picture is drawn here first if the caller's pixels are not packed RGBA.
    rgba: Vec<u8>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Request {
    cameras: Vec<Camera>,
    passes: Vec<String>,
    labels: bool,
    next_scene: Option<Py<Scene>>,
    next_cameras: Option<Vec<Camera>>,
}

/// The id, the count of pixels, the box and the visible fraction.
type Label = (u32, u64, Option<(u32, u32, u32, u32)>, f64);
/// One camera's labels and warnings.
type Notes = (Vec<Label>, Vec<String>);

fn watcher(callback: Option<Py<PyAny>>, progress: Progress) -> impl Fn(Python<'_>) -> PyResult<()> + Send {
    move |py| callback.iter().try_for_each(|callback| callback.call1(py, (progress.fraction(),)).map(drop))
}

fn notes_of(shot: &Shot) -> Notes {
    let labels =
        shot.labels.iter().map(|it| (it.id, it.pixels, it.bounds.map(Into::into), it.visible_fraction));
    (labels.collect(), shot.pictures.iter().flat_map(|picture| texts(&picture.report().warnings)).collect())
}

/// Does work that writes to the caller's memory. After Ctrl-C it is cancelled, and waited for.
fn run_and_join<T: Send>(
    py: Python<'_>,
    is_brief: bool,
    (callback, progress): (Option<Py<PyAny>>, Progress),
    work: impl FnOnce() -> rushlight::Result<T> + Send,
) -> PyResult<T> {
    if is_brief {
        return py.detach(work).map_err(raised);
    }
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn_scoped(scope, move || sender.send(work()).is_ok())?;
        let outcome = wait_for(py, receiver, watcher(callback, progress.clone()));
        progress.cancel();
        py.detach(|| drop(thread.join()));
        outcome
    })
}

impl Renderer {
    fn take(&mut self) -> (Box<rushlight::Renderer>, Progress) {
        let renderer = self.renderer.take().unwrap_or_default();
        self.progress = renderer.progress();
        (renderer, self.progress.clone())
    }
}

#[pymethods]
impl Renderer {
    #[new]
    fn new() -> Self {
        Self {
            renderer: Threaded::new(Box::default()),
            progress: Progress::default(),
            brief: None,
            brief_frame: None,
            rgba: Vec::new(),
        }
    }

    fn fraction(&self) -> f64 {
        self.progress.fraction()
    }

    fn cancel(&self) {
        self.progress.cancel();
    }

    fn stop(&self) {
        self.progress.stop();
    }

    #[pyo3(signature = (scene, settings, callback = None))]
    fn render(
        this: &Bound<'_, Self>,
        scene: &Scene,
        settings: &Settings,
        callback: Option<Py<PyAny>>,
    ) -> PyResult<Picture> {
        let (mut renderer, progress) = this.try_borrow_mut()?.take();
        let (scene, settings) = (scene.now(), settings.0.clone());
        let work = move || Ok((renderer.render(&scene, &settings), renderer));
        let (picture, renderer) = watched(this.py(), watcher(callback, progress.clone()), work)
            .inspect_err(|_| progress.cancel())?;
        this.try_borrow_mut()?.renderer = Threaded::new(renderer);
        picture.map(|picture| Picture(Arc::new(picture))).map_err(raised)
    }

    /// Gives the warnings.
    fn render_into(
        this: &Bound<'_, Self>,
        scene: &Scene,
        settings: &Settings,
        mut surface: Surface<'_>,
        callback: Option<Py<PyAny>>,
    ) -> PyResult<Vec<String>> {
        let (scene, settings) = (scene.now(), settings.0.clone());
        let (width, height) = bindings::drawn_size(&scene, &settings).map_err(raised)?;
        surface.check((width, height))?;
        let mut own = this.try_borrow_mut()?;
        let ((mut renderer, progress), mut spare) = (own.take(), std::mem::take(&mut own.rgba));
        let (load, started) = (scene.stage().map(|_| (width, height)), Instant::now());
        let is_brief = load.is_some() && own.brief_frame == load;
        drop(own);
        let is_direct = surface.as_rgba().is_some();
        spare.resize(if is_direct { 0 } else { width as usize * height as usize * 4 }, 0);
        let rgba = surface.as_rgba().unwrap_or(&mut spare);
        let report = run_and_join(this.py(), is_brief, (callback, progress), || {
            renderer.render_into(&scene, &settings, rgba)
        });
        let mut own = this.try_borrow_mut()?;
        (own.renderer, own.rgba, own.brief_frame) =
            (Threaded::new(renderer), spare, load.filter(|_| started.elapsed() < BRIEF));
        let warnings = texts(&report?.warnings);
        if !is_direct {
            surface.fill(&own.rgba, width as usize)?;
        }
        Ok(warnings)
    }

    /// There is an output for each pass, of the right type and shape.
    fn capture(
        this: &Bound<'_, Self>,
        scene: &Scene,
        request: Request,
        settings: &Settings,
        mut outputs: Vec<Output<'_>>,
        callback: Option<Py<PyAny>>,
    ) -> PyResult<Vec<Notes>> {
        let unwrapped = |cameras: Vec<Camera>| Vec::from_iter(cameras.into_iter().map(|camera| camera.0));
        let (cameras, next_cameras) = (unwrapped(request.cameras), request.next_cameras.map(unwrapped));
        let passes: Vec<Pass> =
            request.passes.iter().map(|name| name.parse()).collect::<Result<_, _>>().map_err(raised)?;
        let (scene, next_scene) = (scene.now(), request.next_scene.map(|next| next.get().now()));
        let mut capture = Capture::new(&cameras, &passes).labels(request.labels);
        capture = next_scene.as_deref().into_iter().fold(capture, Capture::next_scene);
        capture = next_cameras.as_deref().into_iter().fold(capture, Capture::next_cameras);

        let mut targets: Vec<(Vec<Slot<'_>>, Notes)> = cameras.iter().map(|_| Default::default()).collect();
        for output in &mut outputs {
            targets
                .iter_mut()
                .zip(output.slots(cameras.len())?)
                .for_each(|((slots, _), slot)| slots.push(slot));
        }
        let targets: Vec<_> = targets.into_iter().map(Mutex::new).collect();
        let receive = |index: usize, shot: &Shot| {
            let (slots, notes) = &mut *targets[index].lock().unwrap_or_else(PoisonError::into_inner);
            slots.iter_mut().zip(&shot.pictures).for_each(|(slot, picture)| slot.fill(picture));
            *notes = notes_of(shot);
        };

        let pixels =
            cameras.iter().map(|camera| u64::from(camera.size().0) * u64::from(camera.size().1)).sum();
        let (load, started, mut own) =
            (Some((settings.0.clone(), pixels)), Instant::now(), this.try_borrow_mut()?);
        let ((mut renderer, progress), is_brief) = (own.take(), own.brief == load);
        drop(own);
        let work = || renderer.capture_with(&scene, capture, &settings.0, &receive);
        let outcome = run_and_join(this.py(), is_brief, (callback, progress), work);
        let mut own = this.try_borrow_mut()?;
        (own.renderer, own.brief) =
            (Threaded::new(renderer), load.filter(|_| outcome.is_ok() && started.elapsed() < BRIEF));
        outcome?;
        Ok(targets
            .into_iter()
            .map(|target| target.into_inner().unwrap_or_else(PoisonError::into_inner).1)
            .collect())
    }
}
