//! Batches of rays.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use rushlight::{Hit, Ray, Settings};

use crate::calls::{Threaded, interruptibly, rows};
use crate::scene::Scene;

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// Each row is an origin, a direction and a reach.
type Rays<'py> = PyReadonlyArrayDyn<'py, f64>;

#[pyclass(module = "rushlight._native")]
pub struct RayCaster {
    scene: Arc<rushlight::Scene>,
    threads: usize,
    /// Built at the first use in each process.
    built: Threaded<Option<Arc<rushlight::RayCaster>>>,
}

impl RayCaster {
    fn cast<T: Clone + Default + Send + 'static>(
        this: &Bound<'_, Self>,
        rays: &Rays<'_>,
        query: fn(&rushlight::RayCaster, &[Ray], &mut [T]) -> rushlight::Result<()>,
    ) -> PyResult<Vec<T>> {
        let (rays, mut own) = (rows::<f64, 7>(rays)?, this.try_borrow_mut()?);
        let (scene, settings, built) =
            (own.scene.clone(), Settings::default().threads(own.threads), own.built.take().flatten());
        own.built = Threaded::new(built.clone());
        drop(own);
        let (answers, caster) = interruptibly(this.py(), move || {
            let caster =
                built.map_or_else(|| rushlight::RayCaster::new(&scene, &settings).map(Arc::new), Ok)?;
            let rays: Vec<Ray> = rays
                .into_iter()
                .map(|[x, y, z, u, v, w, reach]| Ray::new([x, y, z], [u, v, w]).within(reach))
                .collect();
            let mut answers = vec![T::default(); rays.len()];
            query(&caster, &rays, &mut answers).map(|()| (answers, caster))
        })?;
        this.try_borrow_mut()?.built = Threaded::new(Some(caster));
        Ok(answers)
    }
}

#[pymethods]
impl RayCaster {
    #[new]
    fn new(scene: &Scene, threads: usize) -> Self {
        Self { scene: scene.0.clone(), threads, built: Threaded::new(None) }
    }

    /// Distances, bodies and triangles.
    fn first_hits<'py>(
        this: &Bound<'py, Self>,
        rays: Rays<'py>,
    ) -> PyResult<(Column<'py, f64>, Column<'py, i64>, Column<'py, i64>)> {
        let (hits, py) = (Self::cast(this, &rays, rushlight::RayCaster::first_hits)?, this.py());
        let numbers = |of: fn(&Hit) -> Option<usize>| {
            PyArray1::from_iter(
                py,
                hits.iter().map(|hit| hit.as_ref().and_then(of).map_or(-1, |number| number as i64)),
            )
        };
        let distances =
            PyArray1::from_iter(py, hits.iter().map(|hit| hit.map_or(f64::INFINITY, |hit| hit.distance())));
        Ok((distances, numbers(|hit| Some(hit.body())), numbers(Hit::triangle)))
    }

    fn any_hits<'py>(this: &Bound<'py, Self>, rays: Rays<'py>) -> PyResult<Column<'py, bool>> {
        Ok(Self::cast(this, &rays, rushlight::RayCaster::any_hits)?.into_pyarray(this.py()))
    }
}
