//! `rushlight view`: a window around the viewer, which works on a thread of its own.

mod command;
mod events;
mod window;
mod worker;

pub use command::{Arguments, run};
