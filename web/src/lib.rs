//! The viewer and its helpers as JavaScript classes. The workers in `page/` are their only callers.

mod catalogue;
mod files;
mod helper;
mod names;
mod problems;
mod session;
mod status;
