//! Scenes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rushlight::{Fog, bindings};

use crate::calls::{interruptibly, raised, rows, texts};
use crate::fields;
use crate::material::Texture;
use crate::settings::{Environment, Settings};
use crate::stage::{Stage, fields_of};

/// The lock is taken only with the GIL, and never for long. A render takes the scene as it is, so that another thread may
/// edit it meanwhile.
#[pyclass(frozen, module = "rushlight._native")]
pub struct Scene(Mutex<Arc<rushlight::Scene>>);

impl From<rushlight::Scene> for Scene {
    fn from(scene: rushlight::Scene) -> Self {
        Self(Mutex::new(Arc::new(scene)))
    }
}

#[derive(IntoPyObject)]
struct Info {
    triangles: u64,
    points: u64,
    splats: u64,
    values: Vec<(String, [f64; 2])>,
    primitives: u64,
    meshes: u64,
    lights: u64,
    sprites: u64,
    occluders: u64,
    area: f64,
    bounds: Option<([f64; 3], [f64; 3])>,
    closed: bool,
    volume: Option<f64>,
    unit: Option<f64>,
    nodes: Vec<(Option<String>, Option<usize>, u64)>,
    materials: Vec<String>,
    cameras: Vec<CameraInfo>,
}

/// Its name, eye, target and field of view.
type CameraInfo = (Option<String>, [f64; 3], [f64; 3], Option<f64>);

fn quota_in(settings: Option<&Settings>) -> rushlight::Quota {
    settings.map(|settings| bindings::quota_of(&settings.0)).unwrap_or_default()
}

impl Scene {
    fn locked(&self) -> MutexGuard<'_, Arc<rushlight::Scene>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn now(&self) -> Arc<rushlight::Scene> {
        self.locked().clone()
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut rushlight::Scene) -> rushlight::Result<T>) -> PyResult<T> {
        let outcome = edit(Arc::make_mut(&mut self.locked()));
        outcome.map_err(raised)
    }

    fn made(
        py: Python<'_>,
        make: impl FnOnce() -> rushlight::Result<rushlight::Scene> + Send + 'static,
    ) -> PyResult<Self> {
        interruptibly(py, make).map(Self::from)
    }
}

