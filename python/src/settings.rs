//! Settings from typed options.

use std::ffi::OsString;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rushlight::OptionValue;
use rushlight::bindings::{Flags, quota_of};

use crate::calls::{SettingsError, interruptibly, raised};
use crate::camera::Camera;

#[pyclass(frozen, module = "rushlight._native")]
pub struct Environment(pub rushlight::Environment);

#[pymethods]
impl Environment {
    #[new]
    fn new(py: Python<'_>, name: String, content: Vec<u8>, limits: &Settings) -> PyResult<Self> {
        let quota = quota_of(&limits.0);
        interruptibly(py, move || rushlight::Environment::from_file_limited(&name, content, quota)).map(Self)
    }

    fn memory(&self) -> usize {
        let mut scene = rushlight::Scene::new();
        scene.set_environment(Some(self.0.clone())).map_or(0, |()| scene.memory())
    }

    /// One that is built in, or `None` if the name is none of theirs.
    #[staticmethod]
    fn named(name: &str) -> PyResult<Option<Self>> {
        Ok(rushlight::Environment::named(name).transpose().map_err(raised)?.map(Self))
    }
}

#[pyclass(frozen, module = "rushlight._native")]
pub struct Settings(pub rushlight::Settings);

#[pymethods]
impl Settings {
    /// The keys are keyword arguments, so `pass`, which Python reserves, is `pass_`.
    #[new]
    fn new(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let typed = options.iter().map(|(name, value)| Ok((name.extract()?, option_value(&value)?)));
        let typed: Vec<(String, OptionValue)> = typed.collect::<PyResult<_>>()?;
        let named = typed.iter().map(|(name, value)| (name.trim_end_matches('_'), value.clone()));
        rushlight::Settings::from_options(named)
            .map(|settings| {
                // One call may read a scene and then draw it.
                let quota = quota_of(&settings).from_now();
                Self(settings.quota(quota))
            })
            .map_err(|error| SettingsError::new_err(error.to_string().replace("pass:", "pass_:")))
    }
}

fn option_value(value: &Bound<'_, PyAny>) -> PyResult<OptionValue> {
    Ok(if let Ok(environment) = value.cast::<Environment>() {
        OptionValue::Environment(environment.get().0.clone())
    } else if let Ok(camera) = value.cast::<Camera>() {
        OptionValue::Camera(camera.get().0.into())
    } else if let Ok(is_on) = value.extract() {
        OptionValue::Bool(is_on)
    } else if let Ok(integer) = value.extract() {
        OptionValue::Integer(integer)
    } else if let Ok(float) = value.extract() {
        OptionValue::Float(float)
    } else if let Ok(text) = value.extract() {
        OptionValue::Text(text)
    } else {
        let items: Vec<Bound<'_, PyAny>> = value.extract()?;
        OptionValue::List(items.iter().map(option_value).collect::<PyResult<_>>()?)
    })
}

/// The options that these flags of `rushlight render` give, as text or `True`.
#[pyfunction]
pub fn parse_flags(py: Python<'_>, flags: Vec<OsString>) -> PyResult<Bound<'_, PyDict>> {
    let (flags, options) = (Flags::parse(flags).map_err(raised)?, PyDict::new(py));
    for (name, value) in flags.options {
        match value {
            OptionValue::Text(text) => options.set_item(name, text)?,
            switch => options.set_item(name, switch == OptionValue::Bool(true))?,
        }
    }
    Ok(options)
}
