//! The `gpu` suite: whole frames on the best adapter, against our own engines on every core.

use anyhow::{Context, Result, ensure};
use rushlight::{Device, Renderer, Scene, Settings};

use crate::pictures;
use crate::stage::Workload;
use crate::table::{Row, Table};
use crate::timing::race;

const TOLERANCE: u8 = 3;
const LEAST_AGREEMENT: f64 = 0.99;

pub fn run() -> Result<Table> {
    let adapter = rushlight::adapters().into_iter().next().context("there is no GPU adapter")?;
    // At full size a software adapter would take hours.
    let (title, shrink) = match adapter.is_software {
        true => (format!("On {}, which is SOFTWARE: these are not a GPU's times", adapter.name), 40),
        false => (format!("On {} ({})", adapter.name, adapter.api), 1),
    };
    let work = Workload::new("", 256, 30.0, 500);
    let mut stage = work.stage()?;
    stage.lights = work.lights(0).collect();

    let mut table = Table::default();
    for (name, scene, (width, height), samples) in [
        ("gallery", Scene::open("demo:gallery")?, (1920, 1080), 16),
        ("256 lights", stage.into(), (3840, 2160), 1),
    ] {
        let size = (width / shrink, height / shrink);
        let [on_gpu, on_cpu, read_back] = times(&scene, size, samples)?;
        let row = |time, note| {
            Row::new(&format!("{name}, {}×{}", size.0, size.1), "Rushlight, every core", time, on_cpu, note)
        };
        table.show(&title, row(on_gpu, "with read-back"));
        table.show(&title, row(on_gpu - read_back, "without read-back"));
    }
    Ok(table)
}

/// A frame on the GPU, one on the processor, and the part of the first that is reading back.
fn times(scene: &Scene, (width, height): (u32, u32), samples: u32) -> Result<[f64; 3]> {
    let (mut renderer, mut other, mut read_back) = (Renderer::new(), Renderer::new(), f64::INFINITY);
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0; (width * height * 4) as usize]);
    let on_cpu = Settings::default().size(width, height).samples(samples);
    let on_gpu = on_cpu.clone().device(Device::Gpu);
    renderer.render_into(scene, &on_gpu, &mut ours)?;
    let [gpu, cpu] = race([
        &mut || {
            let report = renderer.render_into(scene, &on_gpu, &mut ours).expect("it was drawn before");
            read_back = read_back.min(report.read_back.as_secs_f64());
        },
        &mut || drop(other.render_into(scene, &on_cpu, &mut theirs).expect("the GPU drew it")),
    ]);
    let agreeing =
        ours.chunks(4).zip(theirs.chunks(4)).filter(|(a, b)| pictures::agree(a, b, TOLERANCE)).count();
    let share = agreeing as f64 / f64::from(width * height);
    ensure!(share >= LEAST_AGREEMENT, "{scene:?}: {:.2}% agrees", share * 100.0);
    Ok([gpu, cpu, read_back])
}
