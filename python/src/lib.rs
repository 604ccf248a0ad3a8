//! `rushlight._native`: the Rust API under Python's names. What users call is in `source/rushlight`.

mod calls;
mod picture;
mod rays;
mod render;
mod scene;
mod stage;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        picture::{Movie, Picture},
        rays::RayCaster,
        render::{Environment, Renderer, Settings},
        scene::Scene,
        stage::{Image, Sightlines},
    };

    #[pyfunction]
    fn run_command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| rushlight::run_command_line(arguments))
    }

    #[pyfunction]
    fn demos() -> Vec<&'static str> {
        rushlight::Demo::all().map(|demo| demo.name()).collect()
    }
}
