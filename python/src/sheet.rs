//! Contact sheets.

use pyo3::prelude::*;

use crate::calls::{interruptibly, raised};
use crate::picture::Picture;
use crate::scene::Scene;
use crate::settings::Settings;

#[pyclass(module = "rushlight._native")]
#[derive(Default)]
pub struct Sheet(rushlight::Sheet);

#[pymethods]
impl Sheet {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add(&mut self, label: &str, picture: &Picture) {
        self.0.add(label, &picture.0);
    }

    fn add_views(
        &mut self,
        py: Python<'_>,
        name: String,
        scene: &Scene,
        sides: Vec<String>,
        settings: &Settings,
    ) -> PyResult<()> {
        let (mut sheet, scene, settings) = (std::mem::take(&mut self.0), scene.now(), settings.0.clone());
        self.0 = interruptibly(py, move || {
            sheet
                .add_views(&mut rushlight::Renderer::new(), (&name, &scene), &sides, &settings)
                .map(|()| sheet)
        })?;
        Ok(())
    }

    fn to_picture(&self, py: Python<'_>, columns: Option<usize>) -> PyResult<Picture> {
        py.detach(|| self.0.to_picture(columns)).map(|picture| Picture(picture.into())).map_err(raised)
    }
}
