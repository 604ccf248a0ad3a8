//! The `scenes` suite: whole pictures against a plain scalar ray tracer, and against ourselves.

mod bvh;
mod reader;
mod shapes;
mod tracer;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rushlight::{Renderer, Scene, Settings, SimdLevel};

use crate::table::{Row, Table};
use crate::timing::race;

const WIDTH: u32 = 480;
const HEIGHT: u32 = 270;
/// A frame this small is over before a second thread has earned its start, so scaling is timed on more samples.
const SCALING_SAMPLES: u32 = 8;

pub fn run(paths: &[PathBuf]) -> Result<Table> {
    let own = ["primitives", "mirror-room", "glass-knot", "gem"];
    let own = own.map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenes/{name}.rt")));
    let mut table = Table::default();
    for path in if paths.is_empty() { &own[..] } else { paths } {
        measure(path, &mut table).with_context(|| path.display().to_string())?;
    }
    Ok(table)
}

fn measure(path: &Path, table: &mut Table) -> Result<()> {
    let name = &path.file_stem().unwrap_or_default().to_string_lossy();
    let (scene, plain) = (Scene::open(path)?, reader::read(path)?);
    let settings = Settings::default().size(WIDTH, HEIGHT).samples(1).threads(1);
    let blank = || vec![0; (WIDTH * HEIGHT * 4) as usize];
    let contender = |settings: Settings| {
        let (scene, mut renderer, mut rgba) = (&scene, Renderer::new(), blank());
        move || drop(renderer.render_into(scene, &settings, &mut rgba).unwrap())
    };

    let mut plain_rgba = blank();
    let [ours, theirs, baseline] = race([
        &mut contender(settings.clone()),
        &mut || plain.render(WIDTH, HEIGHT, &mut plain_rgba),
        &mut contender(settings.clone().simd(SimdLevel::Baseline)),
    ]);
    let rgba = rushlight::render(&scene, &settings)?.to_rgba8();
    let is_close = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= 3);
    let share =
        rgba.chunks(4).zip(plain_rgba.chunks(4)).filter(is_close).count() as f64 / f64::from(WIDTH * HEIGHT);
    ensure!(share >= 0.99, "only {:.2}% of the pixels agree", share * 100.0);
    let title = if plain.has_meshes() { "Scenes with meshes" } else { "Scenes of primitives" };
    table.count(
        title,
        Row::new(name, "plain scalar tracer", ours, theirs, format!("{:.2}% of pixels agree", share * 100.0)),
    );
    table.show("The best SIMD level", Row::new(name, "Rushlight, baseline SIMD", ours, baseline, ""));

    let settings = settings.samples(SCALING_SAMPLES);
    let [two, one] = race([&mut contender(settings.clone().threads(2)), &mut contender(settings)]);
    table.show("Two threads, 8 samples", Row::new(name, "Rushlight, one thread", two, one, ""));
    Ok(())
}
