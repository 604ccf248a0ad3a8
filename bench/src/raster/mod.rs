//! The `raster` suite: whole frames against Mesa's llvmpipe, on one thread each, clearing included.

mod llvmpipe;
mod physical;
mod plain;
mod texture;
mod workload;

use std::hint::black_box;

use anyhow::{Result, ensure};
use rushlight::{Engine, Renderer, Scene, Settings};

use self::llvmpipe::Llvmpipe;
use self::plain::Plain;
use self::workload::{BACKGROUND, FPS, Look, Workload};
use crate::bunny;
use crate::gl::Gl;
use crate::pictures;
use crate::table::{Row, Table};
use crate::timing::race;

/// OpenGL rounds to the nearest byte where we round down, and llvmpipe filters textures in eight bits.
const TOLERANCE: u8 = 3;
/// Of the pixels that either side covers, this share must agree. The rest are on edges.
const LEAST_AGREEMENT: f64 = 0.995;
/// The two for physical shading, which each side approximates in its own way, and for samples that lie in other places.
const PHYSICAL_AGREEMENT: (u8, f64) = (12, 0.95);

pub fn run() -> Result<Table> {
    let (gl, mut table) = (Gl::load()?, Table::default());
    let [small, big] = bunny::both()?.map(|(name, mesh)| Case::new(Workload::bunny(name, mesh)));
    let (cube, small, big, crates) =
        (Case::new(Workload::cube())?, small?, big?, Case::new(Workload::crates())?);
    for case in [&cube, &small, &big, &crates, &Case::new(Workload::knot())?] {
        let peer = Llvmpipe::new(&gl, &case.work)?;
        table.count("Against llvmpipe, culling on", case.against_llvmpipe(&peer, &gl.name, true)?);
        table.show("Against llvmpipe, culling off", case.against_llvmpipe(&peer, &gl.name, false)?);
    }
    for cull in [true, false] {
        for row in cube.against_plain(cull)? {
            table.show("Against the simplest ways", row);
        }
    }

    let (mut two, mut one, mut fewer) = (big.ours(true, 2), big.ours(true, 1), small.ours(true, 1));
    let [two, one, fewer] = race([&mut || two.draw(0), &mut || one.draw(0), &mut || fewer.draw(0)]);
    table.show("Two threads", Row::new(big.work.name, "Rushlight, one thread", two, one, ""));
    let factor = big.work.mesh.triangles.len() / small.work.mesh.triangles.len();
    let note = format!("{factor} times the triangles take {:.1} times as long", one / fewer);
    let peer = format!("Rushlight, {factor} × the bunny");
    table.show("Growth", Row::new(big.work.name, &peer, one, fewer * factor as f64, note));
    Ok(table)
}

struct Case {
    work: Workload,
    scene: Scene,
}

struct Ours<'a> {
    scene: &'a Scene,
    settings: Settings,
    renderer: Renderer,
    rgba: Vec<u8>,
}

impl Ours<'_> {
    fn draw(&mut self, frame: u32) {
        let settings = self.settings.clone().frame(frame.into());
        self.renderer.render_into(self.scene, &settings, &mut self.rgba).expect("the settings are valid");
    }
}

impl Case {
    fn new(work: Workload) -> Result<Self> {
        Ok(Self { scene: work.scene()?, work })
    }

