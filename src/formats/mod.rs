//! Bytes to scenes and pictures, and back.

mod archive;
mod arrays;
mod art_folder;
mod atomic_file;
mod corners;
mod defects;
mod demos;
mod environment;
mod exr_files;
mod failure;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod gltf;
mod images;
mod integers;
mod label;
mod layers;
mod log;
mod model;
mod model_textures;
mod movie;
mod names;
mod npy;
mod obj;
mod off;
mod open;
mod palette;
mod pictures;
mod ply;
mod points;
mod polygon;
mod retyping;
mod rt;
mod snapshot;
mod splats;
mod stl;
mod table;
mod text;
mod three_mf;
mod tiled;
mod twins;
mod webp;

pub use arrays::Mesh;
#[cfg(feature = "commands")]
pub use atomic_file::AtomicFile;
pub use atomic_file::{make_folder, write_durably, write_whole};
pub use demos::{Demo, demo_art};
pub use files::{Disk, Files, Memory};
pub use images::read_texture;
pub use movie::Movie;
pub use names::{extension, nearest};
#[cfg(feature = "commands")]
pub use names::{with_extension, without_gz};
#[cfg(feature = "commands")]
pub use npy::encode_floats as encode_npy;
pub use open::read;
#[cfg(feature = "commands")]
pub use palette::frame as quantise;
pub use pictures::PictureFormat;
#[cfg(feature = "commands")]
pub use points::is_decoding_laz;
pub use retyping::{as_typed, retyped};
pub use rt::{Changes, Passages, vocabulary, with_copies, without};
pub use snapshot::{pack_scene, seal, unpack_scene, unseal};
#[cfg(feature = "commands")]
pub use table::{Format, Handling, holds_model, is_side_file};
pub use table::{is_model, is_readable};
pub use text::Text;

use failure::{Attempt, refusal};
