//! The command line's batch planner and file writer, for the farm.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use rushlight::bindings::{self, BatchRequest, Input};

use crate::calls::raised;
use crate::scene::Scene;
use crate::settings::Settings;

type PathAndName = (OsString, OsString);

/// The inputs that a file or a folder stands for, and what was passed over.
#[pyfunction]
pub fn find_inputs(py: Python<'_>, path: PathBuf) -> PyResult<(Vec<PathAndName>, Vec<String>)> {
    let (inputs, passed_over) = py.detach(|| Input::find(&path)).map_err(raised)?;
    let inputs = inputs.into_iter().map(|input| (input.path.into(), input.name.into()));
    Ok((inputs.collect(), passed_over.iter().map(ToString::to_string).collect()))
}

#[pyfunction]
pub fn write_output(py: Python<'_>, path: PathBuf, content: &[u8]) -> PyResult<()> {
    py.detach(|| bindings::write_output(&path, content)).map_err(raised)
}

#[pyclass(frozen, module = "rushlight._native")]
pub struct BatchPlan(bindings::BatchPlan);

#[pymethods]
impl BatchPlan {
    /// `frames` are the first and the last.
    #[new]
    fn new(
        py: Python<'_>,
        inputs: Vec<(PathBuf, PathBuf)>,
        output: PathBuf,
        frames: Option<(u64, u64)>,
        skip_existing: bool,
        root_and_panorama: (Option<PathBuf>, Option<PathBuf>),
        settings: &Settings,
    ) -> PyResult<Self> {
        let (root, panorama) = root_and_panorama;
        let request = BatchRequest {
            inputs: inputs.into_iter().map(|(path, name)| Input { path, name }).collect(),
            output: Some(output),
            frames: frames.map(|(first, last)| first..=last),
            numbers_lone_frame: true,
            skip_existing,
            root,
            panorama,
            ..BatchRequest::default()
        };
        py.detach(|| bindings::BatchPlan::new(request, settings.0.clone())).map(Self).map_err(raised)
    }

    fn frames(&self) -> Option<(u64, u64)> {
        self.0.frames.clone().map(|frames| frames.into_inner())
    }

    fn check_not_input(&self, path: PathBuf, scene: &Scene) -> PyResult<()> {
        self.0.check_not_input(&path, &scene.now()).map_err(raised)
    }

    fn writes_pictures(&self) -> bool {
        self.0.writes_pictures()
    }

    fn path(&self, input: (PathBuf, PathBuf), frame: Option<u64>) -> PathBuf {
        self.0.path(&Input { path: input.0, name: input.1 }, frame)
    }
}
