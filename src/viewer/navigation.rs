//! Orbit, pan, zoom and fly controls of a 3D camera. Drags are measured in viewport heights, with y down.

use crate::math::{Bounds, DMat3, DVec2, DVec3};
use crate::scene::SceneCamera;
use crate::settings::Settings;

/// The least angle between the view direction and the up axis, in radians.
const MIN_POLAR_ANGLE: f64 = 0.01;
/// One click of the wheel leaves this share of the width in view, in 3D and on a stage.
pub const ZOOM_PER_CLICK: f64 = 0.88;

/// The settings pinned to this camera, so that automatic framing and turntables no longer move it.
pub fn with_camera(settings: &Settings, camera: &SceneCamera) -> Settings {
    let settings = Settings { azimuth: None, elevation: None, turntable: None, ..settings.clone() };
    settings.eye(camera.eye.into()).target(camera.target.into()).up(camera.up.into())
}

/// Turns the eye about the target, by 4 radians per viewport height.
pub fn orbit(camera: SceneCamera, drag: DVec2) -> SceneCamera {
    SceneCamera { eye: camera.target - rotated_view(&camera, drag * 4.0), ..camera }
}

pub fn look(camera: SceneCamera, drag: DVec2) -> SceneCamera {
    SceneCamera { target: camera.eye + rotated_view(&camera, drag * 1.5), ..camera }
}

/// The vector from the eye to the target, after a yaw to the right and a pitch downward, in radians.
fn rotated_view(camera: &SceneCamera, angles: DVec2) -> DVec3 {
    let (view, up) = (camera.target - camera.eye, camera.up.normalize());
    let polar = view.angle_between(up);
    let pitch = (polar + angles.y).clamp(MIN_POLAR_ANGLE, std::f64::consts::PI - MIN_POLAR_ANGLE) - polar;
    DMat3::from_axis_angle(up, -angles.x) * DMat3::from_axis_angle(camera.axes().x_axis, -pitch) * view
}

/// The world-space vector of a drag, in the plane through `point` that faces the camera.
pub fn across_view(camera: &SceneCamera, point: DVec3, drag: DVec2) -> DVec3 {
    let axes = camera.axes();
    let depth = ((if camera.is_ortho() { camera.target } else { point }) - camera.eye).dot(axes.z_axis).abs();
    (axes.x_axis * drag.x - axes.y_axis * drag.y) * (2.0 * camera.half_height() * depth)
}

pub fn pan(camera: SceneCamera, drag: DVec2) -> SceneCamera {
    translated(camera, -across_view(&camera, camera.target, drag))
}

/// `movement` is rightward, upward and forward, in units of the distance to the target.
pub fn fly(camera: SceneCamera, movement: DVec3) -> SceneCamera {
    let axes = DMat3 { y_axis: camera.up.normalize(), ..camera.axes() };
    translated(camera, axes * movement * camera.eye.distance(camera.target))
}

fn translated(camera: SceneCamera, offset: DVec3) -> SceneCamera {
    SceneCamera { eye: camera.eye + offset, target: camera.target + offset, ..camera }
}

/// Dollies toward the target. The distance stays from 0.0001 to 1,000 times the scene's `size`.
pub fn zoom(camera: SceneCamera, clicks: f64, size: f64) -> SceneCamera {
    let (back, distance) = (camera.eye - camera.target).normalize_and_length();
    let (min, max) = ((size * 1e-4).min(distance), (size * 1e3).max(distance));
    SceneCamera {
        eye: camera.target + back * (distance * libm::pow(ZOOM_PER_CLICK, clicks)).clamp(min, max),
        ..camera
    }
}

/// Fits `bounds` in view, and keeps the view direction.
pub fn frame(camera: SceneCamera, bounds: Bounds, aspect: f64) -> SceneCamera {
    if bounds.is_empty() {
        camera
    } else {
        translated(camera, bounds.centre() - camera.target).fitted(bounds.corners(), aspect, true)
    }
}
