//! A million stars at 1080p, beside the time that a frame has at 60 a second.

use anyhow::{Result, ensure};
use rushlight::{Renderer, Scene, Settings};

use crate::table::{Row, Table};
use crate::timing::race;

const TITLE: &str = "A million stars at 1080p, two threads";
const WIDTH: usize = 1920;
const HEIGHT: usize = 1080;

pub fn added_to(mut table: Table) -> Result<Table> {
    let scene = Scene::from_text(&format!("RENDER {WIDTH} {HEIGHT}\nSTARFIELD\nCOUNT 1000000"))?;
    let settings = |frame| Settings::default().threads(2).frame(frame);
    for frame in [0, 1_000_000] {
        // A third of a million stars show, and none covers less than three pixels.
        let rgba = rushlight::render(&scene, &settings(frame))?.to_rgba8();
        let lit = rgba.chunks(4).filter(|pixel| pixel[2] > 100).count();
        ensure!(lit > WIDTH * HEIGHT / 3, "only {lit} pixels of frame {frame} show a star");
    }
    let contender = |frame| {
        let (scene, settings) = (&scene, settings(frame));
        let (mut renderer, mut rgba) = (Renderer::new(), vec![0; WIDTH * HEIGHT * 4]);
        move || drop(renderer.render_into(scene, &settings, &mut rgba).unwrap())
    };
    let [first, late] = race([&mut contender(0), &mut contender(1_000_000)]);
    table.show(TITLE, Row::new("frame 0", "the budget of 1/60 s", first, 1.0 / 60.0, ""));
    table.show(TITLE, Row::new("frame 1,000,000", "Rushlight, frame 0", late, first, ""));
    Ok(table)
}
