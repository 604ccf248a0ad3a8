//! Ctrl-C ends the program at once, except while a file is on its way into place.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{OnceLock, RwLock};

use super::status::INTERRUPTED;
use super::terminal;

static WRITING: RwLock<()> = RwLock::new(());
static INSTEAD: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Handles Ctrl-C, unless something does already: the host program, or an earlier call.
pub fn watch() {
    let _ = ctrlc::try_set_handler(respond);
}

/// Handles Ctrl-C even if the process was started with it ignored, as a script's background jobs are. It is for the
/// program itself, and not for a host.
pub fn take_over_ctrl_c() {
    let _ = ctrlc::set_handler(respond);
}

fn respond() {
    INSTEAD.get().map_or_else(end, |instead| instead());
}

fn end() {
    let _no_write_under_way = WRITING.write();
    terminal::say("\ninterrupted");
    std::process::exit(INTERRUPTED.into());
}

/// The first Ctrl-C calls this, and only the second ends the program.
pub fn divert_once(first: impl Fn() + Send + Sync + 'static) {
    let was_pressed = AtomicBool::new(false);
    divert(move || if was_pressed.swap(true, Relaxed) { end() } else { first() });
}

/// From now on Ctrl-C calls this, and does not end the program.
pub fn divert(instead: impl Fn() + Send + Sync + 'static) {
    INSTEAD.get_or_init(|| Box::new(instead));
}

/// Holds Ctrl-C back until `write` is done, so that it leaves no temporary file.
pub fn shielded<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.read();
    write()
}