    fn ours(&self, cull: bool, threads: usize) -> Ours<'_> {
        let settings = Settings::default().engine(Engine::Raster).size(self.work.size.0, self.work.size.1);
        let mut settings =
            settings.samples(self.work.samples).shadows(false).fps(FPS.into()).cull(cull).threads(threads);
        if let Look::Physical(_) = self.work.look {
            settings = settings.eye([0.0, 0.0, self.work.distance.into()]).target([0.0; 3]);
            settings = settings.fov(self.work.fov.into()).background(BACKGROUND);
        }
        Ours {
            scene: &self.scene,
            settings,
            renderer: Renderer::new(),
            rgba: vec![0; self.work.pixels() * 4],
        }
    }

    fn against_llvmpipe(&self, peer: &Llvmpipe<'_>, peer_name: &str, cull: bool) -> Result<Row> {
        let mut ours = self.ours(cull, 1);
        let mut note = self.compare(&mut ours, "llvmpipe", |frame| {
            Ok([peer.picture(frame, cull, 1.0)?, peer.picture(frame, cull, 8.0)?])
        })?;
        if let Look::Textured { .. } = self.work.look {
            note += &format!("; {:.1} layers", peer.layers(cull)?);
        }
        let [ours, theirs] = self.race([&mut |frame| ours.draw(frame), &mut |frame| peer.draw(frame, cull)]);
        Ok(Row::new(self.work.name, peer_name, ours, theirs, note))
    }

    fn against_plain(&self, cull: bool) -> Result<[Row; 2]> {
        let (mut ours, mut plain, mut bare) =
            (self.ours(cull, 1), Plain::new(&self.work), Plain::new(&self.work));
        let note = self.compare(&mut ours, "plain", |frame| {
            plain.draw(frame, cull);
            Ok([plain.pixels.concat()])
        })?;
        let [ours, plain, bare] = self.race([
            &mut |frame| ours.draw(frame),
            &mut |frame| black_box(&mut plain).draw(frame, cull),
            &mut |_| black_box(&mut bare).clear(),
        ]);
        let name = format!("{}, culling {}", self.work.name, if cull { "on" } else { "off" });
        Ok([
            Row::new(&name, "scalar bounding-box loop", ours, plain, note),
            Row::new(&name, "clearing colour and depth", ours, bare, ""),
        ])
    }

    /// Each contender's seconds for one frame, as a mean over the workload's frames.
    fn race<const N: usize>(&self, contenders: [&mut dyn FnMut(u32); N]) -> [f64; N] {
        let frames = self.work.frames;
        let mut runs = contenders.map(|draw| move || (0..frames).for_each(&mut *draw));
        race(runs.each_mut().map(|run| run as &mut dyn FnMut())).map(|time| time / f64::from(frames))
    }

    /// Fails unless both sides draw every frame alike, and says how alike. OpenGL leaves open how a slanting texture is
    /// filtered, so the peer may give several pictures, and a pixel must agree with one.
    fn compare<const N: usize>(
        &self,
        ours: &mut Ours<'_>,
        peer: &str,
        mut theirs: impl FnMut(u32) -> Result<[Vec<u8>; N]>,
    ) -> Result<String> {
        let (mut all_covered, mut worst) = (0, 1_f64);
        let (tolerance, least) = if let Look::Physical(_) = self.work.look {
            PHYSICAL_AGREEMENT
        } else {
            (TOLERANCE, LEAST_AGREEMENT)
        };
        for frame in 0..self.work.frames {
            ours.draw(frame);
            let theirs = theirs(frame)?;
            if frame == 0 {
                pictures::save(self.work.name, "rushlight", self.work.size, &ours.rgba)?;
                pictures::save(self.work.name, peer, self.work.size, &theirs[0])?;
            }
            let (mut covered, mut agreeing) = (0, 0);
            for (at, own) in (0..).step_by(4).zip(ours.rgba.chunks(4)) {
                if own[..3] != BACKGROUND || theirs[0][at..at + 3] != BACKGROUND {
                    covered += 1;
                    agreeing += usize::from(
                        theirs.iter().any(|theirs| pictures::agree(own, &theirs[at..], tolerance)),
                    );
                }
            }
            let share = agreeing as f64 / covered as f64;
            let name = self.work.name;
            ensure!(share >= least, "{name}, frame {frame}: {:.2}% agrees with {peer}", share * 100.0);
            (all_covered, worst) = (all_covered + covered, worst.min(share));
        }
        let cover = all_covered as f64 / self.work.pixels() as f64 / f64::from(self.work.frames);
        Ok(format!("covers {:.0}%, of which {:.2}% agrees", cover * 100.0, worst * 100.0))
    }
}
