//! Rushlight turns scene and model files into pictures, with no GPU, display or system library.
//!
//! ```
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("gallery.png");
//! let scene = rushlight::Scene::open("demo:gallery")?;
//! let picture = rushlight::render(&scene, &rushlight::Settings::default().size(160, 90).samples(4))?;
//! picture.save(path)?;
//! # Ok::<(), rushlight::Error>(())
//! ```
//!
//! - [`Scene`] is what to draw, [`Settings`] is how, and [`Picture`] is the result.
//! - [`Renderer`] keeps its preparations between frames and can draw into your buffer.
//! - [`Scene::add`] builds a scene, and [`Renderer::capture`] takes many [`Camera`]s and passes of it at once.
//! - [`RayCaster`] answers batches of ray queries.
//!
//! A scene and its settings give the same bytes for any number of threads and any SIMD level. The library never
//! prints, exits or panics on input: warnings are in [`Scene::warnings`] and [`Report::warnings`].
//!
//! The default features are `cli`, the command line; `gpu`, for [`Device::Gpu`]; and `fbx`, the reader of FBX files.
//! Turn them off to leave their dependencies out. The feature `commands` is `cli` without the window of `rushlight view`.

// Some of what the floors offer is read only by the command line or the GPU back end.
#![cfg_attr(not(all(feature = "cli", feature = "gpu")), allow(dead_code))]

// Each floor uses only those above it.
mod error;

mod limits;

mod embedded;

mod budget;

mod packing;

mod memo;

mod math;

mod picture;

mod texture;

mod settings;

mod job;

mod geometry;

mod scene;

mod formats;

mod editing;

mod visibility;

mod shading;

mod prepared;

mod film;

mod integrator;

mod stage_setup;

mod engines;

mod render;

pub mod viewer;

#[cfg(feature = "commands")]
mod cli;

pub use budget::Quota;
#[cfg(feature = "commands")]
pub use cli::run_command_line;
pub use editing::{
    FixedFunctionLight, Light, LightKind, Mapping, Material, MaterialModel, Node, Object, Shape, Solid,
    Texture,
};
pub use error::{Diagnostic, Error, ErrorKind, Result};
pub use formats::{Demo, Mesh, Movie, PictureFormat};
pub use job::{Adapter, Progress};
pub use math::{Matrix, SimdLevel};
pub use picture::{Camera, ColourMap, Difference, Lens, Picture, Report, ToneMap};
pub use render::{Capture, Hit, Label, Ray, RayCaster, Renderer, Sheet, Shot, SurfaceHit, adapters, render};
pub use scene::{CameraInfo, Environment, Fog, Info, NodeInfo, Pattern, PatternKind, Scene};
pub use settings::{
    Axes, Device, Engine, OptionValue, Pass, PointShape, PointSize, Quality, Settings, Shading,
};

/// 2D scenes: tile maps, sprites, occluders and lights, and what can be seen from where.
pub mod stage {
    pub use crate::scene::stage::{
        Camera, Image, Light, Obstacle, Occluder, Shape, Sprite, Stage, Tile, TileMap, Tileset, Viewer,
    };
    pub use crate::visibility::plane::{Hit, Sightlines};
}

/// What the Python package and the web page share with the command line. It may change in any release.
#[doc(hidden)]
pub mod bindings {
    #[cfg(feature = "commands")]
    pub use crate::cli::{BatchPlan, BatchRequest, Flags, Input, take_over_ctrl_c, write_output};
    pub use crate::editing::{pack_material, unpack_material};
    pub use crate::embedded::supply;
    pub use crate::formats::{demo_art, is_model, is_readable, pack_scene, unpack_scene, vocabulary};
    pub use crate::render::drawn_size;
    pub use crate::settings::quota_of;
}
