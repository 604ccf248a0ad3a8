//! `rushlight view`: a window around the viewer, which works on a thread of its own.

mod command;
mod events;
mod keyboard;
mod window;
mod worker;

pub use command::{Arguments, run};
