//! Deciding a frame's camera, from the caller's choices and the file's.

use super::drafting::wants_colour_bar;
use crate::error::{Error, Result};
use crate::math::{Bounds, DAffine3, DVec3};
use crate::picture::{Camera, Lens, Optics, camera};
use crate::scene::{ClipTime, Orbit, SceneCamera, World, hull};
use crate::settings::{Scope, Settings};

/// The ground's shadow reaches past the model.
const ZOOM_FOR_GROUND: f64 = 0.85;
/// Its reflection reaches farther.
const ZOOM_FOR_REFLECTION: f64 = 0.68;
const ZOOM_FOR_COLOUR_BAR: f64 = 0.84;

pub fn camera(
    world: &World,
    settings: &Settings,
    (width, height): (u32, u32),
    clip: Option<&ClipTime>,
) -> Result<SceneCamera> {
    if let Some(camera) = &settings.seen_by {
        return match rival_of_camera(settings, camera) {
            Some(name) => Err(Error::settings(format!(
                "{name} cannot be used with a Camera, which decides that itself"
            ))),
            None => Ok(camera.into()),
        };
    }
    settings.pose.map(camera::rigid).transpose().map_err(Error::settings)?;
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
    let points = || match world.hull(clip) {
        hull if hull.is_empty() => Bounds::around(DVec3::ZERO, DVec3::ONE).corners().collect(),
        hull => hull,
    };
    let model_up = world.model_up.filter(|_| chosen.is_none());
    let own = chosen.or(world.camera()).unwrap_or_else(|| {
        let target =
            settings.target.map_or_else(|| Bounds::of(points().iter().copied()).centre(), DVec3::from);
        SceneCamera { target, up: model_up.unwrap_or(DVec3::Y), ..SceneCamera::default() }
    });
    let mut camera = SceneCamera {
        eye: settings.eye.map_or(own.eye, DVec3::from),
        target: settings.target.map_or(own.target, DVec3::from),
        up: settings.up.map_or(own.up, DVec3::from),
        fov: settings.fov.unwrap_or(own.fov),
        aperture: settings.aperture.unwrap_or(own.aperture),
        optics: optics(own.optics, settings).map_err(Error::settings)?,
        intrinsics: settings.intrinsics,
    };
    let orbit = |own: Orbit| Orbit {
        azimuth: settings.azimuth.map_or(own.azimuth, |azimuth| azimuth + world.front()),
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
    if let Some([fx, fy, cx, cy]) = intrinsics(&camera, (width, height)).map_err(Error::settings)? {
        camera.fov = 2.0 * libm::atan(f64::from(height) / 2.0 / fy).to_degrees();
        camera.intrinsics = Some([fx * zoom, fy * zoom, cx, cy]);
    }
    let (pivot, axis) = (camera.target, camera.up.normalize_or(DVec3::Y));
    if model_up.is_some() && settings.eye.is_none() {
        let still = points();
        let swept = settings.turntable.map(|_| hull::revolved(&still, pivot, axis));
        // The distance only has to show in the target's digits.
        let apart = DVec3::splat(1.0 + camera.target.length());
        let usual = Orbit { azimuth: Orbit::THREE_QUARTERS.azimuth + world.front(), ..Orbit::THREE_QUARTERS };
        camera = SceneCamera { eye: camera.target + apart, ..camera }.orbited(orbit(usual));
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
    let room = match settings.ground {
        true if settings.ground_reflection > 0.0 => ZOOM_FOR_REFLECTION,
        true => ZOOM_FOR_GROUND,
        false if wants_colour_bar(settings, height) => ZOOM_FOR_COLOUR_BAR,
        false => 1.0,
    };
    Ok(camera.zoomed(zoom * if model_up.is_some() { room } else { 1.0 }))
}

/// If the lights are to seem still, how the turntable has carried this camera since its first frame.
pub fn light_turn(
    now: &SceneCamera,
    world: &World,
    settings: &Settings,
    (size, clip): ((u32, u32), Option<&ClipTime>),
) -> Result<Option<DAffine3>> {
    if !settings.still_lights || settings.turntable.is_none() {
        return Ok(None);
    }
    let first = camera(world, &settings.clone().frame(0), size, clip)?;
    let matrix3 = now.axes() * first.axes().transpose();
    Ok((first != *now).then(|| DAffine3 { matrix3, translation: now.eye - matrix3 * first.eye }))
}

fn optics(own: Optics, settings: &Settings) -> Result<Optics, String> {
    let of_switch = settings.ortho.map(|is_ortho| if is_ortho { Lens::Orthographic } else { Lens::Pinhole });
    own.with_lens(settings.lens.or(of_switch).unwrap_or(own.lens), &settings.distortion)?
        .with_range(settings.near.unwrap_or(own.near), settings.far.unwrap_or(own.far))
}

/// Those that were given, or that a wide lens has.
fn intrinsics(camera: &SceneCamera, size: (u32, u32)) -> Result<Option<[f64; 4]>, String> {
    match (camera.optics.lens, camera.intrinsics) {
        (Lens::Panorama, _) => Ok(Some(camera::panoramic(size))),
        (_, Some(given)) => camera::check_intrinsics(given, size).map(|()| Some(given)),
        (Lens::Fisheye, None) if (0.01..=360.0).contains(&camera.fov) => {
            Ok(Some(camera::centred(size, [f64::from(size.1) / camera.fov.to_radians(); 2])))
        }
        (Lens::Fisheye, None) => {
            Err(format!("a fisheye's field of view must be up to 360 degrees, not {}", camera.fov))
        }
        _ => Ok(None),
    }
}

/// The name of a setting that says otherwise than the camera. The up may be given, for the environment and the ground.
fn rival_of_camera(settings: &Settings, camera: &Camera) -> Option<&'static str> {
    let others = [
        ("size", settings.size.is_some_and(|size| size != camera.size)),
        ("camera", settings.camera.is_some()),
    ];
    let other = others.into_iter().find_map(|(name, is_given)| is_given.then_some(name));
    other.or(settings.given(&[Scope::Camera, Scope::Orbit]).next())
}
