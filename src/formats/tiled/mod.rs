//! The orthogonal maps of the editor Tiled, in TMX and JSON, as `docs/tile-maps.md` describes them.

mod cells;
mod objects;
mod placement;
mod shapes;
mod sources;
mod tilesets;
mod tree;
mod writing;

use std::path::Path;
use std::sync::Arc;

pub use self::placement::Placement;
use self::sources::{Sources, cause};
use self::tilesets::Tilesets;
use self::tree::Node;
pub use self::writing::write;
use super::failure::{Outcome, refusal};
use super::files::Files;
use super::names::extension;
use super::text::Text;
use crate::budget::Meter;
use crate::error::{Diagnostic, Result};
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{Sprite, Stage, TOP_LAYER, TileMap, Tileset, box_around};
use crate::scene::{Scene, SourceMap};

/// A picture of a larger map shows only its top left, unless a size is asked for.
const LONGEST_SIDE: f64 = 8192.0;

/// Older versions of Tiled end a map's name in `.json`, as a scene file's may too.
pub fn is_map(files: &dyn Files, path: &Path) -> bool {
    match &*extension(path) {
        "json" if !super::table::is_model(path) => {
            Text::read(files, path).is_ok_and(|text| text.bytes.trim_ascii_start().starts_with(b"{"))
        }
        other => ["tmx", "tmj"].contains(&other),
    }
}

/// A map by itself.
pub fn scene(files: &dyn Files, path: &Path) -> Result<Scene> {
    let (stage, warnings) = read(files, path, Placement::default())?;
    let source_map = SourceMap { is_map: true, ..SourceMap::default() };
    Ok(Scene { name: path.display().to_string(), warnings, source_map, ..stage.into() })
}

pub fn read(files: &dyn Files, path: &Path, placement: Placement) -> Result<(Stage, Vec<Diagnostic>)> {
    let (tree, mut sources) = (tree::read(files, path)?, Sources::new(files));
    let stage = read_map(Node(&tree), path, placement, &mut sources).map_err(|cause| refusal(path, cause));
    Ok((files.budget().settle(stage)?, sources.defects.warnings(path)))
}

fn read_map(map: Node<'_>, path: &Path, placement: Placement, sources: &mut Sources<'_>) -> Outcome<Stage> {
    match map.text("orientation") {
        "orthogonal" => {}
        "" => return Err("this is not a Tiled map: it has no `orientation`".into()),
        other => return Err(format!("this map is {other:.20}, and only orthogonal maps can be drawn")),
    }
    let (cell_size, tilesets) =
        ([map.whole("tilewidth", 0)?, map.whole("tileheight", 0)?], Tilesets::read(map, path, sources)?);
    let size = map.pair(["width", "height"])? * DVec2::from(cell_size.map(f64::from));
    let (shared, meter) = (Arc::new(tilesets.all.clone()), Meter::new(&sources.files.budget(), "a map"));
    let mut reader = Reader {
        path,
        sources,
        tilesets,
        shared,
        cell_size,
        size,
        meter,
        raised: 0,
        stage: Stage::new(1, 1),
    };
    reader.add_layers(map, &placement)?;

    let Reader { mut stage, sources, .. } = reader;
    if !["", "right-down"].contains(&map.text("renderorder")) && !stage.maps.iter().all(TileMap::is_regular) {
        sources.defects.warn("tiles that overlap are drawn in the order right-down");
    }
    let [low, high] = match map.flag("infinite", false) && !stage.maps.is_empty() {
        true => {
            box_around(stage.maps.iter().flat_map(TileMap::bounds)).map(|corner| corner - placement.offset)
        }
        false => [DVec2::ZERO, size],
    };
    stage.size = (high - low).ceil().to_array().map(|side| side.clamp(1.0, LONGEST_SIDE) as u32).into();
    stage.camera.offset = low.into();
    stage.floor = map.colour("backgroundcolor")?.map_or(Vec3::ZERO, |(colour, alpha)| colour * alpha).into();
    let default_ambient = Vec3::splat(if stage.lights.is_empty() { 1.0 } else { 0.1 });
    stage.ambient =
        Node(&map.properties()).colour("ambient")?.map_or(default_ambient, |(colour, _)| colour).into();
    stage.check().map(|()| stage).map_err(cause)
}

struct Reader<'a, 'f> {
    path: &'a Path,
    sources: &'a mut Sources<'f>,
    tilesets: Tilesets,
    shared: Arc<Tileset>,
    cell_size: [u32; 2],
    /// The map's own, in pixels.
    size: DVec2,
    meter: Meter,
    /// How many layers higher everything goes, so that tiles cover the sprites that came before them.
    raised: u8,
    stage: Stage,
}

