//! A 2D scene's contents.

mod camera;
mod caster;
mod checks;
mod contents;
mod emission;
mod image;
mod light;
mod occluder;
mod outline;
mod solids;
mod sprite;
mod tile_map;
mod tile_walls;
mod tileset;
mod viewer;

pub use camera::{Camera, View, box_around, boxes_meet, moved_box, rotation};
pub use caster::{Footprint, Obstacle, ShadowCaster};
pub use checks::TOP_LAYER;
pub use contents::Stage;
pub use emission::Emission;
pub use image::Image;
pub use light::Light;
pub use occluder::{Occluder, Shape};
pub use sprite::Sprite;
pub use tile_map::TileMap;
pub use tileset::{Tile, Tileset};
pub use viewer::Viewer;
