//! The scene language: RT's format and our additions, as `docs/scene-language.md` describes them.
//!
//! `program` nests a file's lines, `interpreter` runs its loops, and `assembly` sorts what that reaches into the blocks of a
//! `document`. `values` works out a key's values, and `building` turns the blocks into a scene.

mod assembly;
mod building;
mod changes;
mod definitions;
mod dependence;
mod document;
mod expression;
mod functions;
mod hints;
mod interpreter;
mod light;
mod material;
mod members;
mod object;
mod passages;
mod pattern;
mod placement;
mod primitive;
mod program;
mod rewrite;
mod script;
mod site;
mod stage;
mod starfield;
mod textures;
mod values;
mod view;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

use self::building::{Built, Library, Wanted};
pub use self::changes::Changes;
use self::dependence::Dependence;
use self::interpreter::Run;
pub use self::passages::Passages;
use self::program::Program;
pub use self::rewrite::{with_copies, without};
use self::script::TimedProgram;
use self::site::Workspace;
pub use self::vocabulary::vocabulary;
use super::files::Files;
use super::log::Log;
use super::text::Text;
use crate::error::Result;
use crate::scene::{Moment, Scene, TimedParts, Timeline};

/// What a block takes in the scene: a node, a shape and a material at most.
const BLOCK_BYTES: usize = 1024;

pub fn read(files: &dyn Files, path: &Path) -> Result<Scene> {
    let program = Program::read(Text::read(files, path)?, Some(files));
    let (dependence, log, mut library) = (Dependence::of(&program), program.log(), Library::default());
    let wanted = Wanted { is_timed: dependence.as_ref().map_or(&[], |own| &own.is_timed), later_size: None };
    let start = read_start(&program, &log, (files, &mut library), wanted)?;
    let warnings = log.finish()?;
    let (mut scene, parts) = start.expect("only an error leaves no scene");
    scene.warnings = warnings;
    scene.timeline = dependence.map(|dependence| {
        let start = Moment { world: scene.world.clone(), stage: scene.stage.clone(), parts };
        Arc::new(Timeline::new(TimedProgram::new(program, dependence, (files, library), scene.size()), start))
    });
    Ok(scene)
}

/// The scene at time 0. There is none if its statements do not nest, since all else would then be misread.
fn read_start<'a>(
    program: &'a Program,
    log: &'a Log<'a>,
    sources: (&dyn Files, &mut Library),
    wanted: Wanted<'_>,
) -> Result<Option<(Scene, TimedParts)>> {
    if log.has_errors() {
        return Ok(None);
    }
    let (workspace, text) = (Workspace::new(log), &program.text);
    let (document, is_whole) = interpreter::run(program, &workspace, Run::Whole);
    text.budget.check()?;
    if !is_whole && log.has_errors() {
        return Ok(None);
    } else if document.blocks.is_empty() && wanted.is_timed.is_empty() && !log.has_errors() {
        return Err(log.refusal("this is not a scene: it has no CAMERA, LIGHT, PRIMITIVE or other block"));
    }
    // On a stage, each point in the text may also become an occluder's edge.
    let bytes =
        document.blocks.len() * BLOCK_BYTES + if program.is_stage { text.bytes.len() * 16 } else { 0 };
    drop(text.budget.claim(1, bytes, "the scene")?);
    let Built { moment: Moment { world, stage, parts }, settings, starfield, source_map } =
        building::build(&document, sources, wanted);
    text.budget.check()?;
    let hints = hints::all(&document, &world, &settings);
    Ok(Some((
        Scene {
            stage,
            starfield,
            source_map,
            hints,
            ..Scene::of_world(text.path.display(), world, settings)
        },
        parts,
    )))
}
