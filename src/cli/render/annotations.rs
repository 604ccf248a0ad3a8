//! The files that go with a data set's pictures.

use std::path::Path;

use serde_json::{Value, json};

use super::batch::Batch;
use crate::cli::batch::{BatchPlan, Input, View, write_output};
use crate::engines::path::{Evidence, EvidenceBlock};
use crate::error::{Error, Result};
use crate::formats::encode_npy;
use crate::picture::Camera;
use crate::render::{ResolvedSettings, Shot};
use crate::scene::Scene;
use crate::settings::{Choice, Pass, Settings};

fn write(plan: &BatchPlan, path: &Path, scene: &Scene, value: &Value) -> Result<()> {
    plan.check_not_input(path, scene)?;
    write_output(path, format!("{value:#}\n").as_bytes())
}

/// What the denoiser reads of each pixel, if the path tracer drew the picture.
pub fn write_evidence(
    plan: &BatchPlan,
    path: &Path,
    scene: &Scene,
    block: Option<EvidenceBlock>,
) -> Result<()> {
    let EvidenceBlock { size: [width, height], pixels } =
        block.ok_or_else(|| Error::settings("--evidence needs a lit picture by the path engine"))?;
    plan.check_not_input(path, scene)?;
    let shape = [height, width, size_of::<Evidence>() / size_of::<f32>()];
    write_output(path, &encode_npy(shape, bytemuck::cast_slice(&pixels)))
}

/// A shot's camera, in OpenCV's terms, and its labels.
pub fn write_labels(plan: &BatchPlan, path: &Path, scene: &Scene, shot: &Shot) -> Result<()> {
    let camera = shot.pictures[0].camera().map(|camera| {
        json!({
            "size": camera.size(),
            "intrinsics": camera.intrinsics(),
            "pose": camera.pose(),
            "lens": camera.lens().name(),
            "distortion": camera.distortion(),
        })
    });
    write(plan, path, scene, &json!({ "camera": camera, "labels": shot.labels }))
}

/// The cameras of all views, as Nerfstudio and instant-ngp read them.
pub fn write_transforms(batch: &Batch<'_>, input: &Input, scene: &Scene, settings: &Settings) -> Result<()> {
    let (BatchPlan { views, outputs, passes, .. }, frame) = (&batch.plan, settings.frame.unwrap_or(0));
    let (path, size) = (outputs.transforms_path(input, views, frame), settings.size.unwrap_or(scene.size()));
    let camera_of = |view: &View| -> Result<Camera> {
        Ok(ResolvedSettings::new(scene, &view.applied_to(settings, size))?.camera.calibrated(size))
    };
    let frame_of = |view: &View| {
        let file_of = |pass: Pass| {
            let file = outputs.path(input, view, frame, pass);
            let steps = file.strip_prefix(path.parent().unwrap_or(&path)).unwrap_or(&file).iter();
            steps.fold(String::from("."), |way, step| format!("{way}/{}", step.to_string_lossy()))
        };
        let shown = if passes.contains(&Pass::Colour) { Pass::Colour } else { passes[0] };
        let mut entry =
            json!({ "file_path": file_of(shown), "transform_matrix": camera_of(view)?.opengl_pose() });
        if passes.contains(&Pass::Depth) && outputs.has_file_for_each_pass() {
            (entry["depth_file_path"], entry["depth_path"]) =
                (file_of(Pass::Depth).into(), file_of(Pass::Depth).into());
        }
        Ok(entry)
    };

    let [fx, fy, cx, cy] = camera_of(&views[0])?.intrinsics();
    let angle = |side: u32, focal: f64| 2.0 * libm::atan(f64::from(side) / 2.0 / focal);
    let mut all = json!({
        "camera_angle_x": angle(size.0, fx),
        "camera_angle_y": angle(size.1, fy),
        "w": size.0, "h": size.1, "fl_x": fx, "fl_y": fy,
        // These tools have the centres of pixels at halves.
        "cx": cx + 0.5, "cy": cy + 0.5,
        // These take the unit box to instant-ngp's, which goes from 0 to 1.
        "aabb_scale": 1, "scale": 1.0, "offset": [0.5, 0.5, 0.5],
        "frames": views.iter().map(frame_of).collect::<Result<Vec<_>>>()?,
    });
    if let Some(unit) = settings.depth_unit {
        all["integer_depth_scale"] = unit.into();
    }
    write(&batch.plan, &path, scene, &all)
}
