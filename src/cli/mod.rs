//! The command line.

mod batch;
mod commands;
mod demos;
mod devices;
mod diff;
mod flags;
mod info;
mod interrupt;
mod merge;
mod render;
mod sheet;
mod show;
mod status;
mod terminal;
#[cfg(feature = "cli")]
mod view;

pub use batch::{BatchPlan, BatchRequest, Input, write_output};
pub use commands::run_command_line;
pub use flags::Flags;
pub use interrupt::take_over_ctrl_c;
