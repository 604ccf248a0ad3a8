//! Drawing regions for a viewer that shares no memory with us, as a page's workers do not.

use super::source::Source;
use super::stage_view::StageView;
use crate::error::{Error, Result};
use crate::job::{Finished, Slice};
use crate::math::DVec3;
use crate::packing;
use crate::render::Renderer;
use crate::scene::{Scene, Thing, Transform};
use crate::settings::{Engine, Settings};

/// All that a helper needs to know beside the files, to make the viewer's scene.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Edition {
    /// The scene's file as it has been edited.
    #[serde(with = "serde_bytes")]
    pub file: Option<Vec<u8>>,
    pub model_pose: Option<[DVec3; 3]>,
    pub stage_view: StageView,
}

/// The settings in it are those that a viewer changes. The rest must be the defaults.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Order {
    edition: Edition,
    area: [u32; 4],
    keeps_samples: bool,
    size: Option<(u32, u32)>,
    engine: Option<usize>,
    counts: [Option<u32>; 2],
    switches: [Option<bool>; 2],
    camera: [Option<[f64; 3]>; 3],
    frame: Option<u64>,
}

impl Order {
    pub fn packed(edition: Edition, settings: &Settings, (area, keeps_samples): ([u32; 4], bool)) -> Vec<u8> {
        let Settings { size, samples, rays, cull, denoise, eye, target, up, frame, .. } = *settings;
        let engine = Engine::ALL.iter().position(|&engine| settings.engine == Some(engine));
        let (counts, switches, camera) = ([samples, rays], [cull, denoise], [eye, target, up]);
        packing::pack(&Self { edition, area, keeps_samples, size, engine, counts, switches, camera, frame })
    }

    fn settings(&self) -> Settings {
        let Self {
            size,
            counts: [samples, rays],
            switches: [cull, denoise],
            camera: [eye, target, up],
            frame,
            ..
        } = *self;
        let engine = self.engine.and_then(|number| Engine::ALL.get(number).copied());
        Settings { size, engine, samples, rays, cull, denoise, eye, target, up, frame, ..Settings::default() }
    }
}

/// Carries out the orders of a viewer that has opened the same files.
pub struct Helper {
    source: Source,
    /// The latest, and its scene.
    edition: Option<(Edition, Scene)>,
    renderer: Renderer,
    whole: Vec<u8>,
}

impl Helper {
    /// Nothing is read until the first order.
    pub fn new<'a>(main: &str, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        Self {
            source: Source::of_files(main, files),
            edition: None,
            renderer: Renderer::new(),
            whole: Vec::new(),
        }
    }

    /// The RGBA of the order's region.
    pub fn draw(&mut self, order: &[u8]) -> Result<Vec<u8>> {
        let order: Order = packing::unpack(order).map_err(Error::settings)?;
        let (settings, [left, top, width, height]) =
            (order.settings(), order.area.map(|number| number as usize));
        let known = self.edition.take().filter(|(known, _)| {
            (&known.file, known.model_pose) == (&order.edition.file, order.edition.model_pose)
        });
        let scene = known.map_or_else(|| read(&mut self.source, &order.edition), |(_, scene)| Ok(scene))?;
        let (edition, scene) = &*self.edition.insert((order.edition, scene));
        let scene = edition.stage_view.applied_to(scene, &settings)?;
        if !order.keeps_samples {
            return Ok(self
                .renderer
                .render(&scene, &Settings { region: Some(order.area), ..settings })?
                .to_rgba8());
        }
        // The path tracer keeps samples only between slices of one picture.
        let (size, finished) = (settings.size.unwrap_or(scene.size()), Finished::default());
        self.whole.resize(size.0 as usize * size.1 as usize * 4, 0);
        let slice = Slice::new(&finished, &|| false, &|| false).within(order.area);
        self.renderer.render_slice(&scene, &settings, &mut self.whole, Some(&slice))?;
        let rows = self.whole.chunks(size.0 as usize * 4).skip(top).take(height);
        Ok(rows.flat_map(|row| &row[left * 4..][..width * 4]).copied().collect())
    }
}

fn read(source: &mut Source, edition: &Edition) -> Result<Scene> {
    let (mut scene, _) = source.read(edition.file.as_deref())?;
    if let (Some([scale, angles, translation]), Some(Thing::Node(root))) =
        (edition.model_pose, scene.source_map.origins.first().map(|origin| origin.thing))
    {
        scene.world.graph.nodes[root].transform = Transform::Euler { scale, angles, translation };
    }
    Ok(scene)
}
