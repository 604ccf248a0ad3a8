//! Cameras.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use rushlight::{Lens, Matrix};

use crate::calls::{raised, rows};
use crate::fields::{name_of, named};

const LENSES: [(&str, Lens); 4] = [
    ("pinhole", Lens::Pinhole),
    ("fisheye", Lens::Fisheye),
    ("panorama", Lens::Panorama),
    ("orthographic", Lens::Orthographic),
];

#[pyclass(frozen, eq, from_py_object, module = "rushlight._native")]
#[derive(Clone, PartialEq)]
pub struct Camera(pub rushlight::Camera);

#[pymethods]
impl Camera {
    #[new]
    fn new(size: (u32, u32), intrinsics: [f64; 4], pose: Matrix) -> PyResult<Self> {
        rushlight::Camera::new(size, intrinsics, pose).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn look_at(eye: [f64; 3], target: [f64; 3], up: [f64; 3], size: (u32, u32), fov: f64) -> PyResult<Self> {
        rushlight::Camera::look_at(eye, target, up, size, fov).map(Self).map_err(raised)
    }

    fn with_opengl_pose(&self, pose: Matrix) -> PyResult<Self> {
        self.0.with_opengl_pose(pose).map(Self).map_err(raised)
    }

    fn with_optics(&self, lens: &str, distortion: Vec<f64>, near: f64, far: f64) -> PyResult<Self> {
        let camera = self.0.with_lens(named("lens", &LENSES, lens)?, &distortion);
        camera.and_then(|camera| camera.with_range(near, far)).map(Self).map_err(raised)
    }

    fn size(&self) -> (u32, u32) {
        self.0.size()
    }

    fn intrinsics(&self) -> [f64; 4] {
        self.0.intrinsics()
    }

    fn pose(&self) -> Matrix {
        self.0.pose()
    }

    fn opengl_pose(&self) -> Matrix {
        self.0.opengl_pose()
    }

    fn lens(&self) -> &str {
        name_of(&LENSES, self.0.lens())
    }

    fn distortion(&self) -> Vec<f64> {
        self.0.distortion().into()
    }

    fn range(&self) -> (f64, f64) {
        self.0.range()
    }

    fn project<'py>(&self, points: PyReadonlyArrayDyn<'py, f64>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let pixels =
            rows(&points)?.into_iter().flat_map(|point| self.0.project(point).unwrap_or([f64::NAN; 2]));
        Ok(pixels.collect::<Vec<_>>().into_pyarray(points.py()))
    }
}
