//! Moving a 3D camera.

use crate::job::Settings;
use crate::math::{Bounds, DMat3, DVec2, DVec3};
use crate::scene::Camera;

/// The view never comes nearer than this to straight up or down, in radians.
const POLE: f64 = 0.01;

/// The settings with this camera's place, so that nothing frames or orbits it again.
pub fn held(settings: &Settings, camera: &Camera) -> Settings {
    let settings = Settings { azimuth: None, elevation: None, turntable: None, ..settings.clone() };
    settings.eye(camera.eye.into()).target(camera.target.into()).up(camera.up.into())
}

/// Drags are in heights of the picture, with y down.
pub fn orbit(camera: Camera, drag: DVec2) -> Camera {
    Camera { eye: camera.target - turned(&camera, drag * 4.0), ..camera }
}

pub fn look(camera: Camera, drag: DVec2) -> Camera {
    Camera { target: camera.eye + turned(&camera, drag * 1.5), ..camera }
}

/// The line from the eye to the target, turned right and down by these radians.
fn turned(camera: &Camera, angles: DVec2) -> DVec3 {
    let (line, up) = (camera.target - camera.eye, camera.up.normalize());
    let from_top = line.angle_between(up);
    let dip = (from_top + angles.y).clamp(POLE, std::f64::consts::PI - POLE) - from_top;
    DMat3::from_axis_angle(up, -angles.x) * DMat3::from_axis_angle(camera.axes().x_axis, -dip) * line
}

/// What a drag covers in the plane that faces the camera through this point.
pub fn across_view(camera: &Camera, point: DVec3, drag: DVec2) -> DVec3 {
    let axes = camera.axes();
    let depth = ((if camera.is_ortho { camera.target } else { point }) - camera.eye).dot(axes.z_axis).abs();
    (axes.x_axis * drag.x - axes.y_axis * drag.y) * (2.0 * camera.half_height() * depth)
}

pub fn pan(camera: Camera, drag: DVec2) -> Camera {
    shifted(camera, -across_view(&camera, camera.target, drag))
}

/// `way` is rightward, upward and forward, in distances to the target.
pub fn fly(camera: Camera, way: DVec3) -> Camera {
    let axes = DMat3 { y_axis: camera.up.normalize(), ..camera.axes() };
    shifted(camera, axes * way * camera.eye.distance(camera.target))
}

fn shifted(camera: Camera, by: DVec3) -> Camera {
    Camera { eye: camera.eye + by, target: camera.target + by, ..camera }
}

/// The distance stays within a wide range about the scene's `size`.
pub fn zoom(camera: Camera, clicks: f64, size: f64) -> Camera {
    let (back, distance) = (camera.eye - camera.target).normalize_and_length();
    let (least, most) = ((size * 1e-4).min(distance), (size * 1e3).max(distance));
    Camera { eye: camera.target + back * (distance * libm::pow(0.88, clicks)).clamp(least, most), ..camera }
}

/// Shows all of `bounds` from the same side.
pub fn frame(camera: Camera, bounds: Bounds, aspect: f64) -> Camera {
    if bounds.is_empty() {
        camera
    } else {
        shifted(camera, bounds.centre() - camera.target).fitted(bounds.corners(), aspect, true)
    }
}
