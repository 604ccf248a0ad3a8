//! What Python can ask of a stage's pictures, tile sets and cells.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rushlight::stage;

use super::reading::Tile;
use super::shared::{Cells, Image, Tileset};
use super::writing::fields_of_tile;
use crate::calls::raised;
use crate::fields;

#[pymethods]
impl Image {
    #[new]
    fn new(width: u32, height: u32, rgba: &[u8]) -> PyResult<Self> {
        stage::Image::from_rgba(width, height, rgba).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        let picture = rushlight::Picture::open(&path).map_err(raised)?;
        Ok(Self(Self::new(picture.width(), picture.height(), &picture.to_rgba8())?.0.read_from(&path)))
    }

    #[staticmethod]
    fn normal_map_beside(path: PathBuf) -> PyResult<Option<Self>> {
        Ok(stage::Image::normal_map_beside(path).map_err(raised)?.map(Self))
    }

    fn size(&self) -> (u32, u32) {
        (self.0.width(), self.0.height())
    }

    fn rgba(&self) -> Vec<u8> {
        self.0.to_rgba8()
    }

    /// Clones have the same.
    fn key(&self) -> String {
        format!("{:?}", self.0)
    }
}

#[pymethods]
impl Tileset {
    #[new]
    fn new(tiles: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut tileset = stage::Tileset::default();
        for (number, tile) in fields::read::<BTreeMap<u32, Tile>>(tiles, "Tileset.tiles")? {
            tileset.tiles.insert(number, tile.converted());
        }
        Ok(Self(tileset.into()))
    }

    #[staticmethod]
    fn from_sheet(
        image: &Image,
        normal_map: Option<&Image>,
        tile_size: [u32; 2],
        walls: BTreeMap<u32, f64>,
    ) -> PyResult<Self> {
        let mut tileset =
            stage::Tileset::from_sheet(&image.0, normal_map.map(|map| &map.0), tile_size).map_err(raised)?;
        walls
            .into_iter()
            .try_for_each(|(number, height)| tileset.set_wall(number, height))
            .map_err(raised)?;
        Ok(Self(tileset.into()))
    }

    fn tiles<'py>(&self, py: Python<'py>) -> PyResult<BTreeMap<u32, Bound<'py, PyAny>>> {
        self.0.tiles.iter().map(|(&number, tile)| Ok((number, fields_of_tile(py, tile)?))).collect()
    }
}

#[pymethods]
impl Cells {
    #[new]
    fn new(
        tileset: &Tileset,
        cell_size: [u32; 2],
        columns: usize,
        numbers: PyReadonlyArray1<'_, u32>,
    ) -> PyResult<Self> {
        stage::TileMap::new(tileset.0.clone(), cell_size, columns, numbers.as_slice()?)
            .map(Self)
            .map_err(raised)
    }

    fn tileset(&self) -> Tileset {
        Tileset(self.0.tileset().clone())
    }

    fn cell_size(&self) -> (u32, u32) {
        self.0.cell_size().into()
    }

    /// Rows and columns.
    fn shape(&self) -> (usize, usize) {
        (self.0.shape()[1], self.0.shape()[0])
    }

    fn numbers<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u32>> {
        PyArray1::from_slice(py, self.0.cells())
    }

    /// The cell must be within the map.
    fn get(&self, row: usize, column: usize) -> u32 {
        self.0.cells()[row * self.0.shape()[0] + column]
    }

    fn set(&mut self, row: usize, column: usize, number: u32) -> PyResult<()> {
        self.0.set(column, row, number).map_err(raised)
    }
}
