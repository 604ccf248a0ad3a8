//! The scene language: RT's format and our additions, as `docs/scene-language.md` describes them.
//!
//! `document` finds the blocks and keeps each word's place, `values` reads the values of a key, and the
//! other modules turn blocks into parts of the scene.

mod changes;
mod document;
mod light;
mod material;
mod object;
mod primitive;
mod rewrite;
mod stage;
mod starfield;
mod textures;
mod values;
mod view;
mod vocabulary;

use std::path::Path;

pub use self::changes::Changes;
use self::document::Document;
use self::material::Materials;
use self::object::Models;
use self::textures::{Pictures, Textures};
use self::vocabulary::Kind;
use super::files::Files;
use super::log::Log;
use super::text::Text;
use crate::budget::Meter;
use crate::error::Result;
use crate::scene::{AttachedCamera, Environment, Scene, SceneCamera, SourceMap, Starfield, World};

const BLOCK_BYTES: usize = 1024;

pub fn read(files: &dyn Files, path: &Path) -> Result<Scene> {
    let text = Text::read(files, path)?;
    let log = Log::new(&text);
    let document = Document::parse(&log);
    if document.blocks.is_empty() && !log.has_errors() {
        return Err(log.refusal("this is not a scene: it has no CAMERA, LIGHT, PRIMITIVE or other block"));
    }

    // A block becomes a node, a shape and a material at most, and a number an edge.
    let bytes = document.blocks.len() * BLOCK_BYTES
        + if document.last(Kind::Stage).is_some() { text.bytes.len() * 16 } else { 0 };
    drop(text.budget.claim(1, bytes, "the scene")?);
    let mut world = World::default();
    let mut settings = view::read_globals(&document.globals, &mut world);
    world.environment = document
        .globals
        .name("ENVIRONMENT")
        .and_then(|name| match Environment::named(name.bytes) {
            Some(named) => named.map_err(|error| log.error(name, error.to_string())).ok(),
            None => Pictures::new(files).named_by(&document.globals, "ENVIRONMENT"),
        })
        .map(|environment| Environment {
            is_visible: environment.is_visible && document.globals.entry("BACKGROUND").is_none(),
            ..environment
        });
    let materials = Materials::read(&document, &mut Textures::new(files), &mut world.graph);
    let (mut models, mut camera, mut source_map) =
        (Models::new(files), SceneCamera::default(), SourceMap::default());
    let (graph, mut meter) = (&mut world.graph, Meter::new(&text.budget, "the uses of models"));
    for block in &document.blocks {
        text.budget.check()?;
        match block.kind {
            Kind::Camera => camera = view::read_camera(block),
            Kind::Light => light::read(block, graph),
            Kind::Primitive => source_map.primitives.push(primitive::read(block, &materials, graph)),
            Kind::Object => {
                source_map.objects.extend(object::read(block, &materials, &mut models, graph, &mut meter))
            }
            _ => {}
        }
    }
    graph.cameras.insert(AttachedCamera { camera, node: None, animated: None });
    let stage = document
        .last(Kind::Stage)
        .map(|block| stage::read(block, &document, files, &world, &mut settings, &mut source_map));
    let starfield = document.last(Kind::Starfield);
    let starfield =
        starfield.map(|block| starfield::read(block, &document.globals, &mut world, &mut settings));
    if stage.is_none() && starfield.is_some() && world.is_empty() {
        settings.size.get_or_insert(Starfield::SIZE);
    }
    Ok(Scene {
        stage,
        starfield,
        source_map,
        warnings: log.finish()?,
        ..Scene::of_world(path.display(), world, settings)
    })
}
