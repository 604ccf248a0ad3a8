//! `rushlight._native`: the Rust API under Python's names. What users call is in `source/rushlight`.

mod batch;
mod calls;
mod camera;
mod fields;
mod lights;
mod material;
mod node;
mod outputs;
mod picture;
mod rays;
mod render;
mod scene;
mod settings;
mod shapes;
mod sheet;
mod sightlines;
mod stage;
mod surface;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        batch::{BatchPlan, find_inputs, write_output},
        camera::Camera,
        material::{Material, Texture},
        node::Node,
        picture::{Movie, Picture},
        rays::RayCaster,
        render::Renderer,
        scene::Scene,
        settings::{Environment, Settings, parse_flags},
        sheet::Sheet,
        sightlines::Sightlines,
        stage::{Cells, Image, Tileset},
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
