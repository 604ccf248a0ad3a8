//! 2D stages, between the dataclasses of `rushlight.stage` and the library's types.

mod methods;
mod reading;
mod shared;
mod values;
mod writing;

pub use reading::Stage;
pub use shared::{Cells, Image, Tileset};
pub use values::{Layers, Point};
pub use writing::fields_of;
