//! A grid of tiles.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::camera::box_around;
use super::caster::{Obstacle, ShadowCaster};
use super::checks::{OUT_OF_RANGE, are_in_range, check_look, check_standing, require};
use super::tile_walls::Cells;
use super::tileset::{Tile, Tileset};
use crate::budget::{Budget, Meter, Refusal};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::{DAffine2, DVec2, digest};

/// Walls are worked out for squares of so many cells, when a light first needs them.
const CHUNK: usize = 16;

/// One layer of tiles. Clones share their cells until one is changed, and a picture takes no longer for a larger map.
///
/// ```
/// use rushlight::stage::{Image, Stage, TileMap, Tileset};
///
/// let sheet = Image::from_rgba(2, 1, &[90, 90, 90, 255, 200, 120, 60, 255])?;
/// let mut tileset = Tileset::from_sheet(&sheet, None, [1, 1])?;
/// tileset.set_wall(2, f64::INFINITY)?;
/// let mut stage = Stage::new(3, 2);
/// stage.maps.push(TileMap::new(tileset, [1, 1], 3, [2, 2, 2, 1, 0, 1])?);
/// stage.maps[0].set(1, 1, 2)?;
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileMap {
    grid: Shared,
    /// Where its top left corner is on the stage.
    pub position: [f64; 2],
    /// From 0 to 63. Higher layers lie on top, and lights can pick layers to reach or to ignore.
    pub layer: u8,
    /// Multiplies its colours.
    pub tint: [f32; 3],
    /// Multiplies its alpha.
    pub opacity: f32,
    /// Whether it shows its own colours, whatever the light.
    pub unlit: bool,
    /// The strength of its highlights, from 0 to 1.
    pub gloss: f32,
    /// Whether its tiles' occluders count. They do by default.
    pub casts_shadow: bool,
    /// Light fades out over this distance into walls of infinite height. By default it does not fade.
    pub depth: f64,
}

/// Only clones are equal, so that a frame finds out at once whether a map has changed.
#[derive(Clone)]
struct Shared(Arc<Grid>);

#[derive(Clone)]
struct Grid {
    tileset: Arc<Tileset>,
    cell_size: [u32; 2],
    columns: usize,
    cells: Vec<u32>,
    /// The farthest that a side of a tile in use is from that of its cell.
    overhang: f64,
    has_walls: bool,
    walls: Vec<OnceLock<Arc<[ShadowCaster]>>>,
}

impl TileMap {
    /// The cells are row by row, so many in each. Each has 0 or a tile's number, perhaps with [flips](Tileset::FLIP_X).
    pub fn new(
        tileset: impl Into<Arc<Tileset>>,
        cell_size: [u32; 2],
        columns: usize,
        cells: impl Into<Vec<u32>>,
    ) -> Result<Self> {
        let (tileset, cells): (Arc<Tileset>, Vec<u32>) = (tileset.into(), cells.into());
        if cells.is_empty() || !cells.len().is_multiple_of(columns) || cells.len() as u64 > limits::CELLS {
            let (count, most) = (cells.len(), limits::CELLS);
            return Err(Error::settings(format!(
                "a map needs whole rows of {columns} cells, and at most {most} in all; it has {count}"
            )));
        } else if cell_size.contains(&0)
            || !are_in_range(&[
                columns as f64 * f64::from(cell_size[0]),
                (cells.len() / columns) as f64 * f64::from(cell_size[1]),
            ])
        {
            return Err(Error::settings("a map's cells need a size, and the whole must be within 1e7"));
        }
        tileset.check().map_err(Error::settings)?;
        let chunks = columns.div_ceil(CHUNK) * (cells.len() / columns).div_ceil(CHUNK);
        let mut grid = Grid {
            tileset,
            cell_size,
            columns,
            cells: Vec::new(),
            overhang: 0.0,
            has_walls: false,
            walls: vec![OnceLock::new(); chunks],
        };
        let mut admitted = foldhash::HashSet::default();
        for (at, &cell) in cells.iter().enumerate().filter(|(_, cell)| admitted.insert(**cell)) {
            grid.admit(cell, [at % columns, at / columns])?;
        }
        let (grid, (position, layer, unlit, gloss)) =
            (Shared(Arc::new(Grid { cells, ..grid })), Default::default());
        Ok(Self {
            grid,
            position,
            layer,
            tint: [1.0; 3],
            opacity: 1.0,
            unlit,
            gloss,
            casts_shadow: true,
            depth: f64::INFINITY,
        })
    }

    /// Its tiles.
    pub fn tileset(&self) -> &Arc<Tileset> {
        &self.grid.0.tileset
    }

    /// The width and the height of a cell.
    pub fn cell_size(&self) -> [u32; 2] {
        self.grid.0.cell_size
    }

    /// How many columns and rows it has.
    pub fn shape(&self) -> [usize; 2] {
        [self.grid.0.columns, self.cells().len() / self.grid.0.columns]
    }

    /// Row by row.
    pub fn cells(&self) -> &[u32] {
        &self.grid.0.cells
    }

