//! Ctrl-C ends the program at once, except while a file is on its way into place.

use std::sync::{Mutex, PoisonError};

use super::terminal;

/// What shells report for a program that SIGINT ended.
const INTERRUPTED: i32 = 130;

static WRITING: Mutex<()> = Mutex::new(());

pub fn watch() {
    // This fails only if a handler is already there: ours from an earlier call, or the host program's.
    let _ = ctrlc::set_handler(|| {
        let _no_write_under_way = WRITING.lock();
        terminal::say("\ninterrupted");
        std::process::exit(INTERRUPTED);
    });
}

/// Holds Ctrl-C back until `write` is done, so that it leaves no temporary file.
pub fn shielded<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    write()
}
