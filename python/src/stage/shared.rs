//! The large parts of a stage. Python's objects hold these, so that no frame converts them again.

use std::sync::Arc;

use pyo3::prelude::*;
use rushlight::stage;

#[pyclass(frozen, module = "rushlight._native")]
pub struct Image(pub stage::Image);

#[pyclass(frozen, module = "rushlight._native")]
pub struct Tileset(pub Arc<stage::Tileset>);

/// A map's cells and tiles. Its other fields are Python's.
#[pyclass(module = "rushlight._native")]
pub struct Cells(pub stage::TileMap);
