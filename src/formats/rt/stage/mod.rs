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
use crate::scene::{Origin, Scene, SourceMap, Thing, World};
use crate::settings::Settings;

pub struct Reader<'r> {
    pub files: &'r dyn Files,
    pub images: Pictures<'r, Image>,
    pub source_map: &'r mut SourceMap,
    /// For each map, sprite, occluder and light: its rank, and whether it depends on time.
    pub ranks: &'r mut [Vec<(usize, bool)>; 4],
}

impl Reader<'_> {
    /// Reads the wanted maps, and then the other wanted blocks in order. The settings' size moves into the stage.
    pub fn read(
        &mut self,
        block: &Block<'_>,
        (document, wanted): (&Document<'_>, &[(&Block<'_>, bool)]),
        world: &World,
        settings: &mut Settings,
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
        let mut stage = Stage::new(1, 1);
        for &(block, is_timed) in wanted.iter().filter(|(block, _)| block.kind == Kind::TileMap) {
            settings.size = settings.size.or(map::read(block, self.files, &mut stage));
            self.rank(&stage, block.unit, is_timed);
        }
        stage.size = settings.size.take().unwrap_or(Scene::SIZE);
        stage.floor = block.rgb("COLOUR").unwrap_or(stage.floor);
        stage.ambient = block.rgb("AMBIENT").or(global_ambient.map(Into::into)).unwrap_or(stage.ambient);
        stage.rays = block.whole("RAYS", 0..=limits::RAYS).unwrap_or(stage.rays);
        stage.camera = read_camera(block);
        let centre = <[u32; 2]>::from(stage.size).map(|side| f64::from(side) / 2.0);
        stage.viewer = document.last(Kind::Viewer).map(|block| read_viewer(block, centre));
        for &(block, is_timed) in wanted {
            let thing = self.add(block, centre, &mut stage);
            self.source_map.origins.extend(thing.map(|thing| Origin {
                thing,
                start: block.keyword.start,
                is_timed,
            }));
            // These rank after everything that the maps hold.
            self.rank(&stage, usize::MAX / 2 + block.unit, is_timed);
        }
        stage
    }

    fn add(&mut self, block: &Block<'_>, centre: [f64; 2], stage: &mut Stage) -> Option<Thing> {
        Some(match block.kind {
            Kind::Sprite => {
                stage.sprites.push(sprite::read(block, &mut self.images, centre)?);
                Thing::Sprite(stage.sprites.len() - 1)
            }
            Kind::Occluder => {
                stage.occluders.push(occluder::read(block)?);
                Thing::Occluder(stage.occluders.len() - 1)
            }
            Kind::StageLight => {
                let texture =
                    self.images.named_by(block, "TEXTURE").map(|image| stage.add_light_texture(image));
                stage.lights.push(light::read(block, centre, texture));
                Thing::StageLight(stage.lights.len() - 1)
            }
            _ => return None,
        })
    }

    /// Gives this rank to all that has none yet.
    fn rank(&mut self, Stage { maps, sprites, occluders, lights, .. }: &Stage, rank: usize, is_timed: bool) {
        let lengths = [maps.len(), sprites.len(), occluders.len(), lights.len()];
        self.ranks.iter_mut().zip(lengths).for_each(|(ranks, length)| ranks.resize(length, (rank, is_timed)));
    }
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
