//! The tiles that maps are made of.

use std::collections::BTreeMap;

use super::image::Image;
use super::occluder::Occluder;
use super::sprite::Sprite;
use crate::error::{Error, Result};
use crate::limits;
use crate::scene::time::Time;

/// Tiles by their numbers, which start at 1 as they do in Tiled. A cell with 0 is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tileset {
    /// Every number is below 2²⁸.
    pub tiles: BTreeMap<u32, Tile>,
}

/// A rectangle of a sheet, and what it blocks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// The sheet.
    pub image: Image,
    /// That of the whole sheet, with green up.
    pub normal_map: Option<Image>,
    /// Its left, top, width and height in the sheet.
    pub rect: [u32; 4],
    /// How far it is moved from where its bottom left meets its cell's.
    pub offset: [f64; 2],
    /// If it is animated: the number of each tile that shows in its place, and for how many seconds.
    pub frames: Vec<(u32, f64)>,
    /// What casts its shadow, measured from its top left.
    pub occluders: Vec<Occluder>,
}

impl Tileset {
    /// A cell's number may have these bits too. The diagonal flip comes first, and swaps x and y.
    pub const FLIP_X: u32 = 1 << 31;
    /// See [`FLIP_X`](Self::FLIP_X).
    pub const FLIP_Y: u32 = 1 << 30;
    /// See [`FLIP_X`](Self::FLIP_X).
    pub const FLIP_DIAGONAL: u32 = 1 << 29;
    pub(crate) const NUMBER_BITS: u32 = (1 << 28) - 1;

    /// Cuts a sheet into tiles of this width and height, and numbers them row by row.
    pub fn from_sheet(image: &Image, normal_map: Option<&Image>, [width, height]: [u32; 2]) -> Result<Self> {
        let [columns, rows] = [image.width().checked_div(width), image.height().checked_div(height)]
            .map(|count| count.unwrap_or(0));
        if !(1..=limits::TILES).contains(&(u64::from(columns) * u64::from(rows))) {
            let (across, down, most) = (image.width(), image.height(), limits::TILES);
            return Err(Error::settings(format!(
                "a sheet of {across}x{down} must hold from 1 to {most} tiles of {width}x{height}"
            )));
        }
        let tile = |at: u32| Tile {
            normal_map: normal_map.cloned(),
            ..Tile::new(image.clone(), [at % columns * width, at / columns * height, width, height])
        };
        Ok(Self { tiles: (1..).zip((0..columns * rows).map(tile)).collect() })
    }

    /// Makes the whole of a tile a wall of this height, which may be infinite.
    pub fn set_wall(&mut self, number: u32, height: f64) -> Result<()> {
        let missing = self.lack_of(number);
        let tile = self.tiles.get_mut(&number).ok_or_else(|| Error::settings(missing))?;
        let [across, down] = [tile.rect[2], tile.rect[3]].map(f64::from);
        tile.occluders = vec![Occluder {
            height,
            ..Occluder::polygon([[0.0, 0.0], [across, 0.0], [across, down], [0.0, down]])
        }];
        Ok(())
    }

    pub(crate) fn lack_of(&self, number: u32) -> String {
        let last = self.tiles.keys().next_back().unwrap_or(&0);
        format!(
            "the tile number {number} is out of range: the tile set has no such tile, and its last is {last}"
        )
    }

    /// The tile that a cell names, if it is not empty.
    pub(crate) fn of_cell(&self, cell: u32) -> Option<&Tile> {
        self.tiles.get(&(cell & Self::NUMBER_BITS))
    }

    /// The cell with the number of the tile that shows in it at this time.
    pub(crate) fn shown(&self, cell: u32, time: Time) -> u32 {
        let frames = self.of_cell(cell).map_or(&[][..], |tile| &tile.frames);
        let period: f64 = frames.iter().map(|(_, seconds)| seconds).sum();
        let mut left = if period > 0.0 { time.wrapped(1.0, period) + 1e-9 } else { 0.0 };
        let is_now = |(_, seconds): &&(u32, f64)| {
            left -= seconds;
            left < 0.0
        };
        frames
            .iter()
            .find(is_now)
            .or(frames.first())
            .map_or(cell, |(number, _)| cell & !Self::NUMBER_BITS | number)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        for (&number, tile) in &self.tiles {
            let fault = |cause| format!("tile {number}: {cause}");
            if !(1..=Self::NUMBER_BITS).contains(&number) {
                return Err(fault("its number must be from 1 to 2²⁸ − 1"));
            } else if let Some((missing, _)) =
                tile.frames.iter().find(|(number, _)| !self.tiles.contains_key(number))
            {
                return Err(fault(&self.lack_of(*missing)));
            } else if !tile.frames.iter().all(|(_, seconds)| (0.0..=1e7).contains(seconds)) {
                return Err(fault("its frames must last 0 seconds or more"));
            }
            tile.sprite(0, [0.0; 2])
                .check()
                .and_then(|()| tile.occluders.iter().try_for_each(Occluder::check))
                .map_err(fault)?;
        }
        Ok(())
    }
}

impl Tile {
    /// One that stands still and casts no shadow.
    pub fn new(image: Image, rect: [u32; 4]) -> Self {
        Self { image, normal_map: None, rect, offset: [0.0; 2], frames: Vec::new(), occluders: Vec::new() }
    }

    /// It as a cell with these flips shows it, if that has its bottom left here.
    pub(crate) fn sprite(&self, cell: u32, [left, bottom]: [f64; 2]) -> Sprite {
        let [x, y, is_turned] =
            [Tileset::FLIP_X, Tileset::FLIP_Y, Tileset::FLIP_DIAGONAL].map(|bit| cell & bit != 0);
        let [across, down] = (if is_turned { [3, 2] } else { [2, 3] }).map(|side| f64::from(self.rect[side]));
        let centre = [left + self.offset[0] + across / 2.0, bottom + self.offset[1] - down / 2.0];
        Sprite {
            normal_map: self.normal_map.clone(),
            rotation: if is_turned { 90.0 } else { 0.0 },
            flip: if is_turned { [y, !x] } else { [x, y] },
            nearest: true,
            ..Sprite::from_sheet(self.image.clone(), self.rect, centre)
        }
    }
}
