//! From a document to a scene.

use std::sync::Arc;

use super::definitions::Definitions;
use super::document::Document;
use super::material::Materials;
use super::members::{Around, Members};
use super::object::Models;
use super::textures::{Known, Pictures};
use super::vocabulary::Kind;
use super::{stage, starfield, view};
use crate::budget::Meter;
use crate::formats::files::Files;
use crate::scene::stage::Image;
use crate::scene::{
    AttachedCamera, Environment, Model, Moment, Origin, Pose, SceneCamera, SourceMap, Starfield, TimedParts,
    World,
};
use crate::settings::Settings;
use crate::texture::Texture;

/// What has been made of the files that a scene names.
#[derive(Clone, Default)]
pub struct Library {
    models: Known<Arc<(Model, Pose)>>,
    textures: Known<Arc<Texture>>,
    images: Known<Image>,
}

impl Library {
    /// A file that is wrong is then read again when it is wanted, and says why.
    pub fn forget_failures(&mut self) {
        self.models.retain(|_, model| model.is_some());
        self.textures.retain(|_, texture| texture.is_some());
        self.images.retain(|_, image| image.is_some());
    }
}

pub struct Built {
    pub moment: Moment,
    pub settings: Settings,
    pub starfield: Option<Starfield>,
    pub source_map: SourceMap,
}

/// What of a document is wanted.
#[derive(Clone, Copy)]
pub struct Wanted<'w> {
    /// For each unit. It is empty if none depends on time.
    pub is_timed: &'w [bool],
    /// For a later frame, the size that the first had. Such a frame needs no thing that stands still.
    pub later_size: Option<(u32, u32)>,
}

pub fn build(
    document: &Document<'_>,
    (files, library): (&dyn Files, &mut Library),
    Wanted { is_timed, later_size }: Wanted<'_>,
) -> Built {
    let (globals, mut world) = (&document.globals, World::default());
    let mut settings = view::read_globals(globals, &mut world);
    let (mut parts, mut source_map) = (TimedParts::default(), SourceMap::default());
    let is_timed = |unit: usize| is_timed.get(unit) == Some(&true);
    let wanted = Vec::from_iter(
        document
            .blocks
            .iter()
            .filter(|block| later_size.is_none() || is_timed(block.unit))
            .map(|block| (block, is_timed(block.unit))),
    );
    if later_size.is_none() {
        world.environment = read_environment(document, files);
    }

    let materials =
        Materials::read(document, &mut Pictures::new(files, &mut library.textures), &mut world.graph);
    if let Some(definitions) = Definitions::read(&document.blocks) {
        let (models, meter) =
            (Models::new(files, &mut library.models), Meter::new(&globals.log.text.budget, "the scene"));
        let (graph, (bodies, faces)) = (&mut world.graph, Default::default());
        let mut members = Members { graph, materials, models, definitions, meter, bodies, faces };
        for &(block, is_timed) in wanted.iter().filter(|(block, _)| block.kind.is_member()) {
            let [nodes, shapes, lights] =
                [members.graph.nodes.len(), members.graph.shapes.len(), members.graph.lights.len()];
            let thing = members.add(block, Around::default());
            let graph = &*members.graph;
            source_map.origins.extend(thing.map(|thing| Origin {
                thing,
                start: block.keyword.start,
                is_timed,
            }));
            if is_timed {
                parts.nodes.extend((nodes..graph.nodes.len()).map(|at| graph.nodes.handle_at(at)));
                parts.shapes.extend((shapes..graph.shapes.len()).map(|at| graph.shapes.handle_at(at)));
                parts.lights.extend((lights..graph.lights.len()).map(|at| graph.lights.handle_at(at)));
            }
        }
    }
    let camera = document
        .blocks
        .iter()
        .filter(|block| block.kind == Kind::Camera)
        .map(view::read_camera)
        .fold(SceneCamera::default(), |_, last| last);
    world.graph.cameras.insert(AttachedCamera { camera, node: None, animated: None });

    settings.size = later_size.or(settings.size);
    let stage = document.last(Kind::Stage).map(|block| {
        let mut reader = stage::Reader {
            files,
            images: Pictures::new(files, &mut library.images),
            source_map: &mut source_map,
            ranks: &mut parts.on_stage,
        };
        reader.read(block, (document, &wanted), &world, &mut settings)
    });
    let starfield = document
        .last(Kind::Starfield)
        .map(|block| starfield::read(block, globals, &mut world, &mut settings));
    if stage.is_none() && starfield.is_some() && world.is_empty() {
        settings.size.get_or_insert(Starfield::SIZE);
    }
    world.fog = document.last(Kind::Fog).map(|block| view::read_fog(block, world.background));
    Built { moment: Moment { world, stage, parts }, settings, starfield, source_map }
}

fn read_environment(Document { globals, .. }: &Document<'_>, files: &dyn Files) -> Option<Environment> {
    let name = globals.name("ENVIRONMENT")?;
    let environment = match Environment::named(name.bytes) {
        Some(named) => named.map_err(|error| globals.log.error(name, error.to_string())).ok(),
        None => Pictures::new(files, &mut Known::new()).named_by(globals, "ENVIRONMENT"),
    }?;
    Some(Environment {
        is_visible: environment.is_visible && globals.entry("BACKGROUND").is_none(),
        ..environment
    })
}
