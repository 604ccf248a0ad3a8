//! Pictures and movies.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rushlight::PictureFormat;

use crate::calls::{interruptibly, raised, texts};
use crate::camera::Camera;

#[pyclass(frozen, module = "rushlight._native")]
pub struct Picture(pub Arc<rushlight::Picture>);

#[derive(IntoPyObject)]
struct Report {
    warnings: Vec<String>,
    samples: u32,
    is_partial: bool,
    adapter: Option<String>,
    threads: usize,
    rays: u64,
    triangles: u64,
}

#[pymethods]
impl Picture {
    #[staticmethod]
    fn from_file(py: Python<'_>, name: &str, content: &[u8]) -> PyResult<Self> {
        py.detach(|| rushlight::Picture::from_file(name, content))
            .map(|picture| Self(picture.into()))
            .map_err(raised)
    }

    #[staticmethod]
    fn merge(py: Python<'_>, parts: Vec<Py<Self>>) -> PyResult<Self> {
        let parts: Vec<_> = parts.iter().map(|part| part.get().0.clone()).collect();
        interruptibly(py, move || rushlight::Picture::merge(parts.iter().map(|part| &**part)))
            .map(|whole| Self(whole.into()))
    }

    fn shape(&self) -> (u32, u32, usize) {
        (self.0.height(), self.0.width(), self.0.channels())
    }

    fn corner(&self) -> Option<(u32, u32)> {
        self.0.corner()
    }

    fn warnings(&self) -> Vec<String> {
        texts(&self.0.report().warnings)
    }

    fn report(&self) -> Report {
        let rushlight::Report { samples, is_partial, adapter, threads, rays, triangles, .. } =
            self.0.report().clone();
        Report { warnings: self.warnings(), samples, is_partial, adapter, threads, rays, triangles }
    }

    fn camera(&self) -> Option<Camera> {
        self.0.camera().copied().map(Camera)
    }

    fn ids<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<u32>>> {
        Some(PyArray1::from_slice(py, self.0.to_ids()?))
    }

    fn bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        py.detach(|| self.0.to_bytes()).into_pyarray(py)
    }

    fn linear<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        py.detach(|| self.0.to_linear()).into_pyarray(py)
    }

    /// In the format that the name's extension stands for.
    fn encode(&self, py: Python<'_>, name: PathBuf) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.encode(PictureFormat::from_path(name)?)).map_err(raised)
    }

    fn encode_exactly(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.encode_exactly()).map_err(raised)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raised)
    }
}

#[pyclass(module = "rushlight._native")]
pub struct Movie(Option<rushlight::Movie>);

#[pymethods]
impl Movie {
    #[new]
    fn new(path: PathBuf, frames: u64, fps: f64) -> PyResult<Self> {
        Ok(Self(Some(rushlight::Movie::create(path, frames, fps).map_err(raised)?)))
    }

    fn add(&mut self, py: Python<'_>, picture: &Picture) -> PyResult<()> {
        let movie = self.0.as_mut().ok_or_else(finished)?;
        py.detach(|| movie.add(&picture.0)).map_err(raised)
    }

    fn finish(&mut self) -> PyResult<()> {
        self.0.take().ok_or_else(finished)?.finish().map_err(raised)
    }
}

fn finished() -> PyErr {
    PyValueError::new_err("the movie is finished")
}