    /// Changes one cell.
    pub fn set(&mut self, column: usize, row: usize, cell: u32) -> Result<()> {
        let [columns, rows] = self.shape();
        if column >= columns || row >= rows {
            return Err(Error::settings(format!(
                "the map has {columns}x{rows} cells, and none in column {column} of row {row}"
            )));
        }
        let grid = Arc::make_mut(&mut self.grid.0);
        grid.admit(cell, [column, row])?;
        grid.cells[row * columns + column] = cell;
        // A cell hides the edges of its neighbours, which may be in other chunks.
        let chunks = |at: usize, count: usize| at.saturating_sub(1) / CHUNK..=(at + 1).min(count - 1) / CHUNK;
        for y in chunks(row, rows) {
            chunks(column, columns).for_each(|x| drop(grid.walls[y * columns.div_ceil(CHUNK) + x].take()));
        }
        Ok(())
    }

    /// Whether every tile that it has had just fills its cell.
    pub(crate) fn is_regular(&self) -> bool {
        self.grid.0.overhang == 0.0
    }

    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        let size = DVec2::from(self.shape().map(|count| count as f64))
            * DVec2::from(self.cell_size().map(f64::from));
        [self.position.into(), DVec2::from(self.position) + size]
    }

    /// The columns and the rows whose tiles may reach into a box of the stage.
    pub(crate) fn cells_in(&self, [low, high]: [DVec2; 2]) -> [Range<usize>; 2] {
        let (overhang, size) = (self.grid.0.overhang, DVec2::from(self.cell_size().map(f64::from)));
        let [first, end] = [low - overhang, high + overhang + size]
            .map(|corner| (corner - DVec2::from(self.position)) / size);
        [0, 1].map(|axis| {
            (first[axis] as usize).min(self.shape()[axis])..(end[axis] as usize).min(self.shape()[axis])
        })
    }

    /// `number` is its place among the stage's maps.
    pub(super) fn add_walls(
        &self,
        number: usize,
        within: [DVec2; 2],
        casters: &mut Vec<ShadowCaster>,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        let (grid, shape, spans) = (&*self.grid.0, self.shape(), self.cells_in(within));
        if !(self.casts_shadow && grid.has_walls) || spans.iter().any(Range::is_empty) {
            return Ok(());
        }
        let cells = Cells {
            numbers: &grid.cells,
            shape,
            size: grid.cell_size.map(f64::from).into(),
            tileset: &grid.tileset,
        };
        let ([columns, rows], mut meter) = (
            spans.map(|span| span.start / CHUNK..span.end.div_ceil(CHUNK)),
            Meter::new(budget, "a map's walls"),
        );
        let (shift, bounds) = (DAffine2::from_translation(self.position.into()), self.bounds());
        for chunk in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            let slot = &grid.walls[chunk[1] * shape[0].div_ceil(CHUNK) + chunk[0]];
            if slot.get().is_none() {
                let spans =
                    [0, 1].map(|axis| chunk[axis] * CHUNK..shape[axis].min((chunk[axis] + 1) * CHUNK));
                drop(slot.set(cells.walls(spans, budget)?.into()));
            }
            for wall in slot.get().into_iter().flat_map(|walls| &**walls) {
                meter.add(2 * (size_of::<ShadowCaster>() + size_of_val(&*wall.footprint.edges())))?;
                // The solids of sprites and occluders are numbered from 0 upward.
                let (source, solid, solid_bounds) = (Obstacle::Map(number), i32::MAX - number as i32, bounds);
                let wall = ShadowCaster {
                    source,
                    layer: self.layer,
                    solid,
                    solid_bounds,
                    spares_solid: false,
                    ..wall.moved(&shift)
                };
                let height = wall.height;
                casters.push(wall.standing(height, self.depth));
            }
        }
        Ok(())
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        require(are_in_range(&self.position), OUT_OF_RANGE)?;
        check_standing(self.layer, self.depth).and(check_look(self.tint, self.opacity, self.gloss))
    }
}

impl Grid {
    /// Checks a cell's number, and notes what its tile needs.
    fn admit(&mut self, cell: u32, [column, row]: [usize; 2]) -> Result<()> {
        let number = cell & Tileset::NUMBER_BITS;
        let missing =
            || Error::settings(format!("in column {column} of row {row}, {}", self.tileset.lack_of(number)));
        let Some(tile) = (number != 0).then(|| self.tileset.of_cell(cell).ok_or_else(missing)).transpose()?
        else {
            return Ok(());
        };
        let size = DVec2::from(self.cell_size.map(f64::from));
        let overhang = |tile: &Tile| {
            let sprite = tile.sprite(cell, [0.0, size.y]);
            let own = box_around(
                [DVec2::ZERO, DVec2::ONE].map(|corner| sprite.placement().transform_point2(corner)),
            );
            own[0].abs().max((own[1] - size).abs()).max_element()
        };
        let frames = tile.frames.iter().filter_map(|(number, _)| self.tileset.of_cell(*number));
        self.overhang = frames.chain([tile]).map(overhang).fold(self.overhang, f64::max);
        self.has_walls |= !tile.occluders.is_empty();
        Ok(())
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Shared {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Grid { tileset, cell_size, columns, cells, .. } = &*self.0;
        let digests = [digest(bytemuck::cast_slice(cells)), digest(format!("{tileset:?}").as_bytes())];
        write!(f, "Grid({columns} columns of {cell_size:?}, {digests:016x?})")
    }
}
