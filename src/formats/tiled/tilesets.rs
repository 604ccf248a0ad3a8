//! A map's tile sets, as one set with the numbers that the map's cells use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::shapes::{self, WALLS};
use super::sources::{Sources, cause};
use super::tree::Node;
use crate::budget::Meter;
use crate::formats::failure::Outcome;
use crate::formats::files::folded;
use crate::limits;
use crate::math::DVec2;
use crate::scene::stage::{Occluder, Tile, Tileset};

#[derive(Default)]
pub struct Tilesets {
    pub all: Tileset,
    /// By each set's first number: its file, and the point of a tile that an object's `x` and `y` give, from 0 to 1.
    sets: BTreeMap<u32, (PathBuf, DVec2)>,
}

impl Tilesets {
    pub fn read(map: Node<'_>, path: &Path, sources: &mut Sources<'_>) -> Outcome<Self> {
        let (mut tilesets, mut meter) =
            (Self::default(), Meter::new(&sources.files.budget(), "a map's tiles"));
        let mut tiles_left = limits::TILES;
        for listed in map.list("tilesets") {
            let external = listed
                .get("source")
                .map(|_| sources.tree("tile set", listed.text("source"), path))
                .transpose()?;
            let (set, path) = external.as_ref().map_or((listed, path), |(tree, path)| (Node(tree), path));
            let (first, mut add) = (listed.whole("firstgid", 1)?, |count: u64| {
                tiles_left = tiles_left
                    .checked_sub(count)
                    .ok_or(format!("it is past the limit of {} tiles", limits::TILES))?;
                Ok(meter.add(count as usize * 2 * size_of::<Tile>())?)
            });
            let read = tilesets.add(set, first, path, sources, &mut add);
            read.map_err(|cause| format!("in the tile set `{:.100}`: {cause}", set.text("name")))?;
            // An alignment such as `topright` names a side on each axis. The default is the bottom left.
            let side = |low, high| match set.text("objectalignment") {
                "" | "unspecified" => f64::from(low == "top"),
                name => 0.5 + 0.5 * (f64::from(name.contains(high)) - f64::from(name.contains(low))),
            };
            tilesets
                .sets
                .insert(first, (path.into(), DVec2::new(side("left", "right"), side("top", "bottom"))));
        }
        Ok(tilesets)
    }

    fn add(
        &mut self,
        set: Node<'_>,
        first: u32,
        path: &Path,
        sources: &mut Sources<'_>,
        make_room: &mut dyn FnMut(u64) -> Outcome,
    ) -> Outcome {
        let offset = set.get("tileoffset").map_or(Ok(DVec2::ZERO), |offset| offset.pair(["x", "y"]))?.into();
        if set.text("tilerendersize") == "grid" {
            sources.defects.warn("tiles are drawn at their own size, and not at that of the grid");
        }
        if !set.text("image").is_empty() {
            let (image, normal_map) = sources.pictures(set, set, path)?;
            let (width, height) = (set.whole("tilewidth", 0)?, set.whole("tileheight", 0)?);
            let (margin, spacing) = (set.whole("margin", 0)?, set.whole("spacing", 0)?);
            if width == 0 || height == 0 {
                return Err("its tiles need a width and a height".into());
            }
            let starts = |length: u32, side: u32| {
                (margin..(length + 1).saturating_sub(side)).step_by(side.saturating_add(spacing) as usize)
            };
            let (lefts, tops) = (starts(image.width(), width), starts(image.height(), height));
            make_room(lefts.len() as u64 * tops.len() as u64)?;
            let rects = tops.flat_map(|top| lefts.clone().map(move |left| [left, top, width, height]));
            let tiles = rects.map(|rect| Tile {
                normal_map: normal_map.clone(),
                offset,
                ..Tile::new(image.clone(), rect)
            });
            self.all.tiles.extend((first..=u32::MAX).zip(tiles));
        }
        for own in set.list("tiles") {
            make_room(
                1 + (own.list("animation").count()
                    + own.get("objectgroup").map_or(0, |group| group.list("objects").count()))
                    as u64,
            )?;
            let number = first.saturating_add(own.whole("id", 0)?);
            if !own.text("image").is_empty() {
                let (image, normal_map) = sources.pictures(own, own, path)?;
                let rect = [
                    own.whole("x", 0)?,
                    own.whole("y", 0)?,
                    own.whole("width", image.width())?,
                    own.whole("height", image.height())?,
                ];
                self.all.tiles.insert(number, Tile { normal_map, offset, ..Tile::new(image, rect) });
            }
            self.describe(own, number, first)?;
        }
        Ok(())
    }

    /// Gives a tile its animation and its occluders.
    fn describe(&mut self, own: Node<'_>, number: u32, first: u32) -> Outcome {
        let (Some(tile), properties) = (self.all.tiles.get_mut(&number), own.properties()) else {
            return Ok(());
        };
        for frame in own.list("animation") {
            tile.frames.push((
                (f64::from(first) + frame.number("tileid", 0.0)?) as u32,
                frame.number("duration", 0.0)? / 1000.0,
            ));
        }
        let like = Occluder {
            height: Node(&properties).number("height", f64::INFINITY)?,
            ..Occluder::circle([0.0; 2], 1.0)
        };
        for object in own.get("objectgroup").into_iter().flat_map(|group| group.list("objects")) {
            tile.occluders.extend(shapes::occluder(object, DVec2::ZERO, &like)?);
        }
        if tile.occluders.is_empty() && (own.is_called(WALLS) || like.height.is_finite()) {
            self.all.set_wall(number, like.height).map_err(cause)?;
        }
        Ok(())
    }

    pub fn anchor_of(&self, number: u32) -> DVec2 {
        self.sets.range(..=number).next_back().map_or(DVec2::Y, |(_, (_, anchor))| *anchor)
    }

    /// The first number of the set that is in this file.
    pub fn first_in(&self, path: &Path) -> Option<u32> {
        self.sets.iter().find(|(_, (own, _))| folded(own) == folded(path)).map(|(first, _)| *first)
    }
}
