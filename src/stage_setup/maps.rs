//! The cells of tile maps that a frame shows, with their tiles ready to be copied into a G-buffer.

use std::sync::Arc;

use super::context::StageContext;
use crate::budget::{Meter, Refusal};
use crate::math::{DAffine2, DMat2, DVec2, Vec3};
use crate::scene::address;
use crate::scene::stage::{Image, Sprite, TileMap, Tileset, moved_box};

/// The scale of a packed normal: signed x and y in 11 bits each, and z in 10.
pub const NORMAL_STEPS: Vec3 = Vec3::new(1023.0, 1023.0, 511.0);
/// The packed normal of what is flat.
pub const FLAT: i32 = NORMAL_STEPS.z as i32;
/// The packed tiles are forgotten when they take more bytes than this.
const MOST_KEPT: usize = 64 << 20;

/// A tile as one cell shows it, row by row, in the formats of the G-buffer.
pub struct PackedTile {
    pub albedo: Vec<i32>,
    pub normals: Vec<i32>,
    pub is_opaque: bool,
}

/// The part of a map that is in view.
pub struct PlacedMap {
    /// Its cells are those of the whole map.
    pub map: TileMap,
    /// From view space to texels, counted from the top left of the part.
    pub to_texels: DAffine2,
    pub columns: usize,
    /// Row by row.
    pub tiles: Vec<Option<Arc<PackedTile>>>,
}

/// By the tile set's address, which stays its own because it is held here, and the cell.
#[derive(Default)]
pub struct PackedTiles {
    kept: foldhash::HashMap<(usize, u32), (Arc<Tileset>, Arc<PackedTile>)>,
    bytes: usize,
    /// The camera's, which the normals have been turned by.
    turn: f64,
}

impl PackedTiles {
    /// `None` if it is out of view. A map whose tiles do not just fill their cells is added to the sprites instead.
    pub fn place(
        &mut self,
        map: &TileMap,
        context: &StageContext<'_>,
        sprites: &mut Vec<Sprite>,
        meter: &mut Meter,
    ) -> Result<Option<PlacedMap>, Refusal> {
        let (view, tileset, size) =
            (&context.view, map.tileset(), DVec2::from(map.cell_size().map(f64::from)));
        let [columns, rows] = map.cells_in(view.bounds());
        let corner = |column: usize, row: usize| {
            DVec2::from(map.position) + DVec2::new(column as f64, row as f64) * size
        };
        let places = rows.clone().flat_map(|row| columns.clone().map(move |column| (column, row)));
        let cell = |(column, row): (usize, usize)| map.cells()[row * map.shape()[0] + column];
        if !map.is_regular() {
            for place @ (column, row) in places {
                let Some(tile) = tileset.of_cell(tileset.shown(cell(place), context.time)) else { continue };
                let TileMap { layer, tint, opacity, unlit, gloss, .. } = *map;
                meter.add(2 * size_of::<Sprite>())?;
                sprites.push(Sprite {
                    layer,
                    tint,
                    opacity,
                    unlit,
                    gloss,
                    ..tile.sprite(cell(place), corner(column, row + 1).into())
                });
            }
            return Ok(None);
        }
        if self.bytes > MOST_KEPT || self.turn != view.turn {
            *self = Self { turn: view.turn, ..Self::default() };
        }
        meter.add(columns.len() * rows.len() * size_of::<usize>())?;
        let (mut tiles, mut last) = (Vec::with_capacity(columns.len() * rows.len()), (0, None));
        for cell in places.map(cell) {
            if cell != last.0 {
                last = (cell, self.packed(tileset, tileset.shown(cell, context.time), context, meter)?);
            }
            tiles.push(last.1.clone());
        }
        let to_texels =
            DAffine2::from_translation(-corner(columns.start, rows.start)) * view.from_stage.inverse();
        Ok((!tiles.is_empty()).then(|| PlacedMap {
            map: map.clone(),
            to_texels,
            columns: columns.len(),
            tiles,
        }))
    }

