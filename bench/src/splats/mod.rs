//! Gaussian splats beside sorted, blended quads on llvmpipe. The camera moves, so both sides sort for each frame.

mod llvmpipe;
mod workload;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rushlight::{Renderer, Scene, Settings};

use self::llvmpipe::Llvmpipe;
use self::workload::Workload;
use crate::gl::Gl;
use crate::pictures;
use crate::table::{Row, Table};
use crate::timing::race;

const SIZE: (u32, u32) = (1280, 720);
const FOV: f32 = 55.0;
/// Where the camera is in each frame.
const TURNS: [f32; 2] = [0.04, 0.37];
/// In decibels. The peer rounds to bytes after every splat.
const LEAST_AGREEMENT: f64 = 35.0;
const GUITAR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/cases/scans/guitar.compressed.ply");

pub fn run(captures: &[PathBuf]) -> Result<Table> {
    const TITLE: &str = "Against sorted, blended quads on llvmpipe, at 1280x720";
    let (gl, mut table) = (Gl::load()?, Table::default());
    let usual = Some(Path::new(GUITAR)).filter(|guitar| captures.is_empty() && guitar.is_file());
    for path in captures.iter().map(PathBuf::as_path).chain(usual) {
        let capture = Workload::capture(path)?;
        table.count(TITLE, against_llvmpipe(&capture, &gl)?);
        table.count(TITLE, against_llvmpipe(&capture.crowd(), &gl)?);
    }
    let room = Workload::room("a million of degree 3", 1_000_000);
    table.count(TITLE, against_llvmpipe(&room, &gl)?);

    let fewer = Workload::room("", 100_000);
    let (mut many, mut few) = (Ours::new(&room)?, Ours::new(&fewer)?);
    let [many, few] = race([&mut || many.draw(TURNS[0]), &mut || few.draw(TURNS[0])]);
    table.show("Growth", Row::new(&room.name, "ours on a tenth, ten times", many, 10.0 * few, ""));
    Ok(table)
}

struct Ours<'a> {
    work: &'a Workload,
    scene: Scene,
    renderer: Renderer,
    rgba: Vec<u8>,
}

impl<'a> Ours<'a> {
    fn new(work: &'a Workload) -> Result<Self> {
        Ok(Self {
            work,
            scene: work.scene()?,
            renderer: Renderer::new(),
            rgba: vec![0; (SIZE.0 * SIZE.1 * 4) as usize],
        })
    }

    fn draw(&mut self, turns: f32) {
        let [eye, target] =
            [self.work.eye(turns), self.work.target].map(|point| point.to_array().map(f64::from));
        let settings = Settings::default().size(SIZE.0, SIZE.1).threads(1).background([0; 3]).fov(FOV.into());
        self.renderer
            .render_into(&self.scene, &settings.eye(eye).target(target), &mut self.rgba)
            .expect("the splats are valid");
    }
}

fn against_llvmpipe(work: &Workload, gl: &Gl) -> Result<Row> {
    let (mut ours, peer, mut worst) = (Ours::new(work)?, Llvmpipe::new(gl, work)?, f64::INFINITY);
    for turns in TURNS {
        ours.draw(turns);
        peer.draw(work.eye(turns), work.target);
        let theirs = gl.read(&peer.target)?;
        pictures::save(&work.name, "rushlight", SIZE, &ours.rgba)?;
        pictures::save(&work.name, "llvmpipe", SIZE, &theirs)?;
        let shown =
            ours.rgba.chunks(4).zip(theirs.chunks(4)).filter(|(a, b)| a[..3] != [0; 3] || b[..3] != [0; 3]);
        let errors: Vec<f64> =
            shown.flat_map(|(a, b)| (0..3).map(|at| f64::from(a[at].abs_diff(b[at])).powi(2))).collect();
        worst = worst.min(10.0 * (255.0 * 255.0 * errors.len() as f64 / errors.iter().sum::<f64>()).log10());
    }
    ensure!(worst >= LEAST_AGREEMENT, "{}: the pictures agree only to {worst:.1} dB", work.name);
    let bytes = ours.scene.memory() / work.splats.len();
    let [ours, theirs] = race([&mut || TURNS.into_iter().for_each(|turns| ours.draw(turns)), &mut || {
        TURNS.into_iter().for_each(|turns| peer.draw(work.eye(turns), work.target));
    }])
    .map(|time| time / TURNS.len() as f64);
    Ok(Row::new(
        &work.name,
        &gl.name,
        ours,
        theirs,
        format!("{worst:.1} dB where splats show; {bytes} bytes each"),
    ))
}
