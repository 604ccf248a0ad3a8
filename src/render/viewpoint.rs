//! Deciding a frame's camera, from the caller's choices and the file's.

use crate::error::{Error, Result};
use crate::math::{Bounds, DVec3};
use crate::scene::{Camera, ClipTime, Orbit, World, hull};
use crate::settings::Settings;

/// The ground's shadow reaches past the model.
const ZOOM_FOR_GROUND: f64 = 0.85;

pub fn camera(
    world: &World,
    settings: &Settings,
    (width, height): (u32, u32),
    clip: Option<&ClipTime>,
) -> Result<Camera> {
    let missing = |number| {
        let known = match world.graph.cameras.len() {
            0 => "none".into(),
            count => format!("{count}, counted from 0"),
        };
        Error::settings(format!("there is no camera {number}: the file has {known}"))
    };
    let chosen = settings
        .camera
        .map(|number| world.camera_at(number, clip).ok_or_else(|| missing(number)))
        .transpose()?;
    // Finding these surveys a whole clip, so it waits until they are needed.
    let points = || world.hull(clip);
    let model_up = world.model_up.filter(|_| chosen.is_none());
    let own = chosen.or(world.camera()).unwrap_or_else(|| {
        let target =
            settings.target.map_or_else(|| Bounds::of(points().iter().copied()).centre(), DVec3::from);
        Camera { target, up: model_up.unwrap_or(DVec3::Y), ..Camera::default() }
    });
    let mut camera = Camera {
        eye: settings.eye.map_or(own.eye, DVec3::from),
        target: settings.target.map_or(own.target, DVec3::from),
        up: settings.up.map_or(own.up, DVec3::from),
        fov: settings.fov.unwrap_or(own.fov),
        aperture: settings.aperture.unwrap_or(own.aperture),
        is_ortho: settings.ortho.unwrap_or(own.is_ortho),
        intrinsics: settings.intrinsics,
    };
    let orbit = |own: Orbit| Orbit {
        azimuth: settings.azimuth.unwrap_or(own.azimuth),
        elevation: settings.elevation.unwrap_or(own.elevation),
    };
    let zoom = settings.zoom.unwrap_or(1.0);
    if !(zoom > 0.0
        && zoom.is_finite()
        && settings.azimuth.iter().chain(&settings.elevation).all(|angle| angle.is_finite()))
    {
        return Err(Error::settings(
            "the azimuth and the elevation must be numbers, and the zoom one more than 0",
        ));
    }
    if let Some([fx, fy, cx, cy]) = settings.intrinsics {
        let is_near = |at: f64, side: u32| at.abs().max((at - f64::from(side)).abs()) <= 32_768.0;
        if !([fx, fy].iter().all(|focal| (1e-3..1e9).contains(focal))
            && is_near(cx, width)
            && is_near(cy, height))
        {
            return Err(Error::settings(
                "fx and fy must be more than 0, and cx and cy within 32768 pixels of the picture's sides",
            ));
        }
        camera.fov = 2.0 * libm::atan(f64::from(height) / 2.0 / fy).to_degrees();
        camera.intrinsics = Some([fx * zoom, fy * zoom, cx, cy]);
    }
    let (pivot, axis) = (camera.target, camera.up.normalize_or(DVec3::Y));
    if model_up.is_some() && settings.eye.is_none() {
        let still = points();
        let swept = settings.turntable.map(|_| hull::revolved(&still, pivot, axis));
        // The distance only has to show in the target's digits.
        let apart = DVec3::splat(1.0 + camera.target.length());
        camera = Camera { eye: camera.target + apart, ..camera }.orbited(orbit(Orbit::THREE_QUARTERS));
        camera = camera.fitted(
            swept.as_deref().unwrap_or(&still).iter().copied(),
            f64::from(width) / f64::from(height),
            settings.target.is_some(),
        );
    } else if settings.azimuth.or(settings.elevation).is_some() {
        camera = camera.orbited(orbit(Orbit::of(&camera)));
    }
    if let Some(frames) = settings.turntable {
        let step = settings.frame.unwrap_or(0).checked_rem(frames.into());
        let step = step.ok_or_else(|| Error::settings("a turntable needs one frame or more"))?;
        camera = camera.carried(pivot, axis, step as f64 / f64::from(frames));
    }
    camera.check().map_err(Error::settings)?;
    Ok(camera.zoomed(zoom * if settings.ground && model_up.is_some() { ZOOM_FOR_GROUND } else { 1.0 }))
}
