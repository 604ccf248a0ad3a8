//! `rushlight show`: a picture in the terminal.

mod command;
mod probe;
mod protocols;

pub use command::{Arguments, run};
