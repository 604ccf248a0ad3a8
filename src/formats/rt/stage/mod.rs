//! The blocks of a 2D scene.

mod light;
mod map;
mod occluder;
mod saving;
mod sprite;
mod values;

use super::document::{Block, Document};
use super::textures::Pictures;
use super::vocabulary::Kind;
use crate::formats::files::Files;
use crate::limits::{self, STAGE_MAGNITUDE};
use crate::scene::stage::{Camera, Image, Stage, Viewer};
use crate::scene::{Scene, SourceMap, World};
use crate::settings::Settings;

/// Reads the maps, and then the other blocks in file order. The settings' size moves into the stage.
pub fn read(
    block: &Block<'_>,
    document: &Document<'_>,
    files: &dyn Files,
    world: &World,
    settings: &mut Settings,
    source_map: &mut SourceMap,
) -> Stage {
    let globals = &document.globals;
    let global_ambient = globals.entry("AMBIENT").map(|_| world.ambient);
    globals.warn_of_unused(
        &["MAXDEPTH", "SHADING", "CULL", "ENGINE", "DENOISE", "CLAMP", "REGULARISE"],
        "it is for 3D scenes",
    );
    (settings.shading, settings.cull, settings.engine) = (None, None, None);
    if document.last(Kind::Starfield).is_none() {
        globals.warn_of_unused(&["BACKGROUND"], "give the STAGE a COLOUR for its floor");
    }
    let mut stage = Stage::new(Scene::SIZE.0, Scene::SIZE.1);
    let maps = document.blocks.iter().filter(|block| block.kind == Kind::TileMap);
    let sizes: Vec<_> = maps.filter_map(|block| map::read(block, files, &mut stage)).collect();
    (source_map.occluders_of_maps, source_map.lights_of_maps) = (stage.occluders.len(), stage.lights.len());
    stage.size = settings.size.take().or(sizes.first().copied()).unwrap_or(stage.size);
    stage.floor = block.rgb("COLOUR").unwrap_or(stage.floor);
    stage.ambient = block.rgb("AMBIENT").or(global_ambient.map(Into::into)).unwrap_or(stage.ambient);
    stage.rays = block.whole("RAYS", 0..=limits::RAYS).unwrap_or(stage.rays);
    stage.camera = read_camera(block);
    let (mut images, centre) =
        (Pictures::<Image>::new(files), <[u32; 2]>::from(stage.size).map(|side| f64::from(side) / 2.0));
    for block in &document.blocks {
        match block.kind {
            Kind::Sprite => stage.sprites.extend(sprite::read(block, &mut images, centre)),
            Kind::Occluder => stage.occluders.extend(occluder::read(block)),
            Kind::Viewer => stage.viewer = Some(read_viewer(block, centre)),
            Kind::StageLight => {
                let texture = images.named_by(block, "TEXTURE").map(|image| stage.add_light_texture(image));
                stage.lights.push(light::read(block, centre, texture));
            }
            _ => {}
        }
    }
    stage
}

fn read_camera(block: &Block<'_>) -> Camera {
    let default = Camera::default();
    Camera {
        offset: block.pair("OFFSET").unwrap_or(default.offset),
        zoom: block.within("ZOOM", 1e-3..=1e3).unwrap_or(default.zoom),
        rotation: block.within("ROTATE", -STAGE_MAGNITUDE..=STAGE_MAGNITUDE).unwrap_or(default.rotation),
        snaps: block.switch("SNAP").unwrap_or(default.snaps),
    }
}

fn read_viewer(block: &Block<'_>, centre: [f64; 2]) -> Viewer {
    let default = Viewer::at(block.pair("LOC").unwrap_or(centre));
    Viewer {
        range: block.amount("RANGE").unwrap_or(default.range),
        ignores: block.layers("IGNORE").unwrap_or(0),
        ..default
    }
}
