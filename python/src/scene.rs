//! Scenes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::calls::{interruptibly, rows, texts};
use crate::stage::Stage;

#[pyclass(frozen, module = "rushlight._native")]
pub struct Scene(pub Arc<rushlight::Scene>);

#[derive(IntoPyObject)]
struct Info {
    triangles: u64,
    points: u64,
    primitives: u64,
    meshes: u64,
    lights: u64,
    sprites: u64,
    occluders: u64,
    area: f64,
    bounds: Option<([f64; 3], [f64; 3])>,
}

impl Scene {
    fn made(
        py: Python<'_>,
        make: impl FnOnce() -> rushlight::Result<rushlight::Scene> + Send + 'static,
    ) -> PyResult<Self> {
        interruptibly(py, make).map(|scene| Self(Arc::new(scene)))
    }
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, root: Option<PathBuf>) -> PyResult<Self> {
        Self::made(py, || match root {
            Some(root) => rushlight::Scene::open_within(path, root),
            None => rushlight::Scene::open(path),
        })
    }

    #[staticmethod]
    fn from_files(py: Python<'_>, main: String, files: HashMap<String, PyBackedBytes>) -> PyResult<Self> {
        Self::made(py, move || {
            rushlight::Scene::from_files(&main, files.iter().map(|(name, bytes)| (&**name, &**bytes)))
        })
    }

    #[staticmethod]
    fn from_mesh(
        py: Python<'_>,
        vertices: PyReadonlyArrayDyn<'_, f64>,
        faces: PyReadonlyArrayDyn<'_, u32>,
        normals: PyReadonlyArrayDyn<'_, f64>,
        colours: PyReadonlyArrayDyn<'_, u8>,
    ) -> PyResult<Self> {
        let mut mesh = rushlight::Mesh::new(rows(&vertices)?, rows(&faces)?);
        (mesh.normals, mesh.colours) = (rows(&normals)?, rows(&colours)?);
        Self::made(py, || rushlight::Scene::from_meshes(&[mesh]))
    }

    #[staticmethod]
    fn from_stage(stage: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(Arc::new(Stage::of(stage)?.converted().into())))
    }

    fn warnings(&self) -> Vec<String> {
        texts(self.0.warnings())
    }

    fn size(&self) -> (u32, u32) {
        self.0.size()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.0.files().into()
    }

    fn clips(&self) -> Vec<(&str, f64)> {
        self.0.clips().collect()
    }

    fn info(&self, py: Python<'_>) -> Info {
        let rushlight::Info {
            triangles,
            points,
            primitives,
            meshes,
            lights,
            sprites,
            occluders,
            area,
            bounds,
            ..
        } = py.detach(|| self.0.info());
        Info { triangles, points, primitives, meshes, lights, sprites, occluders, area, bounds }
    }
}
