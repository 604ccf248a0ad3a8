//! Standard output for results; standard error for messages and the progress bar.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::RwLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Diagnostic, Error, ErrorKind, Result};

pub fn output(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()).map_err(|cause| {
        Error::new(ErrorKind::Io, Diagnostic::new(format!("cannot write to standard output: {cause}")))
    })
}

/// A picture's bytes would garble a terminal, which may even take some of them for commands.
pub fn check_takes_bytes() -> Result<()> {
    match io::stdout().is_terminal() {
        true => Err(Error::settings(
            "standard output is a terminal; send it to a file or a pipe, or name a file with -o",
        )),
        false => Ok(()),
    }
}

/// The bar that is on the screen, which messages have to go above.
static BAR: RwLock<Option<ProgressBar>> = RwLock::new(None);

pub fn say(message: impl Display) {
    // `eprintln!` would panic on a closed pipe.
    let write = || drop(writeln!(io::stderr(), "{message}"));
    BAR.read().ok().and_then(|bar| bar.clone()).map_or_else(write, |bar| bar.suspend(write));
}

pub fn report_failure(error: &Error) {
    report("warning", error.warnings());
    report("error", error.diagnostics());
}

pub fn report(severity: &str, diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| say(format_args!("{severity}: {diagnostic}")));
}

/// Does `work`, showing its progress if standard error is a terminal and it takes long enough to notice.
pub fn with_progress_bar<T>(fraction_done: impl Fn() -> f64 + Send, work: impl FnOnce() -> T) -> T {
    const STEPS: f64 = 1000.0;
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {eta} left")
        .expect("the template is well formed");
    let bar = ProgressBar::new(STEPS as u64).with_style(style);
    if bar.is_hidden() {
        return work();
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                BAR.write().iter_mut().for_each(|shown| **shown = Some(bar.clone()));
                bar.set_position((fraction_done() * STEPS) as u64);
            }
            BAR.write().iter_mut().for_each(|shown| **shown = None);
            bar.finish_and_clear();
        });
        let _working = working;
        work()
    })
}
