//! Rushlight's speed beside its peers. Run it through `bench/run`, which sets the peers up.

mod bunny;
mod gl;
mod gpu;
mod pictures;
mod raster;
mod rays;
mod scenes;
mod splats;
mod stage;
mod stars;
mod table;
mod timing;
mod viewer;

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> anyhow::Result<ExitCode> {
    let (flags, words): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let paths: Vec<PathBuf> = words.iter().skip(1).map(PathBuf::from).collect();
    let suite = words.first().filter(|_| flags.iter().all(|flag| flag == "--json"));
    let table = match (suite.map(String::as_str), paths.is_empty()) {
        (Some("gpu"), true) => gpu::run()?,
        (Some("raster"), true) => stars::added_to(raster::run()?)?,
        (Some("rays"), _) => rays::run(&words[1..])?,
        (Some("stage"), true) => stage::run()?,
        (Some("stars"), true) => stars::added_to(table::Table::default())?,
        (Some("scenes"), _) => scenes::run(&paths)?,
        (Some("splats"), _) => splats::run(&paths)?,
        (Some("viewer"), _) => viewer::run(&paths)?,
        _ => {
            eprintln!(
                "usage: bench/run batch|cycles|gpu|growth|python|raster|stage|stars [--json]\n       bench/run rays [--json] [SHAPE...]\n       bench/run scenes|splats|viewer [--json] [SCENE...]\n       bench/run capture|simulator|thumbnail [--json] [MODEL...]\n       bench/run path [--json] [--quick]\n       bench/run fidelity [MODEL...]\n       bench/run denoise"
            );
            return Ok(ExitCode::from(2));
        }
    };
    if flags.is_empty() {
        print!("{table}");
    } else {
        eprint!("{table}");
        println!("{:#}", table.to_json());
    }
    Ok(ExitCode::SUCCESS)
}
