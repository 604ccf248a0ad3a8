//! Batches of rays.

use std::sync::{Arc, Weak};

use numpy::{IntoPyArray, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use rushlight::{Ray, SurfaceHit};

use crate::calls::{Column, Threaded, interruptibly, rows};
use crate::scene::Scene;
use crate::settings::Settings;

/// Each row is an origin, a direction and a reach.
type Rays<'py> = PyReadonlyArrayDyn<'py, f64>;

#[pyclass(module = "rushlight._native")]
pub struct RayCaster {
    /// Built at the first use in each process.
    built: Threaded<Option<Arc<rushlight::RayCaster>>>,
    /// The scene and the settings that it was built for. An edit moves a scene that has a weak reference to another
    /// address, so comparing addresses finds every change.
    built_for: (Weak<rushlight::Scene>, rushlight::Settings),
}

/// Each has a row for every ray.
#[derive(IntoPyObject)]
struct Hits<'py> {
    distance: Column<'py, f64>,
    body: Column<'py, i64>,
    triangle: Column<'py, i64>,
    id: Column<'py, u32>,
    normal: Column<'py, f32>,
    face_normal: Column<'py, f32>,
    barycentrics: Column<'py, f32>,
    uv: Column<'py, f32>,
}

impl RayCaster {
    fn cast<T: Clone + Default + Send + 'static>(
        this: &Bound<'_, Self>,
        (scene, settings): (&Scene, &Settings),
        rays: &Rays<'_>,
        query: fn(&rushlight::RayCaster, &[Ray], &mut [T]) -> rushlight::Result<()>,
    ) -> PyResult<Vec<T>> {
        let (rays, mut own) = (rows::<f64, 7>(rays)?, this.try_borrow_mut()?);
        let (scene, settings, built) = (scene.now(), settings.0.clone(), own.built.take().flatten());
        let wanted = (Arc::downgrade(&scene), settings.clone());
        let is_current = own.built_for.0.ptr_eq(&wanted.0) && own.built_for.1 == settings;
        own.built = Threaded::new(built.clone().filter(|_| is_current));
        drop(own);
        let (answers, caster) = interruptibly(this.py(), move || {
            let caster = match built {
                Some(current) if is_current => current,
                // A stale one is updated in place, unless another thread is still using it.
                stale => match stale.and_then(Arc::into_inner) {
                    Some(mut caster) => caster.update(&scene, &settings).map(|()| Arc::new(caster))?,
                    None => Arc::new(rushlight::RayCaster::new(&scene, &settings)?),
                },
            };
            let rays: Vec<Ray> = rays
                .into_iter()
                .map(|[x, y, z, u, v, w, reach]| Ray::new([x, y, z], [u, v, w]).within(reach))
                .collect();
            let mut answers = vec![T::default(); rays.len()];
            query(&caster, &rays, &mut answers).map(|()| (answers, caster))
        })?;
        *this.try_borrow_mut()? = Self { built: Threaded::new(Some(caster)), built_for: wanted };
        Ok(answers)
    }
}

/// A row for each ray.
fn column<'py, T: numpy::Element + Copy, const N: usize>(
    (py, hits): (Python<'py>, &[Option<SurfaceHit>]),
    missed: T,
    of: impl Fn(&SurfaceHit) -> [T; N],
) -> Column<'py, T> {
    Vec::from_iter(hits.iter().map(|hit| hit.as_ref().map_or([missed; N], &of)))
        .into_flattened()
        .into_pyarray(py)
}

#[pymethods]
impl RayCaster {
    #[new]
    fn new() -> Self {
        Self { built: Threaded::new(None), built_for: Default::default() }
    }

    fn first_hits<'py>(
        this: &Bound<'py, Self>,
        scene: &Scene,
        settings: &Settings,
        rays: Rays<'py>,
    ) -> PyResult<Hits<'py>> {
        let all =
            (this.py(), &*Self::cast(this, (scene, settings), &rays, rushlight::RayCaster::first_surfaces)?);
        Ok(Hits {
            distance: column(all, f64::INFINITY, |it| [it.hit.distance()]),
            body: column(all, -1, |it| [it.hit.body() as i64]),
            triangle: column(all, -1, |it| [it.hit.triangle().map_or(-1, |triangle| triangle as i64)]),
            id: column(all, 0, |it| [it.hit.id()]),
            normal: column(all, 0.0, |it| it.normal),
            face_normal: column(all, 0.0, |it| it.face_normal),
            barycentrics: column(all, 0.0, |it| it.barycentrics),
            uv: column(all, 0.0, |it| it.uv),
        })
    }

    fn any_hits<'py>(
        this: &Bound<'py, Self>,
        scene: &Scene,
        settings: &Settings,
        rays: Rays<'py>,
    ) -> PyResult<Column<'py, bool>> {
        Ok(Self::cast(this, (scene, settings), &rays, rushlight::RayCaster::any_hits)?
            .into_pyarray(this.py()))
    }
}
