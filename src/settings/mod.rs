//! The options of a render. Each is declared once, in `table.rs`.

mod choices;
mod option_type;
mod table;
mod value;

pub use choices::{Device, Engine, Pass, Shading};
pub use table::{Scope, Settings};
pub use value::OptionValue;
#[cfg(feature = "commands")]
pub use {choices::Choice, table::CONFLICTS};
