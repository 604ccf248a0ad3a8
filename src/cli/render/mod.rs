//! `rushlight render`.

mod annotations;
mod arguments;
mod batch;
mod command;
mod sink;
mod stats;
mod task;

pub use arguments::Arguments;
pub use command::run;
