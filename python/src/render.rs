//! Drawing.

use std::sync::Arc;

use pyo3::prelude::*;

use crate::calls::{Threaded, interruptibly, raised};
use crate::picture::Picture;
use crate::scene::Scene;
use crate::settings::Settings;

#[pyclass(module = "rushlight._native")]
pub struct Renderer(Threaded<Box<rushlight::Renderer>>);

#[pymethods]
impl Renderer {
    #[new]
    fn new() -> Self {
        Self(Threaded::new(Box::default()))
    }

    /// The renderer is moved out for the call, so a second thread that calls this meanwhile gets a new one.
    fn render(this: &Bound<'_, Self>, scene: &Scene, settings: &Settings) -> PyResult<Picture> {
        let mut renderer = this.try_borrow_mut()?.0.take().unwrap_or_default();
        let (scene, settings, progress) = (scene.0.clone(), settings.0.clone(), renderer.progress());
        let work = move || Ok((renderer.render(&scene, &settings), renderer));
        let (picture, renderer) = interruptibly(this.py(), work).inspect_err(|_| progress.cancel())?;
        this.try_borrow_mut()?.0 = Threaded::new(renderer);
        picture.map(|picture| Picture(Arc::new(picture))).map_err(raised)
    }
}
