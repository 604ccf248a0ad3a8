//! Planning a batch: which files it reads and which it writes. `rushlight render` and the farm both use it.

mod inputs;
mod outputs;
mod plan;
mod views;

pub use inputs::Input;
pub use outputs::{OutputKind, check_spared, write_output};
pub use plan::{BatchPlan, BatchRequest};
pub use views::View;
