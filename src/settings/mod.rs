//! The options of a render. Each is declared once, in `table.rs`.

mod choices;
mod option_type;
mod point_size;
mod quality;
mod table;
mod value;

pub use choices::{Axes, Choice, Device, Engine, Pass, PointShape, Shading};
#[cfg(feature = "commands")]
pub use option_type::{memory_size, timeout};
pub use point_size::PointSize;
pub use quality::Quality;
#[cfg(feature = "commands")]
pub use table::CONFLICTS;
pub use table::{Scope, Settings, quota_of};
pub use value::OptionValue;