#[pymethods]
impl Scene {
    /// Of the settings, only the quota matters.
    #[staticmethod]
    #[pyo3(signature = (path, root, settings = None))]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        root: Option<PathBuf>,
        settings: Option<&Settings>,
    ) -> PyResult<Self> {
        let quota = quota_in(settings);
        Self::made(py, move || rushlight::Scene::open_limited(path, root.as_deref(), quota))
    }

    #[staticmethod]
    #[pyo3(signature = (main, files, settings = None))]
    fn from_files(
        py: Python<'_>,
        main: String,
        files: HashMap<String, PyBackedBytes>,
        settings: Option<&Settings>,
    ) -> PyResult<Self> {
        let quota = quota_in(settings);
        Self::made(py, move || {
            rushlight::Scene::from_files_limited(&main, files.into_iter().collect(), quota)
        })
    }

    /// Pickles of the first release give neither texture coordinates nor lines.
    #[staticmethod]
    #[pyo3(signature = (vertices, faces, normals, colours, uvs = None, lines = None))]
    fn from_mesh(
        py: Python<'_>,
        vertices: PyReadonlyArrayDyn<'_, f64>,
        faces: PyReadonlyArrayDyn<'_, u32>,
        normals: PyReadonlyArrayDyn<'_, f64>,
        colours: PyReadonlyArrayDyn<'_, u8>,
        uvs: Option<PyReadonlyArrayDyn<'_, f32>>,
        lines: Option<PyReadonlyArrayDyn<'_, u32>>,
    ) -> PyResult<Self> {
        let mut mesh = rushlight::Mesh::new(rows(&vertices)?, rows(&faces)?);
        (mesh.normals, mesh.colours) = (rows(&normals)?, rows(&colours)?);
        mesh.uvs = uvs.as_ref().map(rows).transpose()?.unwrap_or_default();
        mesh.lines = lines.as_ref().map(rows).transpose()?.unwrap_or_default();
        Self::made(py, || rushlight::Scene::from_meshes(&[mesh]))
    }

    #[staticmethod]
    fn from_stage(stage: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(rushlight::Scene::from(fields::read::<Stage>(stage, "the stage")?.converted(stage.py())).into())
    }

    /// The fields of its stage, if it is one.
    fn stage<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.now().stage().map(|stage| fields_of(py, stage)).transpose()
    }

    fn stage_point_at(&self, pixel: [f64; 2]) -> (f64, f64) {
        self.now().stage().map_or(pixel, |stage| stage.point_at(pixel)).into()
    }

    fn save_stage(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let scene = self.now();
        py.detach(|| scene.stage().map_or(Ok(()), |stage| stage.save(path))).map_err(raised)
    }

    #[staticmethod]
    fn empty(up: [f64; 3]) -> PyResult<Self> {
        rushlight::Scene::with_up(up).map(Self::from).map_err(raised)
    }

    #[staticmethod]
    fn unpack(py: Python<'_>, content: &[u8]) -> PyResult<Self> {
        py.detach(|| bindings::unpack_scene(content)).map(Self::from).map_err(raised)
    }

    /// `None` if it is still as it was read.
    fn pack(&self, py: Python<'_>) -> Option<Vec<u8>> {
        let scene = self.now();
        scene.is_edited().then(|| py.detach(|| bindings::pack_scene(&scene)))
    }

    fn copy(&self) -> Self {
        Self(Mutex::new(self.now()))
    }

    fn set_environment(&self, environment: Option<&Environment>) -> PyResult<()> {
        self.edit(|scene| scene.set_environment(environment.map(|environment| environment.0.clone())))
    }

    /// The colour, and then the distance, height, base and scatter.
    fn set_fog(&self, fog: Option<([f32; 3], f64, f64, f64, f32)>) -> PyResult<()> {
        let fog = fog.map(|(colour, distance, height, base, scatter)| {
            let mut fog = Fog::new(colour, distance);
            (fog.height, fog.base, fog.scatter) = (height, base, scatter);
            fog
        });
        self.edit(|scene| scene.set_fog(fog))
    }

    fn set_background(&self, rgb: [u8; 3]) -> PyResult<()> {
        self.edit(|scene| scene.set_background(rgb))
    }

    fn set_skybox(&self, texture: Option<&Texture>) -> PyResult<()> {
        self.edit(|scene| scene.set_skybox(texture.map(|texture| &texture.0)))
    }

    fn set_ambient(&self, colour: [f32; 3]) -> PyResult<()> {
        self.edit(|scene| scene.set_ambient(colour))
    }

    fn fit_unit_box(&self) -> PyResult<()> {
        self.edit(rushlight::Scene::fit_unit_box)
    }

    fn number_objects(&self) -> PyResult<()> {
        self.edit(|scene| {
            scene.number_objects();
            Ok(())
        })
    }

    fn warnings(&self) -> Vec<String> {
        texts(self.now().warnings())
    }

    fn hints(&self) -> Vec<String> {
        texts(self.now().hints())
    }

    fn size(&self) -> (u32, u32) {
        self.now().size()
    }

    fn memory(&self) -> usize {
        self.now().memory()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.now().files().into()
    }

    fn variants(&self) -> Vec<String> {
        self.now().variants().map(Into::into).collect()
    }

    fn clips(&self) -> Vec<(String, f64)> {
        self.now().clips().map(|(name, seconds)| (name.into(), seconds)).collect()
    }

    fn info(&self, py: Python<'_>) -> Info {
        let scene = self.now();
        let info = py.detach(|| scene.info());
        Info {
            triangles: info.triangles,
            points: info.points,
            splats: info.splats,
            values: info.values,
            primitives: info.primitives,
            meshes: info.meshes,
            lights: info.lights,
            sprites: info.sprites,
            occluders: info.occluders,
            area: info.area,
            bounds: info.bounds,
            closed: info.is_closed,
            volume: info.volume,
            unit: info.unit,
            nodes: info.nodes.into_iter().map(|node| (node.name, node.parent, node.triangles)).collect(),
            materials: info.materials,
            cameras: info
                .cameras
                .into_iter()
                .map(|camera| (camera.name, camera.eye, camera.target, camera.fov))
                .collect(),
        }
    }
}
