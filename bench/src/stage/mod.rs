//! The `stage` suite: moving lights with hard shadows, against stencil shadow volumes on llvmpipe, one thread each.

mod llvmpipe;
mod workload;

use anyhow::{Context, Result, ensure};
use rushlight::stage::{Image, Light, Occluder, Sprite, Stage};
use rushlight::{Renderer, Scene, Settings};

use self::llvmpipe::Llvmpipe;
pub use self::workload::Workload;
use self::workload::{FRAMES, SIZE};
use crate::gl::Gl;
use crate::pictures;
use crate::table::{Row, Table};
use crate::timing::race;

/// Rounding to a byte may go either way.
const TOLERANCE: u8 = 1;
/// This share of the pixels must agree. The rest are on the edges of shadows.
const LEAST_AGREEMENT: f64 = 0.995;

pub fn run() -> Result<Table> {
    let (gl, mut table) = (Gl::load()?, Table::default());
    let peer = Llvmpipe::new(&gl)?;
    for work in Workload::all() {
        table.count("Against stencil shadows on llvmpipe", against_llvmpipe(&work, &peer, &gl.name)?);
    }
    table.show("Soft shadows at 1080p, two threads", lanterns()?);
    table.show("A thousand casters under 16 soft lights at 1080p, one thread", outlines()?);
    Ok(table)
}

struct Ours {
    scene: Scene,
    settings: Settings,
    renderer: Renderer,
    rgba: Vec<u8>,
}

impl Ours {
    fn new(scene: Scene, threads: usize) -> Self {
        let settings = Settings::default().size(SIZE.0, SIZE.1).samples(1).threads(threads);
        Self { scene, settings, renderer: Renderer::new(), rgba: vec![0; (SIZE.0 * SIZE.1 * 4) as usize] }
    }

    fn draw(&mut self, lights: impl IntoIterator<Item = Light>) {
        self.scene.stage_mut().expect("the scene is a stage").lights = lights.into_iter().collect();
        self.renderer.render_into(&self.scene, &self.settings, &mut self.rgba).expect("the stage is valid");
    }
}

fn against_llvmpipe(work: &Workload, peer: &Llvmpipe<'_>, peer_name: &str) -> Result<Row> {
    let (mut ours, mut worst) = (Ours::new(work.stage()?.into(), 1), 1_f64);
    for frame in 0..FRAMES {
        ours.draw(work.lights(frame));
        let theirs = peer.picture(work, frame)?;
        if frame == 0 {
            pictures::save(work.name, "rushlight", SIZE, &ours.rgba)?;
            pictures::save(work.name, "llvmpipe", SIZE, &theirs)?;
        }
        let pairs = ours.rgba.chunks(4).zip(theirs.chunks(4));
        let agreeing = pairs.filter(|(a, b)| pictures::agree(a, b, TOLERANCE)).count();
        let share = agreeing as f64 / f64::from(SIZE.0 * SIZE.1);
        ensure!(share >= LEAST_AGREEMENT, "{}, frame {frame}: {:.2}% agrees", work.name, share * 100.0);
        worst = worst.min(share);
    }
    let [ours, theirs] =
        race([&mut || (0..FRAMES).for_each(|frame| ours.draw(work.lights(frame))), &mut || {
            (0..FRAMES).for_each(|frame| peer.draw(work, frame))
        }])
        .map(|time| time / f64::from(FRAMES));
    let reach = work.lights(0).map(|light| light.reach()).reduce(f64::max).context("there is no light")?;
    let note = format!("lights reach up to {reach:.0} pixels; {:.2}% agrees", worst * 100.0);
    Ok(Row::new(work.name, peer_name, ours, theirs, note))
}

/// The first light crosses the yard, as it would under the pointer.
fn lanterns() -> Result<Row> {
    const STEPS: u32 = 8;
    let scene = Scene::open("demo:lanterns")?;
    let mut lights = scene.stage().context("the demo is not a stage")?.lights.clone();
    let mut ours = Ours::new(scene, 2);
    let [time] = race([&mut || {
        for step in 0..STEPS {
            lights[0].position = [320.0 + 180.0 * f64::from(step), 540.0];
            ours.draw(lights.iter().copied());
        }
    }]);
    Ok(Row::new("demo:lanterns", "the budget of 1/60 s", time / f64::from(STEPS), 1.0 / 60.0, ""))
}

/// Small bushes with ragged outlines, beside the same sprites with a circle under each.
fn outlines() -> Result<Row> {
    const SIDE: u32 = 16;
    let texel = |at: u32| {
        let [x, y] = [at % SIDE, at / SIDE].map(|place| f64::from(place) - 7.5);
        [60, 140, 50, if x.hypot(y) < 6.5 + 1.5 * (5.0 * y.atan2(x)).sin() { 255 } else { 0 }]
    };
    let bush = Image::from_rgba(SIDE, SIDE, &Vec::from_iter((0..SIDE * SIDE).flat_map(texel)))?;
    // These steps spread points evenly, with no rows.
    let place = |at: f64| {
        [(at * 0.754_877_666).fract() * f64::from(SIZE.0), (at * 0.569_840_291).fract() * f64::from(SIZE.1)]
    };
    let lights = Vec::from_iter((0..16).map(|number| {
        let mut light = Light::at(place(f64::from(number) + 0.37));
        light.size = 8.0;
        light
    }));
    let [mut outlines, mut circles] = [true, false].map(|has_outlines| {
        let mut stage = Stage::new(SIZE.0, SIZE.1);
        for centre in (0..1000).map(|number| place(number.into())) {
            let mut sprite = Sprite::new(bush.clone(), centre);
            sprite.casts_shadow = has_outlines;
            stage.sprites.push(sprite);
            stage.occluders.extend((!has_outlines).then(|| Occluder::circle(centre, 7.0)));
        }
        Ours::new(stage.into(), 1)
    });
    let [outlines, circles] =
        race([&mut || outlines.draw(lights.clone()), &mut || circles.draw(lights.clone())]);
    Ok(Row::new("outlines", "circles", outlines, circles, ""))
}
