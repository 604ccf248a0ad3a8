//! Reading Python's dataclasses into the library's types.

use pyo3::prelude::*;

use crate::calls::SettingsError;

/// Copies fields of the same name, since the library's types cannot be written out from outside it.
macro_rules! with {
    ($start:expr, $from:ident: $($field:ident),+) => {{
        let mut made = $start;
        $(made.$field = $from.$field;)+
        made
    }};
}
pub(crate) use with;

/// An error names the innermost field, which the chain of causes would hide, or else the `whole`.
pub fn read<'a, 'py, T: FromPyObject<'a, 'py, Error = PyErr>>(
    dataclass: &'a Bound<'py, PyAny>,
    whole: &str,
) -> PyResult<T> {
    let py = dataclass.py();
    dataclass.extract().map_err(|error: PyErr| {
        let causes = std::iter::successors(Some(error), |error| error.cause(py));
        let texts: Vec<_> = causes.map(|cause| cause.value(py).to_string()).collect();
        let field = texts.iter().rev().find_map(|text| text.strip_prefix("failed to extract field "));
        let reason = texts.last().and_then(|text| text.lines().next());
        SettingsError::new_err(format!("{} is wrong: {}", field.unwrap_or(whole), reason.unwrap_or_default()))
    })
}

/// The choice that has this name.
pub fn named<T: Copy>(what: &str, choices: &[(&str, T)], name: &str) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        SettingsError::new_err(format!("{what} must be one of {names:?}, not {name:?}"))
    })
}

pub fn name_of<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find(|choice| choice.1 == value).map_or("", |choice| choice.0)
}

pub fn number(dataclass: &Bound<'_, PyAny>, name: &str) -> PyResult<f64> {
    let value = dataclass.getattr(name)?;
    value.extract().map_err(|_| SettingsError::new_err(format!("{name} must be a number, not {value:?}")))
}
