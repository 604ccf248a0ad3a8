//! Settings, and drawing.

use std::ffi::OsString;
use std::sync::Arc;

use pyo3::prelude::*;

use crate::calls::{Threaded, interruptibly, raised};
use crate::picture::Picture;
use crate::scene::Scene;

#[pyclass(frozen, module = "rushlight._native")]
pub struct Environment(rushlight::Environment);

#[pymethods]
impl Environment {
    #[new]
    fn new(py: Python<'_>, name: String, content: Vec<u8>) -> PyResult<Self> {
        interruptibly(py, move || rushlight::Environment::from_file(&name, &content)).map(Self)
    }
}

#[pyclass(frozen, module = "rushlight._native")]
pub struct Settings(rushlight::Settings);

#[pymethods]
impl Settings {
    #[new]
    fn new(flags: Vec<OsString>, environment: Option<&Environment>) -> PyResult<Self> {
        let settings = rushlight::Settings::from_flags(flags).map_err(raised)?;
        Ok(Self(
            environment.into_iter().fold(settings, |settings, light| settings.environment(light.0.clone())),
        ))
    }
}

#[pyclass(module = "rushlight._native")]
pub struct Renderer(Threaded<Box<rushlight::Renderer>>);

#[pymethods]
impl Renderer {
    #[new]
    fn new() -> Self {
        Self(Threaded::new(Box::default()))
    }

    /// The renderer is out on loan meanwhile, so a second thread that calls this gets a new one.
    fn render(this: &Bound<'_, Self>, scene: &Scene, settings: &Settings) -> PyResult<Picture> {
        let mut renderer = this.try_borrow_mut()?.0.take().unwrap_or_default();
        let (scene, settings, progress) = (scene.0.clone(), settings.0.clone(), renderer.progress());
        let work = move || Ok((renderer.render(&scene, &settings), renderer));
        let (picture, renderer) = interruptibly(this.py(), work).inspect_err(|_| progress.cancel())?;
        this.try_borrow_mut()?.0 = Threaded::new(renderer);
        picture.map(|picture| Picture(Arc::new(picture))).map_err(raised)
    }
}