    fn packed(
        &mut self,
        tileset: &Arc<Tileset>,
        cell: u32,
        context: &StageContext<'_>,
        meter: &mut Meter,
    ) -> Result<Option<Arc<PackedTile>>, Refusal> {
        if let Some((_, packed)) = self.kept.get(&(address(tileset), cell)) {
            return Ok(Some(packed.clone()));
        }
        let Some(tile) = tileset.of_cell(cell) else { return Ok(None) };
        let bytes = 2 * size_of::<i32>() * tile.rect[2] as usize * tile.rect[3] as usize;
        meter.add(2 * bytes)?;
        let packed = Arc::new(PackedTile::new(
            &tile.sprite(cell, [0.0; 2]).at(context.time),
            context.view.from_stage.matrix2,
        ));
        self.bytes += bytes;
        self.kept.insert((address(tileset), cell), (tileset.clone(), packed.clone()));
        Ok(Some(packed))
    }
}

impl PackedTile {
    fn new(sprite: &Sprite, to_view: DMat2) -> Self {
        let (placement, turn) = (
            sprite.placement(),
            to_view * sprite.orientation() * DMat2::from_diagonal(DVec2::new(1.0, -1.0)),
        );
        let ([low, high], to_uv) = (moved_box([DVec2::ZERO, DVec2::ONE], &placement), placement.inverse());
        let [width, height] = (high - low).round().to_array().map(|side| side as usize);
        let uvs = (0..width * height).map(|at| {
            to_uv.transform_point2(low + DVec2::new((at % width) as f64, (at / width) as f64) + 0.5)
        });
        let texel = |image: &Image, uv: DVec2| {
            image.texels().texel(
                (uv.x * f64::from(image.width())) as usize,
                (uv.y * f64::from(image.height())) as usize,
            )
        };
        let normal = |uv: DVec2| {
            let [x, y, z, weight] = texel(sprite.normal_map.as_ref()?, uv).map(f64::from);
            let tilt = (turn * (DVec2::new(x, y) * 2.0 - weight)).extend(z * 2.0 - weight).as_vec3();
            let [x, y, z] = (tilt.try_normalize()? * NORMAL_STEPS).round().to_array().map(|step| step as i32);
            Some(x << 21 | (y & 0x7FF) << 10 | z & 0x3FF)
        };
        let albedo: Vec<i32> = uvs.clone().map(|uv| i32::from_le_bytes(texel(&sprite.image, uv))).collect();
        let is_opaque = albedo.iter().all(|texel| texel.to_le_bytes()[3] == u8::MAX);
        Self { albedo, normals: uvs.map(|uv| normal(uv).unwrap_or(FLAT)).collect(), is_opaque }
    }
}

impl PlacedMap {
    /// Boxes of view space around all that looks otherwise in another frame's map.
    pub fn changes_from(&self, other: &Self, mut note: impl FnMut([DVec2; 2])) {
        let look = |Self { map, to_texels, columns, tiles }: &Self| {
            (
                map.layer,
                map.tint,
                map.opacity,
                map.unlit,
                map.gloss,
                map.cell_size(),
                *to_texels,
                *columns,
                tiles.len(),
            )
        };
        if look(self) != look(other) {
            return note([DVec2::ZERO, DVec2::INFINITY]);
        }
        let (size, to_view) = (DVec2::from(self.map.cell_size().map(f64::from)), self.to_texels.inverse());
        for (at, (own, others)) in self.tiles.iter().zip(&other.tiles).enumerate() {
            if own.as_ref().map(address) != others.as_ref().map(address) {
                let low = DVec2::new((at % self.columns) as f64, (at / self.columns) as f64) * size;
                note(moved_box([low - 0.01, low + size + 0.01], &to_view));
            }
        }
    }
}
