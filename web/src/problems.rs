//! Errors and warnings, for the page's list.

use rushlight::{Diagnostic, Error};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone, inspectable)]
pub struct Problem {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// `error`, `warning` or `hint`.
    pub severity: String,
}

pub fn of_error(error: &Error) -> Vec<Problem> {
    listed("error", error.diagnostics()).chain(listed("warning", error.warnings())).collect()
}

pub fn listed(severity: &str, diagnostics: &[Diagnostic]) -> impl Iterator<Item = Problem> {
    diagnostics.iter().map(move |found| Problem {
        message: found.message().into(),
        file: found.file().map(Into::into),
        line: found.line(),
        severity: severity.into(),
    })
}
