//! The `viewer` suite: from a drag of the pointer to the new frame, while orbiting.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use rushlight::Settings;
use rushlight::viewer::{Event, Key, Viewer};

use crate::table::{Row, Table};

const STEPS: usize = 200;

pub fn run(paths: &[PathBuf]) -> Result<Table> {
    let (mut table, own) = (Table::default(), [PathBuf::from("demo:gallery")]);
    for path in if paths.is_empty() { &own } else { paths } {
        let (mut viewer, started) = (Viewer::open(path, Settings::default())?, Instant::now());
        viewer.handle(Event::Resized { width: 1280, height: 720, scale: 1.0 });
        viewer.update(|| started.elapsed(), || false);
        viewer.handle(Event::Pressed(Key::LeftButton));
        let step = |step: usize| {
            let moved = Instant::now();
            viewer.handle(Event::Moved([10.0 + step as f64, 0.0]));
            ensure!(viewer.update(|| started.elapsed(), || false), "the drag gave no new frame");
            Ok(moved.elapsed().as_secs_f64())
        };
        let mut times = (0..STEPS).map(step).collect::<Result<Vec<f64>>>()?;
        times.sort_by(f64::total_cmp);
        let note = format!("19 in 20 take under {:.1} ms", times[STEPS * 19 / 20] * 1e3);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        table.count(
            "The median at 1280×720, on all cores",
            Row::new(&name, "the budget of 1/30 s", times[STEPS / 2], 1.0 / 30.0, note),
        );
    }
    Ok(table)
}
