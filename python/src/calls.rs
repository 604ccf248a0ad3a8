//! Calling the library as Python expects: without the GIL, heeding Ctrl-C, and raising exceptions.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::import_exception;
use pyo3::prelude::*;
use rushlight::{Diagnostic, ErrorKind};

import_exception!(rushlight._errors, CancelledError);
import_exception!(rushlight._errors, ContentError);
import_exception!(rushlight._errors, DeviceError);
import_exception!(rushlight._errors, FileError);
import_exception!(rushlight._errors, OutOfMemoryError);
import_exception!(rushlight._errors, SettingsError);
import_exception!(rushlight._errors, TimedOutError);

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

pub fn raised(error: rushlight::Error) -> PyErr {
    let message = [texts(error.diagnostics()), texts(error.warnings())].concat().join("\n");
    let exception = match error.kind() {
        ErrorKind::Cancelled => CancelledError::new_err(message),
        ErrorKind::Io => FileError::new_err(message),
        ErrorKind::Content => ContentError::new_err(message),
        ErrorKind::Device => DeviceError::new_err(message),
        ErrorKind::OutOfMemory => OutOfMemoryError::new_err(message),
        ErrorKind::TimedOut => TimedOutError::new_err(message),
        _ => SettingsError::new_err(message),
    };
    let parts = |diagnostics: &[Diagnostic]| -> Vec<_> {
        diagnostics
            .iter()
            .map(|it| (it.message().to_owned(), it.file().map(str::to_owned), it.line()))
            .collect()
    };
    let lists = (parts(error.diagnostics()), parts(error.warnings()));
    Python::attach(|py| exception.value(py).call_method1("_explain", lists).map(drop))
        .err()
        .unwrap_or(exception)
}

pub fn texts(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(Diagnostic::to_string).collect()
}

/// Does `work` on another thread. After Ctrl-C that thread is left to end by itself, and its result is dropped.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> rushlight::Result<T> + Send + 'static,
) -> PyResult<T> {
    watched(py, |_| Ok(()), work)
}

/// The same, calling `watch` every so often. An exception from that ends the wait as Ctrl-C does.
pub fn watched<T: Send + 'static>(
    py: Python<'_>,
    watch: impl Fn(Python<'_>) -> PyResult<()> + Send,
    work: impl FnOnce() -> rushlight::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(work()).is_ok())?;
    wait_for(py, receiver, watch)
}

pub fn wait_for<T: Send>(
    py: Python<'_>,
    receiver: Receiver<rushlight::Result<T>>,
    watch: impl Fn(Python<'_>) -> PyResult<()> + Send,
) -> PyResult<T> {
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_CHECK) {
                Ok(outcome) => return outcome.map_err(raised),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals().and_then(|()| watch(py)))?
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("Rushlight panicked"));
                }
            }
        }
    })
}

/// Something with threads of its own. A forked process has none of them, so there it must be neither used nor dropped.
pub struct Threaded<T> {
    value: Option<T>,
    process: u32,
}

impl<T> Threaded<T> {
    pub fn new(value: T) -> Self {
        Self { value: Some(value), process: std::process::id() }
    }

    /// `None` after a fork, or if it has been taken.
    pub fn take(&mut self) -> Option<T> {
        let value = self.value.take();
        if self.process == std::process::id() {
            return value;
        }
        std::mem::forget(value);
        None
    }
}

impl<T> Drop for Threaded<T> {
    fn drop(&mut self) {
        self.take();
    }
}

/// A flat NumPy array, which Python gives its shape.
pub type Column<'py, T> = Bound<'py, numpy::PyArray1<T>>;

/// The rows of an array whose last axis has this length.
pub fn rows<T: numpy::Element + Copy, const N: usize>(
    array: &numpy::PyReadonlyArrayDyn<'_, T>,
) -> PyResult<Vec<[T; N]>> {
    Ok(array.as_slice()?.as_chunks().0.to_vec())
}
