//! Lines of sight on a 2D stage.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use rushlight::stage::{self, Obstacle};

use crate::calls::{SettingsError, raised, rows};
use crate::scene::Scene;
use crate::stage::{Layers, Point};

#[pyclass(frozen, module = "rushlight._native")]
pub struct Sightlines(stage::Sightlines);

#[derive(IntoPyObject)]
struct Hit {
    point: (f64, f64),
    distance: f64,
    normal: (f64, f64),
    occluder: Option<usize>,
    sprite: Option<usize>,
    map: Option<usize>,
}

#[pymethods]
impl Sightlines {
    #[new]
    fn new(py: Python<'_>, scene: &Scene) -> PyResult<Self> {
        let scene = scene.now();
        let stage = scene.stage().ok_or_else(|| SettingsError::new_err("the scene is not a 2D stage"))?;
        py.detach(|| stage::Sightlines::new(stage)).map(Self).map_err(raised)
    }

    fn ignoring(&self, layers: Layers) -> Self {
        Self(self.0.ignoring(layers.0))
    }

    /// Each row is a viewer and a target.
    fn can_see<'py>(
        &self,
        py: Python<'py>,
        pairs: PyReadonlyArrayDyn<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let (pairs, answer) = (rows(&pairs)?, |[x, y, u, v]: [f64; 4]| self.0.can_see([x, y], [u, v]));
        Ok(py.detach(|| pairs.into_iter().map(answer).collect::<Vec<_>>()).into_pyarray(py))
    }

    fn light_at<'py>(
        &self,
        py: Python<'py>,
        points: PyReadonlyArrayDyn<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let points = rows(&points)?;
        Ok(py
            .detach(|| points.into_iter().flat_map(|point| self.0.light_at(point)).collect::<Vec<_>>())
            .into_pyarray(py))
    }

    fn region<'py>(&self, py: Python<'py>, viewer: Point) -> Bound<'py, PyArray1<f64>> {
        py.detach(|| self.0.region(viewer)).into_flattened().into_pyarray(py)
    }

    fn first_hit(&self, origin: Point, direction: Point) -> Option<Hit> {
        let stage::Hit { point, distance, normal, obstacle, .. } = self.0.first_hit(origin, direction)?;
        let occluder = if let Obstacle::Occluder(number) = obstacle { Some(number) } else { None };
        let sprite = if let Obstacle::Sprite(number) = obstacle { Some(number) } else { None };
        let map = if let Obstacle::Map(number) = obstacle { Some(number) } else { None };
        Some(Hit { point: point.into(), distance, normal: normal.into(), occluder, sprite, map })
    }
}