impl Reader<'_, '_> {
    fn add_layers(&mut self, group: Node<'_>, around: &Placement) -> Outcome {
        for layer in group.list("layers").filter(|layer| layer.flag("visible", true)) {
            let added = around.within(layer).and_then(|placement| self.add_layer(layer, placement));
            added.map_err(|cause| format!("in the layer `{:.100}`: {cause}", layer.text("name")))?;
        }
        Ok(())
    }

    fn add_layer(&mut self, layer: Node<'_>, placement: Placement) -> Outcome {
        if layer.number("parallaxx", 1.0)? != 1.0 || layer.number("parallaxy", 1.0)? != 1.0 {
            self.sources.defects.warn("parallax is left out, so every layer scrolls alike");
        }
        let raised = |raised: u8| Placement { layer: TOP_LAYER.min(placement.layer + raised), ..placement };
        if layer.text("type") == "tilelayer"
            && self.stage.sprites.last().is_some_and(|last| last.layer == raised(self.raised).layer)
        {
            self.raised = TOP_LAYER.min(self.raised + 1);
        }
        match layer.text("type") {
            "group" => self.add_layers(layer, &placement),
            "tilelayer" => self.add_tiles(layer, &raised(self.raised)),
            "objectgroup" => self.add_objects(layer, &raised(self.raised)),
            "imagelayer" if !layer.text("image").is_empty() => self.add_picture(layer, &raised(self.raised)),
            _ => Ok(()),
        }
    }

    fn add_tiles(&mut self, layer: Node<'_>, placement: &Placement) -> Outcome {
        let cells::Cells { corner, columns, numbers } = cells::read(layer, self.meter.budget())?;
        if numbers.is_empty() {
            return Ok(());
        }
        let mut tileset = self.shared.clone();
        self.meter
            .add(size_of_val(&*numbers) + if placement.are_walls { 256 * tileset.tiles.len() } else { 0 })?;
        for (&number, _) in
            self.shared.tiles.iter().filter(|(_, tile)| placement.are_walls && tile.occluders.is_empty())
        {
            Arc::make_mut(&mut tileset).set_wall(number, placement.height).map_err(cause)?;
        }
        let map = TileMap::new(tileset, self.cell_size, columns, numbers).map_err(cause)?;
        self.stage.maps.push(placement.placed(map, corner * DVec2::from(self.cell_size.map(f64::from))));
        Ok(())
    }

    fn add_objects(&mut self, layer: Node<'_>, placement: &Placement) -> Outcome {
        let mut objects: Vec<_> = layer.list("objects").collect();
        if layer.text("draworder") != "index" {
            let y = |object: &Node<'_>| object.number("y", 0.0).unwrap_or_default();
            objects.sort_by(|a, b| y(a).total_cmp(&y(b)));
        }
        for object in objects {
            let added = objects::completed(object, layer, self.path, &self.tilesets, self.sources).and_then(
                |whole| {
                    let shapes = self.stage.occluders.len();
                    if Node(&whole).flag("visible", true) {
                        objects::add(Node(&whole), placement, &self.tilesets, self.sources, &mut self.stage)?;
                    }
                    Ok(self.meter.add(
                        2 * size_of::<Sprite>()
                            + self.stage.occluders[shapes..].iter().map(|own| own.bytes()).sum::<usize>(),
                    )?)
                },
            );
            added.map_err(|cause| format!("object {}: {cause}", object.whole("id", 0).unwrap_or(0)))?;
        }
        Ok(())
    }

    fn add_picture(&mut self, layer: Node<'_>, placement: &Placement) -> Outcome {
        let (image, normal_map) = self.sources.pictures(layer, layer, self.path)?;
        let (own, mut span) =
            (DVec2::new(image.width().into(), image.height().into()), [placement.offset; 2]);
        span[1] += own;
        for axis in (0..2).filter(|&axis| layer.flag(["repeatx", "repeaty"][axis], false)) {
            span[0][axis] -= (span[0][axis] / own[axis]).ceil() * own[axis];
            span[1][axis] = self.size[axis].max(1.0);
        }
        let (centre, size) = ((span[0] + span[1]) / 2.0, span[1] - span[0]);
        self.stage.sprites.push(placement.styled(Sprite {
            normal_map,
            size: size.into(),
            repeat: size != own,
            ..Sprite::new(image, centre.into())
        }));
        Ok(())
    }
}
