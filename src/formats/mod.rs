//! Bytes to scenes and pictures, and back.

mod arrays;
mod atomic_file;
mod corners;
mod demos;
mod environment;
mod failure;
mod files;
mod gltf;
mod images;
mod label;
mod layers;
mod log;
mod model;
mod movie;
mod names;
mod npy;
mod obj;
mod open;
mod palette;
mod pictures;
mod ply;
mod polygon;
mod retyping;
mod rt;
mod snapshot;
mod stl;
mod text;

pub use arrays::Mesh;
#[cfg(feature = "commands")]
pub use atomic_file::AtomicFile;
pub use atomic_file::{make_folder, write_durably, write_whole};
pub use demos::Demo;
pub use files::{Disk, Files, Memory};
pub use images::read_texture;
pub use model::{is_model, model_extensions};
pub use movie::Movie;
pub use names::{extension, nearest};
#[cfg(feature = "commands")]
pub use npy::encode_floats as encode_npy;
pub use open::read;
pub use pictures::PictureFormat;
pub use retyping::{as_typed, retyped};
pub use rt::Changes;
pub use snapshot::{pack_scene, seal, unpack_scene, unseal};
pub use text::Text;

use failure::{Attempt, refusal};
