//! Ctrl-C ends the program at once, except while a file is on its way into place.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::terminal;

/// What shells report for a program that SIGINT ended.
const INTERRUPTED: i32 = 130;

static WRITING: Mutex<()> = Mutex::new(());
static INSTEAD: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

pub fn watch() {
    // This fails only if a handler is already there: ours from an earlier call, or the host program's.
    let _ = ctrlc::set_handler(|| {
        if let Some(instead) = INSTEAD.get() {
            return instead();
        }
        let _no_write_under_way = WRITING.lock();
        terminal::say("\ninterrupted");
        std::process::exit(INTERRUPTED);
    });
}

/// From now on Ctrl-C calls this, and does not end the program.
pub fn divert(instead: impl Fn() + Send + Sync + 'static) {
    INSTEAD.get_or_init(|| Box::new(instead));
}

/// Holds Ctrl-C back until `write` is done, so that it leaves no temporary file.
pub fn shielded<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    write()
}
