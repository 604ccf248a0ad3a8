//! `rushlight demos`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::status::SUCCESS;
use super::{interrupt, terminal};
use crate::error::{Diagnostic, Result};
use crate::formats::{self, Demo};

#[derive(clap::Args)]
pub struct Arguments {
    /// Write the demos' files into this folder; files that you have changed are never replaced
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    match &arguments.save {
        Some(folder) => save(folder)?,
        None => {
            let line = |demo: Demo| format!("demo:{:<11}{}\n", demo.name(), demo.description());
            terminal::output(Demo::all().map(line).collect::<String>())?;
        }
    }
    Ok(SUCCESS)
}

fn save(folder: &Path) -> Result<()> {
    let files: BTreeMap<_, _> = Demo::all().flat_map(|demo| demo.files()).collect();
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.exists() {
            if fs::read(&path).ok().as_deref() != Some(bytes) {
                terminal::report(
                    "warning",
                    &[Diagnostic::in_file(path.display(), "kept, since it differs from the demo's")],
                );
            }
            continue;
        }
        formats::make_folder(path.parent().unwrap_or(folder))?;
        interrupt::shielded(|| formats::write_whole(&path, bytes))?;
    }
    terminal::say(format_args!("the demos are in {}", folder.display()));
    Ok(())
}
