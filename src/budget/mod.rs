//! Keeping a read or a render within its time and memory.
//!
//! Work claims memory before it allocates much, and asks now and then whether to go on. The first refusal is kept, so
//! whatever is under way winds down, and the caller reports that one cause.

mod machine;
mod meter;
mod quota;
mod spending;
mod timed;

pub use machine::most_threads;
pub use meter::Meter;
pub use quota::Quota;
pub use spending::{Budget, Refusal};
pub use timed::Timed;
